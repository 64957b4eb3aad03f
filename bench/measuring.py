"""Runs the targets' commands, and records what they measured."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from target_rows import COLD, TARGETS, TUNED, Failure, Record, Result, Row, counter, shape


@dataclass(frozen=True)
class Programs:
    """Runs the rows' commands."""

    paths_by_name: dict[str, str]  # of the programs and files that commands name
    temporary_directory: Path
    timeout: int

    def run(self, arguments: list[str], environment: dict[str, str]) -> Result:
        output, errors = self.temporary_directory / "output", self.temporary_directory / "errors"
        start = time.monotonic()
        with output.open("w") as stdout, errors.open("w") as stderr:
            child = subprocess.Popen(
                ["timeout", "--verbose", "--kill-after=5", str(self.timeout),
                 *(self.paths_by_name.get(word, word) for word in arguments)],
                stdout=stdout, stderr=stderr, env=os.environ | environment)
            _, child.returncode, usage = os.wait4(child.pid, 0)
        log = errors.read_text(errors="replace").strip()
        if child.returncode != 0 or "differing proofs" in log:
            code = os.waitstatus_to_exitcode(child.returncode)
            raise Failure(f"exit {code}: " + log.rpartition("\n")[2])
        return {"output": output.read_text(), "wall_seconds": time.monotonic() - start,
                "resident_bytes": usage.ru_maxrss * 1024}

    def benchmark(self, command: str) -> Result:
        result = self.run([*command.split(), "--benchmark_format=json"], {})
        runs = json.loads(result.pop("output") or "{}").get("benchmarks")
        if not runs:
            raise Failure("no benchmark has that name")
        for run in runs:
            if run.get("error_occurred"):
                raise Failure(run["error_message"])
        return result | {"runs": [run for run in runs if run["run_type"] == "iteration"]}

    def prove(self, command: str, environment: dict[str, str]) -> Result:
        proof, report, input_file = (self.temporary_directory / name
                                     for name in ("proof", "report", "input"))
        arguments = command.split()
        if "<(echo" in arguments:
            at = arguments.index("<(echo")
            input_file.write_text(arguments[at + 1].replace(")", "\n"))
            arguments[at:at + 2] = [str(input_file)]
        result = self.run([*arguments, "--proof", str(proof), "--report", str(report)], environment)
        result |= json.loads(report.read_text())
        if result["device"] is None and "host" not in arguments:
            raise Failure("the prove used no device")
        steps: dict[str, float] = {}
        for step in result["steps"]:
            name = f"{step['site']} on {step['strategy']}"
            steps[name] = steps.get(name, 0) + step["seconds"]
        return result | {"steps": steps, "recoveries": len(result["recoveries"]),
                         "proof_sha256": hashlib.sha256(proof.read_bytes()).hexdigest()}

    def measure(self, command: str) -> Result:
        try:
            if command.startswith(COLD):
                empty = tempfile.mkdtemp(dir=self.temporary_directory)  # for CUDA's own cache too
                return self.prove(command.removeprefix(COLD),
                                  {"XDG_CACHE_HOME": empty, "CUDA_CACHE_PATH": empty})
            if "spillway prove" in command:
                return self.prove(command, {})
            if "--benchmark_filter" in command:
                return self.benchmark(command)
            return self.run(command.split(), {})
        except Failure as failure:
            return {"error": str(failure)}

    def hardware(self) -> str:
        gpu = re.match(r"GPU \d+: (.*?),", self.run(["spillway", "devices"], {})["output"])
        cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        return (f"{gpu[1] if gpu else 'no GPU'} and {len(os.sched_getaffinity(0))} cores"
                + (f" ({cpu[1]})" if cpu else ""))


def list_shape_rows(programs: Programs) -> list[Row]:
    listing = programs.run(["prove_bench", "--benchmark_list_tests"], {})["output"]
    return [Row(f"shape/{strategy}/{name}", name, [shape(strategy, name)], counter("ns_a_cell"),
                "ns a cell")
            for strategy in TUNED for name in re.findall(rf"^{strategy}/(\w+)/", listing, re.M)]


def find_paths(directory: Path, block: Path) -> dict[str, str]:
    """`directory` is a build tree, or holds everything side by side."""
    paths_by_name = {"BLOCK": str(block.resolve())}
    for name in ("spillway", "kernel_bench", "prove_bench", "recovery_bench", "vram_pressure",
                 "ledger.elf"):
        paths = [directory.resolve() / part / name for part in ("bench", "guests", "")]
        paths_by_name[name] = str(next((path for path in paths if path.is_file()), paths[-1]))
    return paths_by_name


def measure(options: argparse.Namespace, temporary_directory: Path) -> bool:
    programs = Programs(find_paths(options.programs, options.block), temporary_directory,
                        options.timeout)
    hardware = programs.hardware()
    print(hardware)
    rows = [row for row in TARGETS + list_shape_rows(programs)
            if re.search(options.only, row.name)]
    if not rows:
        raise Failure(f"no row's name matches {options.only}")
    # What an earlier run recorded for other rows stays.
    record: Record = json.loads(options.record.read_text()) if options.record.exists() else {}
    for row in rows:
        for command in row.commands:
            record.pop(command, None)
    succeeded = True
    start = time.monotonic()
    for row in rows:
        for command in row.commands:
            if command not in record:
                record[command] = programs.measure(command) | {"hardware": hardware}
        temporary_record = Path(f"{options.record}.new")
        temporary_record.write_text(json.dumps(record, indent=1) + "\n")
        temporary_record.replace(options.record)
        try:
            value = row.value(record)
            outcome = f"{row.format(value):18} {row.verdict(value)}"
        except Failure as failure:
            outcome, succeeded = f"FAILED: {failure}", False
        print(f"{time.monotonic() - start:4.0f} s  {row.name:24} {outcome}", flush=True)
    return succeeded
