"""Times flatland and its peers, judges what each made, and keeps one row for each in results.csv."""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any

import datasets
import h5py
import judge
import numpy as np
from peers import THREADS, fitted_rows, timed

HERE = Path(__file__).parent
RESULTS = HERE / "results.csv"
COLUMNS = "data job program seconds peak_mib recall trust labels triplets silhouette cpu date".split()
IMAGES = ["mnist", "fashion", "mnist-pca50", "fashion-pca50"]
SMALL = ["mnist-1000", "fashion-1000", "mnist-10000", "fashion-10000"]
WIDE = [f"{kind}-70000" for kind in ("glosses", "patches", "topics", "tokens", "words", "speech", "genomes")]
INPUTS = [*IMAGES, *SMALL, *WIDE, "cells-70000", "noise-70000", "sheets-1000000"]
# For each job its peers, and the inputs that each runs on unless it is asked for. One input shows that a peer is slow.
PEERS: dict[str, dict[str, list[str]]] = {
    "tsne": {"intel-tsne": INPUTS, **{peer: ["mnist-pca50"] for peer in ("opentsne", "fit-sne", "manifolds-tsne")}},
    "umap": {
        "umap-learn": INPUTS,
        "umap-learn-adam": [name for name in INPUTS if name not in SMALL],
        **{peer: ["mnist-pca50"] for peer in ("uwot", "manifolds-umap")},
        "torchdr-umap": [],
    },
    "largevis": {"lvish": ["mnist", "mnist-1000"]},
    "trimap": {"trimap": INPUTS},
    "pacmap": {"pacmap": ["mnist-pca50"]},
    "densmap": {"umap-learn-densmap": ["mnist-pca50"]},
    "umap-transform": {"umap-learn-transform": ["mnist"]},
    "tsne-transform": {"opentsne-transform": ["mnist-pca50"]},
    "neighbors": {
        **{f"pynndescent:{effort}": ["mnist", "fashion", *WIDE] for effort in (16, 18, 20, 24, 28, 32)},
        **{peer: ["glosses-70000"] for peer in ("faiss-ivf:16", "hnswlib:50")},
    },
    "silhouette": {"scikit-learn": ["mnist"]},
}

Row = dict[str, Any]


