"""Task 2 of the LAP 2024 challenge on our split of SONICOM, through written files.

    python3 bench/lap.py [FOLDER]

For each test subject and layout it writes the measured directions to a SOFA file, has `earmap personalize` complete
them from the training subjects alone, and scores the result with `earmap compare`. No level is removed. FOLDER keeps
the predictions, as <count>/<subject>.sofa. It needs NumPy and netCDF4.
"""
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from netCDF4 import Dataset
from numpy.typing import NDArray

from harness import ENVIRONMENT, last_line
from inputs import find_database
from options import PROGRAM, SCRATCH
from peers.cipic import Floats
from table import Failure, Missing, Table, failed_rows

SUBJECT_COUNT = 92
TEST_SUBJECTS = [f"P{number:04}" for number in (3, 10, 17, 24, 31, 38, 45, 54, 62, 70, 76, 82, 92, 101, 107)]
KEYS = ("lsd_db", "ild_error_db", "itd_error_us")

LAYOUTS_DEG = {
    3: [(0, 0), (90, 0), (0, 90)],
    5: [(0, 0), (45, 0), (315, 0), (0, 45), (0, -45)],
    19: [(0, 90), *((azimuth, elevation) for elevation in (-45, 0, 45) for azimuth in range(0, 360, 60))],
}
CHALLENGE_BEST = {3: "4.16, 0.8, 17", 5: "4.08, 0.7, 14", 19: "2.96, 0.7, 14", 100: "2.01, 0.28, 7"}


def files_in(folder: Path) -> dict[str, Path]:
    return {path.name[:5]: path for path in sorted(folder.rglob("P*.sofa"))}


def unit_vectors(angles_deg: Floats) -> Floats:
    azimuth, elevation = np.radians(angles_deg).T
    return np.column_stack([np.cos(azimuth) * np.cos(elevation), np.sin(azimuth) * np.cos(elevation),
                            np.sin(elevation)])


def layout(angles_deg: Floats, count: int) -> NDArray[np.intp]:
    if count not in LAYOUTS_DEG:
        return np.lexsort((angles_deg[:, 1], angles_deg[:, 0] % 360))[::math.ceil(len(angles_deg) / count)]
    cosines = unit_vectors(np.array(LAYOUTS_DEG[count], float)) @ unit_vectors(angles_deg).T
    return np.unique(cosines.argmax(axis=1))


def write_measurements(whole: Path, count: int, path: Path) -> None:
    with Dataset(whole) as source, Dataset(path, "w") as part:
        source.set_auto_mask(False)
        kept = layout(source["SourcePosition"][:, :2], count)
        part.setncatts(source.__dict__)
        for name, dimension in source.dimensions.items():
            part.createDimension(name, len(kept) if name == "M" else len(dimension))
        for name, variable in source.variables.items():
            copy = part.createVariable(name, variable.dtype, variable.dimensions)
            copy.setncatts(variable.__dict__)
            copy[:] = variable[:][kept] if variable.dimensions[0] == "M" else variable[:]


def earmap(*arguments: object) -> Any:
    done = subprocess.run([PROGRAM, *map(str, arguments), "--format", "json"], env=ENVIRONMENT, capture_output=True,
                          text=True, check=False)
    if done.returncode:
        raise Failure(f"status {done.returncode}; {last_line(done.stderr)}")
    return json.loads(done.stdout)


def scores_of(truth: Path, count: int, training: Path, prediction: Path) -> list[float]:
    measured = SCRATCH / "measured.sofa"
    write_measurements(truth, count, measured)
    earmap("personalize", "--for", "analysis", "--data", training, "--measured", measured, "--output", prediction)
    scores = earmap("compare", truth, prediction)
    return [scores[key] for key in KEYS]


def main() -> None:
    try:
        files = files_in(find_database("sonicom", lambda folder: len(files_in(folder)) == SUBJECT_COUNT))
    except Missing as reason:
        sys.exit(str(reason))
    training = SCRATCH / "training"
    training.mkdir()
    for subject in files.keys() - TEST_SUBJECTS:
        (training / files[subject].name).symlink_to(files[subject])

    table = Table("The LAP protocol through written files",
                  f"Means over {len(TEST_SUBJECTS)} SONICOM subjects, trained on the other "
                  f"{SUBJECT_COUNT - len(TEST_SUBJECTS)}. The challenge's best entries were on other test subjects.",
                  "Directions", "LSD, dB", "ILD, dB", "ITD, us", "The challenge's best")
    for count, best in CHALLENGE_BEST.items():
        folder = (Path(sys.argv[1]) if len(sys.argv) > 1 else SCRATCH) / str(count)
        folder.mkdir(parents=True, exist_ok=True)
        with table.row(str(count)) as show:
            lsd, ild, itd = np.mean([scores_of(files[subject], count, training, folder / f"{subject}.sofa")
                                     for subject in TEST_SUBJECTS], axis=0)
            show(f"{lsd:.3f}", f"{ild:.3f}", f"{itd:.1f}", best)
    sys.exit(bool(failed_rows))


if __name__ == "__main__":
    main()
