"""Everything that is timed. In a call, @name is a file of inputs.py."""

from dataclasses import dataclass

from inputs import GENERATE
from programs import Programs
from yardsticks import MEASURE_PEERS, READERS, SKLEARN_PCA, Multiple, PerRow, Yardstick, reader

# A way (program or library) and a number of ranks.
Setting = tuple[str, int]
SETTINGS: tuple[Setting, ...] = (("program", 1), ("program", 2), ("library", 1), ("library", 2))
PROGRAM_ALONE, PROGRAM_ON_TWO, LIBRARY_ALONE, LIBRARY_ON_TWO = SETTINGS


@dataclass(frozen=True)
class Case:
    name: str
    beside: Yardstick
    program: str
    library: str = ""
    # Counts only this phase, as out.h5 records it, and not the whole process.
    phase: str = ""
    # The settings that the quick run keeps for the largest input.
    when_large: tuple[Setting, ...] = SETTINGS

    @property
    def settings(self) -> tuple[Setting, ...]:
        return SETTINGS if self.library else (PROGRAM_ALONE, PROGRAM_ON_TWO)


def command_cases() -> list[Case]:
    """`embed`, `score`, `neighbors`, `convert` and `plot` are timed by the other groups."""
    return [
        Case("start-up", PerRow(0), "--version"),
        Case("compare", Multiple(2, "umap"), "compare @points.h5 --epochs 20 -o out", when_large=(PROGRAM_ON_TWO,)),
        Case(
            "sweep",
            Multiple(2, "umap"),
            "sweep @points.h5 --vary neighbors=10,15 --epochs 20 -o out",
            when_large=(PROGRAM_ALONE,),
        ),
        Case(
            "transform",
            Multiple(0.25, "umap"),
            "transform @new-rows.npy --onto @map.h5 -o out.h5",
            "transform @points.h5 @map.h5 @new-rows.npy",
        ),
        Case("generate", PerRow(1), f"{GENERATE} -o out.h5"),
        Case("plan", PerRow(0), "plan @points.h5 --ranks 16"),
        Case("scaling", PerRow(0), "scaling @one-rank.h5 @two-ranks.h5 -o out"),
        Case("run", Multiple(1, "pca"), "run @job.toml @points.h5 -o out.h5"),
        Case("completion", PerRow(0), "completion"),
    ]


def method_cases(methods: list[str]) -> list[Case]:
    def case(name: str, beside: Yardstick, method: str, dims: int, when_large: Setting) -> Case:
        program = f"embed @points.h5 --method {method} --dims {dims} -o out.h5"
        settings = SETTINGS if method == "pca" else (when_large,)
        return Case(name, beside, program, f"embed @points.h5 {method} {dims}", when_large=settings)

    cases = []
    for method in methods:
        cases.append(case(method, SKLEARN_PCA if method == "pca" else PerRow(30), method, 2, PROGRAM_ALONE))
        cases.append(case(f"{method}-3d", Multiple(3, method), method, 3, LIBRARY_ON_TWO))
    return cases


def measure_cases(measures: list[str]) -> list[Case]:
    return [
        Case(
            measure,
            MEASURE_PEERS.get(measure, Multiple(0.25, "umap")),
            f"score @map.h5 --points @points.h5 --measures {measure}",
            f"score @points.h5 @map.h5 {measure}",
        )
        for measure in measures
    ]


def distance_cases() -> list[Case]:
    files = dict.fromkeys(["euclidean", "cosine", "correlation", "manhattan"], "points.h5")
    files |= dict.fromkeys(["hamming", "jaccard"], "bits.npy")
    return [
        Case(
            metric,
            PerRow(5) if metric == "euclidean" else Multiple(3, "euclidean"),
            f"neighbors @{file} --metric {metric} -o out.h5",
            f"neighbors @{file} {metric}",
            when_large=(PROGRAM_ON_TWO, LIBRARY_ALONE),
        )
        for metric, file in files.items()
    ]


def format_cases() -> list[Case]:
    cases = []
    for file, (peer, read) in READERS.items():
        command = "embed --init random --epochs 1" if file.endswith(".edges") else "convert"
        name = f"read-{file.partition('.')[2]}"
        cases.append(Case(name, reader(peer, file, read), f"{command} @{file} -o out.h5", phase="read"))
    for ending in ("h5", "h5ad", "npy", "csv"):
        cases.append(Case(f"write-{ending}", PerRow(1), f"convert @points.h5 -o out.{ending}"))
    return cases


def picture_cases() -> list[Case]:
    cases = [Case(f"plot-{end}", PerRow(0.5), f"plot @map.h5 -o out.{end}") for end in ("png", "svg", "pdf", "html")]
    cases.append(Case("plot-density", PerRow(0.5), "plot @map.h5 --color density -o out.png"))
    for measure in ("silhouette", "neighbor_recall"):
        call = f"plot @map.h5 --color {measure} -o out.png"
        cases.append(Case(f"plot-{measure}", Multiple(1, "umap"), call, when_large=(PROGRAM_ON_TWO,)))
    return cases


def all_groups(programs: Programs) -> dict[str, list[Case]]:
    return {
        "methods": method_cases(programs.names_of("methods")),
        "measures": measure_cases(programs.names_of("measures")),
        "distances": distance_cases(),
        "formats": format_cases(),
        "pictures": picture_cases(),
        "commands": command_cases(),
    }
