"""Times earmap beside its peers and the last release. usage: bench.py [SECTION...]; see docs/performance.md."""
import os
import platform
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

from commands import commands
from embeddings import embed, fashion, large
from harness import earmap_once
from options import IS_QUICK, SEED
from peer import peer_process
from pixels import pixels
from plugins import plugins
from reading import reading
from release import release
from sound import sound
from studies import studies
from table import Failure, Missing, failed_rows
from views import knobs, views

SECTIONS: dict[str, Callable[[], None]] = {
    section.__name__: section
    for section in (studies, embed, large, fashion, reading, release, knobs, commands, views, pixels, plugins, sound)}


def hardware() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    model = re.search(r"^model name\s*: (.*)", facts, re.MULTILINE)
    vectors = next((f" with {name}" for flag, name in [("avx512f", "AVX-512"), ("avx2", "AVX2")] if flag in facts), "")
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
    return (f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}{vectors}, "
            f"{gigabytes:.0f} GB, {platform.freedesktop_os_release()['PRETTY_NAME']}")


def peer_versions() -> str:
    try:
        return ", ".join(f"{name} {version}" for name, version in peer_process().versions.items())
    except Missing as reason:
        return f"none, since {reason}"


def print_conditions() -> None:
    print(f"Hardware: {hardware()}; load {os.getloadavg()[0]:.1f} at the start.\n"
          f"Program: {earmap_once('--version').output.splitlines()[0]}. Seed {SEED}.\n"
          f"Peers: {peer_versions()}.\n\n"
          "Each time is the best of the number of runs in brackets, and memory is that run's peak resident size. "
          "earmap starts with no saved runs. A ratio is the other's time over earmap's.")
    if IS_QUICK:
        print("\n**Quick mode: the inputs are cut down, so these figures only show that the benchmark works.**")


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in SECTIONS]:
        print(f"There is no section '{unknown[0]}'; choose from {', '.join(SECTIONS)}.", file=sys.stderr)
        return 2
    try:
        print_conditions()
    except Failure as fault:
        sys.exit(f"earmap does not run ({fault}); use ./bootstrap bench, or set EARMAP_PROGRAM.")
    for name in names or SECTIONS:
        start = time.perf_counter()
        try:
            SECTIONS[name]()
        except Missing as reason:
            print(f"\nSkipped `{name}`: {reason}.", flush=True)
        else:
            print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)
    if failed_rows:
        print(f"\nFailed: {'; '.join(failed_rows)}.")
    return 1 if failed_rows else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
