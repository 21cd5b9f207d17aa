"""embed, neighbors, compare and generate, when all goes well."""

import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import METHODS, attributes, bits, command, distances, label_agreement, read, run, save, table


def silhouette(embedding, labels):
    apart = distances(embedding)
    members = labels[:, None] == np.unique(labels)
    sums = apart @ members
    within = sums[members] / (members.sum(axis=0)[labels] - 1)
    between = np.where(members, np.inf, sums / members.sum(axis=0)).min(axis=1)
    return np.mean((between - within) / np.maximum(between, within))


def test_embed_writes_the_map_with_its_record():
    done = run("embed", "points.h5", "-o", "map.h5", "--min-dist", 0.25, ranks=2)
    assert done.stdout == ""
    assert done.stderr.count("peak MiB") == 1
    embedding, labels = read("map.h5"), read("points.h5", "labels")
    assert (embedding.shape, embedding.dtype) == ((300, 2), np.float32)
    assert np.array_equal(read("map.h5", "labels"), labels)
    assert label_agreement(embedding, labels) == 1
    record = attributes("map.h5")
    assert (record["format_version"], record["method"], record["min_dist"], record["neighbors"]) == (
        1,
        "umap",
        0.25,
        15,
    )
    assert "resumed_from_epoch" not in record
    for cost in ["seconds", "cpu_seconds", "bytes_sent", "peak_mib"]:
        values = read("map.h5", f"run/epochs/{cost}")
        assert len(values) == 2 and values.max() > 0


def test_compare_gives_the_same_bits_on_any_ranks_and_threads():
    for ranks, threads in [(1, 1), (2, 2), (3, 1), (4, 1)]:
        run("compare", "points.h5", "-o", ranks, "--threads", threads, "--epochs", 40, ranks=ranks)
        for method in METHODS:
            assert bits(f"{ranks}/{method}.h5") == bits(f"1/{method}.h5"), (method, ranks)
    run("compare", "points.h5", "-o", "other", "--seed", 7, "--epochs", 40)
    for method in METHODS:
        assert bits(f"other/{method}.h5") != bits(f"1/{method}.h5")


def test_compare_scores_its_own_maps():
    done = run("compare", "points.h5", "-o", "out", "--baseline")
    rows = table("out/scores.csv")
    assert [row["method"] for row in rows] == [*METHODS, "pca", "neighbors"]
    labels = read("points.h5", "labels")
    for row in rows:
        assert float(row["seconds"]) > 0 and float(row["peak_mib"]) > 0
        assert row["method"] in done.stdout
    for row in rows[:-1]:
        embedding = read(f"out/{row['method']}.h5")
        assert label_agreement(embedding, labels) == 1
        assert float(row["silhouette"]) == pytest.approx(silhouette(embedding, labels), abs=1e-5)
    assert Path("out/figure.png").read_bytes().startswith(b"\x89PNG")
    assert "--baseline" in Path("out/report.html").read_text()


def test_repeats_give_the_mean_and_spread_over_seeds():
    run("compare", "points.h5", "-o", "out", "--methods", "umap", "--repeats", 3, "--seed", 5)
    labels = read("points.h5", "labels")
    values = [silhouette(read(f"out/{name}.h5"), labels) for name in ["umap", "umap-6", "umap-7"]]
    summary = table("out/scores.csv")[0]
    assert float(summary["silhouette"]) == pytest.approx(np.mean(values), abs=1e-5)
    assert float(summary["silhouette_sd"]) == pytest.approx(np.std(values, ddof=1), abs=1e-5)
    assert [row["seed"] for row in table("out/repeats.csv")] == ["5", "6", "7"]


def test_compare_still_writes_maps_where_a_measure_is_undefined():
    save("alike.h5", points=read("points.h5", "points"), labels=np.zeros(300, int))
    done = run("compare", "alike.h5", "-o", "out", "--methods", "umap")
    assert "silhouette" in done.stderr
    assert table("out/scores.csv")[0]["silhouette"] == ""
    assert np.isfinite(read("out/umap.h5")).all()


def test_a_label_or_file_name_stays_text():
    name = "=<img src=x>'.h5"
    save(name, points=read("points.h5", "points"), labels=np.array([b"<script>alert(1)</script>", b"=1+1"] * 150))
    run("compare", name, "-o", "out", "--methods", "pca")
    page = Path("out/report.html").read_text()
    assert "alert(1)" in page
    assert "<script>alert" not in page and "<img src=x>" not in page


