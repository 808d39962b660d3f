"""Running and timing earmap and its peers."""
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAM = sys.argv[1]
DATA = Path(os.environ["EARMAP_TEST_DATA"])
CIPIC = DATA / "cipic"
PEER = Path(os.environ.get("EARMAP_PEER", DATA.parent / "reference"))
PEER_PYTHON = os.environ.get("EARMAP_PEER_PYTHON", sys.executable)
_scratch = tempfile.TemporaryDirectory(prefix="earmap-bench-")
SCRATCH = Path(_scratch.name)
ENVIRONMENT = {**os.environ, "EARMAP_DATA": str(CIPIC), "XDG_STATE_HOME": str(SCRATCH), "PYTHONDONTWRITEBYTECODE": "1"}


@dataclass
class Timing:
    seconds: float
    megabytes: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def timed(command: list[str], environment: dict[str, str]) -> Timing:
    """GNU time reports the memory: a child of this process would start with our own peak."""
    memory, output = SCRATCH / "memory", SCRATCH / "output"
    with output.open("w") as stream:
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", "-o", str(memory), *command], env=environment, stdout=stream,
                              stderr=subprocess.PIPE, text=True, check=False)
        seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return Timing(seconds, int(memory.read_text()) * 1024 / 1e6, output.read_text())


def earmap(*arguments: object, repeats: int = 3) -> Timing:
    """The run with the median time."""
    runs = [timed([PROGRAM, *map(str, arguments)], ENVIRONMENT) for _ in range(repeats)]
    return sorted(runs, key=lambda run: run.seconds)[repeats // 2]


def peer(script: Path, *arguments: object) -> Timing:
    """At its best: with no limits on its BLAS."""
    free = {name: value for name, value in ENVIRONMENT.items() if not name.startswith("OPENBLAS_")}
    return timed([PEER_PYTHON, str(script), *map(str, arguments)], free)


def report(work: str, ours: Timing | float, theirs: Timing | float | None = None, note: str = "") -> None:
    """Prints a row of a Markdown table."""
    def seconds(timing: Timing | float) -> float:
        return timing.seconds if isinstance(timing, Timing) else timing

    def cell(timing: Timing | float) -> str:
        time_text = f"{seconds(timing):.3g} s" if seconds(timing) >= 0.1 else f"{seconds(timing) * 1e3:.3g} ms"
        return f"{time_text}, {timing.megabytes:.0f} MB" if isinstance(timing, Timing) else time_text

    beside = f"{cell(theirs)} | {seconds(theirs) / seconds(ours):.3g}" if theirs else " | "
    print(f"| {work} | {cell(ours)} | {beside} | {note} |", flush=True)
