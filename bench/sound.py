"""From a key in the explorer to its first sample at a real PulseAudio, which has a null sink."""
import os
import select
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from harness import ENVIRONMENT
from inputs import on_cipic
from options import SCRATCH
from screen import Screen
from table import Failure, Missing, Table, duration

KEYS = [("a", "from one direction"), ("A", "through other ears"), ("@", "round the head")]


@contextmanager
def running(*command: str) -> Iterator[int]:
    """Gives the descriptor of its output."""
    environment = {**ENVIRONMENT, "DBUS_SESSION_BUS_ADDRESS": "disabled:", "HOME": str(SCRATCH),
                   "PULSE_RUNTIME_PATH": str(SCRATCH / "pulse")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            yield process.stdout.fileno()
        finally:
            process.terminate()


def await_silence(recording: int) -> None:
    quiet_since = time.perf_counter()
    while time.perf_counter() - quiet_since < 0.5:
        if not (samples := os.read(recording, 1 << 16)):
            raise Failure("the recording ended")
        if any(samples):
            quiet_since = time.perf_counter()


def seconds_to_sound(screen: Screen, key: str, recording: int) -> float:
    await_silence(recording)
    screen.settle()
    while select.select([recording], [], [], 0)[0] and os.read(recording, 1 << 16):
        pass
    screen.press(key)
    while time.perf_counter() - screen.since < 10:
        if any(os.read(recording, 1 << 16)):
            return time.perf_counter() - screen.since
    raise Failure("nothing was played")


def sound() -> None:
    if not shutil.which("pulseaudio") or not shutil.which("parec"):
        raise Missing("pulseaudio is not installed")
    socket = SCRATCH / "pulse.socket"
    ENVIRONMENT["PULSE_SERVER"] = f"unix:{socket}"
    table = Table("Sound", "From a key in the You view to the first sample at the sink's monitor.", "Noise", "Time")
    with running("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no",
                 "--high-priority=no", "-L", "module-null-sink sink_name=null norewinds=1",
                 "-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"):
        time.sleep(1)
        with (running("parec", "-d", "null.monitor", "--latency-msec=10") as recording,
              Screen(*on_cipic(), "--conditions", "ridge") as screen):
            screen.until("finished", 60)
            screen.answer("7", r"Held-out subjects[\s\S]*Your left ear")
            for key, work in KEYS:
                with table.row(f"`{key}`: {work}") as show:
                    show(duration(seconds_to_sound(screen, key, recording)))
