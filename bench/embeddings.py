"""`earmap embed` beside the libraries that its users know, and on large inputs."""
import gzip
import shutil
from collections.abc import Callable
from io import StringIO
from pathlib import Path

import numpy as np
from sklearn.metrics import euclidean_distances
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from harness import PEER_ENVIRONMENT, Timing, best_of, earmap, timed
from inputs import hrtfs, swiss_roll
from options import IS_FULL, IS_QUICK, PEER_REPEATS, SCRATCH, SEED
from peer import peer, peer_process
from peers.cipic import Floats
from table import Missing, Table, ratio

POINTS = 1000 if IS_QUICK else 10_000
INPUTS: dict[str, Callable[[int], Path]] = {"Swiss roll": swiss_roll, "HRTFs": hrtfs}
TITLES = {"isomap": "Isomap", "lle": "LLE", "laplacian": "Laplacian eigenmaps", "ltsa": "LTSA", "pca": "PCA",
          "tsne": "t-SNE", "umap": "UMAP", "mds": "Classical MDS", "kpca": "Kernel PCA", "diffusion": "Diffusion maps"}
# What makes a method do the same work as its peer.
RACE_OPTIONS = {"isomap": ("exact", "--landmarks", "all"), "mds": ("cosine", "--metric", "cosine")}
FASHION = Path("/usr/share/datasets/fashion-mnist")
# Method, input, and peers with the fastest first. Those that compute the very same thing lead.
RACES = [
    ("isomap", "Swiss roll", ["tapkee", "scikit-learn"]),
    ("lle", "HRTFs", ["scikit-learn"]),
    ("lle", "Swiss roll", ["scikit-learn"]),
    ("laplacian", "HRTFs", ["scikit-learn"]),
    ("laplacian", "Swiss roll", ["scikit-learn"]),
    ("ltsa", "Swiss roll", ["tapkee", "scikit-learn"]),
    ("pca", "HRTFs", ["scikit-learn"]),
    ("mds", "HRTFs", ["scikit-learn"]),
    ("kpca", "HRTFs", ["scikit-learn"]),
    ("diffusion", "HRTFs", ["scikit-learn"]),
    ("tsne", "HRTFs", ["openTSNE", "scikit-learn"]),
    ("tsne", "Swiss roll", ["scikit-learn", "openTSNE"]),
    ("umap", "HRTFs", ["umap-learn"]),
    ("umap", "Swiss roll", ["umap-learn"]),
]
PEER_OUTPUT = SCRATCH / "peer.csv"


def read(source: Path | StringIO) -> Floats:
    return np.loadtxt(source, delimiter=",")


def trustworthiness(points: Floats, coordinates: Floats, neighbours: int = 5) -> float:
    """Venna and Kaski (2001), over 1,000 of the points, each ranked among all."""
    count = len(points)
    sample = np.random.default_rng(SEED).permutation(count)[:1000]
    shown = NearestNeighbors(n_neighbors=neighbours + 1).fit(coordinates).kneighbors(coordinates[sample])[1]
    excess = 0
    for batch in np.array_split(np.arange(len(sample)), 20):
        distances = euclidean_distances(points[sample[batch]], points, squared=True)
        for point, near, row in zip(sample[batch], shown[batch], distances):
            # The point itself is nearer than any other, so ranks start at 1.
            ranks = [np.count_nonzero(row < row[other]) for other in near[near != point][:neighbours]]
            excess += sum(max(0, int(rank) - neighbours) for rank in ranks)
    return 1 - 2 * excess / (len(sample) * neighbours * (2 * count - 3 * neighbours - 1))


def available(peers: list[str]) -> list[str]:
    found = [name for name in peers if (shutil.which(name) if name == "tapkee" else name in peer_process().versions)]
    if not found:
        raise Missing(f"{peers[0]} is not installed; set EARMAP_PEER_PYTHON to a Python that has it")
    return found if IS_FULL else found[:1]


