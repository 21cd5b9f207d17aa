"""The scaling and plan commands, and the refusal of a run that cannot fit."""

import os
import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import attributes, measures_memory, read, refusal, run, save, table


def invent_run(rows, ranks, **record):
    """A result whose epochs take 1 ms a row, shared among the ranks, plus 10 µs a row on every rank."""
    name = f"run-{rows}-{ranks}{''.join(record)}.h5"
    shutil.copy("real.h5", name)
    seconds = 1e-3 * rows / ranks + 1e-5 * rows
    with h5py.File(name, "a") as stored:
        del stored["embedding"]
        stored["embedding"] = np.zeros((rows, 2), np.float32)
        stored.attrs.update({"threads": 1, "ranks": ranks, "shared_cores": int(ranks > 4), **record})
        for phase, costs in stored["run"].items():
            spent = {"seconds": seconds, "cpu_seconds": seconds, "bytes_sent": 800 * rows * (ranks > 1)}
            for cost in list(costs):
                dtype = costs[cost].dtype
                del costs[cost]
                costs[cost] = np.full(ranks, spent.get(cost, 0) * (phase == "epochs"), dtype)
    return name


@pytest.fixture
def real_run():
    run("embed", "points.h5", "-o", "real.h5", "--epochs", 5)


def test_scaling_recovers_a_known_law(real_run):
    files = [invent_run(8000, ranks) for ranks in [1, 2, 4, 8]] + [invent_run(8000 * ranks, ranks) for ranks in [2, 4]]
    files.append(invent_run(8000, 2, epochs=9))
    for _ in range(2):
        done = run("scaling", *files, "-o", "out", "--ranks-per-node", 1, "--threads-per-rank", 1, "--bandwidth", 10)
    assert "Modelled, not measured" in done.stdout
    assert Path("out/figure.png").read_bytes().startswith(b"\x89PNG")

    (strong,) = table("out/scaling.csv", study="strong", rows=8000, ranks=8, phase="total")
    assert float(strong["speedup"]) == pytest.approx(8.08 / 1.08)
    assert float(strong["efficiency"]) == pytest.approx(8.08 / 1.08 / 8)
    assert strong["cores"] == "shared"
    (weak,) = table("out/scaling.csv", study="weak", ranks=4, phase="epochs")
    assert float(weak["efficiency"]) == pytest.approx(8.08 / 8.32)
    assert weak["cores"] == "own"
    assert len({row["run"] for row in table("out/scaling.csv")}) == 2

    (largest,) = table("out/model.csv", rows=10**9, nodes=1024)
    assert float(largest["modelled_seconds"]) == pytest.approx(1e6 / 1024 + 1e4 + 2 * 800e9 / 10e9, rel=1e-3)
    assert largest["modelled_bottleneck"] == "epochs: replicated work"
    checks = table("out/model-check.csv")
    assert len(checks) == 6
    for check in checks:
        assert float(check["modelled_cpu_seconds"]) == pytest.approx(float(check["cpu_seconds"]), rel=0.08)


def test_a_run_records_whether_it_shared_cores():
    cores = len(os.sched_getaffinity(0))
    run("embed", "points.h5", "-o", "own.h5", "--epochs", 5, "--threads", cores)
    run("embed", "points.h5", "-o", "shared.h5", "--epochs", 5, "--threads", cores, ranks=2)
    assert (attributes("own.h5")["shared_cores"], attributes("shared.h5")["shared_cores"]) == (0, 1)
    assert " shared\n" in run("scaling", "own.h5", "shared.h5", "-o", "out").stdout
    assert "no timings" in refusal("scaling", "points.h5", "-o", "out")


def test_the_halo_moves_a_fraction_of_the_coordinates_and_cells_are_counted_apart():
    run("generate", "blobs", "-n", 6000, "--dims", 5, "--clusters", 5, "-o", "blobs.h5")
    cells, coordinates = {}, {}
    for exchange in ["allreduce", "halo"]:
        run("embed", "blobs.h5", "-o", "map.h5", "--method", "tsne", "--epochs", 20, "--exchange", exchange, ranks=8)
        cells[exchange] = read("map.h5", "run/epochs/cell_bytes_sent")
        coordinates[exchange] = read("map.h5", "run/epochs/bytes_sent") - cells[exchange]
    assert all(coordinates["allreduce"] <= 20 * 6000 * 8)
    assert coordinates["halo"].sum() < coordinates["allreduce"].sum() / 4
    assert all(cells["halo"] == cells["allreduce"]) and all(cells["halo"] > 0)


def planned_mib(*words):
    return float(re.search(r"^peak +(\d+)$", run("plan", *words).stdout, re.MULTILINE)[1])


@pytest.mark.parametrize(("method", "ranks", "cols"), [("umap", 1, 300), ("tsne", 2, 10), ("trimap", 1, 10)])
@measures_memory
def test_plan_predicts_the_peak_within_a_fifth(method, ranks, cols):
    rng = np.random.default_rng(1)
    save("many.h5", points=(rng.normal(size=(40_000, 4)) @ rng.normal(size=(4, cols))).astype(np.float32))
    options = ["many.h5", "--method", method, "--epochs", 2, "--threads", 1]
    run("embed", *options, "-o", "map.h5", ranks=ranks)
    with h5py.File("map.h5") as stored:
        peak = max(phase["peak_mib"][:].max() for phase in stored["run"].values())
    assert planned_mib(*options, "--ranks", ranks) == pytest.approx(peak, rel=0.2)


def test_a_run_that_cannot_fit_is_refused_with_a_rank_count_that_would_do():
    save("large.h5", points=np.ones((20_000, 1000), np.uint8))
    message = refusal("embed", "large.h5", "-o", "map.h5", "--memory-per-node", "80M")
    ranks = int(re.search(r"(\d+) ranks will do", message)[1])
    assert planned_mib("large.h5", "--ranks", ranks) <= 80 <= planned_mib("large.h5", "--ranks", ranks - 1)
    assert f"on {ranks} such nodes" in run("plan", "large.h5", "--memory-per-node", "80 MiB").stdout

    small_job = {"env": {**os.environ, "SLURM_MEM_PER_NODE": "80"}}
    for command in ["compare", "neighbors"]:
        assert "the SLURM job allows 80.0 MiB" in refusal(command, "large.h5", "-o", command, **small_job)
    Path("links.txt").write_text("0 1\n1 2\n")
    assert "is a network" in refusal("plan", "links.txt", "--format", "edges")
    assert "500M or 64G" in refusal("plan", "large.h5", "--memory-per-node", "64", status=2)
