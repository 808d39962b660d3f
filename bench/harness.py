"""Running and timing commands."""
import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from options import IS_QUICK, PROGRAM, REPEATS, SCRATCH
from table import Failure, duration

STATE = SCRATCH / "state"
# Both sides pick their own kernels and take every core, whatever limits this shell has.
PEER_ENVIRONMENT = {name: value for name, value in os.environ.items()
                    if not name.startswith("OPENBLAS_") and not name.endswith("_NUM_THREADS")}
ENVIRONMENT = {**PEER_ENVIRONMENT, "XDG_STATE_HOME": str(STATE), "XDG_CACHE_HOME": str(STATE)}

LIMIT_SECONDS = 600
MAX_SHORT_RUNS = 1 if IS_QUICK else 3
SHORT_RUNS_SECONDS = 4


@dataclass(frozen=True)
class Timing:
    seconds: float
    output: str = ""
    megabytes: float | None = None
    runs: int = 1

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    def __str__(self) -> str:
        memory = f", {self.megabytes:.0f} MB" if self.megabytes else ""
        return f"{duration(self.seconds)}{memory} ({self.runs})"


def timed(command: list[object], environment: dict[str, str]) -> Timing:
    """GNU time reports the memory: a child of this process would start with our own peak."""
    memory, output = SCRATCH / "memory", SCRATCH / "output"
    words = ["time", "-f", "%M", "-o", memory, "timeout", "--foreground", LIMIT_SECONDS, *command]
    with output.open("w") as stream:
        start = time.perf_counter()
        done = subprocess.run(list(map(str, words)), env=environment, stdin=subprocess.DEVNULL, stdout=stream,
                              stderr=subprocess.PIPE, text=True, errors="replace", check=False)
        seconds = time.perf_counter() - start
    if done.returncode:
        raise Failure(f"status {done.returncode}; {last_line(done.stderr)}")
    return Timing(seconds, output.read_text(), int(memory.read_text()) * 1024 / 1e6)


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def best_of(run: Callable[[], Timing], at_least: int) -> Timing:
    """Short work, which noise affects most, is run more often."""
    start = time.perf_counter()
    runs = [run() for _ in range(at_least)]
    while len(runs) < MAX_SHORT_RUNS and time.perf_counter() - start < SHORT_RUNS_SECONDS:
        runs.append(run())
    return replace(min(runs, key=lambda timing: timing.seconds), runs=len(runs))


def forget_runs() -> None:
    shutil.rmtree(STATE, ignore_errors=True)


def earmap_once(*arguments: object, program: Path = PROGRAM) -> Timing:
    forget_runs()
    return timed([program, *arguments], ENVIRONMENT)


def earmap(*arguments: object, program: Path = PROGRAM) -> Timing:
    return best_of(lambda: earmap_once(*arguments, program=program), REPEATS)
