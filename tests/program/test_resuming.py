"""Checkpoints, signals and kills. FLATLAND_KILLS sets how many kills are tried."""

import contextlib
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import h5py
import pytest
from program import METHODS, PATIENCE, attributes, bits, command, read, refusal, run, save, wait_until

SAVING = ["--checkpoint", "saved.h5", "--checkpoint-every", 0]


def saved_epoch():
    if not Path("saved.h5").exists():
        return 0
    with h5py.File("saved.h5", locking=False) as stored:
        return stored["layout"].attrs["epoch"] if "layout" in stored else 0


def start(*words, ranks=1):
    return subprocess.Popen(command(*words, ranks=ranks), stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)


def rank_ids(process, ranks):
    if ranks == 1:
        return [process.pid]
    children = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(child) for file in children for child in file.read_text().split()]


@pytest.mark.parametrize(
    ("method", "stop", "ranks", "later_ranks"),
    [
        ("tsne", signal.SIGUSR1, 2, 1),
        ("umap", signal.SIGTERM, 1, 3),
        ("largevis", signal.SIGUSR1, 1, 1),
        ("trimap", signal.SIGTERM, 3, 1),
    ],
)
def test_a_signal_to_one_rank_saves_and_other_ranks_resume_to_the_same_bits(method, stop, ranks, later_ranks):
    call = ["embed", "points.h5", "--method", method, "--epochs", 2000]
    run(*call, "-o", "unbroken.h5")
    process = start(*call, "-o", "map.h5", *SAVING, ranks=ranks)
    wait_until(lambda: saved_epoch() > 2)
    os.kill(rank_ids(process, ranks)[-1], stop)
    assert process.communicate(timeout=PATIENCE)[1].count("flatland: ") == 1
    assert process.returncode == 75
    assert not Path("map.h5").exists()

    stopped_at = saved_epoch()
    run(*call, "-o", "map.h5", "--checkpoint", "saved.h5", ranks=later_ranks)
    assert attributes("map.h5")["resumed_from_epoch"] == stopped_at
    assert bits("map.h5") == bits("unbroken.h5")


@pytest.mark.parametrize(("stop", "ranks"), [(signal.SIGUSR1, 2), (signal.SIGTERM, 1)])
def test_a_stopped_sweep_skips_its_finished_maps_and_resumes_the_one_it_was_drawing(stop, ranks):
    call = ["sweep", "points.h5", "--vary", "epochs=5,2000,2001", "--measures", "silhouette"]
    run(*call, "-o", "unbroken")
    process = start(*call, "-o", "out", *SAVING, ranks=ranks)
    wait_until(lambda: saved_epoch() > 5)
    os.kill(rank_ids(process, ranks)[-1], stop)
    process.communicate(timeout=PATIENCE)
    assert process.returncode == 75

    stopped_at = saved_epoch()
    assert run(*call, "-o", "out", "--checkpoint", "saved.h5").stderr.count("skipped") == 1
    for epochs, resumed_from in [(5, None), (2000, stopped_at), (2001, None)]:
        name = f"maps/points/umap-epochs-{epochs}-seed-42.h5"
        assert attributes(f"out/{name}").get("resumed_from_epoch") == resumed_from
        assert bits(f"out/{name}") == bits(f"unbroken/{name}")


def test_each_input_and_task_of_a_sweep_has_its_own_checkpoint():
    save("other.h5", points=read("points.h5", "points")[::-1])
    call = ["sweep", "points.h5", "other.h5", "--vary", "min-dist=0.1,0.2", "--epochs", 5, "-o", "out"]
    run(*call, "--checkpoint", "saved.h5", "--task", 1, "--tasks", 2)
    assert sorted(file.name for file in Path().glob("saved*.h5")) == ["saved-other-task-1.h5", "saved-points-task-1.h5"]


def test_a_checkpoint_of_other_data_or_parameters_is_refused_and_kept():
    run("embed", "points.h5", "-o", "map.h5", "--epochs", 5, *SAVING)
    before = Path("saved.h5").read_bytes()
    save("other.h5", points=read("points.h5", "points")[::-1])
    for words, cause in [
        (["other.h5"], "input_checksum"),
        (["points.h5", "--seed", 1], "seed was 42 and is now 1"),
        (["points.h5", "--min-dist", 0.5], "min_dist was 0.1 and is now 0.5"),
        (["points.h5", "--method", "tsne"], "was umap and is now tsne"),
    ]:
        assert cause in refusal("embed", *words, "-o", "map.h5", "--epochs", 5, *SAVING)
    assert Path("saved.h5").read_bytes() == before
    assert "not a checkpoint" in refusal("embed", "points.h5", "-o", "new.h5", "--checkpoint", "map.h5")


def test_compare_skips_only_what_is_finished_for_the_same_job():
    def written_again(*words):
        before = {file.stem: file.stat().st_mtime_ns for file in Path("out").glob("*.h5")}
        run("compare", "points.h5", "-o", "out", "--methods", "tsne,umap", "--epochs", 30, *words)
        return {file.stem for file in Path("out").glob("*.h5") if file.stat().st_mtime_ns != before.get(file.stem)}

    assert written_again() == {"tsne", "umap"}
    scores, umap = Path("out/scores.csv").read_text(), bits("out/umap.h5")
    assert written_again() == set()
    assert Path("out/scores.csv").read_text() == scores
    os.remove("out/umap.h5")
    assert written_again() == {"umap"}
    assert bits("out/umap.h5") == umap
    assert written_again("--redo") == {"tsne", "umap"}
    assert written_again("--labels", "none") == {"tsne", "umap"}
    assert "umap" in written_again("--labels", "none", "--min-dist", 0.5)


def test_kills_at_random_moments_lose_and_corrupt_nothing():
    """A checkpoint is written after every epoch, so most kills come in the middle of one."""
    kills = int(os.environ.get("FLATLAND_KILLS", 6))
    chance = random.Random(5)
    call = ["compare", "points.h5", "--epochs", 60 + 3 * kills, "--measures", "silhouette"]
    run(*call, "-o", "unbroken")

    def work_done():
        saved = attributes("saved.h5", "layout") if saved_epoch() else {"method": METHODS[0], "epoch": 0}
        return METHODS.index(saved["method"]), saved["epoch"]

    done_before = (0, 0)
    for _ in range(kills):
        ranks = chance.choice([1, 1, 2, 3])
        process = start(*call, "-o", "out", *SAVING, ranks=ranks)
        assert process.stderr.readline()
        time.sleep(chance.uniform(0, 0.15))
        stop = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGUSR1])
        for rank in rank_ids(process, ranks):
            with contextlib.suppress(ProcessLookupError):
                os.kill(rank, stop)
        log = process.communicate(timeout=PATIENCE)[1]
        assert process.returncode in ([0, -9, 137] if stop == signal.SIGKILL else [0, 75]), log
        assert work_done() >= done_before
        done_before = work_done()
        for file in Path("out").glob("*.h5"):
            assert bits(file) == bits(f"unbroken/{file.name}")

    assert done_before > (0, 0)
    run(*call, "-o", "out", "--checkpoint", "saved.h5")
    for method in METHODS:
        assert bits(f"out/{method}.h5") == bits(f"unbroken/{method}.h5")
    assert not list(Path().rglob(".flatland-*"))
