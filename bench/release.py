"""The commands beside release 1.0, which is built from this repository's history."""
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from harness import earmap, last_line
from inputs import on_cipic, on_hutubs
from options import IS_QUICK, SCRATCH, SOURCE
from table import Missing, Table, ratio

COMMIT = "6e9d255"
# Named, so that a method or condition which 1.0 lacks cannot join by default.
CONDITIONS = "--conditions intra-iso,full-iso,intra-pca,full-pca"
METHODS = "--methods mean,naive-knn,sh,knn,best-fit,lmmse,lmmse-aic,lvm,hybrid"
FEW_FOLDS = " --folds 2" if IS_QUICK else ""
WORKS: list[tuple[str, Callable[[], tuple[object, ...]], str]] = [
    ("The default study", on_cipic, f"run {CONDITIONS}"),
    ("`--criteria none`", on_cipic, f"run {CONDITIONS} --criteria none{FEW_FOLDS}"),
    ("`--criteria none` on HUTUBS, one fold, one condition", on_hutubs,
     f"run --conditions intra-iso --criteria none --only-fold 1{FEW_FOLDS}"),
    ("`--k 200`", on_cipic, f"run {CONDITIONS} --k 200{FEW_FOLDS}"),
    ("Study 1 on the whole of HUTUBS, with `ridge`", on_hutubs, f"run {CONDITIONS},ridge"),
    ("`sparse`, every method", on_cipic, f"sparse {METHODS}"),
    ("Exact Isomap of one fold, one condition", on_cipic,
     f"run --conditions intra-iso --landmarks all --only-fold 1{FEW_FOLDS}"),
]


@cache
def old_program() -> Path:
    if named := os.environ.get("EARMAP_RELEASE_1"):
        if not os.access(named, os.X_OK) or Path(named).is_dir():
            raise Missing(f"{named}, which EARMAP_RELEASE_1 names, is not a program")
        return Path(named).resolve()
    print(f"Building release 1.0 from commit {COMMIT}; EARMAP_RELEASE_1 can name a built one.", file=sys.stderr)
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
            raise Missing(f"release 1.0 cannot be built ({step[0]}: {cause}); use a whole clone, "
                          "or set EARMAP_RELEASE_1") from fault
    return folder / "earmap"


def release() -> None:
    on_cipic()
    old = old_program()
    table = Table("Beside release 1.0", "The same whole command in both, on CIPIC unless another database is named.",
                  "Work", "earmap", "1.0", "Ratio")
    for work, database, command in WORKS:
        with table.row(work) as show:
            ours = earmap(*command.split(), *database())
            theirs = earmap(*command.split(), *database(), program=old)
            show(ours, theirs, ratio(theirs.seconds, ours.seconds))
