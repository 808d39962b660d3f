"""The databases that this machine has, and inputs made from the seed."""
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from options import IS_QUICK, SCRATCH, SEED
from peers.cipic import Floats, spectra_db, subject_ids
from table import Missing

HUTUBS_SUBJECTS = 96
SONICOM_SUBJECTS = 92
FEW_SUBJECTS = ("--subjects", 10) if IS_QUICK else ()


def find_database(word: str, is_whole: Callable[[Path], bool]) -> Path:
    variable = f"EARMAP_{word.upper()}"
    if named := os.environ.get(variable):
        if not is_whole(Path(named)):
            raise Missing(f"{named}, which {variable} names, does not hold all of {word.upper()}")
        return Path(named).resolve()
    places = [Path(named)] if (named := os.environ.get("EARMAP_DATA")) else []
    places.append(Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "earmap" / word)
    if named := os.environ.get("EARMAP_TEST_DATA"):
        places.append(Path(named) / word)
    for place in filter(is_whole, places):
        return place.resolve()
    raise Missing(f"the whole of {word.upper()} was not found; run `earmap fetch {word}`, or set {variable}")


@cache
def cipic() -> Path:
    return find_database("cipic", lambda folder: len(list(folder.glob("standard*/*/hrir_final.mat"))) == 45)


@cache
def hutubs() -> Path:
    return find_database("hutubs", lambda folder: len(list(folder.rglob("pp*_measured.sofa"))) == HUTUBS_SUBJECTS)


@cache
def sonicom() -> Path:
    return find_database("sonicom", lambda folder: len(list(folder.rglob("P*.sofa"))) == SONICOM_SUBJECTS)


def on_sonicom() -> tuple[object, ...]:
    return "--data", sonicom(), *FEW_SUBJECTS


def on_cipic() -> tuple[object, ...]:
    return "--data", cipic(), *FEW_SUBJECTS


def on_hutubs() -> tuple[object, ...]:
    return "--data", hutubs(), *FEW_SUBJECTS


def written(name: str, points: Floats) -> Path:
    np.savetxt(SCRATCH / name, points, "%.7g", ",")
    return SCRATCH / name


@cache
def swiss_roll(count: int) -> Path:
    along, across = np.random.default_rng(SEED).random((2, count))
    turn = 1.5 * np.pi * (1 + 2 * along)
    return written(f"roll-{count}.csv", np.column_stack([turn * np.cos(turn), 21 * across, turn * np.sin(turn)]))


@cache
def hrtfs(count: int) -> Path:
    """Spectra of 172 bins, from as few of CIPIC's subjects as have that many."""
    ids = np.random.default_rng(SEED).choice(subject_ids(cipic()), -(-count // 2500), replace=False)
    return written(f"hrtfs-{count}.csv", spectra_db(cipic(), ids.tolist()).reshape(-1, 172)[:count])
