"""Puts a record's figures in the docs, as tables and charts."""

import argparse
import json
import re
import subprocess
from pathlib import Path

from target_rows import (BUDGETS, PUBLISHED, TARGETS, TUNED, Failure, Record, Result, Row,
                         group_by_budget, shape)

ROOT = Path(__file__).resolve().parent.parent
UPLOAD_BYTES_PER_SECOND = 51e9
DEVICE_BYTES_PER_SECOND = {"H100": 3.0e12, "H200": 4.2e12}


def format_table(heading: str, lines: list[list[str]]) -> str:
    rule = ["---"] * len(heading.split("|"))
    return "".join(f"| {' | '.join(line)} |\n" for line in [heading.split("|"), rule, *lines])


def format_card_table(record: Record) -> str:
    lines = []
    for row in TARGETS:
        try:
            value = row.value(record)
            figure = row.format(value)
            ratio = f"{row.advantage(value, row.baseline):.2f}×" if row.baseline else ""
        except Failure as failure:
            figure, ratio = f"None: {failure}", ""
        lines.append([row.title, figure, row.source and f"{row.format(row.baseline)}, {row.source}",
                      ratio, f"`{row.commands[0]}`"])
    machines = "; ".join(sorted({result["hardware"] for result in record.values()}))
    heading = "Work|Figure|Baseline|Ratio|Command"
    return f"Measured on {machines}.\n\n" + format_table(heading, lines)


def compute_floor_milliseconds(run: Result, hardware: str) -> float:
    """To upload the trace, or else to read each cell, write its extension and read that once."""
    bandwidths = [rate for card, rate in DEVICE_BYTES_PER_SECOND.items() if card in hardware]
    moved = 8 * run["cells"] * (1 + 2 * run["blowup"])
    seconds = [run["upload_bytes"] / UPLOAD_BYTES_PER_SECOND,
               *(moved / rate for rate in bandwidths)]
    return 1e3 * float(max(seconds))


def format_shapes_table(record: Record, strategy: str) -> str:
    tuned = Row("", "", [TUNED[strategy]], lambda result: float(
        1e9 * result["prove_seconds"] / result["committed_cells"]), "").value(record)
    lines = []
    for command, result in record.items():
        if not (name := re.fullmatch(shape(strategy, r"(\w+)"), command)):
            continue
        if "error" in result:
            lines.append([f"`{name[1]}`", f"None: {result['error']}"])
            continue
        run = result["runs"][0]
        floor = [compute_floor_milliseconds(run, result["hardware"])] if strategy == "gpu" else []
        times = [run["real_time"], *floor, run["setup_ms"], run["verify_ms"], run["parse_key_ms"]]
        lines.append([f"`{name[1]}`", run["label"], f"{run['cells']:,.0f}",
                      f"{run['ns_a_cell']:.3f}", f"{run['ns_a_cell'] / tuned:.1f}×",
                      *(f"{ms:.0f}" if ms >= 100 else f"{ms:.2f}" for ms in times)])
    heading = ("Name|Shape|Cells|ns a cell|Over tuned|Prove, ms|"
               + "Floor, ms|" * (strategy == "gpu") + "Set-up, ms|Verify, ms|Parse key, ms")
    return (f"`{shape(strategy, 'NAME')}`, on {record[TUNED[strategy]]['hardware']}. "
            f"The tuned shape takes {tuned:.3f} ns a cell.\n\n" + format_table(heading, lines))


def format_budgets_table(budgets: dict[float, Result], hardware: str) -> str:
    return f"Measured on {hardware}.\n\n" + format_table(
        "`vram_limit`|Time|Proves timed|Steps on the host", [
            [f"{size:g} GB" if size >= 0 else "The host alone", f"{run['real_time']:.3g} s",
             f"{run['proves']:.0f}", f"{run['host_steps']:.0f}"] for size, run in budgets.items()])


def plot(name: str, points: list[tuple[object, ...]], hardware: str,
         temporary_directory: Path) -> None:
    data = temporary_directory / name
    data.write_text("".join("\t".join(map(str, point)) + "\n" for point in points))
    subprocess.run(["gnuplot", "-c", f"bench/{name}.gnuplot", data, f"docs/{name}.svg",
                    hardware.partition(" (")[0]], cwd=ROOT, check=True)


def publish(options: argparse.Namespace, temporary_directory: Path) -> bool:
    record: Record = json.loads(options.record.read_text())
    measured = {command for command, result in record.items() if "error" not in result}
    if missing := {BUDGETS, *TUNED.values()} - measured:
        raise Failure(f"{options.record} has no result for: {'; '.join(sorted(missing))}")
    budgets = group_by_budget(record[BUDGETS])
    hardware = record[BUDGETS]["hardware"]
    card = next((name for name in DEVICE_BYTES_PER_SECOND if name in hardware), hardware)
    pages: dict[Path, str] = {}
    for page, marker, text in [("performance", card, format_card_table(record)),
                               ("performance", "gpu shapes", format_shapes_table(record, "gpu")),
                               ("performance", "host shapes", format_shapes_table(record, "host")),
                               ("recovery", "budgets", format_budgets_table(budgets, hardware))]:
        path = ROOT / "docs" / f"{page}.md"
        pages.setdefault(path, path.read_text())
        begin, end = f"<!-- {marker} -->\n", f"<!-- end of {marker} -->"
        if not (old := re.search(f"{begin}.*{end}", pages[path], re.DOTALL)):
            raise Failure(f"{path} lacks the lines {begin.strip()} and {end}")
        pages[path] = pages[path].replace(old[0], f"{begin}{text}\n{end}")
    plot("budgets", [(size, run["real_time"]) for size, run in budgets.items()], hardware,
         temporary_directory)
    # An upload time is a lower bound, not another prover, so the chart omits it.
    plot("baselines", [
        (f"{row.title} against {row.source.partition(',')[0]}".replace("`", ""),
         row.advantage(row.value(record), row.baseline), int(row.source.endswith(PUBLISHED)))
        for row in TARGETS
        if row.baseline and "upload" not in row.source and measured.issuperset(row.commands)
    ], hardware, temporary_directory)
    for path, text in pages.items():
        path.write_text(text)
    return True
