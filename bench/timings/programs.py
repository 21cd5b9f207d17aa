"""Starts flatland and time_library, always on the same number of cores."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

CORES = 2


@dataclass(frozen=True)
class Programs:
    build: Path

    def run(self, program: str, words: list[str], ranks: int = 1, folder: Path | None = None) -> str:
        launcher = ["mpirun", "-n", str(ranks), "--oversubscribe", "--bind-to", "none"] if ranks > 1 else []
        environment = os.environ | {"OMP_NUM_THREADS": str(CORES // ranks)}
        command = [*launcher, str(self.build / program), *words]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)}\n{done.stderr}")
        return done.stdout

    def names_of(self, table: str) -> list[str]:
        return self.run("time_library", [table]).split()
