"""Isomap of the criteria graph of Grijalva et al. (2016), with SciPy's Dijkstra on every core.

Exact as in Tenenbaum, de Silva and Langford (2000), or with de Silva and Tenenbaum's landmarks (2004).
"""
import numpy as np
from joblib import Parallel, cpu_count, delayed
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import eigsh
from sklearn.decomposition import PCA

from peers.cipic import Floats


def criteria_graph(spectra: Floats) -> csr_matrix:
    """Links [subject][ear][azimuth][elevation] by all three criteria, both ways."""
    nodes = np.arange(spectra[..., 0].size, dtype=np.int32).reshape(spectra.shape[:-1])
    starts, ends, lengths = [], [], []

    # Criteria 1 and 2 make a clique of a direction's left ears and its mirror image's right ears.
    cliques = np.concatenate([nodes[:, 0], nodes[:, 1, ::-1]]).reshape(2 * len(nodes), -1).T
    members = spectra.reshape(nodes.size, -1)[cliques]
    members -= members.mean(axis=1, keepdims=True)
    products = members @ members.transpose(0, 2, 1)
    first, second = np.triu_indices(cliques.shape[1], 1)
    squares = products[:, first, first] + products[:, second, second] - 2 * products[:, first, second]
    starts.append(cliques[:, first].ravel())
    ends.append(cliques[:, second].ravel())
    lengths.append(np.sqrt(squares).ravel())

    every, early, late = slice(None), slice(None, -1), slice(1, None)
    for here, there in [((every, early), (every, late)), ((early, every), (late, every)),
                        ((early, early), (late, late)), ((early, late), (late, early))]:
        start, end = (every, every, *here), (every, every, *there)
        steps = spectra[start] - spectra[end]
        starts.append(nodes[start].ravel())
        ends.append(nodes[end].ravel())
        lengths.append(np.sqrt(np.einsum("...i,...i", steps, steps)).ravel())

    pairs = np.concatenate(starts + ends), np.concatenate(ends + starts)
    return csr_matrix((np.concatenate(lengths * 2), pairs), shape=(nodes.size, nodes.size), dtype=float)


def squared_geodesics(graph: csr_matrix, sources: NDArray[np.intp]) -> Floats:
    def rows(some: NDArray[np.intp]) -> Floats:
        # Calling a symmetric graph directed spares SciPy a pass over its transpose.
        return np.asarray(dijkstra(graph, directed=True, indices=some), dtype=np.float32) ** 2

    return np.vstack(Parallel(-1)(delayed(rows)(some) for some in np.array_split(sources, cpu_count())))


def inner_products(squares: Floats) -> Floats:
    """Double centring, in place."""
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    squares *= -0.5
    return squares


def exact_isomap(graph: csr_matrix, dims: int) -> Floats:
    values, vectors = eigsh(inner_products(squared_geodesics(graph, np.arange(graph.shape[0]))), dims, which="LA")
    return np.asarray(vectors * np.sqrt(values))[:, ::-1]


def landmark_isomap(graph: csr_matrix, dims: int, count: int, seed: int) -> Floats:
    landmarks = np.random.default_rng(seed).choice(graph.shape[0], count, replace=False)
    squares = squared_geodesics(graph, landmarks)
    among = squares[:, landmarks]
    squares -= among.mean(axis=1, keepdims=True)
    values, vectors = eigh(inner_products(among), subset_by_index=[count - dims, count - 1])
    return np.asarray(PCA(dims).fit_transform(-0.5 * (squares.T @ (vectors / np.sqrt(values)))))
