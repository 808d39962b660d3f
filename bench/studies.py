"""Both studies beside their peers, which must reach the same figures."""
from dataclasses import dataclass

from harness import earmap
from inputs import cipic
from options import IS_FULL, IS_QUICK, SEED
from peer import peer, peer_process
from table import Failure, Table, ratio

CONDITIONS = ["intra-iso", "full-iso", "intra-pca", "full-pca"]
COUNTS = [3, 5, 10, 19, 30, 44, 50, 100]
# As a share. `lmmse` at 44 is nearly singular, and shows earmap's tiny ridge in the fourth digit.
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Case:
    subjects: int
    folds: int
    conditions: list[str]
    landmarks: int | None


def check_agreement(what: str, ours_db: float, theirs_db: float) -> None:
    if not abs(ours_db - theirs_db) <= TOLERANCE * theirs_db:
        raise Failure(f"{what} is {ours_db:.3f} dB, and the peer's {theirs_db:.3f}")


def study1_row(table: Table, case: Case) -> None:
    folds_run = case.folds if IS_FULL else 1
    embedding = f"{case.landmarks} landmarks on both sides" if case.landmarks else "exact Isomap on both sides"
    with table.row(f"Study 1, {embedding}: {', '.join(case.conditions)}; {case.subjects} subjects; "
                   f"{folds_run} of {case.folds} folds") as show:
        ours = earmap("run", "--data", cipic(), "--subjects", case.subjects, "--folds", case.folds,
                      "--only-fold", "all" if IS_FULL else 1, "--conditions", ",".join(case.conditions),
                      "--landmarks", case.landmarks or "all", "--seed", SEED, "--format", "json")
        theirs = peer("study1", folder=cipic(), folds_run=folds_run, seed=SEED, **vars(case))
        scores = {name: (ours.json["results"][name]["sd_db"]["0.2-15"], sd_db) for name, sd_db in theirs.json.items()}
        check_agreement("the mean's SD", *scores["mean"])
        show(ours, theirs, ratio(theirs.seconds, ours.seconds),
             "; ".join(f"{name} {pair[0]:.2f}, {pair[1]:.2f}" for name, pair in scores.items()))


def study2_row(table: Table, subjects: int) -> None:
    with table.row(f"Study 2: `lmmse` at {len(COUNTS)} counts; {subjects} subjects") as show:
        ours = earmap("sparse", "--data", cipic(), "--subjects", subjects, "--methods", "lmmse",
                      "--measurements", ",".join(map(str, COUNTS)), "--format", "json")
        theirs = peer("study2", folder=cipic(), subjects=subjects, counts=COUNTS)
        scores = {count: (ours.json["results"]["lmmse"]["sd_db"][str(count)], theirs.json[str(count)])
                  for count in COUNTS}
        for count, pair in scores.items():
            check_agreement(f"the SD at {count}", *pair)
        show(ours, theirs, ratio(theirs.seconds, ours.seconds),
             "; ".join(f"n = {count}: {pair[0]:.3f}, {pair[1]:.3f}" for count, pair in scores.items()))


def studies() -> None:
    cipic()
    peer_process()
    table = Table("The studies beside SciPy and scikit-learn",
                  "earmap's whole command on CIPIC, against the peer's computation without starting or reading. "
                  "In study 1 the peer trains the same network with Adam, where earmap uses Levenberg-Marquardt, "
                  "and each draws its own landmarks. The exact row has few subjects, since SciPy's distances "
                  "between the 70,000 points of a whole fold would take 39 GB.",
                  "Work", "earmap", "Peer", "Ratio", "SD in dB: earmap's, the peer's")
    study2_row(table, 8 if IS_QUICK else 45)
    study1_row(table, Case(subjects=5 if IS_QUICK else 35, folds=5, conditions=CONDITIONS, landmarks=256))
    few = 3 if IS_QUICK else 4
    study1_row(table, Case(subjects=few, folds=few, conditions=CONDITIONS[:1], landmarks=None))
