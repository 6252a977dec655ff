"""Running the player as users do. VITRINE_BUILD picks the build; the default is sanitized."""
import json
import os
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "build"
BUILD = ROOT / os.environ.get("VITRINE_BUILD", "build/sanitized")
VITRINE = BUILD / "vitrine"
DEMO = ROOT / "assets/demo"
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the sample files are not here")


def vitrine(*arguments, status=0, timeout=300, **options):
    """Run to the end and check the exit status, unless that is None."""
    done = subprocess.run([VITRINE, *map(str, arguments)], capture_output=True, text=True,
                          errors="replace", timeout=timeout, **options)
    assert_no_sanitizer_report(done.stderr)
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def assert_no_sanitizer_report(log):
    assert "Sanitizer" not in log and "runtime error" not in log, log


def compile_c(source, folder, *options):
    """A program, or with "-shared" a library, made once in that folder."""
    result = Path(folder) / source.stem
    if not result.exists():
        subprocess.run(["cc", "-O1", "-fPIC", "-D_GNU_SOURCE", "-I/usr/include/libdrm", "-o",
                        result, source, *options], check=True)
    return result


def read_png(path):
    """Rows of RGB, as ints, so that differences do not wrap."""
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


def wait_for(condition, timeout=60):
    """Poll until the condition gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.03)
    return result


class Show:
    """A show's folder, and scratch space beside it."""

    def __init__(self, scratch):
        self.scratch = Path(scratch)
        self.folder = self.scratch / "show"
        self.folder.mkdir(parents=True)

    def write(self, name, content):
        """Text, bytes, or an array of RGB or RGBA rows."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content.astype(np.uint8)).save(path, compress_level=1)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def render(self, *arguments, size=(320, 180), at=0, gestures=None):
        """The screen at a time. What --stats printed is left in self.stats."""
        picture = self.scratch / "render.png"
        if gestures is not None:
            (self.scratch / "gestures.txt").write_text(gestures)
            arguments += ("--input", self.scratch / "gestures.txt")
        done = vitrine("render", self.folder, "--size", "%dx%d" % size, "--at", at, "--stats",
                       "-o", picture, *arguments)
        self.stats = json.loads(done.stdout)
        return read_png(picture)

    def check(self, *arguments, status=1):
        """What `check` lists."""
        return vitrine("check", self.folder, "--size", "320x180", *arguments, status=status).stdout


class Player:
    """A headless player in real time, as a context manager."""

    def __init__(self, scratch, *arguments, size=(320, 180), env=None):
        self.scratch = Path(scratch)
        self.socket = self.scratch / "ctl.sock"
        self.log_path = self.scratch / "player.log"
        self.env = {**os.environ, **(env or {})}
        self.command = [VITRINE, "--backend", "headless", "--size", "%dx%d" % size,
                        "--socket", self.socket, "--set", "display.quality=full",
                        *map(str, arguments)]

    def __enter__(self):
        with open(self.log_path, "w") as log:
            self.process = subprocess.Popen(self.command, stderr=log, env=self.env)
        try:
            wait_for(self._has_drawn)
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, failure, *_):
        running = self.process.poll() is None
        self.process.terminate()
        status = self.process.wait(60)
        assert_no_sanitizer_report(self.log)
        assert failure or not running or status == 0, self.log

    def _has_drawn(self):
        assert self.process.poll() is None, self.log
        done = self.ctl("status", "--json", status=None)
        return done.returncode == 0 and json.loads(done.stdout)["state"] != "starting"

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def ctl(self, *arguments, status=0):
        return vitrine("ctl", "--socket", self.socket, *arguments, status=status, env=self.env)

    def request(self, **request):
        """The reply to one line on the control socket."""
        with socket.socket(socket.AF_UNIX) as link:
            link.connect(str(self.socket))
            link.sendall(json.dumps(request).encode() + b"\n")
            replies = map(json.loads, link.makefile())
            return next(reply for reply in replies if "progress" not in reply)

    def status(self):
        return json.loads(self.ctl("status", "--json").stdout)

    def screenshot(self):
        self.ctl("screenshot", self.scratch / "screenshot.png")
        return read_png(self.scratch / "screenshot.png")
