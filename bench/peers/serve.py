"""Runs peers on request, so that they are loaded and compiled once. usage: python3 -m peers.serve

It first prints the versions of its libraries. It then answers each line of JSON, [task, arguments], with
[seconds, figures].
"""
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib.metadata import distributions

from threadpoolctl import threadpool_info

from peers.embed import embed
from peers.study1 import study1
from peers.study2 import study2

TASKS: dict[str, Callable[..., tuple[float, dict[str, float]]]] = {"embed": embed, "study1": study1, "study2": study2}
LIBRARIES = "NumPy", "SciPy", "scikit-learn", "openTSNE", "umap-learn"


def versions() -> dict[str, str]:
    installed = {package.name.lower().replace("_", "-"): package.version for package in distributions()}
    found = {name: installed[name.lower()] for name in LIBRARIES if name.lower() in installed}
    return found | {"OpenBLAS": f"{pool['version']} for {pool['architecture']}"
                    for pool in threadpool_info() if pool["internal_api"] == "openblas"}


def main() -> None:
    print(json.dumps(versions()), flush=True)
    for line in sys.stdin:
        task, arguments = json.loads(line)
        with redirect_stdout(sys.stderr):
            answer = TASKS[task](**arguments)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
