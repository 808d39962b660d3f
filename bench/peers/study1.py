"""Study 1 (Grijalva et al. 2016) in SciPy and scikit-learn: embed, regress, reconstruct, score.

The graph, embedding, network, validation and score are earmap's. The optimizer is not: scikit-learn has
no Levenberg-Marquardt, so the network is trained with Adam, in batches and at a rate chosen for speed.
"""
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.spatial import KDTree
from sklearn.decomposition import PCA
from sklearn.neural_network import MLPRegressor

from peers import cipic
from peers.cipic import Floats
from peers.isomap import criteria_graph, exact_isomap, landmark_isomap

DIMS = 5
HIDDEN_UNITS = 35
MAX_EPOCHS = 200
PATIENCE_EPOCHS = 10


@dataclass
class Reduction:
    coordinates: Floats  # [training subject][HRTF][dimension]
    rebuild: Callable[[Floats], Floats]


def network_inputs(measures: Floats, is_training: NDArray[np.bool_]) -> Floats:
    """[subject][HRTF][11]: standard scores of the measures and the direction, and the ear."""
    ear, azimuth, elevation = np.meshgrid([1, -1], cipic.AZIMUTHS_DEG, cipic.ELEVATIONS_DEG, indexing="ij")
    place = np.column_stack([azimuth.ravel(), elevation.ravel(), ear.ravel()])
    inputs = np.stack([np.hstack([np.repeat(ears, len(place) // 2, axis=0), place]) for ears in measures])
    known = inputs[is_training]
    scores = (inputs - known.mean(axis=(0, 1))) / known.std(axis=(0, 1))
    return np.asarray(scores.clip(-3, 3), dtype=np.float32)


def pooled(by_subject: Floats) -> Floats:
    return by_subject.reshape(-1, by_subject.shape[-1])


def regress(inputs: Floats, targets: Floats, queries: Floats, seed: int) -> Floats:
    """Stops early by the error on a fifth of the subjects, and predicts with the best weights."""
    scale = targets.std()
    order = np.random.default_rng(seed).permutation(len(inputs))
    held, kept = np.split(order, [max(1, round(len(order) / 5))])
    training = pooled(inputs[kept]), pooled(targets[kept]) / scale
    checks, answers = pooled(inputs[held]), pooled(targets[held]) / scale
    network = MLPRegressor(hidden_layer_sizes=(HIDDEN_UNITS,), activation="tanh", solver="adam", batch_size=512,
                           learning_rate_init=0.01, random_state=np.random.RandomState(seed))
    best, least, best_epoch = network, np.inf, 0
    for epoch in range(MAX_EPOCHS):
        error = np.square(network.partial_fit(*training).predict(checks) - answers).mean()
        if error < least:
            best, least, best_epoch = deepcopy(network), error, epoch
        if epoch - best_epoch == PATIENCE_EPOCHS:
            break
    return np.asarray(best.predict(pooled(queries)) * scale)


def reduce_by_pca(spectra: Floats, seed: int) -> Reduction:
    pca = PCA(DIMS, random_state=seed)
    coordinates = pca.fit_transform(pooled(spectra))
    return Reduction(coordinates.reshape(len(spectra), -1, DIMS), pca.inverse_transform)


def reduce_by_isomap(spectra: Floats, landmarks: int | None, seed: int) -> Reduction:
    graph = criteria_graph(spectra)
    coordinates = landmark_isomap(graph, DIMS, landmarks, seed) if landmarks else exact_isomap(graph, DIMS)
    count = 2 * len(spectra) + 7

    def rebuild(places: Floats) -> Floats:
        distances, nearest = KDTree(coordinates).query(places, count, workers=-1)
        weights = (1 / distances).astype(np.float32)
        weights /= weights.sum(axis=1, keepdims=True)
        mixing = csr_matrix((weights.ravel(), nearest.ravel(), count * np.arange(len(places) + 1)),
                            shape=(len(places), len(coordinates)))
        return np.asarray(mixing @ pooled(spectra))

    return Reduction(coordinates.reshape(len(spectra), -1, DIMS), rebuild)


def run_fold(spectra: Floats, measures: Floats, is_training: NDArray[np.bool_], conditions: list[str],
             landmarks: int | None, seed: int) -> dict[str, float]:
    training, truth = spectra[is_training], spectra[~is_training]
    inputs = network_inputs(measures, is_training)
    remainder = np.median(training, axis=3, keepdims=True)
    parts = {"intra": (training - remainder, remainder.mean(axis=0)), "full": (training, 0)}
    reductions, offsets = [], []
    for condition in conditions:
        part, method = condition.split("-")
        points, offset = parts[part]
        offsets.append(offset)
        reductions.append(reduce_by_pca(points, seed) if method == "pca" else reduce_by_isomap(points, landmarks, seed))
    places = Parallel(-1)(delayed(regress)(inputs[is_training], reduction.coordinates, inputs[~is_training], seed)
                          for reduction in reductions)
    scores = {"mean": cipic.distortion_db(training.mean(axis=0) - truth)}
    for condition, reduction, offset, predicted in zip(conditions, reductions, offsets, places):
        scores[condition] = cipic.distortion_db(reduction.rebuild(predicted).reshape(truth.shape) + offset - truth)
    return scores


def study1(folder: str, subjects: int, folds: int, folds_run: int, conditions: list[str], landmarks: int | None,
           seed: int) -> tuple[float, dict[str, float]]:
    """Seconds without the reading, and each condition's SD over the first `folds_run` folds."""
    by_id = cipic.paper_measures(Path(folder))
    ids = sorted(by_id)[:subjects]
    spectra, measures = cipic.spectra_db(Path(folder), ids), np.stack([by_id[number] for number in ids])
    fold_of = np.arange(len(ids)) * folds // len(ids)
    Parallel(-1)(delayed(PCA)() for _ in range(256))  # starts the workers, and has them import scikit-learn
    start = time.perf_counter()
    scores = [run_fold(spectra, measures, fold_of != fold, conditions, landmarks, seed) for fold in range(folds_run)]
    seconds = time.perf_counter() - start
    sizes = np.bincount(fold_of)[:folds_run]
    return seconds, {name: float(np.average([fold[name] for fold in scores], weights=sizes)) for name in scores[0]}
