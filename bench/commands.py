"""The commands that have no peer, and what more scores or more threads change."""
import os
from functools import cache
from pathlib import Path

import numpy as np

from harness import earmap, earmap_once
from inputs import cipic, hutubs, on_cipic
from options import IS_QUICK, SCRATCH, SEED
from table import Table, ratio


def personalizing(name: str) -> tuple[object, ...]:
    return "personalize", "--data", cipic(), "-o", SCRATCH / name


@cache
def measures() -> Path:
    width, depth, pinna_height = np.random.default_rng(SEED).uniform([13, 18, 5.5], [16, 22, 7])
    (SCRATCH / "me.csv").write_text(f"x1,x3,d5\n{width:.1f},{depth:.1f},{pinna_height:.1f}\n")
    return SCRATCH / "me.csv"


def score_rows(table: Table) -> None:
    for command in ("run",), ("sparse", "--methods", "lmmse", "--measurements", "3,19"):
        with table.row(f"`{' '.join(command)} --metrics all`") as show:
            every, default = earmap(*command, *on_cipic(), "--metrics", "all"), earmap(*command, *on_cipic())
            show(every, f"{ratio(every.seconds, default.seconds)} times the default score's {default}")
    folder = SCRATCH / "predictions"
    with table.row("`run --conditions ridge --predictions`") as show:
        timing = earmap_once("run", *on_cipic(), "--conditions", "ridge", "--predictions", folder)
        show(timing, f"writes {len(list(folder.rglob('*.sofa')))} SOFA files")
    for metrics in "sd", "all":
        with table.row(f"`score --metrics {metrics}` of those predictions") as show:
            show(earmap("score", folder / "ridge", *on_cipic(), "--metrics", metrics))


def listener_rows(table: Table) -> None:
    with table.row("`personalize` from three measures") as show:
        show(earmap(*personalizing("me.sofa"), "--anthro", measures()))
    with table.row("`personalize` from the 440 directions of a HUTUBS file") as show:
        files = sorted(hutubs().rglob("pp*_measured.sofa"))
        show(earmap(*personalizing("measured.sofa"), "--measured", files[SEED % len(files)]))
    seconds = 10 if IS_QUICK else 600
    with table.row(f"`render`, {seconds} s of a moving source") as show:
        timing = earmap("render", SCRATCH / "me.sofa", "--seconds", seconds, "-o", SCRATCH / "me.wav")
        show(timing, f"{ratio(seconds, timing.seconds)} times real time")


def commands() -> None:
    cipic()
    table = Table("Other commands", "Each is the whole command, on CIPIC.", "Work", "earmap", "Note")
    score_rows(table)
    listener_rows(table)
    for condition in "intra-laplacian", "intra-lle":
        with table.row(f"One fold of `{condition}`") as show:
            show(earmap("run", *on_cipic(), "--conditions", condition, "--only-fold", 1))
    subjects = 20 if IS_QUICK else 350
    with table.row(f"One fold of the default study on {subjects} simulated subjects") as show:
        show(earmap_once("run", "--simulated", "--subjects", subjects, "--only-fold", 1))
    cores = len(os.sched_getaffinity(0))
    with table.row("The default study on one thread") as show:
        one, every = (earmap("run", *on_cipic(), "--threads", count) for count in (1, min(cores, 64)))
        show(one, f"{ratio(one.seconds, every.seconds)} times as long as on {cores} cores")
