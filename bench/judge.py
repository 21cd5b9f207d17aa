"""Scores a map with code that shares nothing with flatland.

    judge.py DATA.h5 MAP

DATA.h5 holds /points and /labels. MAP is a .npy file, or HDF5 with /embedding. The samples are
seeded, so two maps of the same data are scored on the same points.
"""

import json
import sys
from pathlib import Path

import h5py
import numpy as np
from scipy.spatial import KDTree
from sklearn.metrics import silhouette_score

NEIGHBORS = 15
QUERIES = 3000
TRIPLETS = 100_000
SILHOUETTE_SAMPLE = 10_000
DISTANCES_AT_ONCE = 100_000_000


def centred(points: np.ndarray) -> np.ndarray:
    return np.asarray(points - points.mean(axis=0, dtype=np.float64), np.float32)


def true_ranks(points: np.ndarray, queries: np.ndarray, claimed: np.ndarray) -> np.ndarray:
    """Where each claimed neighbour of each query stands among all points; the nearest is 1."""
    half_norms = 0.5 * np.einsum("ij,ij->i", points, points)
    ranks = np.empty(claimed.shape, np.int64)
    for block in np.array_split(np.arange(len(queries)), 1 + len(queries) * len(points) // DISTANCES_AT_ONCE):
        for row, products in zip(block, points[queries[block]] @ points.T, strict=True):
            order_key = half_norms - products
            order_key[queries[row]] = np.inf
            wanted = order_key[claimed[row]]
            ranks[row] = np.searchsorted(np.sort(order_key[order_key <= wanted.max()]), wanted) + 1
    return ranks


def drawn_neighbors(embedding: np.ndarray, queries: np.ndarray) -> np.ndarray:
    found = KDTree(embedding).query(embedding[queries], NEIGHBORS + 1)[1]
    return np.array([row[row != query][:NEIGHBORS] for query, row in zip(queries, found, strict=True)])


def triplet_accuracy(points: np.ndarray, embedding: np.ndarray, rng: np.random.Generator) -> float:
    i, j, k = rng.integers(len(points), size=(3, TRIPLETS))

    def j_is_nearer(x: np.ndarray) -> np.ndarray:
        return np.asarray(np.linalg.norm(x[i] - x[j], axis=1) < np.linalg.norm(x[i] - x[k], axis=1))

    return float((j_is_nearer(points) == j_is_nearer(embedding)).mean())


def judge_map(data: Path, embedding: np.ndarray, first_query: int = 0) -> dict[str, float]:
    """The measures of neighbourhoods look at rows from `first_query` on."""
    with h5py.File(data) as file:
        points, labels = centred(file["points"][:]), file["labels"][:]
    n, rng = len(points), np.random.default_rng(0)
    embedding = embedding.astype(np.float64)
    queries = first_query + rng.permutation(n - first_query)[:QUERIES]
    drawn = drawn_neighbors(embedding, queries)
    ranks = true_ranks(points, queries, drawn)
    scores = {
        "recall": (ranks <= NEIGHBORS).mean(),
        "trust": 1 - 2 * np.maximum(ranks - NEIGHBORS, 0).mean() / (2 * n - 3 * NEIGHBORS - 1),
        "labels": (labels[drawn] == labels[queries, None]).mean(),
        "triplets": triplet_accuracy(points, embedding, rng),
        "silhouette": silhouette_score(embedding, labels, sample_size=min(n, SILHOUETTE_SAMPLE), random_state=0),
    }
    return {name: round(float(value), 4) for name, value in scores.items()}


def judge_graph(data: Path, indices: np.ndarray) -> dict[str, float]:
    with h5py.File(data) as file:
        points = centred(file["points"][:])
    queries = np.random.default_rng(0).permutation(len(points))[:QUERIES]
    ranks = true_ranks(points, queries, indices[queries])
    return {"recall": round(float((ranks <= indices.shape[1]).mean()), 4)}


def load(path: Path, dataset: str = "embedding") -> np.ndarray:
    if path.suffix == ".npy":
        return np.asarray(np.load(path))
    with h5py.File(path) as file:
        return np.asarray(file[dataset])


if __name__ == "__main__":
    print(json.dumps(judge_map(Path(sys.argv[1]), load(Path(sys.argv[2])))))
