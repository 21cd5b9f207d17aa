"""Sweeps, the twin test and automatic parameters."""

import json
from pathlib import Path

import numpy as np
import pytest
from program import attributes, bits, label_agreement, read, refusal, run, save, table

SWEEP = ["sweep", "points.h5", "--vary", "neighbors=5,10,20,40", "--epochs", 30]


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def test_a_sweep_has_a_row_for_each_run_and_fits_as_scipy_does():
    optimize = pytest.importorskip("scipy.optimize")
    save("cube.h5", points=np.random.default_rng(1).random((400, 3)))
    run("sweep", "cube.h5", "-o", "out", "--method", "tsne", "--vary", "perplexity=5,10,15,25,50", "--repeats", 2)
    runs = table("out/sweep.csv")
    assert list(column(runs, "perplexity")) == [5, 5, 10, 10, 15, 15, 25, 25, 50, 50]
    forms = {"exponential": lambda x, a, b, c: a * np.exp(-b * x) + c, "power_law": lambda x, a, b, c: a * x**-b + c}
    fits = [row for row in table("out/fit.csv") if row["measure"] == "clumping"]
    assert [fit["form"] for fit in fits] == list(forms)
    for fit in fits:
        used = [row for row in runs if float(row["perplexity"]) >= float(fit["from"])]
        found = [float(fit[name]) for name in "abc"]
        x, y = column(used, "perplexity"), column(used, "clumping")
        best, covariance = optimize.curve_fit(forms[fit["form"]], x, y, np.array(found) * 1.1)
        assert found == pytest.approx(best, rel=1e-2)
        assert [float(fit[name + "_se"]) for name in "abc"] == pytest.approx(np.diag(covariance) ** 0.5, rel=1e-2)
    assert Path("out/figure.png").read_bytes().startswith(b"\x89PNG")


def test_tasks_and_a_gathering_run_give_the_same_sweep():
    run(*SWEEP, "-o", "whole")
    for task in range(2):
        run(*SWEEP, "-o", "parts", "--task", task, "--tasks", 3)
    assert not Path("parts/sweep.csv").exists()
    assert run(*SWEEP, "-o", "parts", ranks=2).stderr.count("skipped") == 3
    without_times = [[row | {"seconds": 0} for row in table(f"{folder}/sweep.csv")] for folder in ["whole", "parts"]]
    assert without_times[0] == without_times[1]


@pytest.mark.parametrize(
    ("vary", "cause"),
    [("perplexity=5,10", "not a numeric parameter of umap"), ("min-dis=0.1", "min-dist"), ("neighbors", "name=")],
)
def test_a_wrong_variation_is_refused(vary, cause):
    assert cause in refusal("sweep", "points.h5", "-o", "out", "--vary", vary, status=2)


def test_the_twin_test_finds_blobs_and_leaves_the_maps_alone():
    run("compare", "points.h5", "-o", "out", "--methods", "umap,tsne", "--null", 3)
    assert [row["clustered"] for row in table("out/twins.csv")] == ["yes", "yes"]
    assert "Are the clusters real?" in Path("out/report.html").read_text()
    assert "more clustered" in run("embed", "points.h5", "-o", "map.h5", "--null", 3).stdout
    run("embed", "points.h5", "-o", "plain.h5")
    assert bits("map.h5") == bits("plain.h5")
    assert Path("map-twins.png").exists()


def test_an_automatic_perplexity_removes_invented_clumps_and_keeps_real_clusters():
    save("cube.h5", points=np.random.default_rng(1).random((600, 3)))
    clumping = {}
    for perplexity in [5, "auto"]:
        run("embed", "cube.h5", "-o", "map.h5", "--method", "tsne", "--perplexity", perplexity)
        clumping[perplexity] = json.loads(run("score", "map.h5", "--json").stdout)["clumping"]
    assert attributes("map.h5")["perplexity"] > 5
    assert clumping["auto"] < 2.4 and clumping[5] > 3.5
    run("embed", "points.h5", "-o", "blobs.h5", "--method", "tsne", "--perplexity", "auto")
    assert label_agreement(read("blobs.h5"), read("points.h5", "labels")) == 1


def test_twin_options_that_cannot_work_are_refused():
    assert "between 2" in refusal("embed", "points.h5", "-o", "map.h5", "--null", 1, status=2)
    assert "--neighbors auto" in refusal("embed", "points.h5", "-o", "map.h5", "--perplexity", "auto", status=2)
