"""The commands beside release 2.0, which is built from this repository's history and needs libcsv."""
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from harness import earmap, last_line
from inputs import hutubs, on_cipic, on_hutubs, on_sonicom, sonicom
from options import IS_QUICK, SCRATCH, SOURCE
from table import Missing, Table, ratio

COMMIT = "c9fea18"
FEW_FOLDS = " --folds 2" if IS_QUICK else ""


def on_all_three() -> tuple[object, ...]:
    return *on_cipic(), "--also-train", hutubs(), "--also-train", sonicom()


WORKS: list[tuple[str, Callable[[], tuple[object, ...]], str]] = [
    ("The default study", on_cipic, "run"),
    ("`--hidden 200`, one condition", on_cipic, "run --conditions intra-iso --hidden 200"),
    ("`--criteria none` on HUTUBS, one fold, one condition", on_hutubs,
     f"run --conditions intra-iso --criteria none --only-fold 1{FEW_FOLDS}"),
    ("`ridge` pooled over three databases", on_all_three, "run --conditions ridge"),
    ("`sparse` on SONICOM, every method", on_sonicom, "sparse"),
    ("A sweep of 1,000 cells on 5 subjects", on_cipic,
     "sweep --subjects 5 --folds 2 --conditions ridge --shuffle --seed 1..10 "
     "--inputs x1/x2/x3/x4/x5/x6/x7/x8/x9/all --without none/x1/x2/x3/x4/x5/x6/x7/x8/x9"),
]


@cache
def old_program() -> Path:
    if named := os.environ.get("EARMAP_LAST_RELEASE"):
        if not os.access(named, os.X_OK) or Path(named).is_dir():
            raise Missing(f"{named}, which EARMAP_LAST_RELEASE names, is not a program")
        return Path(named).resolve()
    print(f"Building release 2.0 from commit {COMMIT}; EARMAP_LAST_RELEASE can name a built one.", file=sys.stderr)
    folder = SCRATCH / "release"
    folder.mkdir()
    steps: list[list[str | Path]] = [
        ["git", "-C", SOURCE, "archive", "-o", folder / "source.tar", COMMIT], ["tar", "-xf", "source.tar"],
        ["autoreconf", "--install"], ["./configure"], ["make", f"-j{len(os.sched_getaffinity(0))}", "earmap"]]
    alone = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    for step in steps:
        try:
            subprocess.run(step, cwd=folder, env=alone, capture_output=True, text=True, check=True)
        except (OSError, subprocess.CalledProcessError) as fault:
            cause = last_line(getattr(fault, "stderr", str(fault)))
            raise Missing(f"release 2.0 cannot be built ({step[0]}: {cause}); use a whole clone, "
                          "or set EARMAP_LAST_RELEASE") from fault
    return folder / "earmap"


def release() -> None:
    on_cipic()
    old = old_program()
    table = Table("Beside release 2.0", "The same whole command in both, on CIPIC unless another database is named.",
                  "Work", "earmap", "2.0", "Ratio")
    for work, database, command in WORKS:
        with table.row(work) as show:
            ours = earmap(*command.split(), *database())
            theirs = earmap(*command.split(), *database(), program=old)
            show(ours, theirs, ratio(theirs.seconds, ours.seconds))
