"""slurm/ on a real two-node Slurm, and ranks on separate hosts. Both need root, and skip without it."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from program import FLATLAND, METHODS, ROOT, attributes, bits, execute, read, run, wait_until

HARNESS = Path(__file__).parent / "cluster"


def need(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    if missing or subprocess.run(["unshare", "--net", "--mount", "true"], capture_output=True).returncode != 0:
        pytest.skip(f"needs root with namespaces, and {', '.join(programs)}")


@pytest.fixture(scope="module")
def cluster():
    need("slurmctld", "slurmd", "sbatch", "munged", "ip")
    # Not under pytest's folder, which is private and has a path too long for munge's socket.
    with tempfile.TemporaryDirectory() as parent:
        os.chmod(parent, 0o755)
        folder = f"{parent}/slurm"
        try:
            started = execute([HARNESS / "slurm.sh", "start", folder], status=None)
            if started.returncode != 0:
                pytest.skip(f"Slurm cannot start here: {started.stderr}")
            yield folder
        finally:
            execute([HARNESS / "slurm.sh", "stop", folder], status=None)


@pytest.fixture
def slurm(cluster):
    """Runs a command on the cluster, from a folder with copies of slurm/ and jobs/."""
    for name in ["slurm", "jobs"]:
        shutil.copytree(ROOT / name, name)

    def on_cluster(*words, status=0, **variables):
        environment = {**os.environ, "FLATLAND": FLATLAND, **variables}
        return execute([HARNESS / "slurm.sh", "run", cluster, *words], status=status, env=environment)

    return on_cluster


def logs():
    return "".join(file.read_text() for file in Path().glob("slurm-*.out"))


@contextlib.contextmanager
def saving_every_epoch(job_file):
    """Slows a run enough to be caught. A requeued run reads the job file anew."""
    settings = Path(job_file)
    usual = Path(shutil.copy(settings, settings.with_suffix(".usual")))
    settings.write_text(usual.read_text() + "checkpoint-every = 0\n")
    yield
    # In one step, since another task may be reading it.
    usual.replace(settings)


def wait_for_all(slurm):
    wait_until(lambda: not slurm("squeue", "--noheader").stdout, interval=0.3)


@pytest.mark.parametrize("launcher", ["srun", "mpirun"])
def test_a_job_that_is_warned_requeues_and_ends_with_the_same_bits(slurm, launcher):
    run("embed", "points.h5", "-o", "unbroken.h5", "--epochs", 5000)
    with saving_every_epoch("jobs/embed.toml"):
        job = slurm("sbatch", "--parsable", "slurm/embed.sbatch", "--epochs", 5000, FLATLAND_LAUNCHER=launcher)
        wait_until(lambda: "epochs ..." in logs())
    slurm("scancel", "--batch", "--signal=USR1", job.stdout.strip())
    wait_for_all(slurm)
    assert "run the same command again" in logs()
    record = attributes("out/embed/map.h5")
    assert record["resumed_from_epoch"] > 0
    assert record["ranks"] >= 2
    assert bits("out/embed/map.h5") == bits("unbroken.h5")


def test_a_cancelled_job_saves_its_work_and_stays_cancelled(slurm):
    job = slurm("sbatch", "--parsable", "slurm/embed.sbatch", "--epochs", 1000000).stdout.strip()
    wait_until(lambda: "epochs ..." in logs())
    slurm("scancel", job)
    wait_for_all(slurm)
    assert "JobState=CANCELLED" in slurm("scontrol", "show", "job", job).stdout
    assert attributes("out/embed/checkpoint.h5", "layout")["epoch"] > 0


def test_a_comparison_runs_on_two_nodes(slurm):
    slurm("sbatch", "slurm/compare.sbatch", "--epochs", 20, FLATLAND_RANKS_PER_NODE="2")
    run("compare", "points.h5", "-o", "alone", "--epochs", 20)
    wait_for_all(slurm)
    for method in METHODS:
        assert bits(f"out/compare/{method}.h5") == bits(f"alone/{method}.h5"), logs()
    assert len(read("out/compare/umap.h5", "run/epochs/seconds")) == 4


def test_an_array_shares_a_sweep_and_another_job_gathers_it_after_a_task_has_requeued(slurm):
    with saving_every_epoch("jobs/sweep.toml"):
        slurm("slurm/submit-sweep", 2, "--vary", "epochs=5,5000")
        wait_until(lambda: any("epochs ..." in log.read_text() for log in Path().glob("slurm-*_1.out")))
    slurm("scancel", "--batch", "--signal=USR1", next(Path().glob("slurm-*_1.out")).stem.removeprefix("slurm-"))
    wait_for_all(slurm)
    assert logs().count("run the same command again") == 1 and logs().count("is finished") == 2, logs()
    assert attributes("out/sweep/maps/points/tsne-epochs-5000-seed-42.h5")["resumed_from_epoch"] > 0
    assert len(Path("out/sweep/sweep.csv").read_text().splitlines()) == 1 + 2


def test_a_scaling_study_ends_in_a_table(slurm):
    assert "on 4 nodes" in slurm("slurm/submit-scaling", 1000, "1,2,4", status=1).stderr
    slurm("slurm/submit-scaling", 1000, "1,2", "--epochs", 20)
    wait_for_all(slurm)
    assert len(os.listdir("out/scaling/runs")) == 3, logs()
    table = Path("out/scaling/scaling.csv").read_text()
    assert "strong" in table and "weak" in table


def test_plain_srun_may_start_one_copy_but_not_two(slurm):
    slurm("srun", "--mpi=none", "--mem=500", FLATLAND, "embed", "points.h5", "-o", "alone.h5")
    done = slurm("srun", "--mpi=none", "-N2", "--mem=500", FLATLAND, "embed", "points.h5", "-o", "map.h5", status=2)
    assert "2 unconnected copies" in done.stderr
    assert not Path("map.h5").exists()


def test_ranks_on_two_hosts_give_the_same_bits_over_tcp():
    need("ip")
    call = ["compare", "points.h5", "--epochs", 20, "--measures", "silhouette", "-o"]
    crossed = execute([HARNESS / "two-hosts.sh", FLATLAND, *call, "apart"]).stdout.splitlines()[-1]
    run(*call, "alone")
    for method in METHODS:
        assert bits(f"apart/{method}.h5") == bits(f"alone/{method}.h5")
    assert int(crossed) > len(METHODS) * 20 * read("alone/umap.h5").nbytes
