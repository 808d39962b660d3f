"""PCA of a large table, where reading the file is much of the work."""
import time

import numpy as np
from sklearn.decomposition import PCA

from embeddings import POINTS, fashion_mnist
from harness import Timing, best_of, earmap
from options import PEER_REPEATS, SCRATCH
from release import old_program
from table import Table, ratio


def fit_in_memory(pictures: np.ndarray) -> Timing:
    start = time.perf_counter()
    PCA(2).fit_transform(pictures)
    return Timing(time.perf_counter() - start)


def reading() -> None:
    pictures = fashion_mnist("images-idx3", 16).reshape(-1, 784)[:7 * POINTS].astype(np.float32)
    table = Table(f"PCA of Fashion-MNIST, {len(pictures):,} by 784, by the file's format",
                  "earmap's whole command, which also measures trustworthiness.", "File", "earmap", "Beside", "Ratio")
    with table.row("CSV") as show:
        np.savetxt(SCRATCH / "table.csv", pictures, "%d", ",")
        command = ("embed", SCRATCH / "table.csv", "--method", "pca")
        ours, theirs = earmap(*command), earmap(*command, program=old_program())
        show(ours, f"release 2.0 {theirs}", ratio(theirs.seconds, ours.seconds))
    with table.row("`.npy`") as show:
        np.save(SCRATCH / "table.npy", pictures)
        ours = earmap("embed", SCRATCH / "table.npy", "--method", "pca")
        theirs = best_of(lambda: fit_in_memory(pictures), PEER_REPEATS)
        show(ours, f"scikit-learn's fit in memory {theirs}", ratio(theirs.seconds, ours.seconds))
