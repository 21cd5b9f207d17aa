"""One clear message before any work, and nothing lost."""

import csv
import os
import resource
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from program import FLATLAND, MPIRUN, bits, command, execute, measures_memory, only_error, read, refusal, run, save


@pytest.mark.parametrize("ranks", [1, 3])
def test_bad_input_leaves_the_earlier_result(ranks):
    points = read("points.h5", "points")
    points[290, 4] = np.nan
    save("nan.h5", points=points)
    run("embed", "points.h5", "-o", "map.h5")
    before = Path("map.h5").read_bytes()
    for name, causes in [
        ("absent.h5", ["absent.h5"]),
        ("points.h5:/absent", ["points.h5", "/absent"]),
        ("nan.h5", ["nan.h5", "row 29", "column"]),
    ]:
        message = refusal("embed", name, "-o", "map.h5", ranks=ranks)
        assert all(cause in message for cause in causes), message
    assert Path("map.h5").read_bytes() == before
    assert sorted(os.listdir()) == ["map.h5", "nan.h5", "points.h5"]


@pytest.mark.parametrize("name", ["embed", "neighbors", "compare"])
def test_an_output_that_cannot_or_must_not_be_written_is_refused(name):
    Path("thesis.h5").write_text("years of work")
    before = Path("points.h5").read_bytes()
    for output in ["points.h5", "thesis.h5", "thesis.h5/map.h5"]:
        assert output.split("/")[0] in refusal(name, "points.h5", "-o", output)
    assert Path("points.h5").read_bytes() == before
    assert Path("thesis.h5").read_text() == "years of work"


def test_compare_spares_a_strangers_table():
    Path("scores.csv").write_text("method,score\nmine,1\n")
    assert "scores.csv" in refusal("compare", "points.h5", "-o", ".", ranks=2)
    assert sorted(os.listdir()) == ["points.h5", "scores.csv"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("embd", "embed"),
        ("embed points.h5", "--output"),
        ("embed -o map.h5", "input"),
        ("embed points.h5 more.h5 -o map.h5", "more.h5"),
        ("embed points.h5 -o map.h5 --perplexty 5", "'perplexity'"),
        ("embed points.h5 -o map.h5 --method sne", "tsne"),
        ("embed points.h5 -o map.h5 --epochs 2.5", "whole number"),
        ("embed points.h5 -o map.h5 --seed=-1", "--seed"),
        ("embed points.h5 -o map.h5 --min-dist nan", "--min-dist"),
        ("embed absent.h5 -o map.h5 --dims 0", "dims"),
        ("embed points.h5 -o map.h5 --checkpoint ./map.h5", "both"),
        ("compare points.h5 -o out --methods umap,umap", "twice"),
        ("compare points.h5 -o out --measures beauty", "silhouette"),
        ("neighbors points.h5 -o graph.h5 -k 0", "neighbors"),
        ("neighbors points.h5 -o graph.npy", "HDF5"),
        ("embed absent.h5 -o map.h5 --metric taxi", "manhattan"),
        ("generate blobs -n 0 -o blobs.h5", "--rows"),
    ],
)
def test_a_wrong_call_has_status_2(words, cause):
    assert cause in refusal(*words.split(), status=2)
    assert os.listdir() == ["points.h5"]


@measures_memory
def test_ranks_without_memory_stop_the_others_with_one_message():
    call = [FLATLAND, "generate", "uniform", "-o", "big.h5", "-n"]
    starved = ["prlimit", f"--as={8 << 30}", *call, 2_000_000_000]
    done = execute([*MPIRUN, "-n", 1, *call, 100, ":", "-n", 2, *starved], status=1)
    assert only_error(done) == "flatland: out of memory (on rank 1)"
    assert not Path("big.h5").exists()


def test_a_kill_while_writing_leaves_the_earlier_result_and_the_next_run_clears_up():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    run("embed", "points.h5", "-o", "map.h5")
    before = bits("map.h5")
    done = run("embed", "points.h5", "-o", "map.h5", "--seed", 2, preexec_fn=limit_files, status=None)
    assert done.returncode != 0 and "write" in done.stderr
    assert bits("map.h5") == before

    (leftover,) = Path().glob(".flatland-*")
    run("embed", "points.h5", "-o", "other.h5", "--epochs", 5)
    assert leftover.exists(), "it might be the work of a run that is still alive"
    run("embed", "points.h5", "-o", "map.h5", "--epochs", 5)
    assert sorted(os.listdir()) == ["map.h5", "other.h5", "points.h5"]


