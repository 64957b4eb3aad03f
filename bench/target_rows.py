"""The speed targets: each row's commands, its figure, and what that is compared with."""

import re
from dataclasses import dataclass
from typing import Any, Callable

Result = dict[str, Any]
Record = dict[str, Result]


class Failure(Exception):
    """Why a row has no figure."""


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    commands: list[str]
    figure: Callable[..., float]  # of each command's result
    unit: str
    must: float = 0
    goal: float = 0
    baseline: float = 0
    source: str = ""  # of the baseline

    def value(self, record: Record) -> float:
        results = [record.get(command, {"error": "not measured"}) for command in self.commands]
        for result in results:
            if "error" in result:
                raise Failure(result["error"])
        return self.figure(*results)

    def advantage(self, value: float, over: float) -> float:
        """How many times better `value` is. The targets say which way is up."""
        return value / over if self.goal > self.must else over / value

    def verdict(self, value: float) -> str:
        for name, target in ("goal", self.goal), ("must", self.must):
            if target and self.advantage(value, target) >= 1:
                return name
        return "NO" if self.must else ""

    def format(self, value: float) -> str:
        number = f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
        return f"{number}{'' if self.unit == '×' else ' '}{self.unit}" if value else ""


COLD = "XDG_CACHE_HOME=$(mktemp -d) "
PUBLISHED = ", published"
BUDGETS = "recovery_bench --benchmark_filter=Budget"
# The rows of `run --profile` that are not ordinary instructions.
NOT_ORDINARY = r"keccak|curve|multiply-add|input|output|zeroed|image|refresh|registers"


def prove(workload: str, strategy: str = "gpu", repeat: int = 5) -> str:
    return f"spillway prove {workload} --strategy {strategy} --repeat {repeat}"


def wide(log_rows: int, width: int, memory: str = "") -> str:
    return f"wide --log-rows {log_rows} --width {width}" + (memory and f" --trace-memory {memory}")


def kernel(name: str, log_rows: int, width: int) -> str:
    return (f"kernel_bench --benchmark_filter={name}/gpu/log_rows:{log_rows}/width:{width}/blowup:2"
            " --benchmark_repetitions=5 --benchmark_min_time=0.02")


def shape(strategy: str, name: str) -> str:
    return f"prove_bench --benchmark_filter={strategy}/{name}/"


def scaled(field: str, factor: float = 1) -> Callable[[Result], float]:
    return lambda result: factor * float(result[field])


