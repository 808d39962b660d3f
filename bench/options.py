"""What the environment asks of the benchmark; docs/performance.md lists the variables."""
import os
import sys
import tempfile
import time
from pathlib import Path


def number(variable: str, default: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal():
        sys.exit(f"{variable} must be a whole number, not '{text}'")
    return int(text)


SIZE = os.environ.get("EARMAP_BENCH_SIZE") or "default"
if SIZE not in ("quick", "default", "full"):
    sys.exit(f"EARMAP_BENCH_SIZE must be quick, default or full, not '{SIZE}'")
IS_QUICK = SIZE == "quick"
IS_FULL = SIZE == "full"

# New inputs every time, so that nothing can be tuned to them.
SEED = number("EARMAP_BENCH_SEED", int(time.time())) % 2**31
REPEATS = max(1, number("EARMAP_BENCH_REPEATS", {"quick": 1, "default": 2, "full": 3}[SIZE]))
PEER_REPEATS = REPEATS if IS_QUICK else max(2, REPEATS)

SOURCE = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("EARMAP_PROGRAM") or SOURCE / "build/earmap")
PEER_PYTHON = os.environ.get("EARMAP_PEER_PYTHON") or sys.executable

_scratch = tempfile.TemporaryDirectory(prefix="earmap-bench-")
SCRATCH = Path(_scratch.name)
