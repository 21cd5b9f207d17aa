"""The files that the cases read, each made when it is first wanted and then kept."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import anndata
import h5py
import numpy as np
import scipy.io
import scipy.sparse
from programs import Programs

GENERATE = "generate sheets -n {rows} --dims 16 --clusters 25 --seed 2027"


@dataclass(frozen=True)
class Inputs:
    programs: Programs
    folder: Path
    rows: int

    def words(self, call: str) -> list[str]:
        """A call's words, in which @name stands for that input."""
        words = call.format(rows=self.rows).split()
        return [str(self.file(word[1:])) if word.startswith("@") else word for word in words]

    def file(self, name: str) -> Path:
        path = self.folder / name
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_name(f"new-{name}")
            MAKERS[name](self, unfinished)
            unfinished.rename(path)
        return path

    def array(self, name: str = "points.h5", data_set: str = "points") -> np.ndarray:
        with h5py.File(self.file(name)) as file:
            return np.asarray(file[data_set])


Maker = Callable[[Inputs, Path], object]


def by_flatland(call: str, ranks: int = 1) -> Maker:
    return lambda inputs, path: inputs.programs.run("flatland", [*inputs.words(call), "-o", str(path)], ranks)


def as_bytes(points: np.ndarray) -> np.ndarray:
    return np.asarray((points - points.min()) / np.ptp(points) * 255, np.uint8)


def as_sparse(points: np.ndarray) -> scipy.sparse.csr_matrix:
    """The largest quarter of the values."""
    return scipy.sparse.csr_matrix(np.where(points > np.quantile(points[:1000], 0.75), points, 0))


def write_bits(inputs: Inputs, path: Path) -> None:
    """Whether each row lies in an odd or an even slab, along each of 64 random directions."""
    points = inputs.array()
    planes = np.random.default_rng(0).standard_normal((points.shape[1], 64), np.float32)
    heights = points @ planes
    np.save(path, (np.floor(heights / 4) % 2).astype(np.uint8))


def write_new_rows(inputs: Inputs, path: Path) -> None:
    points = inputs.array()[: inputs.rows // 7]
    np.save(path, points + 0.1 * np.random.default_rng(0).standard_normal(points.shape, np.float32))


def write_idx(inputs: Inputs, path: Path) -> None:
    values = as_bytes(inputs.array())
    path.write_bytes(bytes([0, 0, 8, 2]) + np.array(values.shape, ">u4").tobytes() + values.tobytes())


def write_vecs(inputs: Inputs, path: Path) -> None:
    points = inputs.array()
    values = {".fvecs": points, ".bvecs": as_bytes(points), ".ivecs": as_bytes(points).astype(np.int32)}[path.suffix]
    lengths = np.full((len(values), 1), values.shape[1], np.int32)
    np.hstack([lengths.view(np.uint8), values.view(np.uint8)]).tofile(path)


def write_edges(inputs: Inputs, path: Path) -> None:
    """Five edges from each node to others nearby."""
    sources = np.arange(inputs.rows).repeat(5)
    targets = (sources + np.random.default_rng(0).integers(1, 100, len(sources))) % inputs.rows
    path.write_text("".join(map("{} {} 1\n".format, sources.tolist(), targets.tolist())))


MAKERS: dict[str, Maker] = {
    "points.h5": by_flatland(GENERATE),
    "points.npy": by_flatland("convert @points.h5"),
    "points.csv": by_flatland("convert @points.h5"),
    "points.csv.gz": lambda inputs, path: path.write_bytes(gzip.compress(inputs.file("points.csv").read_bytes(), 1)),
    "points.idx": write_idx,
    "points.fvecs": write_vecs,
    "points.bvecs": write_vecs,
    "points.ivecs": write_vecs,
    "sparse.h5ad": lambda inputs, path: anndata.AnnData(as_sparse(inputs.array())).write_h5ad(path),
    "sparse.mtx": lambda inputs, path: scipy.io.mmwrite(path, as_sparse(inputs.array())),
    "network.edges": write_edges,
    "bits.npy": write_bits,
    "new-rows.npy": write_new_rows,
    "map.h5": by_flatland("embed @points.h5"),
    "one-rank.h5": by_flatland("embed @points.h5 --method pca --threads 1"),
    "two-ranks.h5": by_flatland("embed @points.h5 --method pca --threads 1", ranks=2),
    "job.toml": lambda _, path: path.write_text('command = "embed"\nmethod = "pca"\n'),
}
