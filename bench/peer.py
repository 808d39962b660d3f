"""The process in which the Python peers run. It sleeps while earmap is timed."""
import atexit
import json
import subprocess
from functools import cache
from typing import Any

from harness import PEER_ENVIRONMENT, Timing, best_of, last_line
from options import PEER_PYTHON, PEER_REPEATS, SCRATCH, SOURCE
from table import Failure, Missing

LOG = SCRATCH / "peers.log"


class PeerProcess:
    def __init__(self) -> None:
        try:
            with LOG.open("w") as log:
                self.process = subprocess.Popen([PEER_PYTHON, "-B", "-m", "peers.serve"], text=True, stderr=log,
                                                stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                                env={**PEER_ENVIRONMENT, "PYTHONPATH": str(SOURCE / "bench")})
            self.versions: dict[str, str] = self.answer()
        except (OSError, Failure) as fault:
            raise Missing(f"{PEER_PYTHON} cannot run the peers ({fault}); see EARMAP_PEER_PYTHON") from fault
        atexit.register(self.process.communicate)

    def answer(self) -> Any:
        assert self.process.stdout
        if line := self.process.stdout.readline():
            return json.loads(line)
        peer_process.cache_clear()  # the next row starts another
        raise Failure(f"the peer ended with status {self.process.wait()}; {last_line(LOG.read_text())}")

    def run(self, task: str, arguments: dict[str, object]) -> Timing:
        print(json.dumps([task, arguments], default=str), file=self.process.stdin, flush=True)
        seconds, figures = self.answer()
        return Timing(seconds, json.dumps(figures))


@cache
def peer_process() -> PeerProcess:
    return PeerProcess()


def peer(task: str, **arguments: object) -> Timing:
    return best_of(lambda: peer_process().run(task, arguments), PEER_REPEATS)