def need_mounts():
    os.mkdir("disk")
    if subprocess.run(["unshare", "--mount", "mount", "-t", "tmpfs", "tmpfs", "disk"], capture_output=True).returncode:
        pytest.skip("a disk cannot be mounted here")


@pytest.mark.parametrize("call", ["embed", "compare", "sweep --vary min-dist=0.1"])
def test_a_read_only_folder_is_refused_before_any_work(call):
    need_mounts()
    script = 'mount -t tmpfs -o ro tmpfs disk; exec "$@"'
    words = command(*call.split(), "points.h5", "-o", "disk/out.h5", ranks=2)
    done = execute(["unshare", "--mount", "sh", "-c", script, "sh", *words], status=1)
    assert "Read-only file system" in only_error(done) and "read ..." not in done.stderr


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_full_disk_leaves_the_earlier_result(ranks):
    need_mounts()
    mount = "mount -t tmpfs -o size=256k tmpfs disk"
    run("generate", "uniform", "-n", 10, "-o", "small.h5")
    script = f'{mount}; cp small.h5 disk/data.h5; "$@"; status=$?; cp -r disk after; exit $status'
    fill = command("generate", "uniform", "-n", 10000, "-o", "disk/data.h5", ranks=ranks)
    assert "data.h5" in only_error(execute(["unshare", "--mount", "sh", "-c", script, "sh", *fill], status=1))
    assert os.listdir("after") == ["data.h5"]
    assert Path("after/data.h5").read_bytes() == Path("small.h5").read_bytes()


@measures_memory
def test_a_header_that_promises_too_much_is_refused_without_memory():
    with open("liar.npy", "wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": (10**9, 1000)})
    done = execute(["prlimit", f"--as={4 << 30}", *command("embed", "liar.npy", "-o", "map.h5")], status=1)
    assert "liar.npy" in only_error(done) and "memory" not in only_error(done)


def test_markup_and_formulas_in_labels_and_file_names_stay_text():
    name = '=1+<blink a="b">&'
    save(f"{name}.h5", points=read("points.h5", "points"), labels=[name.encode(), b"plain"] * 150)
    quick = ["--epochs", 5, "--measures", "silhouette"]
    run("compare", f"{name}.h5", "-o", "out", "--methods", "umap", *quick, ranks=2)
    run("sweep", f"{name}.h5", "-o", "swept", "--vary", "min-dist=0.1", *quick)
    run("plot", "out/umap.h5", "-o", "map.svg", "--title", name)
    run("embed", f"{name}.h5", "-o", "map.csv", "--epochs", 5)
    for page in ["out/report.html", "swept/report.html"]:
        assert "&lt;blink" in Path(page).read_text() and "<blink" not in Path(page).read_text()
    assert not any("blink" in element.tag for element in ElementTree.parse("map.svg").iter())
    for table in ["map.csv", "swept/sweep.csv"]:
        cells = [cell for row in csv.reader(Path(table).read_text().splitlines()) for cell in row]
        assert "'" + name in cells and name not in cells


def test_unconnected_copies_are_refused():
    copy = {**os.environ, "SLURM_STEP_NUM_TASKS": "4"}
    assert "4 unconnected copies" in refusal("embed", "points.h5", "-o", "map.h5", env=copy, status=2)
    assert os.listdir() == ["points.h5"]


def test_a_lost_standard_output_is_a_failure():
    with open("/dev/full", "w") as full:
        assert subprocess.run(command("--help"), stdout=full, stderr=subprocess.DEVNULL).returncode == 1


def test_files_in_the_working_folder_are_not_taken_for_libraries(tmp_path):
    (tmp_path / "libz.so.1").write_text("not a library")
    assert run("--version", cwd=tmp_path).stdout.startswith("flatland ")
