"""Does any setting of study 1's pipeline beat `ridge`?

    python3 bench/choices.py [cipic] [hutubs] [sonicom]

The candidates are a manifold for each sub-band, which Grijalva et al. propose, and PCA with more dimensions and the
ridge regressor. For each of the five folds, a cross-validation among its training subjects alone picks a candidate,
and only that one is counted for the fold's test subjects. It needs NumPy and SciPy.
"""
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from harness import ENVIRONMENT, last_line
from inputs import cipic, hutubs, sonicom
from options import PROGRAM, SCRATCH
from peers.cipic import Floats
from table import Failure, Missing, Table, failed_rows

FOLDS, INNER_FOLDS = 5, 3
# The scores' bands, with the lowest two joined so that each has more bins than PCA has dimensions.
SUB_BANDS = "0.2-2+2-4+4-8+8-15"
ISOMAP = ("--conditions", "intra-iso", "--landmarks", 64)


class Candidate(NamedTuple):
    condition: str
    regressor: str
    band: str
    dims: int

    def __str__(self) -> str:
        return f"`{self.condition}` {self.regressor} d={self.dims}{' by sub-bands' * (self.band != 'auto')}"


Scores = dict[Candidate, Floats]  # SD for each subject

# With the network's inputs. SONICOM has only the pinna's measurements.
DATABASES: dict[str, tuple[Callable[[], Path], str]] = {
    "cipic": (cipic, "paper"), "hutubs": (hutubs, "paper"), "sonicom": (sonicom, "d3,d4,d5,d6,theta1,theta2")}

FAMILIES: dict[str, Callable[[Candidate], bool]] = {
    "`intra-iso`, network": lambda each: each == ("intra-iso", "network", "auto", 5),
    "`intra-iso`, network, by sub-bands": lambda each: each == ("intra-iso", "network", SUB_BANDS, 5),
    "`intra-iso`, ridge regressor": lambda each: each == ("intra-iso", "ridge", "auto", 5),
    "`intra-iso`, ridge regressor, by sub-bands": lambda each: each == ("intra-iso", "ridge", SUB_BANDS, 5),
    "PCA, ridge regressor: chosen": lambda each: each.condition.endswith("pca") and each.band == "auto",
    "PCA, ridge regressor, by sub-bands: chosen": lambda each: each.condition.endswith("pca") and each.band != "auto",
    "Any of these: chosen": lambda _: True,
}


def earmap(*arguments: object) -> Any:
    done = subprocess.run([str(word) for word in (PROGRAM, *arguments, "--format", "json")], env=ENVIRONMENT,
                          capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failure(last_line(done.stderr))
    return json.loads(done.stdout)


def subset(database: Path, subjects: list[str], name: str) -> Path:
    """A folder of links, with the database's table and the files of these subjects alone."""
    folder = SCRATCH / name
    for path in database.rglob("*"):
        is_table = path.suffix == ".csv" or path.name == "anthro.mat"
        if path.is_file() and (is_table or path.stem in subjects or path.parent.name in subjects):
            link = folder / path.relative_to(database)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    return folder


def by_subject(result: Any) -> Floats:
    return np.array(result["sd_by_subject_db"], float)


def score_candidates(folder: Path, network_inputs: str, folds: int, subjects: list[str]) -> Scores:
    scores = {}
    for options in ((*ISOMAP, "--inputs", network_inputs), (*ISOMAP, "--regressor", "ridge", "--inputs", "all"),
                    ("--conditions", "intra-pca,full-pca,dtf-pca", "--regressor", "ridge", "--inputs", "all",
                     "--dims", "5,10,20")):
        for cell in earmap("sweep", "--data", folder, "--folds", folds, "--band", f"auto,{SUB_BANDS}", *options)["cells"]:
            if cell["dataset"]["subject_names"] != subjects:
                raise Failure(f"earmap took other subjects from {folder} than were linked")
            settings = cell["settings"]
            for condition in settings["conditions"].split(","):
                candidate = Candidate(condition, settings["regressor"], settings["band"], settings["dims"])
                scores[candidate] = by_subject(cell["results"][condition])
    return scores


def against(sd_db: Floats, ridge_db: Floats) -> tuple[str, str]:
    gaps_db = sd_db - ridge_db
    margin_db = stats.t.ppf(0.975, len(gaps_db) - 1) * stats.sem(gaps_db)
    return f"{sd_db.mean():.3f}", f"{gaps_db.mean():+.3f} ± {margin_db:.3f}"


def compare_on(name: str) -> None:
    find, inputs = DATABASES[name]
    dealt = earmap("split", "--data", find(), "--conditions", "intra-iso", "--inputs", inputs, "--folds", FOLDS)
    subjects, fold_of = [row["subject"] for row in dealt], np.array([row["fold"] - 1 for row in dealt])
    table = Table(f"{name.upper()}, {len(subjects)} subjects", "SD in dB, with 95% intervals.",
                  "Candidate", "SD", "Less `ridge`", "Chosen, fold by fold")
    whole = subset(find(), subjects, name)
    rivals = earmap("run", "--data", whole, "--conditions", "ridge", "--folds", FOLDS)["results"]
    ridge_db = by_subject(rivals["ridge"])
    outer = score_candidates(whole, inputs, FOLDS, subjects)
    inner = []
    for fold in range(FOLDS):
        training = [subject for subject, own in zip(subjects, fold_of) if own != fold]
        inner.append(score_candidates(subset(find(), training, f"{name}-{fold}"), inputs, INNER_FOLDS, training))
    with table.row("`ridge`") as show:
        show(f"{ridge_db.mean():.3f}")
    with table.row("Population mean") as show:
        show(*against(by_subject(rivals["mean"]), ridge_db))
    for family, is_member in FAMILIES.items():
        members = list(filter(is_member, outer))
        chosen = [min(members, key=lambda each: scores[each].mean()) for scores in inner]
        sd_db = np.array([outer[chosen[fold]][subject] for subject, fold in enumerate(fold_of)])
        with table.row(family) as show:
            show(*against(sd_db, ridge_db), "; ".join(map(str, chosen)) if len(members) > 1 else "")
    best = min(outer, key=lambda each: outer[each].mean())
    with table.row("The best in hindsight, which is no fair test") as show:
        show(*against(outer[best], ridge_db), best)


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in DATABASES]:
        print(f"There is no database '{unknown[0]}'; choose from {', '.join(DATABASES)}.", file=sys.stderr)
        return 2
    for name in names or DATABASES:
        try:
            compare_on(name)
        except Missing as reason:
            print(f"\nSkipped `{name}`: {reason}.", flush=True)
        except Failure as fault:
            print(f"\nFailed on `{name}`: {fault}.", flush=True)
            failed_rows.append(name)
    return 1 if failed_rows else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
