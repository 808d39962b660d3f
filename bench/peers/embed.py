"""The embeddings of scikit-learn, openTSNE and umap-learn, on every core and with earmap's default settings."""
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, Isomap, LocallyLinearEmbedding, SpectralEmbedding

from peers.cipic import Floats

NEIGHBOURS = 10
Fit = Callable[[Floats], Floats]

# UMAP gets no seed, since one would confine it to one thread.
FITS: dict[tuple[str, str], Callable[[], Fit]] = {
    ("scikit-learn", "isomap"): lambda: Isomap(n_neighbors=NEIGHBOURS, n_jobs=-1).fit_transform,
    ("scikit-learn", "pca"): lambda: PCA(2).fit_transform,
    ("scikit-learn", "lle"): lambda: LocallyLinearEmbedding(n_neighbors=NEIGHBOURS, n_jobs=-1).fit_transform,
    ("scikit-learn", "ltsa"):
        lambda: LocallyLinearEmbedding(n_neighbors=NEIGHBOURS, method="ltsa", n_jobs=-1).fit_transform,
    ("scikit-learn", "laplacian"): lambda: SpectralEmbedding(n_neighbors=NEIGHBOURS, n_jobs=-1).fit_transform,
    ("scikit-learn", "tsne"): lambda: TSNE(n_jobs=-1).fit_transform,
    ("openTSNE", "tsne"): lambda: import_module("openTSNE").TSNE(n_jobs=-1).fit,
    ("umap-learn", "umap"): lambda: import_module("umap").UMAP().fit_transform,
}


@cache
def warm_up(library: str, method: str, is_large: bool) -> None:
    """Loads and compiles. From 4,096 points umap-learn searches for neighbours with other code."""
    count = 4096 if is_large and library == "umap-learn" else 300
    FITS[library, method]()(np.random.default_rng(0).random((count, 3)))


def embed(library: str, method: str, source: str, target: str) -> tuple[float, dict[str, float]]:
    """Seconds of the fit alone. The coordinates go to the CSV file `target`."""
    points = np.loadtxt(source, delimiter=",")
    warm_up(library, method, len(points) >= 4096)
    fit = FITS[library, method]()
    start = time.perf_counter()
    coordinates = fit(points)
    seconds = time.perf_counter() - start
    np.savetxt(target, coordinates, delimiter=",")
    return seconds, {}