def cpu() -> str:
    """With the family, since virtual machines give unlike processors one name."""
    facts = dict(re.findall(r"(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    return f"{facts['model name']} family {facts['cpu family']}"


@dataclass
class Bench:
    work: Path
    flatland: Path

    def points(self, data: str) -> Path:
        return datasets.ensure(self.work / "data", data)

    def output(self, data: str, job: str, program: str) -> Path:
        (self.work / "out").mkdir(exist_ok=True)
        return self.work / "out" / f"{data}-{job}-{program}.{'h5' if program == 'flatland' else 'npy'}"

    def time_flatland(self, *arguments: str | Path) -> Row:
        command = ["time", "-f", "%M", self.flatland, *arguments, "--threads", str(THREADS)]
        finished, seconds, _ = timed(lambda: subprocess.run(command, check=True, capture_output=True, text=True))
        return {"seconds": round(seconds, 2), "peak_mib": int(finished.stderr.split()[-1]) // 1024}

    def run_flatland(self, job: str, source: Path, out: Path) -> Row:
        if job == "neighbors":
            return self.time_flatland("neighbors", source, "-o", out)
        if job == "silhouette":
            return self.time_flatland("score", source, "--measures", "silhouette")
        if job.endswith("-transform"):
            return self.run_transform(job.removesuffix("-transform"), source, out)
        return self.time_flatland("embed", source, "-o", out, "--method", job)

    def run_transform(self, method: str, source: Path, out: Path) -> Row:
        """Times the placing of the last rows on a map of the others, and stores all their places."""
        points = judge.load(source, "points")
        with tempfile.TemporaryDirectory() as name:
            old, new, drawn, placed = (Path(name) / file for file in ("old.npy", "new.npy", "map.h5", "placed.h5"))
            np.save(old, points[: fitted_rows(len(points))])
            np.save(new, points[fitted_rows(len(points)) :])
            os.sync()  # or flushing the result would wait for these files too
            self.time_flatland("embed", old, "-o", drawn, "--method", method)
            row = self.time_flatland("transform", new, "--onto", drawn, "-o", placed)
            with h5py.File(out, "w") as file:
                file["embedding"] = np.vstack([judge.load(drawn), judge.load(placed)])
        return row

    def run_peer(self, peer: str, source: Path, out: Path) -> Row:
        # Settings meant for old OpenBLAS builds would slow a peer unfairly.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
        environment |= {"OMP_NUM_THREADS": str(THREADS), "NUMBA_NUM_THREADS": str(THREADS)}
        environment["RSCRIPT"] = str(self.work / "r/bin/Rscript")
        python = self.work / "intel/bin/python" if peer == "intel-tsne" else sys.executable
        printed = subprocess.check_output([python, HERE / "peers.py", peer, source, out], env=environment, text=True)
        return dict(json.loads(printed.splitlines()[-1]))

    def run(self, data: str, job: str, program: str) -> Row:
        source = self.output(data, "umap", "flatland") if job == "silhouette" else self.points(data)
        out = self.output(data, job, program)
        return self.run_flatland(job, source, out) if program == "flatland" else self.run_peer(program, source, out)

    def measure(self, data: str, job: str, program: str) -> Row:
        row = self.run(data, job, program)
        points, out = self.points(data), self.output(data, job, program)
        if job == "neighbors":
            row |= judge.judge_graph(points, judge.load(out, "neighbors/indices"))
        elif job != "silhouette":
            embedding = judge.load(out)
            row |= judge.judge_map(points, embedding, fitted_rows(len(embedding)) if "transform" in job else 0)
        return {"data": data, "job": job, "program": program, **row, "cpu": cpu(), "date": datetime.now(UTC).date()}

    def side_by_side(self, data: str, job: str, programs: list[str]) -> Iterator[Row]:
        """flatland is timed before its peers and after each, as a machine's speed may drift."""
        if programs[:1] != ["flatland"]:
            yield from (self.measure(data, job, program) for program in programs)
            return
        ours = self.measure(data, job, "flatland")
        timings = [ours]
        for peer in programs[1:]:
            yield self.measure(data, job, peer)
            timings.append(self.run(data, job, "flatland"))
        yield ours | {"seconds": round(fmean(row["seconds"] for row in timings), 2)}


def read_results() -> list[dict[str, str]]:
    return list(csv.DictReader(RESULTS.read_text().splitlines())) if RESULTS.exists() else []


def store(row: Row) -> None:
    known: list[Mapping[str, object]] = [*read_results(), row]
    rows = {tuple(str(each[column]) for column in COLUMNS[:3]): each for each in known}
    with RESULTS.open("w") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows[key] for key in sorted(rows))


def programs_for(data: str, job: str, options: argparse.Namespace) -> list[str]:
    if options.programs:
        return [program for program in ["flatland", *PEERS[job]] if program in options.programs]
    peers = [peer for peer, inputs in PEERS[job].items() if data in inputs]
    if not peers and options.data and options.jobs:  # a row that was asked for gets the fastest peer
        peers = list(PEERS[job])[:1]
    return ["flatland", *peers] if peers else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", help="names from datasets.py")
    parser.add_argument("--jobs", nargs="+", choices=PEERS)
    parser.add_argument("--programs", nargs="+", help="flatland or peers; by default those that PEERS lists")
    parser.add_argument("--flatland", type=Path, default=HERE.parent / "build/flatland")
    parser.add_argument("--work", type=Path, required=True, help="holds the peers, the data and the maps")
    options = parser.parse_args()
    bench = Bench(options.work, options.flatland)
    for data in options.data or INPUTS:
        for job in options.jobs or PEERS:
            for row in bench.side_by_side(data, job, programs_for(data, job, options)):
                print(*row.values(), flush=True)
                store(row)


if __name__ == "__main__":
    main()
