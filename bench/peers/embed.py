"""The embeddings of scikit-learn, openTSNE and umap-learn, on every core and with earmap's default settings."""
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA, KernelPCA
from sklearn.manifold import TSNE, Isomap, LocallyLinearEmbedding, SpectralEmbedding
from sklearn.metrics.pairwise import cosine_distances
from sklearn.neighbors import kneighbors_graph

from peers.cipic import Floats

NEIGHBOURS = 10
Fit = Callable[[Floats], Floats]


def cosine_mds(points: Floats) -> Floats:
    """Classical MDS is kernel PCA of minus half the squared distances."""
    return KernelPCA(2, kernel="precomputed", copy_X=False).fit_transform(-0.5 * cosine_distances(points) ** 2)


def kernel_pca(points: Floats) -> Floats:
    return KernelPCA(2, kernel="rbf", gamma=1 / points.var(axis=0).sum()).fit_transform(points)


def diffusion_map(points: Floats) -> Floats:
    """The weights of docs/embeddings.md, with only the lower floor, and scikit-learn's eigenvectors."""
    weights = kneighbors_graph(points, 32, mode="distance", n_jobs=-1)
    weights = weights.maximum(weights.T)
    weights.data = np.maximum(np.exp(-3 * weights.data ** 2 / np.mean(weights.data ** 2)), 1e-4)
    sparsity = sparse.diags(1 / (1 + np.ravel(weights.sum(axis=1))))
    return SpectralEmbedding(affinity="precomputed").fit_transform(sparsity @ weights @ sparsity)


# UMAP gets no seed, since one would confine it to one thread.
FITS: dict[tuple[str, str], Callable[[], Fit]] = {
    ("scikit-learn", "isomap"): lambda: Isomap(n_neighbors=NEIGHBOURS, n_jobs=-1).fit_transform,
    ("scikit-learn", "pca"): lambda: PCA(2).fit_transform,
    ("scikit-learn", "lle"): lambda: LocallyLinearEmbedding(n_neighbors=NEIGHBOURS, n_jobs=-1).fit_transform,
    ("scikit-learn", "ltsa"):
        lambda: LocallyLinearEmbedding(n_neighbors=NEIGHBOURS, method="ltsa", n_jobs=-1).fit_transform,
    ("scikit-learn", "laplacian"): lambda: SpectralEmbedding(n_neighbors=NEIGHBOURS, n_jobs=-1).fit_transform,
    ("scikit-learn", "mds"): lambda: cosine_mds,
    ("scikit-learn", "kpca"): lambda: kernel_pca,
    ("scikit-learn", "diffusion"): lambda: diffusion_map,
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
