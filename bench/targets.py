#!/usr/bin/env python3
"""Measures spillway against its speed targets, and puts the results in the docs.

  bench/targets.py measure results.json --block DIR    on a machine with a GPU
  bench/targets.py publish results.json                anywhere, with gnuplot

DIR holds mainnet block 25229957. A record maps each command to what it measured, or to its error.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import measure
from publishing import ROOT, publish
from target_rows import Failure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    modes = parser.add_subparsers(required=True)
    measuring, publishing = modes.add_parser("measure"), modes.add_parser("publish")
    for mode, action in (measuring, measure), (publishing, publish):
        mode.add_argument("record", type=Path, help="the JSON file of results")
        mode.set_defaults(action=action)
    measuring.add_argument("--block", type=Path, required=True, help="block 25229957's directory")
    measuring.add_argument("--programs", type=Path, default=ROOT / "build/release",
                           help="a build tree, or a directory of the programs and ledger.elf")
    measuring.add_argument("--only", default="", help="a regular expression for rows' names")
    measuring.add_argument("--timeout", type=int, default=300, help="seconds for each command")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as temporary_directory:
            return 0 if options.action(options, Path(temporary_directory)) else 1
    except (Failure, OSError, json.JSONDecodeError, subprocess.CalledProcessError) as error:
        print(f"targets.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
