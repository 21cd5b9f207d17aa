"""Starts flatland and reads what it wrote."""

import csv
import os
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
FLATLAND = os.environ.get("FLATLAND", str(ROOT / "build/flatland"))
MPIRUN = [os.environ.get("MPIEXEC", "mpirun"), "--oversubscribe", "--bind-to", "none"]
METHODS = ["tsne", "umap", "largevis", "trimap"]
PATIENCE = 120

measures_memory = pytest.mark.skipif("FLATLAND_SANITIZED" in os.environ, reason="a sanitizer takes memory of its own")

# After a rank fails, mpirun would otherwise idle for two seconds.
os.environ.update(OMPI_MCA_odls_base_sigkill_timeout="0")


def command(*words, ranks=1):
    launcher = [*MPIRUN, "-n", ranks] if ranks > 1 else []
    return [str(word) for word in [*launcher, FLATLAND, *words]]


def execute(words, status=0, **options):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, timeout=PATIENCE, **options)
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def run(*words, ranks=1, **options):
    return execute(command(*words, ranks=ranks), **options)


def only_error(done):
    errors = [line for line in done.stderr.splitlines() if line.startswith("flatland: ")]
    assert len(errors) == 1, done.stderr
    return errors[0]


def refusal(*words, status=1, **options):
    """The one message of a call that fails before any work."""
    done = run(*words, status=status, **options)
    assert done.stdout == ""
    assert "epochs" not in done.stderr.replace(only_error(done), "")
    return only_error(done)


def read(file, path="embedding"):
    with h5py.File(file) as stored:
        return stored[path][:]


def bits(file):
    return read(file).tobytes()


def attributes(file, group="/"):
    with h5py.File(file) as stored:
        items = stored[group].attrs.items()
        return {name: value.decode() if isinstance(value, bytes) else value for name, value in items}


def table(file, **wanted):
    """The rows of a CSV file that hold the wanted values."""
    with open(file, newline="") as text:
        return [row for row in csv.DictReader(text) if all(row[key] == str(value) for key, value in wanted.items())]


def save(file, **arrays):
    with h5py.File(file, "w") as stored:
        stored.update(arrays)


def distances(points):
    points = points.astype(np.float64)
    return np.linalg.norm(points[:, None] - points[None], axis=2)


def label_agreement(embedding, labels):
    nearest = np.argsort(distances(embedding), axis=1)[:, 1]
    return np.mean(labels[nearest] == labels)


def wait_until(condition, interval=0.01):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(interval)
