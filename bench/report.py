"""Rewrites the tables and the plot of docs/performance.md from results.csv."""

import re
from itertools import groupby

import matplotlib.pyplot as plt
from benchmark import HERE, INPUTS, PEERS, read_results

PAGE = HERE.parent / "docs/performance.md"
PLOT = HERE.parent / "docs/images/speed.png"
QUALITY = ["recall", "trust", "labels", "triplets"]
METHODS = {
    "tsne": "t-SNE",
    "umap": "UMAP",
    "largevis": "LargeVis",
    "trimap": "TriMap",
    "pacmap": "PaCMAP",
    "densmap": "densMAP",
    "umap-transform": "transform (UMAP)",
    "tsne-transform": "transform (t-SNE)",
}
EQUAL_RECALL = 0.005
# These get a row of their own, beside that of the fastest peer at its defaults.
NOT_AT_DEFAULTS = {"umap-learn-adam"}

Result = dict[str, str]
Pair = tuple[Result, Result]


def rival(ours: Result, peers: list[Result]) -> Result:
    """The fastest, of the same day if any is. A search must reach flatland's recall, or else come nearest."""
    peers = [row for row in peers if row["date"] == ours["date"]] or peers
    if ours["job"] == "neighbors":
        needed = min(float(ours["recall"]) - EQUAL_RECALL, max(float(row["recall"]) for row in peers))
        peers = [row for row in peers if float(row["recall"]) >= needed]
    return min(peers, key=lambda row: float(row["seconds"]))


def pairs() -> list[Pair]:
    """flatland's row and its rival's, for each job and input."""
    found = []
    for _, group in groupby(read_results(), lambda row: (row["data"], row["job"])):
        rows = {row["program"]: row for row in group}
        ours = rows.pop("flatland", None)
        if ours is None:
            continue
        peers = [row for row in rows.values() if row["cpu"] == ours["cpu"]]
        found += [(ours, row) for row in peers if row["program"] in NOT_AT_DEFAULTS]
        peers = [row for row in peers if row["program"] not in NOT_AT_DEFAULTS]
        if peers:
            found.append((ours, rival(ours, peers)))
    order = [*PEERS, *INPUTS, *(ours["data"] for ours, _ in found)]
    return sorted(found, key=lambda pair: (order.index(pair[0]["job"]), order.index(pair[0]["data"])))


def speed_up(pair: Pair) -> float:
    return float(pair[1]["seconds"]) / float(pair[0]["seconds"])


def table(chosen: list[Pair], quality: list[str]) -> str:
    lines = [["Job", "Data", "Peer", "Seconds", "Times faster", "MiB", *map(str.capitalize, quality)]]
    lines.append(["---"] * len(lines[0]))
    for ours, peer in chosen:
        costs = [f"{ours[column]} / {peer[column]}" for column in ("seconds", "peak_mib")]
        scores = [f"{float(ours[name]):.3f} / {float(peer[name]):.3f}" if ours[name] else "" for name in quality]
        job = METHODS.get(ours["job"], ours["job"])
        ratio = f"{speed_up((ours, peer)):.1f}{'' if ours['date'] == peer['date'] else '†'}"
        lines.append([job, ours["data"], peer["program"], costs[0], ratio, costs[1], *scores])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def plot(chosen: list[Pair]) -> None:
    figure, axes = plt.subplots(figsize=(7, 1 + 0.2 * len(chosen)), layout="constrained")
    names = [f"{METHODS[ours['job']]}, {ours['data']}: {peer['program']}" for ours, peer in chosen]
    axes.bar_label(axes.barh(names, [speed_up(pair) for pair in chosen], color="#3b75af"), fmt="%.1f", padding=2)
    axes.axvline(10, color="0.3", linestyle=":")
    axes.set(xscale="log", xlim=(1, None), xlabel="Times faster than the peer")
    axes.margins(x=0.1, y=0.01)
    axes.invert_yaxis()
    figure.savefig(PLOT, dpi=90)


def main() -> None:
    maps = [pair for pair in pairs() if pair[0]["job"] in METHODS]
    others = [pair for pair in pairs() if pair not in maps]
    text = PAGE.read_text()
    for name, content in {"maps": table(maps, QUALITY), "others": table(others, ["recall"])}.items():
        text = re.sub(f"(<!-- {name} -->\n).*?(<!-- end -->)", rf"\g<1>{content}\g<2>", text, flags=re.DOTALL)
    PAGE.write_text(text)
    plot(maps)


if __name__ == "__main__":
    main()
