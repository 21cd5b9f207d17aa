"""The data sets that flatland reads without HDF5's help hold what h5py put there."""

import gzip
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import read, run

LAYOUTS = [
    ("<f4", (7, 2, 5), {"compression": "gzip"}),
    (">f8", (50, 3, 4), {"compression": "gzip", "shuffle": True}),
    ("<i8", (1, 3, 5), {"compression": "lzf", "shuffle": True}),
    (">i2", (16, 1, 1), {"compression": "lzf"}),
    ("<f2", (64, 2, 2), {"compression": "gzip", "maxshape": (None, 3, 5)}),
    ("u1", (9, 3, 2), {"compression": "gzip", "fletcher32": True}),
    ("?", (9, 3, 2), {"compression": "gzip"}),
]


def test_chunks_that_ranks_share_and_edges_cut():
    values = np.random.default_rng(2).integers(0, 200, (50, 3, 5))
    expected = [values.astype(kind) for kind, _, _ in LAYOUTS]
    with h5py.File("chunked.h5", "w") as stored:
        for number, (_, chunks, filters) in enumerate(LAYOUTS):
            stored.create_dataset(str(number), data=expected[number], chunks=chunks, **filters)
        gaps = stored.create_dataset("gaps", values.shape, "f4", chunks=(8, 3, 5), compression="gzip", fillvalue=3)
        gaps[:20] = values[:20]
        expected.append(gaps[:])
        names = [f"chunked.h5:/{name}" for name in stored]
    for ranks in [1, 3]:
        run("convert", *names, "-o", "all.h5", ranks=ranks)
        assert np.array_equal(read("all.h5", "points"), np.concatenate(expected).reshape(-1, 15))


@pytest.mark.parametrize("user_block", [b"text", gzip.compress(b"text")], ids=["plain", "gzip"])
def test_large_plain_arrays_behind_a_link_and_a_user_block(user_block):
    values = np.random.default_rng(3).random((30_000, 80), np.float32)
    Path("folder").mkdir()
    with h5py.File("folder/target.h5", "w", userblock_size=1024) as stored:
        stored["native"] = values
        stored["swapped"] = values.astype(">f4")
    with open("folder/target.h5", "r+b") as stored:
        stored.write(user_block)
    with h5py.File("folder/links.h5", "w") as stored:
        for name in ["native", "swapped"]:
            stored[name] = h5py.ExternalLink("target.h5", name)
    for ranks in [1, 2]:
        run("convert", "folder/links.h5:/native", "folder/links.h5:/swapped", "-o", "all.h5", ranks=ranks)
        assert np.array_equal(read("all.h5", "points"), np.concatenate([values, values]))
