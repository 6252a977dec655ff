"""The release build of the player, in the guest."""
import contextlib
import os
import platform
import shlex
import shutil
import sys

import numpy as np
import pytest
from harness import RELEASE
from vm.machine import CACHE, HERE, wait_for

needs_vm = pytest.mark.skipif(platform.machine() != "x86_64", reason="the guest is a PC")
PLAYER = RELEASE / "vitrine"
SOCKET = "/run/player/control"
SETTINGS = ("GBM_ALWAYS_SOFTWARE=1 LP_NUM_THREADS=0"
            " XDG_CACHE_HOME=/run/player XDG_STATE_HOME=/run/player")


def near(pixels, colour, tolerance=12):
    """Which pixels have this colour."""
    return np.abs(np.asarray(pixels) - colour).max(axis=-1) <= tolerance


def pixel(picture, x, y):
    """At fractions of the picture."""
    return picture[int(y * picture.shape[0]), int(x * picture.shape[1])]


@contextlib.contextmanager
def compiled_shaders(machine, name):
    """Carries Mesa's cache over from the last boot: compiling is slow under emulation."""
    kept, shared = CACHE / f"{name}-shaders.tar", machine.share / "shaders.tar"
    if kept.exists():
        shutil.copy(kept, shared)
        machine.run("mkdir -m 777 /run/player; tar -xf /share/shaders.tar -C /run/player", None)
    yield
    machine.run("cd /run/player && tar -cf /share/shaders.tar mesa*", None)
    if shared.exists():
        os.replace(shutil.copy(shared, f"{kept}.{os.getpid()}"), kept)


class GuestPlayer:
    """Plays /share/show, as a context manager. `through` is a command that starts it."""

    def __init__(self, machine, *arguments, through="", faulty=False):
        self.machine = machine
        if faulty:
            through = f"env LD_PRELOAD={machine.compile(HERE / 'faults.c', '-shared')} {through}"
        command = shlex.join([str(PLAYER), "/share/show", "--socket", SOCKET,
                              "--unit", "/dev/null", *arguments])
        self.job = machine.start(f"mkdir -p -m 777 /run/player;"
                                 f"{SETTINGS} exec {through} {command}")

    def __enter__(self):
        self.wait_for_status(lambda status: True)
        return self

    def __exit__(self, failure, *_):
        print(self.job.log, file=sys.stderr)
        running = self.job.running()
        status = self.job.stop()
        assert failure or not running or status == 0, self.job.log

    def ask(self, verb, argument=None):
        assert self.job.running(), self.job.log
        request = {"verb": verb, **({"argument": argument} if argument else {})}
        return self.machine.agent("ask", SOCKET, request)

    def ctl(self, verb, argument=None):
        reply = self.ask(verb, argument)
        assert reply["ok"], reply
        return reply.get("result")

    def command(self, *words, status=0):
        """`vitrine ctl` itself. Returns what it printed."""
        command = shlex.join([str(PLAYER), "ctl", "--socket", SOCKET, *words])
        return self.machine.run(command, status)

    def status(self):
        return self.ctl("status")

    def wait_for_status(self, condition):
        def satisfied():
            reply = self.ask("status")
            return reply and condition(reply["result"]) and reply["result"]
        return wait_for(satisfied)

    def go_to(self, scene):
        """The answer may run out of patience under emulation; the scene comes all the same."""
        self.ask("goto", scene)
        return self.wait_for_scene(scene)

    def wait_for_problem(self, words):
        return self.wait_for_status(lambda status: words in "\n".join(status["problems"]))

    def wait_for_scene(self, name):
        return self.wait_for_status(lambda status: status["scene"] == name)

    def wait_for_scanout(self, condition, head=0):
        def satisfied():
            assert self.job.running(), self.job.log
            picture = self.machine.scanout(head)
            return condition(picture) and [picture]
        return wait_for(satisfied)[0]
