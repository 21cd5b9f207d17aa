"""Times every command, method, measure, format and distance, and rewrites docs/timings.md."""

import argparse
import tempfile
import time
from pathlib import Path

import h5py
from cases import Case, Setting, all_groups
from inputs import Inputs
from programs import Programs
from results import HERE, PEER, SIZES, Results, figure
from yardsticks import Peer


def time_flatland(case: Case, inputs: Inputs, setting: Setting) -> float:
    way, ranks = setting
    if way == "library":
        return float(inputs.programs.run("time_library", inputs.words(case.library), ranks))
    words = inputs.words(case.program)
    with tempfile.TemporaryDirectory(dir=inputs.folder.parent) as folder:
        start = time.perf_counter()
        inputs.programs.run("flatland", words, ranks, Path(folder))
        seconds = time.perf_counter() - start
        if not case.phase:
            return seconds
        with h5py.File(f"{folder}/out.h5") as result:
            return float(max(result[f"run/{case.phase}/seconds"]))


def time_case(case: Case, inputs: Inputs, settings: list[Setting], results: Results) -> None:
    for setting in settings:
        results.store(case, inputs.rows, setting, time_flatland(case, inputs, setting))
    if isinstance(case.beside, Peer):
        results.store(case, inputs.rows, PEER, case.beside.seconds(inputs))
    print(f"{case.name:24}{inputs.rows:>9}  {results.cell(case, inputs.rows)}", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", help="cases or groups of them, as docs/timings.md names them")
    parser.add_argument("--rows", nargs="+", type=int, default=SIZES)
    parser.add_argument("--ways", nargs="+", default=["program", "library"], choices=["program", "library"])
    parser.add_argument("--ranks", nargs="+", type=int, default=[1, 2], choices=[1, 2])
    parser.add_argument("--every-setting", action="store_true", help="leave nothing out at a million rows")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--work", type=Path, required=True, help="holds the inputs")
    return parser.parse_args()


def chosen_cases(groups: dict[str, list[Case]], names: list[str] | None) -> list[Case]:
    known = groups | {case.name: [case] for cases in groups.values() for case in cases}
    if unknown := set(names or []) - set(known):
        raise SystemExit(f"unknown case {min(unknown)}: choose from {', '.join(known)}")
    return [case for name in names or groups for case in known[name]]


def main() -> None:
    started = time.perf_counter()
    options = parse_options()
    programs = Programs(options.build.resolve())
    groups = all_groups(programs)
    results = Results()
    options.work.mkdir(parents=True, exist_ok=True)
    for rows in options.rows:
        inputs = Inputs(programs, options.work.resolve() / f"rows-{rows}", rows)
        for case in chosen_cases(groups, options.cases):
            settings = [(way, ranks) for way, ranks in case.settings if way in options.ways and ranks in options.ranks]
            if rows >= max(SIZES) and not options.every_setting:
                settings = [setting for setting in settings if setting in case.when_large]
            time_case(case, inputs, settings, results)
    results.rewrite_page(groups)
    print(f"{figure((time.perf_counter() - started) / 60)} minutes in all")


if __name__ == "__main__":
    main()
