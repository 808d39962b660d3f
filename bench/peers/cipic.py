"""CIPIC's grid, spectra and body measures."""
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.fft import rfft
from scipy.io import loadmat

Floats = NDArray[np.floating[Any]]

AZIMUTHS_DEG = np.array([-80, -65, -55, *range(-45, 50, 5), 55, 65, 80], dtype=float)
ELEVATIONS_DEG = -45 + 5.625 * np.arange(50)
BAND = slice(3, 175)  # 200 Hz to 15 kHz, in a transform of 512 points


def subject_ids(folder: Path) -> list[int]:
    return sorted(int(path.name[-3:]) for path in folder.glob("standard_hrir_database/subject_???"))


def spectra_db(folder: Path, ids: list[int]) -> Floats:
    """[subject][ear, left first][azimuth][elevation][bin]"""
    def read(number: int) -> Floats:
        file = loadmat(folder / f"standard_hrir_database/subject_{number:03}/hrir_final.mat")
        magnitudes = np.abs(rfft(np.stack([file["hrir_l"], file["hrir_r"]]), 512)[..., BAND])
        return np.asarray(20 * np.log10(magnitudes), dtype=np.float32)

    return np.stack([read(number) for number in ids])


def paper_measures(folder: Path) -> dict[int, Floats]:
    """x3, x5, d3 to d6 and both angles as [ear][8], by id, for the subjects who lack no measure."""
    table = loadmat(folder / "anthropometry/anthro.mat")
    measures = {}
    for number, body, pinnae, angles in zip(table["id"].ravel(), table["X"], table["D"], table["theta"]):
        if np.isfinite([*body, *pinnae, *angles]).all():
            measures[int(number)] = np.hstack([[body[[2, 4]]] * 2, pinnae.reshape(2, 8)[:, 2:6],
                                               angles.reshape(2, 2)])
    return measures


def distortion_db(errors_db: Floats) -> float:
    """The root mean square over the last axis, averaged over the others."""
    return float(np.sqrt(np.square(errors_db).mean(axis=-1)).mean(dtype=np.float64))
