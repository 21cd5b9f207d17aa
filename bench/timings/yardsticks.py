"""What a case's time is set beside: a peer's time, or a limit."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas
import scipy.io
from inputs import Inputs
from sklearn import metrics
from sklearn.decomposition import PCA

Call = Callable[[], object]


@dataclass(frozen=True)
class Peer:
    name: str
    # Loads what the peer needs, and returns the call to time.
    prepare: Callable[[Inputs], Call]

    def seconds(self, inputs: Inputs) -> float:
        call = self.prepare(inputs)
        start = time.perf_counter()
        call()
        return time.perf_counter() - start


@dataclass(frozen=True)
class PerRow:
    microseconds: float

    @property
    def name(self) -> str:
        return f"{self.microseconds:g} µs a row"


@dataclass(frozen=True)
class Multiple:
    factor: float
    case: str

    @property
    def name(self) -> str:
        return f"{self.factor:g} x `{self.case}`"


Yardstick = Peer | PerRow | Multiple


def reader(name: str, file: str, read: Callable[[Path], object]) -> Peer:
    return Peer(name, lambda inputs: partial(read, inputs.file(file)))


def read_hdf5(path: Path) -> object:
    with h5py.File(path) as file:
        return file["points"][:], file["labels"][:]


def read_vecs(path: Path, value_type: str) -> object:
    record = np.dtype([("length", "i4"), ("values", value_type, np.fromfile(path, "i4", 1)[0])])
    return np.ascontiguousarray(np.fromfile(path, record)["values"])


READERS = {
    "points.h5": ("h5py", read_hdf5),
    "sparse.h5ad": ("anndata", anndata.read_h5ad),
    "points.npy": ("NumPy", np.load),
    "points.idx": ("NumPy", partial(np.fromfile, dtype="u1", offset=12)),
    "points.fvecs": ("NumPy", partial(read_vecs, value_type="f4")),
    "points.bvecs": ("NumPy", partial(read_vecs, value_type="u1")),
    "points.ivecs": ("NumPy", partial(read_vecs, value_type="i4")),
    "sparse.mtx": ("SciPy", lambda path: scipy.io.mmread(path).tocsr()),
    "points.csv": ("pandas", pandas.read_csv),
    "points.csv.gz": ("pandas", pandas.read_csv),
    "network.edges": ("pandas", partial(pandas.read_csv, sep=" ", header=None)),
}


def label_measure(function: str) -> Peer:
    def prepare(inputs: Inputs) -> Call:
        return partial(getattr(metrics, function), inputs.array("map.h5", "embedding"), inputs.array(data_set="labels"))

    return Peer("scikit-learn", prepare)


SKLEARN_PCA = Peer("scikit-learn", lambda inputs: partial(PCA(2).fit_transform, inputs.array()))
MEASURE_PEERS = {name: label_measure(f"{name}_score") for name in ("davies_bouldin", "calinski_harabasz")}
