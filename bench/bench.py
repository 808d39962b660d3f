"""Times earmap beside its peers. usage: bench.py PROGRAM [SECTION...]; see docs/performance.md."""
import io
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.io import loadmat
from scipy.spatial import procrustes

from harness import CIPIC, DATA, PEER, SCRATCH, Timing, earmap, peer, report
from screen import Screen

# New inputs and seeds every time, so that nothing can be tuned to them.
SEED = int(os.environ.get("EARMAP_BENCH_SEED", time.time()))
RANDOM = np.random.default_rng(SEED)
RUN = ("run", "--no-cache", "--format", "json")


def study() -> None:
    theirs = peer(PEER / "manifold_study.py", CIPIC)
    report("Study 1, 4 conditions by 5 folds", earmap(*RUN), theirs)
    report("The same, shuffled with a new seed", earmap(*RUN, "--shuffle", "--seed", SEED), theirs)
    sources = 5 * 2 * 256
    alone = earmap(*RUN, "--threads", 1)
    report("Geodesics, a source, one core", alone.json["seconds"]["geodesics"] / sources,
           theirs.json["seconds"]["geodesics"] / sources)


def threads() -> None:
    for name, options in ("all folds", ()), ("one fold", ("--only-fold", 1 + SEED % 5)):
        one, two = (earmap(*RUN, *options, "--threads", count, repeats=5) for count in (1, 2))
        report(f"Two threads against one, {name}", two, one)


def corners() -> None:
    for options in "--criteria none", "--criteria 1,3", "--k 8", "--k 200", "--dims 20", "--hidden 100", "--folds 35":
        timing = earmap(*RUN, *options.split(), repeats=1)
        phases = sorted(timing.json["seconds"].items(), key=lambda phase: -phase[1])
        most = [f"{name} {seconds:.1f}" for name, seconds in phases if name != "total"][:3]
        report(f"`run {options}`", timing, note="job-seconds: " + ", ".join(most))
    for subjects in 35, 350:
        report(f"One fold of {subjects} simulated subjects",
               earmap(*RUN, "--simulated", "--subjects", subjects, "--only-fold", 1, repeats=1))


def swiss_roll(count: int) -> np.ndarray:
    turn = 1.5 * np.pi * (1 + 2 * RANDOM.random(count))
    return np.c_[turn * np.cos(turn), 21 * RANDOM.random(count), turn * np.sin(turn)]


def hrtfs(subjects: int) -> np.ndarray:
    files = RANDOM.choice(sorted(CIPIC.glob("*/*/hrir_final.mat")), subjects, replace=False)
    responses = np.array([loadmat(file)[ear] for file in files for ear in ("hrir_l", "hrir_r")])
    return 20 * np.log10(abs(np.fft.rfft(responses, 512)[..., 3:175])).reshape(-1, 172)


def as_csv(points: np.ndarray) -> Path:
    np.savetxt(SCRATCH / "points.csv", points, "%.7g", ",")
    return SCRATCH / "points.csv"


def embed() -> None:
    cases = ("1,000-point Swiss roll", swiss_roll(1000), 2), ("10,000-point Swiss roll", swiss_roll(10000), 2), \
        ("10,000 HRTFs of 172 dimensions", hrtfs(4), 5)
    for name, points, dims in cases:
        path = as_csv(points)
        fit = peer(Path(__file__).with_name("sklearn_isomap.py"), path, 15, dims, SCRATCH / "peer.npy")
        ours = earmap("embed", path, "--k", 15, "--dims", dims, "--landmarks", "all")
        disparity = procrustes(np.load(SCRATCH / "peer.npy"), np.loadtxt(io.StringIO(ours.output), delimiter=","))[2]
        report(f"`embed`, exact, {name}", ours, Timing(float(fit.output), fit.megabytes, ""), f"disparity {disparity:.1e}")
    for count in 20000, 200000:
        report(f"`embed`, landmarks, {count:,}-point Swiss roll", earmap("embed", as_csv(swiss_roll(count))))


def exact() -> None:
    def coordinates(*options: object) -> tuple[Timing, np.ndarray]:
        timing = earmap(*RUN, "--only-fold", 1, "--coordinates", SCRATCH / "fold.csv", *options, repeats=1)
        return timing, np.loadtxt(SCRATCH / "fold.csv", delimiter=",", skiprows=1, usecols=range(4, 9))

    timing, truth = coordinates("--landmarks", "all")
    gaps = [f"{count} landmarks {procrustes(truth, coordinates('--landmarks', count, '--seed', SEED)[1])[2]:.1e}"
            for count in (256, 1024)]
    report("`--landmarks all`, one fold, 4 conditions", timing, note="disparity of " + ", ".join(gaps))