def run_peer(name: str, method: str, source: Path) -> Timing:
    if name != "tapkee":
        return peer("embed", library=name, method=method, source=source, target=PEER_OUTPUT)
    command: list[object] = ["tapkee", "-i", source, "-o", PEER_OUTPUT, "-m", method, "-k", 10]
    return best_of(lambda: timed(command, PEER_ENVIRONMENT), PEER_REPEATS)


def race(table: Table, method: str, input_name: str, peers: list[str]) -> None:
    kind, *options = RACE_OPTIONS.get(method, ("",))
    with table.row(", ".join(filter(None, (TITLES[method], kind, input_name)))) as show:
        source, rivals = INPUTS[input_name](POINTS), available(peers)
        ours = earmap("embed", source, "--method", method, *options)
        points = read(source)
        trust = trustworthiness(points, read(StringIO(ours.output)))
        for name in rivals:
            theirs = run_peer(name, method, source)
            show(ours, f"{name} {theirs}", ratio(theirs.seconds, ours.seconds),
                 f"{trust:.4f}, {trustworthiness(points, read(PEER_OUTPUT)):.4f}")


def embed() -> None:
    peer_process()
    table = Table(f"Embedding {POINTS:,} points",
                  "earmap's whole command, against a Python peer's warmed-up fit alone or tapkee's whole command. "
                  "Both have earmap's default settings. The HRTFs have 172 dimensions. Trustworthiness is measured "
                  "here for both, with 5 neighbours, on the same 1,000 points.",
                  "Work", "earmap", "Peer", "Ratio", "Trustworthiness: earmap's, the peer's")
    for method, input_name, peers in RACES:
        race(table, method, input_name, peers)


def large() -> None:
    table = Table(f"Embedding {10 * POINTS:,} points",
                  "A Swiss roll, with default settings, so Isomap uses landmarks. A growth of 10 is linear.",
                  "Method", f"{POINTS:,} points", f"{10 * POINTS:,} points", "Growth", "Trustworthiness")
    for method, title in TITLES.items():
        with table.row(title) as show:
            few, many = (earmap("embed", swiss_roll(count), "--method", method) for count in (POINTS, 10 * POINTS))
            trust = trustworthiness(read(swiss_roll(10 * POINTS)), read(StringIO(many.output)))
            show(few, many, ratio(many.seconds, few.seconds), f"{trust:.4f}")


def fashion_mnist(kind: str, header_bytes: int) -> np.ndarray:
    """The training set and then the test set."""
    paths = [FASHION / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k")]
    if not all(path.exists() for path in paths):
        raise Missing("Debian's dataset-fashion-mnist is not installed")
    return np.concatenate([np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header_bytes)
                           for path in paths])


def accuracy(coordinates: Floats, classes: np.ndarray) -> str:
    known = len(classes) * 6 // 7
    voters = KNeighborsClassifier(10).fit(coordinates[:known], classes[:known])
    return f"{voters.score(coordinates[known:], classes[known:]):.3f}"


def fashion() -> None:
    count = 7 * POINTS
    classes, source = fashion_mnist("labels-idx1", 8)[:count], SCRATCH / "fashion.csv"
    np.savetxt(source, fashion_mnist("images-idx3", 16).reshape(-1, 784)[:count], "%d", ",")
    table = Table(f"Fashion-MNIST, {count:,} pictures of 784 pixels",
                  "earmap's whole command from CSV, against a peer's fit alone. Accuracy is that of a vote of the 10 "
                  "nearest in the embedding: the last seventh of the pictures are classified from the others.",
                  "Method", "earmap", "Peer", "Ratio", "Accuracy: earmap's, the peer's")
    for method, name in [("pca", "scikit-learn"), ("umap", "umap-learn"), ("tsne", "openTSNE")]:
        with table.row(TITLES[method]) as show:
            ours = earmap("embed", source, "--method", method)
            own_accuracy = accuracy(read(StringIO(ours.output)), classes)
            if name not in peer_process().versions:
                show(ours, f"{name} is not installed", "", own_accuracy)
                continue
            theirs = run_peer(name, method, source)
            show(ours, f"{name} {theirs}", ratio(theirs.seconds, ours.seconds),
                 f"{own_accuracy}, {accuracy(read(PEER_OUTPUT), classes)}")
