"""Checks the direction of includes: python3 scripts/check_includes.py FILE...

A directory may include only itself and the directories before it in LAYERS.
"""

import re
import sys
from pathlib import Path

LAYERS = [
    "include/spillway", "util", "field", "lde",
    "stark/hash", "stark/air", "stark/protocol", "stark/verifier", "stark/strategy", "stark/tiles",
    "stark/compiler", "stark/prover", "stark/debug",
    "gpu", "fallback/host", "fallback/injection", "fallback/scheduling", "fallback/recovery", "api",
    "zkvm/sdk", "zkvm/crypto", "zkvm/isa", "zkvm/air", "zkvm/executor", "zkvm/released", "zkvm",
    "ethereum/primitives", "ethereum/state", "ethereum/evm", "ethereum/block", "ethereum/guest",
    "ethereum/rpc", "ethereum/prover",
    "bindings", "harness",
]

# These are built as any user could build them, so they may include only what starts with these.
PUBLIC = ("include/spillway/", "util/")
ALLOWED_PREFIXES = {
    "zkvm": PUBLIC + ("zkvm/",),
    "ethereum": PUBLIC + ("ethereum/", "zkvm/sdk/", "zkvm/crypto/", "zkvm/released/"),
    "bindings": PUBLIC + ("bindings/",),
    # The keccak workload proves the zkVM's Keccak tables alone, on the strings of a witness.
    "harness": PUBLIC + ("harness/", "zkvm/air/keccak/", "ethereum/rpc/"),
    "examples": ("include/spillway/",),
}


def find_layer_index(path: str) -> int | None:
    return next((i for i, layer in enumerate(LAYERS) if path.startswith(layer + "/")), None)


def find_violation(path: str, header: str) -> str | None:
    header_index = find_layer_index(header)
    if header_index is None:
        return "the header belongs to a test" if header.startswith(("tests/", "bench/")) else None
    prefixes = ALLOWED_PREFIXES.get(path.split("/")[0], ("",))
    if not header.startswith(prefixes):
        return f"only {', '.join(prefixes)} are allowed here"
    index = find_layer_index(path)
    if index is not None and index < header_index:
        return f"{LAYERS[header_index]}/ is a later layer than {LAYERS[index]}/"
    return None


def main(paths: list[str]) -> int:
    exit_code = 0
    for path in paths:
        if path.startswith(("tests/", "bench/")):
            continue
        if find_layer_index(path) is None and not path.startswith("examples/"):
            print(f"{path}: its directory is not in LAYERS")
            exit_code = 1
        for line_number, line in enumerate(Path(path).read_text().splitlines(), start=1):
            if match := re.match(r'\s*#\s*include\s*["<](.+?)[">]', line):
                header = re.sub("^spillway/", "include/spillway/", match[1])
                if reason := find_violation(path, header):
                    print(f"{path}:{line_number}: must not include {match[1]}: {reason}")
                    exit_code = 1
    return exit_code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
