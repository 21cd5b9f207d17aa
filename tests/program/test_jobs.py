"""Job files, completion, and the options that the docs show."""

import functools
import os
import re
from pathlib import Path

import numpy as np
import pytest
from program import ROOT, attributes, bits, execute, read, refusal, run


def job(text):
    os.makedirs("jobs", exist_ok=True)
    Path("jobs/job.toml").write_text(text)
    return "jobs/job.toml"


EMBED = 'command = "embed"\ninput = "../points.h5"\noutput = "map.h5"\n'


def test_a_job_is_the_same_call_with_paths_from_its_own_folder():
    run("run", job(EMBED + 'min-dist = 0.3\nexact = true\nepochs = 50\ninit = "random"'))
    run("embed", "points.h5", "-o", "map.h5", "--min-dist", 0.3, "--exact", "--epochs", 50, "--init", "random")
    assert bits("jobs/map.h5") == bits("map.h5")


def test_both_files_of_a_graph_are_found_from_the_jobs_folder():
    file = job(EMBED + 'epochs = 5\ngraph = "indices.npy,distances.npy"')
    run("neighbors", "points.h5", "-o", "graph.h5")
    for name in ["indices", "distances"]:
        np.save(f"jobs/{name}.npy", read("graph.h5", f"neighbors/{name}"))
    run("run", file)
    run("embed", "points.h5", "-o", "map.h5", "--epochs", 5, "--graph", "graph.h5")
    assert bits("jobs/map.h5") == bits("map.h5")
    assert "also an input" in refusal("run", file, "-o", "jobs/distances.npy")


def test_the_command_line_overrides_a_job():
    run("run", job(EMBED + "seed = 3\nexact = true\nepochs = 50"), "--seed", 4, "--exact=false", "-o", "here.h5")
    record = attributes("here.h5")
    assert (record["seed"], record["exact"], record["epochs"]) == (4, 0, 50)


def test_steps_run_in_turn():
    steps = """
        [[step]]
        command = "generate"
        kind = "blobs"
        rows = 120
        output = "blobs.h5"
        [[step]]
        command = "generate"
        kind = "gaussian"
        rows = 120
        dims = 3
        output = "start.npy"
        [[step]]
        command = "compare"
        init = "start.npy"
        input = "blobs.h5:/points"
        methods = ["pca", "umap"]
        measures = ["silhouette", "clumping"]
        output = "out"
    """
    run("run", job(steps), "--dims", 3, ranks=2)
    assert read("jobs/out/umap.h5").shape == (120, 3)
    assert Path("jobs/out/scores.csv").read_text().startswith("method,seconds,peak_mib,silhouette,clumping")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (EMBED + "min_dist = 0.3", "line 4: unknown option 'min_dist': the nearest is 'min-dist'"),
        (EMBED + 'epochs = "many"', "line 4"),
        (EMBED + "epochs = [1, 2]", "one value"),
        (EMBED + "epochs = ", "line 4"),
        ('input = "points.h5"', "name the command"),
    ],
)
def test_a_wrong_job_is_refused_by_line(text, cause):
    assert cause in refusal("run", job(text), status=2)


@pytest.mark.parametrize("file", sorted(ROOT.glob("jobs/**/*.toml")), ids=lambda file: file.name)
def test_the_projects_jobs_have_known_keys(file):
    assert "Usage" in run("run", file, "--help").stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("emb", "embed"), ("embed x --perp", "--perplexity"), ("embed --method tr", "trimap"), ("embed po", "")],
)
def test_bash_completes_commands_options_and_choices(typed, offered):
    Path("completion").write_text(run("completion").stdout)
    words = f"COMP_WORDS=(flatland {typed}); COMP_CWORD={len(typed.split())}"
    done = execute(["bash", "-c", f'source ./completion; {words}; _flatland; echo "${{COMPREPLY[@]}}"'])
    assert done.stdout.strip() == offered


@functools.cache
def options_of(name):
    return set(re.findall(r"--[a-z-]+", run(name, "--help").stdout))


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_the_docs_show_only_commands_and_options_that_exist(page):
    code = "".join(re.findall(r"```(?:sh|bash|console)?\n(.*?)```|```.*?```", page.read_text(), re.DOTALL))
    for name, words in re.findall(r"(?:^| |build/)flatland ([a-z]+) ([^#|\n]*)", code.replace("\\\n", ""), re.M):
        if name != "run":
            assert set(re.findall(r" (--[a-z-]+)", words)) <= options_of(name), words
