"""Keeps the timings in results.csv, and rewrites the tables of docs/timings.md from them."""

import csv
import re
from pathlib import Path

from cases import SETTINGS, Case, Setting
from yardsticks import Multiple, Peer

HERE = Path(__file__).parent
SIZES = (1000, 70_000, 1_000_000)
PEER: Setting = ("peer", 1)
# Starting a process and its libraries is in flatland's times, but in no yardstick.
ALLOWANCE_SECONDS = 0.5


def figure(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds:.{3 if seconds < 0.1 else 2 if seconds < 10 else 1}f}"


class Results:
    def __init__(self, file: Path = HERE / "results.csv") -> None:
        self.file = file
        stored = csv.DictReader(file.read_text().splitlines() if file.exists() else [])
        self.seconds: dict[tuple[str, int, Setting], float] = {
            (row["case"], int(row["rows"]), (row["way"], int(row["ranks"]))): float(row["seconds"]) for row in stored
        }

    def store(self, case: Case, rows: int, setting: Setting, seconds: float) -> None:
        self.seconds[case.name, rows, setting] = round(seconds, 4)
        lines = [f"{name},{n},{way},{ranks},{took}\n" for (name, n, (way, ranks)), took in sorted(self.seconds.items())]
        self.file.write_text("case,rows,way,ranks,seconds\n" + "".join(lines))

    def yardstick(self, case: Case, rows: int) -> float | None:
        beside = case.beside
        if isinstance(beside, Peer):
            return self.seconds.get((case.name, rows, PEER))
        if isinstance(beside, Multiple):
            others = (self.seconds.get((beside.case, rows, setting)) for setting in SETTINGS)
            return next((beside.factor * other for other in others if other is not None), None)
        return beside.microseconds * rows / 1e6

    def cell(self, case: Case, rows: int) -> str:
        yardstick = self.yardstick(case, rows)

        def marked(seconds: float | None) -> str:
            is_gap = seconds is not None and yardstick is not None and seconds > yardstick + ALLOWANCE_SECONDS
            return f"**{figure(seconds)}**" if is_gap else figure(seconds)

        times = " / ".join(marked(self.seconds.get((case.name, rows, setting))) for setting in case.settings)
        return f"{times} ({figure(yardstick)})"

    def table(self, cases: list[Case]) -> str:
        lines = [["Case", "Beside", *(f"{rows:,} rows" for rows in SIZES)], ["---"] * (2 + len(SIZES))]
        lines += [[f"`{case.name}`", case.beside.name, *(self.cell(case, rows) for rows in SIZES)] for case in cases]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def rewrite_page(self, groups: dict[str, list[Case]], page: Path = HERE.parents[1] / "docs/timings.md") -> None:
        text = page.read_text()
        for name, cases in groups.items():
            text = re.sub(f"(?s)(<!-- {name} -->\n).*?(<!-- end -->)", rf"\g<1>{self.table(cases)}\g<2>", text)
        page.write_text(text)
