"""Runs one established program on two threads, and times it.

    peers.py PEER DATA.h5 OUT.npy

Prints one JSON object: the seconds of the fit alone, after a small fit has paid for imports and
JIT compilation, and the process's peak memory. Map makers run at their defaults. A neighbour
search takes its effort after a colon, as in faiss-ivf:8. RSCRIPT names R's Rscript.
"""

import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import h5py
import numpy as np

THREADS = 2
NEIGHBORS = 15
WARM_UP_ROWS = 5000  # above the size at which umap-learn turns to its exact search
SHORT_RUN_SECONDS = 8

Timed = tuple[Any, float, str]


def timed(work: Callable[[], Any]) -> Timed:
    """The first run's result, the seconds, and this process's status after it. Short runs give the median of three."""

    def once() -> tuple[Any, float]:
        start = time.perf_counter()
        return work(), time.perf_counter() - start

    result, seconds = once()
    status = Path("/proc/self/status").read_text()
    if seconds < SHORT_RUN_SECONDS:
        seconds = median([seconds, once()[1], once()[1]])
    return result, seconds, status


def fitted_rows(rows: int) -> int:
    """How many rows make the map that the others are placed on: the images' training sets."""
    return rows * 6 // 7


def fit_transform(module: str, estimator: str, points: np.ndarray, **options: Any) -> Any:
    return getattr(importlib.import_module(module), estimator)(**options).fit_transform(points)


def opentsne(points: np.ndarray) -> Any:
    import openTSNE

    return openTSNE.TSNE(n_jobs=THREADS).fit(points)


def fit_sne(points: np.ndarray) -> Any:
    from fitsne import FItSNE

    return FItSNE(points.astype(np.float64), nthreads=THREADS)


def umap_learn_placer(points: np.ndarray) -> tuple[Any, Any]:
    from umap import UMAP

    model = UMAP().fit(points)
    return model.embedding_, model.transform


def opentsne_placer(points: np.ndarray) -> tuple[Any, Any]:
    embedding = opentsne(points)
    return embedding, embedding.transform


def pynndescent(points: np.ndarray, neighbors: int) -> Any:
    from pynndescent import NNDescent

    return NNDescent(points, n_neighbors=neighbors, n_jobs=THREADS).neighbor_graph[0][:, 1 : NEIGHBORS + 1]


def faiss_ivf(points: np.ndarray, probes: int) -> Any:
    import faiss

    index = faiss.index_factory(points.shape[1], f"IVF{int(len(points) ** 0.5)},Flat")
    index.train(points)
    index.add(points)
    index.nprobe = probes
    return index.search(points, NEIGHBORS + 1)[1][:, 1:]


def hnswlib(points: np.ndarray, width: int) -> Any:
    from hnswlib import Index

    index = Index("l2", points.shape[1])
    index.init_index(len(points), M=12, ef_construction=width)
    index.add_items(points, num_threads=THREADS)
    index.set_ef(width // 2)
    return index.knn_query(points, NEIGHBORS + 1, num_threads=THREADS)[0][:, 1:].astype(np.int64)


def sklearn_silhouette(points: np.ndarray, labels: np.ndarray) -> Any:
    from sklearn.metrics import silhouette_score

    return silhouette_score(points, labels[: len(points)])


PYTHON_PEERS: dict[str, Callable[..., Any]] = {
    "umap-learn": partial(fit_transform, "umap", "UMAP"),
    "umap-learn-adam": partial(fit_transform, "umap", "UMAP", compatibility_layout=False),
    "umap-learn-densmap": partial(fit_transform, "umap", "UMAP", densmap=True),
    "manifolds-umap": partial(fit_transform, "manifolds_rs", "UMAP"),
    "manifolds-tsne": partial(fit_transform, "manifolds_rs", "TSNE", approx="qd"),
    "torchdr-umap": partial(fit_transform, "torchdr", "UMAP"),
    "opentsne": opentsne,
    "fit-sne": fit_sne,
    "intel-tsne": partial(fit_transform, "sklearnex.manifold", "TSNE", max_iter=750, n_jobs=THREADS),
    "trimap": partial(fit_transform, "trimap", "TRIMAP"),
    "pacmap": partial(fit_transform, "pacmap", "PaCMAP"),
    "pynndescent": pynndescent,
    "faiss-ivf": faiss_ivf,
    "hnswlib": hnswlib,
    "scikit-learn": sklearn_silhouette,
}
PLACING_PEERS = {"umap-learn-transform": umap_learn_placer, "opentsne-transform": opentsne_placer}
R_PEERS = {"uwot": "umap", "lvish": "lvish"}


def run_python(fit: Callable[..., Any], points: np.ndarray, *extra: Any) -> Timed:
    fit(points[:WARM_UP_ROWS], *extra)
    return timed(lambda: np.asarray(fit(points, *extra)))


def run_placing(placer: Callable[[np.ndarray], tuple[Any, Any]], points: np.ndarray) -> Timed:
    """Times the placing of the last rows on a map of the others, and returns all their places."""
    placer(points[:WARM_UP_ROWS])[1](points[-100:])
    fitted = fitted_rows(len(points))
    embedding, place = placer(points[:fitted])
    placed, seconds, status = timed(lambda: place(points[fitted:]))
    return np.vstack([embedding, placed]), seconds, status


def run_r(function: str, points: np.ndarray) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        points.tofile(f"{folder}/in")
        script = f"""
            x <- matrix(readBin("{folder}/in", "double", {points.size}, size = 4), {len(points)}, byrow = TRUE)
            fit <- uwot::{function}
            took <- system.time(y <- fit(x, n_threads = {THREADS}, n_sgd_threads = {THREADS}, verbose = FALSE))
            writeBin(as.vector(t(y)), "{folder}/out", size = 4)
            cat(took[["elapsed"]], readLines("/proc/self/status"))"""
        printed = subprocess.check_output([os.environ.get("RSCRIPT", "Rscript"), "-e", script], text=True)
        seconds, status = printed.split(maxsplit=1)
        return np.fromfile(f"{folder}/out", np.float32).reshape(len(points), -1), float(seconds), status


def run(peer: str, data: Path) -> Timed:
    name, _, effort = peer.partition(":")
    with h5py.File(data) as file:
        if name == "scikit-learn":
            return run_python(sklearn_silhouette, file["embedding"][:], file["labels"][:])
        points = file["points"].astype(np.float32)[:]
    if name in PLACING_PEERS:
        return run_placing(PLACING_PEERS[name], points)
    if name in R_PEERS:
        return run_r(R_PEERS[name], points)
    return run_python(PYTHON_PEERS[name], points, *([int(effort)] if effort else []))


def main(peer: str, data: str, out: str) -> None:
    result, seconds, status = run(peer, Path(data))
    np.save(out, result)
    peak_kib = int(re.findall(r"VmHWM:\s*(\d+)", status)[0])  # ru_maxrss would include the caller's peak
    print(json.dumps({"seconds": round(seconds, 2), "peak_mib": peak_kib // 1024}))


if __name__ == "__main__":
    main(*sys.argv[1:])
