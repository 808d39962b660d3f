"""Markdown tables, printed a row at a time. A row that cannot be measured says why, and the rest go on."""
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Missing(Exception):
    """Data or a peer that this machine lacks."""


class Failure(Exception):
    """A program that failed, or gave the wrong answer."""


failed_rows: list[str] = []


def print_cells(*cells: object) -> None:
    print("|", " | ".join(" ".join(str(cell).split()).replace("|", "\\|") for cell in cells), "|", flush=True)


class Table:
    def __init__(self, title: str, caption: str, *columns: str) -> None:
        self.width = len(columns)
        print(f"\n## {title}\n\n{caption}\n")
        print_cells(*columns)
        print("|" + "---|" * self.width, flush=True)

    @contextmanager
    def row(self, work: str) -> Iterator[Callable[..., None]]:
        """Gives a function that prints the row's other cells."""
        def show(*cells: object) -> None:
            print_cells(work, *cells, *[""] * (self.width - 1 - len(cells)))

        try:
            yield show
        except Missing as reason:
            show(f"skipped: {reason}")
        except (Failure, OSError, LookupError, ValueError) as fault:  # the last two: output of the wrong form
            failed_rows.append(work)
            reason_line, _, details = str(fault).partition("\n")
            show(f"failed: {reason_line if isinstance(fault, Failure) else repr(fault)}")
            if details:
                print(details, file=sys.stderr)


def duration(seconds: float) -> str:
    if seconds < 0.1:
        return f"{seconds * 1e3:.2g} ms" if seconds < 0.01 else f"{seconds * 1e3:.0f} ms"
    return f"{seconds:.3g} s" if seconds >= 10 else f"{seconds:.2f} s"


def ratio(theirs_seconds: float, ours_seconds: float) -> str:
    times = theirs_seconds / ours_seconds
    return f"{times:.0f}" if times >= 10 else f"{times:#.2g}"
