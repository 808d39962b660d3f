"""The explorer, from a key to the text on the screen."""
import json

from harness import STATE, earmap_once, forget_runs
from inputs import on_cipic
from options import IS_QUICK
from screen import Screen
from table import Table, duration

# A row of the newest settings says how many folds it has, or that it is a preview; a stale one does not.
FRESH_ROW = r"Intra-ISO +\d+\.\d\d .* (\d/\d|preview)"
# A panel has its title only once it has its picture.
EMBEDDINGS = [("LLE", r"(?<!Computing )LLE, K"), ("LTSA", "LTSA, K"), ("Laplacian eigenmaps", "eigenmaps, K"),
              ("t-SNE", "t-SNE, perplexity"), ("UMAP", "UMAP, K")]
DOTS = r"\[6 Learn\][\s\S]*[\u2801-\u28ff]{3}"
SAVED_RUNS = 100 if IS_QUICK else 3000
CHANGES = ["criteria 2,3", "criteria 1,3", "criteria 1,2", "dims 6", "landmarks 512", "hidden 36", "hidden 200",
           "k 200", "rebuild-k 20", "folds 6", "shuffle on", "band 4-15", "smoothing erb", "metric cosine",
           "criteria none", "regressor ridge", "repeats 3", "landmarks 2000"]
CONDITIONS = {"dtf-iso": "DTF-ISO", "ridge": "Ridge", "intra-lle": "Intra-LLE", "intra-ltsa": "Intra-LTSA",
              "intra-laplacian": "Intra-Lapl", "intra-tsne": "Intra-t-SNE", "intra-umap": "Intra-UMAP",
              "intra-mds": "Intra-MDS", "intra-kpca": "Intra-KPCA", "intra-diffusion": "Intra-Diff"}


def knobs() -> None:
    table = Table("The Study view", "From a typed setting to the first SD of Intra-ISO, or of the new condition, "
                  "through a pseudo-terminal, once each. Every change starts from the finished default study, to "
                  "which u goes back.",
                  "Change", "First figure", "Undo")
    answers = dict.fromkeys(CHANGES, FRESH_ROW)
    answers.update({f"conditions {name}": label + r" +\d+\.\d\d " for name, label in CONDITIONS.items()})
    forget_runs()
    with Screen(*on_cipic()) as screen:
        with table.row("Starting the program") as show:
            show(duration(screen.until(FRESH_ROW)), "")
        for change, row in answers.items():
            with table.row(f"`:{change}`") as show:
                screen.until("finished", 60)
                screen.settle()
                screen.answer(f":{change}\r", "running")
                try:
                    first = screen.until(row)
                finally:
                    undoing = screen.answer("u", "Undone")
                show(duration(first), duration(undoing))


def response_rows(table: Table) -> None:
    with Screen(*on_cipic()) as screen:
        with table.row("Start to the first screen") as show:
            show(duration(screen.until("Settings")))
        with table.row("A key to its repaint with the workers busy, worst of 20") as show:
            screen.until(r"\d Intra-ISO +(?!load)\w")
            delays = []
            moves = [("j", r">\[x\] 2 mirror"), ("k", r">\[x\] 1 same.*\n \[x\] 2")]
            for key, lines in moves * 10:
                delays.append(screen.answer(key, lines))
            show(duration(max(delays)))
        with table.row("Esc to a cancelled run") as show:
            screen.answer(" ", r"\[ \] 1[\s\S]*running")
            show(duration(screen.answer("\033", "cancelled")))
        with table.row("A figure to the map of its worst subject") as show:
            screen.answer("u", "finished|running")
            screen.until("finished", 60)
            show(duration(screen.answer("\t\r\r", "subject's worst")))
        with table.row("The Sparse view, to its first row") as show:
            show(duration(screen.answer("4", r"mean( +\d\.\d\d){3}")))


def save_many_runs() -> None:
    """Copies of one saved study, each with another seed."""
    forget_runs()
    earmap_once("run", *on_cipic())
    [original] = (STATE / "earmap/runs").glob("*.json")
    run = json.loads(original.read_text())
    for number in range(1, SAVED_RUNS):
        run["settings"]["seed"] += 1
        run["saved_at_us"] -= 1_000_000
        original.with_stem(f"{number:024x}").write_text(json.dumps(run, separators=(",", ":")))


def runs_rows(table: Table) -> None:
    with table.row(f"The Runs view with {SAVED_RUNS:,} runs") as show:
        save_many_runs()
        with Screen(*on_cipic()) as screen:
            screen.until("finished", 60)
            opening = screen.answer("5", "To repeat it")
            whole = screen.until(r"newest first (?!still)")
            screen.settle()
            moving = screen.answer("jj", r"To repeat it[\s\S]*--seed")
            show(f"{duration(opening)} to open, {duration(whole)} to have read all, "
                 f"{duration(moving)} to select another run")


def learn_rows(table: Table) -> None:
    with Screen(*on_cipic(), width=160, height=50) as screen:
        with table.row("Learn, to the first picture of 800 points") as show:
            screen.until("finished", 60)
            show(duration(screen.answer("6", DOTS)))
        for index, (method, title) in enumerate(EMBEDDINGS):
            with table.row(f"Learn, to the first picture by {method}") as show:
                if index == 0:  # past Isomap and PCA
                    screen.press("mm")
                    screen.settle()
                show(duration(screen.answer("m", title)))


def views() -> None:
    on_cipic()
    table = Table("The explorer", "From the key to the text on the screen, through a pseudo-terminal, once each.",
                  "Work", "Time")
    forget_runs()
    response_rows(table)
    learn_rows(table)
    runs_rows(table)
