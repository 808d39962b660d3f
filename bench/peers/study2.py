"""Study 2's linear estimate of least mean square error (Romigh, equation 10), leaving one subject out.

The pseudo-inverse comes from the smaller of the two Gram matrices, solved for all bins at once.
"""
import time
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from peers import cipic
from peers.cipic import Floats

SCORED_DIRECTIONS = 232


def farthest_point_order() -> list[int]:
    azimuth, elevation = np.radians(np.meshgrid(cipic.AZIMUTHS_DEG, cipic.ELEVATIONS_DEG, indexing="ij")).reshape(2, -1)
    radius = np.cos(azimuth)
    units = np.column_stack([radius * np.cos(elevation), -np.sin(azimuth), radius * np.sin(elevation)])
    cosines = np.round(units @ units.T, 9)  # so that ties go to the lowest index
    order = [int(units[:, 0].argmax())]
    while len(order) < SCORED_DIRECTIONS:
        order.append(int(cosines[order].max(axis=0).argmin()))
    return order


def subject_weights(training: Floats, listener: Floats) -> Floats:
    """The least mix of centred [bin][subject][measurement] that comes closest to [bin][measurement][1]."""
    subjects, measurements = training.shape[1:]
    transposed = training.transpose(0, 2, 1)
    if measurements < subjects:
        return np.asarray(training @ np.linalg.solve(transposed @ training, listener))
    # Centring leaves the vector of ones in the null space. Adding 1 lifts it and changes no solution.
    return np.asarray(np.linalg.solve(training @ transposed + 1, training @ listener))


def ear_distortions(ears: Floats, subject: int, counts: list[int]) -> list[float]:
    """`ears` is [bin][subject][direction], with the directions in the order in which they are measured."""
    training = np.delete(ears, subject, axis=1)
    mean = training.mean(axis=1, keepdims=True)
    training -= mean
    listener = ears[:, [subject]] - mean
    scores = []
    for count in counts:
        weights = subject_weights(training[..., :count], listener[:, 0, :count, None])
        errors = weights.transpose(0, 2, 1) @ training[..., count:] - listener[..., count:]
        scores.append(cipic.distortion_db(errors.T))
    return scores


def study2(folder: str, subjects: int, counts: list[int]) -> tuple[float, dict[str, float]]:
    """Seconds without the reading, and the SD at each count."""
    ids = cipic.subject_ids(Path(folder))[:subjects]
    spectra = cipic.spectra_db(Path(folder), ids)
    scored = spectra.reshape(len(ids), 2, -1, spectra.shape[-1])[:, :, farthest_point_order()]
    sides = np.ascontiguousarray(scored.transpose(1, 3, 0, 2), dtype=float)
    start = time.perf_counter()
    with threadpool_limits(1):
        scores = Parallel(-1, prefer="threads")(delayed(ear_distortions)(ears, subject, counts)
                                                for ears in sides for subject in range(len(ids)))
    return time.perf_counter() - start, dict(zip(map(str, counts), np.mean(scores, axis=0).tolist()))
