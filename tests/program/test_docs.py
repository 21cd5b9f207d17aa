"""Runs the commands that the docs show, on small files of the names that they use."""

import gzip
import os
import re
import shutil
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import FLATLAND, MPIRUN, ROOT, execute, read, run, save

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

# Lines that build, test or benchmark flatland, or need Slurm, are left to the tests of those. The study of images
# needs MNIST.
ELSEWHERE = re.compile(r"\b(scripts|bench|slurm)/|^(cmake|module|micromamba|srun|sbatch)\b|out/scaling/|images\.toml")

# The docs' sizes and layouts of ranks would take too long, or not fit this machine.
SHORTER = [
    (r"(flatland run jobs/studies/\S+)", r"\1 --epochs 5 --repeats 1"),
    (r"(flatland run jobs/studies/uniform-others\S+).*", r"\1 --help"),
    (r"--null \d+", "--null 2"),
    (r"mpirun( --(map-by|bind-to) \S+)*", " ".join(MPIRUN)),
    (r"in 1 2 4 8;", "in 1 2;"),
]


def text(file, lines):
    Path(file).write_bytes((gzip.compress if file.endswith(".gz") else bytes)("\n".join([*lines, ""]).encode()))


def write_table(file, points, labels):
    names = ",".join(f"x{column}" for column in range(points.shape[1]))
    label = "kind" if file == "data.csv" else "species"
    text(
        file,
        [f"{names},{label}", *(f"{','.join(map(str, row))},c{at}" for row, at in zip(points, labels, strict=True))],
    )


def write_cells(file, points, labels):
    with h5py.File(file, "w") as cells:
        cells.attrs.update({"encoding-type": "anndata", "encoding-version": "0.1.0"})
        cells.update({"X": points, "obsm/X_pca": points[:, :10], "obs/cell_type/codes": labels.astype(np.int8)})
        cells["obs/cell_type/categories"] = ["B", "T", "NK"]
        cells["obs/_index"] = [f"cell-{row}" for row in range(len(points))]
        cells["obs"].attrs.update({"encoding-type": "dataframe", "_index": "_index", "column-order": ["cell_type"]})
        cells["obs/cell_type"].attrs["encoding-type"] = "categorical"


def write_idx(file, points, _):
    header = bytes([0, 0, 8, 2]) + np.array(points.shape, ">u4").tobytes()
    Path(file).write_bytes(gzip.compress(header + np.abs(10 * points).astype(np.uint8).tobytes()))


def write_fvecs(file, points, _):
    np.insert(points.view(np.int32), 0, points.shape[1], axis=1).tofile(file)


def write_matrix_market(file, points, _):
    text(file, ["%%MatrixMarket matrix array real general", "{1} {0}".format(*points.shape), *map(str, points.flat)])


def write_edges(file, points, _):
    text(file, (f"{row} {(row + step) % len(points)}" for row in range(len(points)) for step in (3, 6)))


# The first pattern that a name matches says what the file holds.
MAKERS = {
    r"out/(\w+)\.h5": lambda file, *_: run("embed", "data.h5", "-o", file, "--method", Path(file).stem, "--epochs", 9),
    r"map\.(h5|npy)": lambda file, *_: run("embed", "data.h5", "-o", file, "--epochs", 9),
    r".*labels\.npy": lambda file, _, labels: np.save(file, labels),
    r".*\.npy": lambda file, points, _: np.save(file, points),
    r".*\.h5": lambda file, points, labels: save(file, points=points, train=points, labels=labels),
    r".*\.h5ad": write_cells,
    r".*\.csv": write_table,
    r".*\.txt": lambda file, _, labels: text(file, map(str, labels)),
    r".*-ubyte\.gz": write_idx,
    r".*\.fvecs": write_fvecs,
    r".*\.mtx\.gz": write_matrix_market,
    r".*\.edges": write_edges,
}


def make_inputs(script):
    """Makes each file that the script names before it has written it."""
    labels = read("points.h5", "labels")
    points = np.random.default_rng(1).normal(size=(len(labels), 60)) + 12 * np.eye(60)[labels]
    seen = set()
    for is_written, file in re.findall(
        r"(-o |output = .)?(?<![\w$*/.-])(\w[\w/-]*\.[\w.]+|\w[\w-]*-ubyte\.gz)", "data.h5 " + script
    ):
        maker = next((maker for pattern, maker in MAKERS.items() if re.fullmatch(pattern, file)), None)
        if maker and not is_written and file not in seen:
            maker(file, points.astype(np.float32), labels)
        seen.add(file)


def script_of(page):
    """The page's shell blocks, and the calls in its tables."""
    found = re.findall(r"(?s)```(?:sh|console)\n(.*?)```|\| `(flatland [^`]*)` \|", page.read_text())
    lines = [line for block, cell in found for line in (block or cell).replace("\\\n", "").splitlines()]
    script = "".join(line.partition(" #")[0] + "\n" for line in lines if not ELSEWHERE.search(line))
    for pattern, replacement in SHORTER:
        script = re.sub(pattern, replacement, script)
    return script.replace("build/flatland", "flatland")


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_run_in_order(page):
    shutil.copytree(ROOT / "jobs", "jobs")
    make_inputs(script_of(page))
    path = f"{Path(FLATLAND).parent}:{os.environ['PATH']}"
    execute(["bash", "-exc", script_of(page)], env={**os.environ, "PATH": path})


def test_the_python_that_reads_a_result_runs():
    run("embed", "points.h5", "-o", "map.h5", "--method", "pca")
    code = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/formats.md").read_text())[0]
    assert execute([sys.executable, "-c", code + "print(embedding.shape)"]).stdout == "(300, 2)\n"
