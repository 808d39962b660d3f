"""The explorer on an emulated terminal, to time what a user would see."""
import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time

import pyte

from harness import ENVIRONMENT, PROGRAM


class Screen:
    def __init__(self, *arguments: str, width: int = 80, height: int = 24) -> None:
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))
        self.cells = pyte.Screen(width, height)
        self.stream = pyte.ByteStream(self.cells)
        self.received = 0
        self.since = self.arrived = time.perf_counter()
        self.process = subprocess.Popen([PROGRAM, "--no-cache", *arguments], stdin=slave, stdout=slave,
                                        env={**ENVIRONMENT, "TERM": "linux", "LC_ALL": "C.UTF-8"})
        os.close(slave)

    def __enter__(self) -> "Screen":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.master)
        self.process.wait()

    def press(self, keys: str) -> None:
        self.since = time.perf_counter()
        os.write(self.master, keys.encode())

    def read(self, timeout: float) -> bytes:
        """One burst of output, not yet drawn."""
        burst = b""
        while select.select([self.master], [], [], 0.002 if burst else timeout)[0]:
            burst += os.read(self.master, 1 << 16)
            self.arrived = time.perf_counter()
        self.received += len(burst)
        return burst

    def until(self, pattern: str) -> float:
        """Seconds from the last key, or the start, until the screen shows the pattern."""
        while not re.search(pattern, text := "\n".join(self.cells.display), re.MULTILINE):
            if not (burst := self.read(120)):
                raise TimeoutError(f"no {pattern} in\n{text}")
            self.stream.feed(burst)
        return self.arrived - self.since
