"""The explorer's pictures, on a terminal that is played here at the end of a line of some speed."""
import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from statistics import median
from typing import Callable

from harness import ENVIRONMENT
from inputs import on_cipic
from options import IS_QUICK, PROGRAM
from table import Failure, Table, duration

COLUMNS, ROWS, CELL_WIDTH, CELL_HEIGHT = 160, 50, 10, 20
QUESTION = re.compile(rb"\x1b(\[c|\]11;\?|_Gi=31)")
SLOW_BYTES_A_SECOND = 125_000
LONG_ROUND_TRIP = 0.1  # seconds
LEGENDS = [b"azimuth", b"Ear", b"Subject", b"elevation"]  # as the key c brings them


class Terminal:
    """Like sshd, it reads all output at once, and that then waits its turn on the line."""

    def __init__(self, protocol: str, bytes_a_second: float = float("inf"), round_trip: float = 0) -> None:
        self.answers = {b"[c": b"\x1b[?62;4c" if protocol == "sixel" else b"\x1b[?62c",
                        b"]11;?": b"\x1b]11;rgb:0000/0000/0000\x1b\\",
                        b"_Gi=31": b"\x1b_Gi=31;OK\x1b\\" if protocol == "kitty" else b""}
        self.bytes_a_second, self.round_trip = bytes_a_second, round_trip
        self.answers_due: list[tuple[float, bytes]] = []
        self.queued = self.tail = b""
        self.seen = bytearray()
        self.pressed = self.arrived = self.line_free = time.perf_counter()
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ,
                    struct.pack("4H", ROWS, COLUMNS, COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT))
        arguments = [*on_cipic(), "--no-cache", "--only-fold", 1, "--conditions", "intra-pca", "--metrics", "sd",
                     *(["--subjects", 10] if IS_QUICK else [])]
        self.process = subprocess.Popen([PROGRAM, *map(str, arguments)], stdin=slave, stdout=slave, stderr=slave,
                                        env={**ENVIRONMENT, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"})
        os.close(slave)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def step(self) -> None:
        while self.answers_due and self.answers_due[0][0] <= time.perf_counter():
            os.write(self.master, self.answers_due.pop(0)[1])
        if not self.queued:
            self.line_free = time.perf_counter()
        if select.select([self.master], [], [], 0.0005)[0]:
            self.queued += os.read(self.master, 1 << 20)
        count = int(min(len(self.queued), (time.perf_counter() - self.line_free) * self.bytes_a_second))
        if count == 0:
            return
        self.line_free += count / self.bytes_a_second
        self.arrived = time.perf_counter()
        text, self.queued = self.tail + self.queued[:count], self.queued[count:]
        for question in QUESTION.finditer(text):
            if question.end() > len(self.tail):
                self.answers_due.append((self.arrived + self.round_trip, self.answers[question[1]]))
        self.seen += text[len(self.tail):]
        self.tail = text[-8:]

    def press(self, keys: bytes) -> None:
        self.seen.clear()
        self.pressed = time.perf_counter()
        os.write(self.master, keys)

    def until(self, text: bytes) -> float:
        """Seconds from the last key."""
        while text not in self.seen:
            self.step()
            if time.perf_counter() > self.pressed + 60:
                raise Failure(f"the screen did not show {text!r}")
        return self.arrived - self.pressed

    def pass_time(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self.step()

    def settle(self) -> float:
        """Seconds from the last key to the last byte."""
        while time.perf_counter() < max(self.arrived, self.pressed) + 0.7:
            self.step()
        return self.arrived - self.pressed


def redraw(terminal: Terminal) -> str:
    seconds, sizes = [], []
    for _ in range(5):
        terminal.press(b"l")
        seconds.append(terminal.settle())
        sizes.append(len(terminal.seen))
        if b"\x1bP" not in terminal.seen and b"\x1b_G" not in terminal.seen:
            raise Failure("no picture was sent")
    return f"{duration(median(seconds))}, {max(sizes) / 1000:.0f} kB"


def slowest_key(terminal: Terminal) -> float:
    """The line turns slow, if it was not, and each key comes while the picture for the one before is on its way."""
    terminal.bytes_a_second = SLOW_BYTES_A_SECOND
    terminal.press(b"l")
    terminal.pass_time(0.05)
    waits = []
    for legend in LEGENDS * 2:
        terminal.press(b"c")
        waits.append(terminal.until(legend))
        terminal.pass_time(0.2)
    return max(waits)


def show_pair(terminal: Terminal) -> None:
    terminal.until(b"finished")
    terminal.press(b"2t")
    terminal.until(b"Intra-ISO,")
    terminal.until(b"Intra-PCA,")
    terminal.settle()


def hide_second(terminal: Terminal) -> None:
    terminal.press(b"|")
    terminal.settle()


def on_line(protocol: str, measure: Callable[[Terminal], str], **line: float) -> str:
    with Terminal(protocol, **line) as terminal:
        show_pair(terminal)
        hide_second(terminal)
        return measure(terminal)


def pixels() -> None:
    table = Table("Pictures in the terminal",
                  f"The Manifold view of CIPIC at {COLUMNS}x{ROWS} characters of {CELL_WIDTH}x{CELL_HEIGHT} pixels. A "
                  "redraw turns the 3-D view by one step, and lasts from the key to the last byte: the median time "
                  "and the most bytes of five. A round trip delays only the terminal's answers, so a user waits that much "
                  "longer. The slow line carries 1 Mbit/s, and is busy with a picture.",
                  "Protocol", "Two plots", "One plot of 70,000 points",
                  f"The same, with a round trip of {duration(LONG_ROUND_TRIP)}", "Slowest of 8 keys on a slow line",
                  "On a line that turns slow", "Bytes in 2 idle seconds")
    for protocol in "sixel", "kitty":
        with table.row(protocol) as show:
            far = on_line(protocol, redraw, round_trip=LONG_ROUND_TRIP)
            slow = on_line(protocol, lambda line: duration(slowest_key(line)), bytes_a_second=SLOW_BYTES_A_SECOND)
            with Terminal(protocol) as terminal:
                show_pair(terminal)
                pair = redraw(terminal)
                hide_second(terminal)
                single, slowed = redraw(terminal), slowest_key(terminal)
                terminal.settle()
                terminal.press(b"")
                terminal.pass_time(2)
                show(pair, single, far, slow, duration(slowed), len(terminal.seen))
