"""The explorer on an emulated terminal, to time what a user would see."""
import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

import pyte

from harness import ENVIRONMENT
from options import PROGRAM
from table import Failure


class Screen:
    def __init__(self, *arguments: object, program: Path = PROGRAM, width: int = 80, height: int = 24) -> None:
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))
        self.cells = pyte.Screen(width, height)
        self.stream = pyte.ByteStream(self.cells)
        self.since = self.arrived = time.perf_counter()
        self.process = subprocess.Popen([program, "--no-cache", *map(str, arguments)], stdin=slave, stdout=slave,
                                        stderr=slave, env={**ENVIRONMENT, "TERM": "linux", "LC_ALL": "C.UTF-8"})
        os.close(slave)

    def __enter__(self) -> "Screen":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    @property
    def text(self) -> str:
        return "\n".join(self.cells.display)

    def shows(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.MULTILINE))

    def press(self, keys: str) -> None:
        self.since = time.perf_counter()
        os.write(self.master, keys.encode())

    def take(self, timeout_seconds: float) -> bool:
        """Draws one burst of output, if it comes in time. The clock is read before the drawing."""
        burst = b""
        while select.select([self.master], [], [], 0.002 if burst else max(0, timeout_seconds))[0]:
            try:
                burst += os.read(self.master, 1 << 16)
            except OSError as fault:
                raise Failure(f"the explorer ended with status {self.process.wait()}") from fault
            self.arrived = time.perf_counter()
        self.stream.feed(burst)
        return bool(burst)

    def until(self, pattern: str, timeout_seconds: float = 20) -> float:
        """Seconds from the last key, or the start, until the screen shows the pattern."""
        deadline = time.perf_counter() + timeout_seconds
        while not self.shows(pattern):
            if not self.take(deadline - time.perf_counter()) or self.arrived > deadline:
                raise Failure(f"the screen did not show the answer\n{pattern} is not in\n{self.text}")
        return self.arrived - self.since

    def answer(self, keys: str, pattern: str) -> float:
        """Seconds from the keys to a pattern that was not there before."""
        if self.shows(pattern):
            raise Failure(f"the answer was there before the key\n{pattern} is in\n{self.text}")
        self.press(keys)
        return self.until(pattern)

    def settle(self) -> None:
        """Waits for the drawing to pause, for a few seconds at most."""
        deadline = time.perf_counter() + 3
        while self.take(0.25) and self.arrived < deadline:
            pass
