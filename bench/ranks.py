"""Times UMAP on one core, on two ranks and on two threads, and prints a table for docs/performance.md.

The settings take turns, as a machine's speed may drift. Two unrelated jobs at once show what the machine allows
two processes with fixed shares of the work: the later one to end counts, at half its time.
"""

import argparse
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import datasets
import judge


@dataclass(frozen=True)
class Setting:
    name: str
    ranks: int = 1
    threads: int = 1
    jobs: int = 1


SETTINGS = [
    Setting("One rank"),
    Setting("Two ranks", ranks=2),
    Setting("Two threads", threads=2),
    Setting("Two unrelated jobs", jobs=2),
]


def seconds_for_a_map(setting: Setting, flatland: Path, points: Path, maps: list[Path]) -> float:
    # mpirun would put a lone rank's threads, and both unrelated jobs, on the first core.
    binding = "core" if setting.ranks > 1 else "none"
    launcher = ["mpirun", "-n", str(setting.ranks), "--bind-to", binding]
    command = [*launcher, str(flatland), "embed", str(points), "--threads", str(setting.threads), "--quiet"]
    start = time.perf_counter()
    with ExitStack() as running:
        jobs = [
            running.enter_context(subprocess.Popen([*command, "-o", str(out)], stdout=subprocess.DEVNULL))
            for out in maps[: setting.jobs]
        ]
    if any(job.returncode != 0 for job in jobs):
        raise SystemExit(f"{setting.name}: flatland failed")
    return (time.perf_counter() - start) / setting.jobs


def time_in_turns(flatland: Path, points: Path, rounds: int) -> dict[Setting, list[float]]:
    seconds: dict[Setting, list[float]] = {setting: [] for setting in SETTINGS}
    drawn = set()
    with tempfile.TemporaryDirectory() as folder:
        maps = [Path(folder) / "first.h5", Path(folder) / "second.h5"]
        for setting in SETTINGS * rounds:
            seconds[setting].append(seconds_for_a_map(setting, flatland, points, maps))
            drawn.add(judge.load(maps[0]).tobytes())
    if len(drawn) > 1:
        raise SystemExit("the maps differ")
    return seconds


def print_table(seconds: dict[Setting, list[float]]) -> None:
    print("| Setting | Least seconds | Speed-up | Median seconds | Speed-up | Most seconds |")
    print("| --- | --- | --- | --- | --- | --- |")
    alone = seconds[SETTINGS[0]]
    for setting, runs in seconds.items():
        cells = [f"{of(runs):.2f} | {of(alone) / of(runs):.2f}" for of in (min, median)]
        print(f"| {setting.name} | {' | '.join(cells)} | {max(runs):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="sheets-1000000", help="a name from datasets.py")
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--flatland", type=Path, default=Path(__file__).parent.parent / "build/flatland")
    parser.add_argument("--work", type=Path, required=True, help="holds the data")
    options = parser.parse_args()
    print_table(time_in_turns(options.flatland, datasets.ensure(options.work / "data", options.data), options.rounds))


if __name__ == "__main__":
    main()
