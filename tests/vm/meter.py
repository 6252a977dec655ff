"""usage: meter.py FLIPS RATE COMMAND...    Runs in the guest, and prints nanoseconds of CPU.

They are those of the command and all that it starts: with no FLIPS, until it ends; otherwise over
that many page flips, once it has settled. The flips must come at RATE a second.
"""
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

SETTLING_FLIPS = 7
TRACING = Path("/sys/kernel/tracing")
GROUP = Path(f"/sys/fs/cgroup/meter{os.getpid()}")


def used():
    return int((GROUP / "cpu.stat").read_text().split()[1]) * 1000


def over_flips(count, rate):
    """From shortly before a flip, when a player that keeps up is at rest."""
    with open(TRACING / "trace_pipe") as flips:
        def after(number):
            for _ in range(number):
                flips.readline()
            flipped = time.monotonic()
            time.sleep(0.8 / rate)
            return flipped, used()
        (start, before), (end, later) = after(SETTLING_FLIPS), after(count)
    assert abs((end - start) * rate - count) < 0.5, f"{count} flips took {end - start:.2f} s"
    return later - before


def main(flips, rate, *command):
    if not (TRACING / "events").exists():
        os.system(f"mount -t tracefs none {TRACING}; mount -t cgroup2 none {GROUP.parent}")
    (TRACING / "trace").write_text("")
    (TRACING / "events/drm/drm_vblank_event_delivered/enable").write_text("1")
    GROUP.mkdir()
    program = subprocess.Popen(command, preexec_fn=lambda: (GROUP / "cgroup.procs").write_text("0"))
    if int(flips):
        signal.signal(signal.SIGCHLD, lambda *_: sys.exit(f"{command[0]} ended"))
        try:
            return over_flips(int(flips), float(rate))
        finally:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            (GROUP / "cgroup.kill").write_text("1")
            program.wait()
    assert program.wait() == 0
    return used()


print(main(*sys.argv[1:]))
