"""Random edits, folder swaps, installs, rollbacks, fleet orders, kills, a full disk and damage,
against a reference that is only the manual's rules. After each step the player must answer, show
what the reference says, and have lost nothing.

MODEL_STEPS sets how many steps, in runs with seeds from MODEL_SEED on; `make soak` plays 20,000."""
import contextlib
import hashlib
import json
import os
import random
import shutil
import socket
import subprocess
import time
from dataclasses import dataclass, field

import pytest
from harness import VITRINE, wait_for
from remote import (Unit, generations, make_folder, needs_namespaces, private_disk, read_folder,
                    state_folder, zipped)
from test_install import png
from test_mqtt import Broker, web_server
from test_store import DAMAGE

STEPS = int(os.environ.get("MODEL_STEPS", 100))
RUN = min(STEPS // 2, 250)
FIRST_SEED = int(os.environ.get("MODEL_SEED", 0))
DEMO, NOTHING, DAMAGED = "the demo", "nothing", "damaged"
WHITE = 255, 255, 255
SAVED = {"format": 1, "scenes": {"a": {"background": {"value": "#ffffff", "over": ""}}}}


def color(edition):
    return 20 + edition % 7 * 30, 0, 90


def files(edition):
    """A show that tells its edition, and holds a scene back."""
    return {"show.ini": f"[show]\ntitle = {edition}\ntransition = none\n"
                        "[scene a]\ntype = picture\nimage = a.png\nfit = contain\n"
                        "[scene b]\ntype = picture\nimage = b.png\nwhen = 2090-01-01\n".encode(),
            "a.png": png(color(edition), (8, 8)), "b.png": png((0, 200, 0))}


def flip_a_bit(path):
    data = bytearray(path.read_bytes() or b" ")
    data[len(data) * 5 // 11] ^= 1
    path.write_bytes(data)


@dataclass
class Reference:
    folder: int = 1
    fault: str = ""  # of the folder
    copy: int = 1
    shelf: list = field(default_factory=list)  # the installed editions, the first first
    damaged: dict = field(default_factory=dict)  # from a place there to the file that is
    on_named: bool = True
    named_edition: int = 1  # what plays while it is
    named_in_reach: bool = False
    store_moved: bool = False
    disk: str = ""  # "low" or "full"
    pending: int = 0  # the fleet's order, while a fault holds it up

    def read_folder(self, afresh=False):
        if not self.on_named:
            return
        if not self.fault:
            self.named_edition = self.folder
            self.copy = self.copy if self.disk else self.folder
        elif afresh or self.fault == "gone":
            self.named_edition = self.copy

    def start(self, named):
        self.on_named, self.named_in_reach = named, False
        self.read_folder(afresh=True)

    def leave_named(self, moved):
        if self.on_named:
            self.on_named, self.named_in_reach, self.store_moved = False, True, moved

    def whole(self):
        return [edition for place, edition in enumerate(self.shelf) if place not in self.damaged]

    def install(self, edition):
        moved = self.shelf[:1] != [edition] or 0 in self.damaged
        if moved:
            self.shelf, self.damaged = [edition, (self.whole() or [DEMO])[0]], {}
            self.named_in_reach = False
        self.leave_named(moved)
        self.pending = 0

    def roll_back(self):
        if self.on_named and not self.named_in_reach:
            return False
        if not self.named_in_reach or self.store_moved:
            if len(self.shelf) < 2 or 1 in self.damaged:
                return False
            self.shelf.reverse()
            self.damaged = {1 - place: name for place, name in self.damaged.items()}
        if self.named_in_reach:
            self.on_named = not self.on_named
            self.read_folder(afresh=True)
        self.pending = 0
        return True

    def shown(self):
        if self.on_named:
            return self.named_edition
        if self.shelf[:1] in ([], [DEMO]):
            return DEMO
        whole = [edition for edition in self.whole() if edition != DEMO]
        if whole:
            return whole[0]
        return self.shelf[0] if self.damaged[0] == "b.png" else NOTHING

    def troubled(self):
        if self.on_named:
            return bool(self.pending or self.fault or self.copy != self.folder)
        return bool(self.pending or 0 in self.damaged)


class World:
    """Each step does a thing to the real player, and tells the reference."""

    def __init__(self, scratch, rng, stack, monkeypatch):
        self.scratch, self.rng, self.reference = scratch, rng, Reference()
        self.editions = self.starts = 1
        self.state_home = os.environ["XDG_STATE_HOME"]
        self.inside = stack.enter_context(private_disk(self.state_home, 70))
        monkeypatch.setenv("XDG_STATE_HOME", f"/proc/{self.inside[2]}/root{self.state_home}")
        make_folder(state_folder(), {"saved.json": json.dumps(SAVED), "crops/a.png": png(WHITE)})
        self.folder = make_folder(scratch / "signs/show", files(1))
        self.written = files(1)
        self.www = make_folder(scratch / "www", {})
        self.broker = stack.enter_context(Broker(scratch))
        self.site = stack.enter_context(web_server(self.www))
        self.order = None
        self.running = stack.enter_context(contextlib.ExitStack())
        self.start(named=True)

    def new_edition(self):
        self.editions += 1
        return self.editions

    def ask(self, verb, **more):
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(60)
            link.connect(str(self.player.socket))
            link.sendall(json.dumps({"verb": verb, **more}).encode() + b"\n")
            return next(reply for reply in map(json.loads, link.makefile()) if "ok" in reply)

    def start(self, named):
        """As after a power cut, so that no scene is blamed for it."""
        self.starts += 1
        runtime = make_folder(self.scratch / f"run-{self.starts}", {})
        env = {"XDG_STATE_HOME": self.state_home, "RUNTIME_DIRECTORY": str(runtime)}
        self.player = Unit(self.scratch, *[self.folder] * named, mqtt=self.broker.url,
                           groups="hall", env=env)
        self.player.command[:0] = self.inside
        self.running.enter_context(self.player)
        self.reference.start(named)
        # Answered once it has dealt with the retained orders; with no id, it is not recorded.
        assert not self.broker.order(verb="status")["ok"]

    def stop(self):
        self.player.process.kill()
        self.player.process.wait()
        self.running.close()

    def folder_changed(self):
        self.written = read_folder(self.folder)
        self.reference.read_folder()
        if self.reference.on_named and (self.reference.fault or self.rng.random() < 0.5):
            self.ask_for_reload()

    def ask_for_reload(self):
        """Half of the faults are left for the player to notice first."""
        if self.reference.fault and self.rng.random() < 0.5:
            self.check()
        assert self.ask("reload")["ok"] == (not self.reference.fault)

    def edit(self):
        self.reference.folder, self.reference.fault = self.new_edition(), ""
        make_folder(self.folder, files(self.editions))
        self.folder_changed()

    def swap(self):
        self.reference.folder, self.reference.fault = self.new_edition(), ""
        old = self.folder.with_name("old")
        if self.folder.exists():
            self.folder.rename(old)
        time.sleep(self.rng.choice([0, 0, 0.3]))
        make_folder(self.folder, files(self.editions))
        shutil.rmtree(old, ignore_errors=True)
        self.folder_changed()

    def spoil(self):
        fault = self.rng.choice(["typo", "no ini", "picture", "gone"])
        if fault == "gone":
            shutil.rmtree(self.folder.rename(self.folder.with_name("gone")))
        elif fault == "no ini":
            (self.folder / "show.ini").unlink()
        else:
            make_folder(self.folder, {"typo": {"show.ini": "[scene a]\ntype = pictrue\n"},
                                      "picture": {"a.png": b"\x89PNG"}}[fault])
        self.reference.fault = fault
        self.folder_changed()

    def zip_of(self, content, name="local.zip"):
        (self.scratch / name).write_bytes(zipped(content))
        return self.scratch / name

    def install(self):
        again = [edition for edition in self.reference.shelf if edition != DEMO]
        edition = self.rng.choice([self.new_edition()] * 3 + again)
        self.player.ctl("install", self.zip_of(files(edition)),
                        status=int(bool(self.reference.disk)))
        if not self.reference.disk:
            self.reference.install(edition)

    def install_a_bad_show(self):
        name = self.rng.choice(["show.ini", "b.png"])
        self.player.ctl("install", self.zip_of({**files(self.new_edition()), name: "x"}), status=1)

    def roll_back(self):
        assert self.ask("rollback")["ok"] == self.reference.roll_back()

    def send(self, edition, issued, served):
        data = zipped(files(edition))
        (self.www / f"{edition}.{'zip' if served else 'part'}").write_bytes(data)
        order = {"id": edition, "verb": "install", "url": f"{self.site}/{edition}.zip",
                 "sha256": hashlib.sha256(data).hexdigest(),
                 "issued": time.strftime("%FT%TZ", time.gmtime(1.7e9 + issued))}
        to = self.rng.choice(["all", "group/hall", "unit/gallery-07"])
        return order, self.broker.order("-r", to=to, **order)

    def send_an_order(self):
        edition, served = self.new_edition(), self.rng.random() < 0.6
        self.order, result = self.send(edition, edition, served)
        assert result["ok"] == (served and not self.reference.disk), result
        if result["ok"]:
            self.reference.install(edition)
        else:
            self.reference.pending = edition
            assert result["pending"]

    def send_a_stale_order(self):
        assert self.send(self.new_edition(), 0, True)[1]["superseded"]

    def finish_the_upload(self):
        for part in self.www.glob("*.part"):
            part.rename(part.with_suffix(".zip"))
        self.retry_the_order()

    def retry_the_order(self):
        """It would do so by itself, but after a pause that doubles."""
        edition = self.reference.pending
        if edition and not self.reference.disk and (self.www / f"{edition}.zip").exists():
            self.broker.publish("vitrine/unit/gallery-07/command", self.order)
            self.reference.install(edition)

    def kill(self):
        self.stop()
        self.start(named=self.rng.random() < 0.6)

    def kill_an_install(self):
        edition = self.new_edition()
        with subprocess.Popen([VITRINE, "ctl", "--socket", self.player.socket, "install",
                               self.zip_of(files(edition))], stderr=subprocess.DEVNULL) as ctl:
            with contextlib.suppress(subprocess.TimeoutExpired):
                ctl.wait(self.rng.uniform(0, 0.5))
            self.stop()
        subprocess.run(["flock", state_folder() / "shows/lock", "true"], capture_output=True)
        switched = files(edition) in [read_folder(show) for show in generations()[:1] if show]
        assert switched or ctl.returncode != 0
        if switched:
            self.reference.install(edition)
        self.start(named=False)

    def fill_or_free_the_disk(self):
        filling = state_folder().parent / "filling"
        if self.reference.disk:
            self.reference.disk = ""
            filling.unlink()
            if self.reference.on_named and not self.reference.fault:
                self.reference.read_folder()
                self.await_copy()
            self.retry_the_order()
            return
        self.reference.disk = self.rng.choice(["low", "full"])
        room = os.statvfs(filling.parent)
        with open(filling, "wb") as file:
            os.posix_fallocate(file.fileno(), 0, room.f_bavail * room.f_frsize
                               - (1 << 20 if self.reference.disk == "low" else 0))

    def await_copy(self):
        """Before a pending order can take the screen from the named show, if it is quick enough."""
        self.ask("reload")
        wait_for(lambda: self.ask("status")["result"]["last_good_copy"] in ("current", None))
        if self.reference.pending:
            self.reference.copy = int(
                (generations("copies/*")[0] / "show.ini").read_text().split()[3])

    def damage_a_file(self):
        """One at a time: the last must have been mended, and a broken folder needs its copy."""
        reference = self.reference
        self.stop()
        path = self.rng.choice(sorted(
            path for path in state_folder().rglob("*") if path.is_file()
            and "crops" not in path.parts and not (reference.fault and "copies" in path.parts)))
        for place, folder in enumerate(generations()):
            if path.parent == folder:
                reference.damaged[place] = path.name
        self.rng.choice([*DAMAGE.values(), *[flip_a_bit] * (path.suffix != ".png")])(path)
        self.start(named="copies" in path.parts)

    def choose_step(self):
        now = self.reference
        weights = {
            self.edit: 5, self.swap: 3, self.spoil: 5 * (not now.fault), self.install: 3,
            self.install_a_bad_show: 1, self.roll_back: 4, self.kill: 3, self.kill_an_install: 1,
            self.send_an_order: 2 * (now.disk != "full"),
            self.send_a_stale_order: bool(self.order) and now.disk != "full",
            self.finish_the_upload: 3 * any(self.www.glob("*.part")),
            self.fill_or_free_the_disk: 6 if now.disk else 1,
            self.damage_a_file: 3 * (not now.disk and not now.damaged)}
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def observe(self):
        """What it shows, whether it lists a problem, and whether it has come to rest."""
        self.status = status = self.ask("status")["result"]
        shown = (DEMO if status["source"] == "demo" else NOTHING if status["state"] == "empty"
                 else int(status["title"]))
        assert shown in (DEMO, NOTHING) or status["scene"] in ("a", None), status
        busy = (status["verifying"] or status["installing"] or status["state"] == "starting"
                or status["last_good_copy"] == "copying")
        problems = [problem for problem in status["problems"]
                    if self.reference.disk != "full" or "orders.json" not in problem]
        return shown, status["source"] == "named", bool(problems), busy

    def holdings(self):
        shelf = [DEMO if not folder else DAMAGED if place in self.reference.damaged
                 else read_folder(folder) for place, folder in enumerate(generations())]
        return shelf, [read_folder(copy) for copy in generations("copies/*")]

    def check(self):
        reference = self.reference
        shown = reference.shown()
        expected = shown, reference.on_named, reference.troubled(), False
        held = ([DAMAGED if place in reference.damaged else DEMO if edition == DEMO
                 else files(edition) for place, edition in enumerate(reference.shelf)],
                [files(reference.copy)])

        def agrees():
            self.ask("notify", argument="")  # answered once the screen is at rest; and no banner
            return self.observe() == expected and self.holdings() in (
                held, ([DEMO], held[1]) if not reference.shelf else held) and (
                shown in (DEMO, NOTHING) or self.has_pixels(shown))

        deadline = time.monotonic() + 60
        while not agrees():
            assert time.monotonic() < deadline, f"{expected}, {self.status}, {generations()}"
            time.sleep(0.03)
        assert read_folder(self.folder) == self.written
        assert read_folder(state_folder() / "crops") == {"a.png": png(WHITE)}

    def has_pixels(self, edition):
        """Its own picture, on the background that the service menu saved."""
        picture = self.player.screenshot()
        return (tuple(picture[18, 32]), tuple(picture[18, 1])) == (color(edition), WHITE)


@needs_namespaces
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + STEPS // RUN))
def test_the_player_follows_the_reference(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    with contextlib.ExitStack() as stack:
        world = World(tmp_path, rng, stack, monkeypatch)
        world.check()
        for number in range(RUN):
            step = world.choose_step()
            print(number, step.__name__, world.reference)
            step()
            world.check()
