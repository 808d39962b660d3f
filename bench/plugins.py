"""What earmap itself adds to each call of a plug-in, and how long an export takes."""
import shlex

import numpy as np

from harness import earmap, earmap_once
from inputs import cipic
from options import IS_QUICK, SCRATCH
from table import Table, duration

DIRECTIONS, FREQUENCIES = 1250, 232


def idle_plugin(listeners: int) -> tuple[str, str]:
    """The option for a program that only links to an answer that is ready."""
    answer = SCRATCH / f"answer-{listeners}.npz"
    np.savez(answer, spectra_db=np.zeros((listeners, 2, DIRECTIONS, FREQUENCIES), np.float32))
    return "--plugin", "idle=" + shlex.join(["sh", "-c", 'ln -s "$0" "$2"', str(answer.resolve())])


def plugins() -> None:
    data = "--data", cipic(), "--threads", 1
    table = Table("Plug-ins", "On CIPIC and one thread, with a plug-in that does nothing. The overhead is writing "
                  "its problem, starting it, and reading and scoring its answer. The target is 0.5 s.",
                  "Work", "With the plug-in", "Without", "Overhead of a call")
    subjects = 5 if IS_QUICK else 45
    for name, command, listeners, calls in (
            ("Study 1, five folds", ("run", "--conditions", "none"), 7, 5),
            (f"Study 2, {subjects} listeners",
             ("sparse", "--methods", "mean", "--measurements", 5, "--subjects", subjects), 1, subjects)):
        with table.row(name) as show:
            with_it, without = earmap(*command, *data, *idle_plugin(listeners)), earmap(*command, *data)
            show(with_it, without, duration((with_it.seconds - without.seconds) / calls))
    for ending in "npz", "mat":
        with table.row(f"`export` as .{ending}") as show:
            show("", earmap_once("export", *data, "-o", SCRATCH / f"cipic.{ending}"))