def counter(name: str) -> Callable[[Result], float]:
    """The median over a benchmark's repetitions."""
    return lambda result: float(sorted(run[name] for run in result["runs"])[
        len(result["runs"]) // 2])


def compute_cells_per_cycle(profile: Result) -> float:
    tables = re.findall(r"^ *(\d+) +(\d+) +\S+% +\S+  (.+)$",
                        profile["output"].partition("each  table\n")[2], re.MULTILINE)
    *parts, (cycles, _, _) = tables
    return sum(int(cells) for _, cells, name in parts
               if not re.match(NOT_ORDINARY, name)) / int(cycles)


def compute_slowdown(under_pressure: Result, free: Result) -> float:
    if under_pressure["proof_sha256"] != free["proof_sha256"]:
        raise Failure("the two proofs differ")
    return float(under_pressure["prove_seconds"] / free["prove_seconds"])


def group_by_budget(sweep: Result) -> dict[float, Result]:
    """By gigabytes allowed; the host alone is below zero."""
    return {int(run["name"].split("/")[1]) / 1000: run for run in sweep["runs"]}


def compute_worst_budget_ratio(sweep: Result) -> float:
    host, *budgets = [run["real_time"] for _, run in sorted(group_by_budget(sweep).items())]
    return float(max(budgets) / host)


MILLISECONDS = scaled("prove_seconds", 1e3)
PERMUTATIONS = scaled("permutations_per_second")
TUNED = {"gpu": prove(wide(22, 128, "device")), "host": prove(wide(20, 64), "host")}
SHARDED_BLOCK = prove("block BLOCK --epoch-log 22", "auto")

TARGETS = [
    *(Row(f"lde/{log_rows}x{width}", f"LDE, 2^{log_rows} × {width}",
          [kernel("Lde", log_rows, width)], counter("real_time"), "ms",
          peer / 2, peer / 3, peer, "boojum-cuda")
      for log_rows, width, peer in [(16, 256, 1.13), (20, 64, 5.49), (20, 256, 21.8),
                                    (22, 64, 23.7), (22, 128, 47.5), (24, 16, 25.9)]),
    Row("tree", "BLAKE3 tree, 2^22 × 128", [kernel("Blake3Tree", 22, 128)],
        counter("real_time"), "ms", 5.3, 4.5, 5.86, "pil2"),
    Row("wide/device", "`wide` 2^22 × 128 on the device", [TUNED["gpu"]],
        MILLISECONDS, "ms", 53, 36, 53.4, "the best LDE and tree alone"),
    Row("wide/pinned", "`wide` 2^22 × 128 from pinned memory", [prove(wide(22, 128, "pinned"))],
        MILLISECONDS, "ms", 115, 100, 84, "the upload alone"),
    Row("wide/pageable", "`wide` 2^22 × 128 from pageable memory", [prove(wide(22, 128))],
        MILLISECONDS, "ms", 180, 155, 139, "the upload alone"),
    Row("wide/small", "`wide` 2^12 × 16", [prove(wide(12, 16))], MILLISECONDS, "ms", 5, 2),
    Row("keccak/gpu", "`keccak`, permutations", [prove("keccak BLOCK")],
        PERMUTATIONS, "a second", 120_000, 300_000),
    Row("host/wide", "Host, `wide` 2^20 × 64", [TUNED["host"]],
        scaled("prove_seconds"), "s", 0.5, 0.27, 1.08, "Plonky3"),
    Row("host/memory", "Host, `wide` 2^20 × 64, memory beyond the trace", [TUNED["host"]],
        lambda result: float(result["resident_bytes"] - (64 * 8 << 20)) / 1e9, "GB",
        1.5, 0, 1.78, "Plonky3"),
    Row("host/keccak", "Host, `keccak`, permutations", [prove("keccak BLOCK", "host", 3)],
        PERMUTATIONS, "a second", 4000, 8000, 1971, "Plonky3"),
    Row("verify", "Verify `wide` 2^20 × 64 on one thread", [shape("host", "rows_20")],
        counter("verify_ms"), "ms", 3, 1.5, 6, "Plonky3"),
    Row("cells", "Cells a cycle, a block's ordinary instructions",
        ["spillway run block BLOCK --profile"], compute_cells_per_cycle, "cells",
        70, 50, 211, "lambda_vm" + PUBLISHED),
    Row("elf", "RISC-V, end to end", [prove("elf ledger.elf --input <(echo 200000)")],
        scaled("cycles_per_second", 1e-6), "MHz", 44, 70, 21.8, "Airbender" + PUBLISHED),
    Row("block/free", "Block 25229957", [prove("block BLOCK")],
        scaled("prove_seconds"), "s", 2, 1, 2, "Airbender, with recursion" + PUBLISHED),
    Row("block/crowded", "That block with 7.6 GB free, against a free card",
        ["vram_pressure steady 7.6e9 " + SHARDED_BLOCK, SHARDED_BLOCK], compute_slowdown,
        "×", 1.5, 1.15),
    Row("budgets", "The worst budget, against the host alone", [BUDGETS],
        compute_worst_budget_ratio, "×", 1.1),
    *(Row(f"cold/{workload.split()[0]}", f"Cold start, `{workload.split()[0]}`",
          [f"{COLD}spillway prove {workload}"], scaled("wall_seconds"), "s", 10, 2)
      for workload in (wide(20, 64), "keccak BLOCK", "elf ledger.elf --input <(echo 1000)",
                       "block BLOCK")),
]