def test_exact_neighbors_equal_brute_force():
    run("neighbors", "points.h5", "-o", "graph.h5", "-k", 7, "--exact", ranks=3)
    apart = distances(read("points.h5", "points"))
    assert np.array_equal(read("graph.h5", "neighbors/indices"), np.argsort(apart, axis=1)[:, 1:8])
    assert np.allclose(read("graph.h5", "neighbors/distances"), np.sort(apart, axis=1)[:, 1:8], rtol=1e-4)


def test_a_graph_takes_the_place_of_the_search():
    # Only the graph knows that each blob has two halves: a row's neighbours are every sixth row after it.
    rows = np.arange(300)
    indices = (rows[:, None] + 6 * np.arange(1, 21)) % 300
    apart = np.take_along_axis(distances(read("points.h5", "points")), indices, axis=1)
    indices = np.take_along_axis(indices, np.argsort(apart, axis=1), axis=1)
    save("graph.h5", **{"neighbors/indices": indices, "neighbors/distances": np.sort(apart, axis=1)})
    run("embed", "points.h5", "-o", "map.h5", "--graph", "graph.h5")
    assert label_agreement(read("map.h5"), rows % 6) > 0.95


def test_labels_shape_a_map_only_on_request():
    halves = np.arange(300) % 6
    save("halves.h5", points=read("points.h5", "points"), labels=halves)
    run("embed", "halves.h5", "-o", "blind.h5")
    run("embed", "halves.h5", "-o", "guided.h5", "--target-weight", 0.9)
    assert label_agreement(read("blind.h5"), halves) < 0.7 < 0.9 < label_agreement(read("guided.h5"), halves)


def test_precomputed_distances_and_networks_are_drawn():
    labels = read("points.h5", "labels")
    apart = distances(read("points.h5", "points"))
    np.save("apart.npy", apart)
    run("embed", "apart.npy", "-o", "map.h5", "--metric", "precomputed", "--method", "tsne")
    assert label_agreement(read("map.h5"), labels) == 1
    assert attributes("map.h5")["metric"] == "precomputed"

    nearest = np.argsort(apart, axis=1)[:, 1:11]
    Path("edges.txt").write_text("".join(f"{row} {other} 1\n" for row in range(300) for other in nearest[row]))
    run("embed", "edges.txt", "--format", "edges", "-o", "network.h5", "--method", "largevis")
    names = np.array([int(name) for name in read("network.h5", "row_names")])
    assert label_agreement(read("network.h5"), labels[names]) > 0.98


def test_a_map_starts_from_given_coordinates():
    corners = np.array([[0, 0], [10, 0], [0, 10]])
    labels = read("points.h5", "labels")
    jitter = np.random.default_rng(0).normal(size=(300, 2))
    for order in ([0, 1, 2], [2, 0, 1]):
        start = corners[order][labels] + jitter
        np.save("start.npy", start)
        run("embed", "points.h5", "-o", "map.h5", "--init", "start.npy", "--epochs", 30)
        for axis in range(2):
            assert np.corrcoef(read("map.h5")[:, axis], start[:, axis])[0, 1] > 0.8


def test_generated_data_is_what_it_says_on_any_rank_count():
    for ranks in (1, 3):
        run("generate", "blobs", "-n", 3000, "--dims", 5, "--clusters", 3, "-o", f"{ranks}.h5", ranks=ranks)
    points, labels = read("1.h5", "points"), read("1.h5", "labels")
    assert np.array_equal(points, read("3.h5", "points"))
    centres = np.array([points[labels == label].mean(axis=0) for label in range(3)])
    assert np.allclose(distances(centres), 20 * (1 - np.eye(3)), atol=0.3)
    assert np.allclose((points - centres[labels]).std(axis=0), 1, atol=0.05)

    run("generate", "uniform", "-n", 20000, "--dims", 3, "-o", "uniform.npy")
    cube = np.load("uniform.npy")
    assert cube.min() >= 0 and cube.max() <= 1
    assert np.allclose(np.cov(cube.T), np.eye(3) / 12, atol=0.003)


def test_progress_is_a_bar_on_a_terminal_and_lines_in_a_log():
    reader, terminal = pty.openpty()
    subprocess.run(command("embed", "points.h5", "-o", "map.h5"), stderr=terminal, check=True)
    assert b"\r\033[Kepochs" in os.read(reader, 1 << 16)
    log = run("embed", "points.h5", "-o", "map.h5").stderr
    assert "epochs" in log and "\033" not in log
    assert run("embed", "points.h5", "-o", "map.h5", "--quiet").stderr == ""
