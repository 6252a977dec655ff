"""Dragging a 1080p film's bar, beside mpv's exact seek to the same places."""
import json
import random
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from bench_video import make_clip
from measure import ROOT, output_of, report, scratch

sys.path.append(str(ROOT / "tests"))
from clips import decode  # noqa: E402
from harness import Player, wait_for  # noqa: E402

SIZE = 1920, 1080
GROUP, GROUPS, RATE = 250, 4, 30  # x264's own spacing of key frames
SEEKS, CHECKED = 12, 3
LENGTH = GROUP * GROUPS / RATE


def seconds_until(condition: Callable[[], object], start: float) -> float:
    while not condition():
        time.sleep(0.002)
    return time.monotonic() - start


class Mpv:
    """It draws nothing, which is to its advantage."""

    def __init__(self, film: Path) -> None:
        self.link, far = socket.socketpair()
        with far:
            self.process = subprocess.Popen(
                ["mpv", "--no-config", "--really-quiet", "--no-audio", "--vo=null", "--pause",
                 "--load-scripts=no", "--idle", f"--input-ipc-client=fd://{far.fileno()}"],
                pass_fds=[far.fileno()])
        self.lines = self.link.makefile()
        self.time("loadfile", str(film))

    def time(self, *command: object) -> float:
        start = time.monotonic()
        self.link.sendall(json.dumps({"command": command}).encode() + b"\n")
        while json.loads(self.lines.readline()).get("event") != "playback-restart":
            pass
        return time.monotonic() - start


def drag(player: Player, kind: str, place: float) -> tuple[float, float]:
    """The seconds from the finger's move to a new picture, and to the exact one."""
    def video() -> Any:
        return player.request(verb="status")["result"]["video"]
    x, y, width, _ = player.status()["controls"]["track"]
    before, start = video()["frames_shown"], time.monotonic()
    player.request(verb="input", events=[{"type": kind, "finger": 0, "y": y / SIZE[1],
                                          "x": (x + width * place / LENGTH) / SIZE[0]}])
    return (seconds_until(lambda: video()["frames_shown"] > before, start),
            seconds_until(lambda: not video()["seeking"], start))


def is_shown(player: Player, group: Path, number: int) -> bool:
    """Whether the screen is more like FFmpeg's frame of that number than those next to it."""
    frames = decode(group, SIZE, "-vf", rf"select=between(n\,{number - 1}\,{number + 1})",
                    "-frames:v", 3)
    errors = np.abs(frames[:, :400, :, :3] - player.screenshot()[:400]).mean(axis=(1, 2, 3))
    return bool(errors.argmin() == 1)


def run() -> None:
    show = scratch()
    group = make_clip(scratch() / "group.mp4", GROUP)
    output_of("ffmpeg", "-v", "error", "-stream_loop", GROUPS - 1, "-i", group, "-c", "copy",
              show / "film.mp4")
    (show / "show.ini").write_text("[show]\nidle = 0\n[scene film]\ntype = video\n"
                                   "video = film.mp4\ncontrols = yes\n")
    # Each lies in another group than the one before, and they are spread evenly over a group.
    within = [round((step + 0.5) * GROUP / SEEKS) for step in range(SEEKS)]
    random.Random(1).shuffle(within)
    ours, theirs, exact = [], [], 0
    mpv = Mpv(show / "film.mp4")
    player = Player(scratch(), show, "--like", "pi3", size=SIZE)
    with mpv.process, mpv.link, mpv.lines, player:
        wait_for(lambda: player.status().get("controls"))
        player.request(verb="input", events=[{"type": "key", "key": "XF86AudioStop"}])
        wait_for(lambda: player.status()["controls"]["paused"]
                 and not player.status()["video"]["seeking"])
        for step, number in enumerate(within):
            place = ((2, 0, 3, 1)[step % GROUPS] * GROUP + number + 0.5) / RATE
            theirs.append(mpv.time("seek", place, "absolute+exact"))
            ours.append(drag(player, "down", place))
            player.request(verb="input", events=[{"type": "cancel", "finger": 0}])
            exact += step < CHECKED and is_shown(player, group, number)
    mpvs = statistics.mean(theirs)
    first, last = map(statistics.mean, zip(*ours))
    report(f"mpv's exact seek, the mean of {SEEKS}", f"{mpvs * 1000:.0f} ms")
    report("from the finger to a picture", f"{first * 1000:.0f} ms")
    report("that, as a share of mpv's", f"{first / mpvs:.2f}", "at most 0.5")
    report("from the finger to the exact frame", f"{last * 1000:.0f} ms", f"{last / mpvs:.2f}x")
    report("drags that ended on FFmpeg's frame", f"{exact} of {CHECKED}", "all")