def time_answers(screen: Screen, change: str, keys: str, shown: str) -> None:
    screen.press(keys)
    screen.until(shown)
    report(f"{change}, to the first correlations", screen.until(r"Correlation.*(\d/5|pieces?) ─"))
    report(f"{change}, to the first SD row", screen.until(r"Intra-ISO( +\d+\.\d\d){6} +\S+ +\d/5"))
    screen.until("finished")


def explorer() -> None:
    with Screen() as screen:
        report("Start to the first screen", screen.until("Settings"))
        report("Start to CIPIC loaded", screen.until(r"\d Intra-ISO +(?!load)\w"))
        delays = []
        for keys, line in [("j", "2 mirror"), ("k", "1 subjects")] * 10:
            screen.press(keys)
            delays.append(screen.until(rf">\[x\] {line}"))
        report("A key to its repaint, workers busy, worst of 20", max(delays))
        screen.since, screen.received = time.perf_counter(), 0
        seconds = screen.until("finished")
        report("The rest of the run", seconds, note=f"{screen.received / seconds / 1e3:.1f} KB a second to the terminal")
        time_answers(screen, "Criterion 1 off", " ", r"\[ \] 1[\s\S]*running")
        screen.press(" ")
        report("Back to settings already seen", screen.until(r"\[x\] 1[\s\S]*finished"))
        time_answers(screen, "d raised", "jjjjl", r">d +6[\s\S]*running")
        time_answers(screen, "Criterion 2 off, which needs the neighbour search", "kkk ", r"\[ \] 2[\s\S]*running")


def views() -> None:
    with Screen() as screen:
        screen.until(r"\d Intra-ISO +(?!load)\w")
        screen.press("\033")
        report("Esc to a cancelled run", screen.until("cancelled"))
        screen.press("4")
        report("The Sparse view, to its first row", screen.until(r"mean( +\d\.\d\d){3}"))
    with Screen("--only-fold", "1", width=160, height=50) as screen:
        screen.until("finished")
        screen.press("2t")
        screen.until("70000 points.*70000 points")
        while screen.read(0.5):
            pass
        frames = []
        for _ in range(50):
            screen.press("l")
            screen.read(5)
            frames.append(screen.arrived - screen.since)
        report("Turning two 70,000-point plots at 160x50, a frame", sum(frames) / len(frames))


def sparse() -> None:
    options = "sparse", "--no-cache", "--format", "json"
    theirs = peer(PEER / "sparse_study.py", CIPIC).json["seconds"]["lmmse"]
    report("Study 2, lmmse at 8 counts", earmap(*options, "--methods", "lmmse"), theirs,
           "our whole command against the peer's stage")
    report("Study 2, every method at 8 counts", earmap(*options, repeats=1))


def listener() -> None:
    table, sofa, sound = SCRATCH / "me.csv", SCRATCH / "me.sofa", SCRATCH / "me.wav"
    table.write_text(f"x1,x3,d5\n{RANDOM.uniform(13, 16):.1f},{RANDOM.uniform(18, 22):.1f},{RANDOM.uniform(5.5, 7):.1f}\n")
    report("`personalize` from measures", earmap("personalize", "--anthro", table, "-o", sofa))
    measured = RANDOM.choice(sorted((DATA / "hutubs").rglob("*.sofa")))
    report("`personalize` from the 440 directions of a HUTUBS file",
           earmap("personalize", "--measured", measured, "-o", SCRATCH / "other.sofa"))
    for seconds in 60, 600:
        timing = earmap("render", sofa, "--seconds", seconds, "-o", sound)
        report(f"`render`, {seconds} s of a moving source", timing, note=f"{seconds / timing.seconds:.0f} times real time")


SECTIONS: list[Callable[[], None]] = [study, threads, corners, embed, exact, sparse, listener, explorer, views]

if __name__ == "__main__":
    print(f"Seed {SEED}\n\n| Work | earmap | Peer | Ratio | Note |\n|---|---|---|--:|---|")
    for section in SECTIONS:
        if section.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            section()
