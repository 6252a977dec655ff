"""Changes of scene and language, edits and reloads under ten random fingers, while helpers are
killed and stopped.

`make soak` runs it at full length on the release build."""
import contextlib
import os
import random
import shutil
import signal
import socket
import subprocess
from pathlib import Path
from time import sleep

import pytest
from harness import BUILD, DEMO, RELEASE, ROOT, Player, wait_for

CHANGES = int(os.environ.get("SOAK_CHANGES", 120))
ROUND = CHANGES // 4
MOST_GROWTH = 128 * ROUND  # bytes
REST = "[scene rest]\ntype = picture\nbackground = #406080\n"
LOGO = """[zone logo]
at = 0, 0, 20%, 20%
type = picture
image = night.svg
image[fr] = pond.svg
go = language
"""
ZONES = """
[scene zones]
type = picture
image = pond.svg
[zone lake]
on = 0, .5, 1, .5
effects = ripple
[zone marker]
on = .5, .3
caption = The far shore
caption[fr] = L'autre rive
[zone broken]
at = .8, 0, .2, .2
type = picture
image = broken.png
[zone french]
at = .6, 0, .2, .2
type = picture
image = night.svg
when = 2001-01-01
when[fr] = Mon-Sun
"""
EDITS = ["logo.at=.1,0,.3,.2", "logo.effects=ripple", "logo.type=crop", "lake.effects=ghost",
         "marker.go=home", "french.image=broken.png", "zones.fit=contain", "show.accent=#c00"]


def ask(player, verb, argument=None):
    return player.request(verb=verb, **{"argument": argument} if argument else {})


def random_fingers(rng, seconds):
    lines = []
    for finger in range(10):
        time = 0
        while time < seconds:
            for verb in ["down"] + ["move"] * rng.randrange(4):
                time += rng.uniform(0.02, 0.6)
                lines.append(f"{time:.2f} {verb} {finger} {rng.random():.3f} {rng.random():.3f}")
            lines.append(f"{time:.2f} {rng.choice(['up', 'up', 'cancel'])} {finger}")
    return "\n".join(lines)


def helpers(player):
    pid = player.process.pid
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def signal_helper(pid, number):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def watch_heap(player):
    """Call before the player starts. Freed blocks that a thread keeps would count as used."""
    probe = player.scratch / "heap.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", probe,
                    ROOT / "tests/tools/heap.c"], check=True)
    if CHANGES < 1000:  # too few for the free memory that malloc keeps to have levelled out
        player.env["HEAP_TRIM"] = "1"
    player.command[:1] = ["env", f"LD_PRELOAD={probe}", f"HEAP_SOCKET={player.scratch}/heap",
                          "GLIBC_TUNABLES=glibc.malloc.tcache_count=0", RELEASE / "vitrine-player"]


def heap_bytes(player):
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(str(player.scratch / "heap"))
        return int(link.makefile().read())


def load(player, text):
    (player.scratch / "show/show.ini").write_text(text)
    wait_for(lambda: ask(player, "reload")["ok"])


def resources(player, build):
    """With an empty show, which keeps nobody's paint, and every helper gone."""
    load(player, REST)
    wait_for(lambda: not helpers(player))
    process = Path(f"/proc/{player.process.pid}")
    counts = []
    for _ in range(20):  # the last request's own connection takes a moment to close
        counts.append(len(list((process / "fd").iterdir())))
        sleep(0.05)
    player.screenshot()  # so that its mirror, which is kept for a few seconds, always counts
    gl_objects = ask(player, "status")["result"]["gl_objects"]
    heap = {"heap": heap_bytes(player)} if build == RELEASE else {}
    memory = dict(line.split(":") for line in (process / "status").read_text().splitlines())
    return {"KiB": int(memory["RssAnon"].split()[0]) + int(memory["RssShmem"].split()[0]),
            "descriptors": min(counts), "GL objects": gl_objects, **heap}


def is_flat(readings):
    """A software driver keeps megabytes for each way of drawing, whenever a finger first calls for
    it. Such caches come to rest; a leak grows in every run of rounds."""
    growth = [new["heap"] - old["heap"] for old, new in zip(readings, readings[1:])]
    return min(growth) <= MOST_GROWTH and readings[-1]["KiB"] < readings[0]["KiB"] * 1.1


@pytest.mark.parametrize("build", sorted({BUILD, RELEASE}), ids=lambda build: build.name)
def test_resources_stay_flat_and_the_picture_stays(tmp_path, build):
    rng = random.Random(7)
    folder = shutil.copytree(DEMO, tmp_path / "show")
    (folder / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    text = LOGO + (folder / "show.ini").read_text() + ZONES + (
        "\n[scene clip]\ntype = video\neffects = hatch\n"
        f"video = {next(folder.rglob('*.mp4')).relative_to(folder)}\n") + REST
    (folder / "show.ini").write_text(text)
    names = [line[7:-1] for line in text.splitlines() if line.startswith("[scene ")]
    (tmp_path / "fingers.txt").write_text(random_fingers(rng, 200 + CHANGES / 3))

    def churn(player, changes):
        load(player, text)
        for count in range(1, changes + 1):
            # A scene whose helper was killed may be refused, and a finger may press a button.
            scene = ask(player, "status")["result"]["scene"]
            others = [name for name in names if name != scene]
            wait_for(lambda: ask(player, "goto", rng.choice(others))["ok"])
            if count % 4 == 0:
                ask(player, "goto", "language")
            if count % 3 == 0:
                ask(player, "set", rng.choice(EDITS))
            if count % 10 == 0:
                load(player, text + f"; {rng.random()}\n")
            victims = helpers(player) if count % 7 == 0 else []
            for pid in victims:
                signal_helper(pid, rng.choice([signal.SIGKILL, signal.SIGSTOP]))
            if victims or count % 100 == 0:
                assert player.screenshot().max() > 40
                assert player.status()["state"] == "playing"
            for pid in victims:
                signal_helper(pid, signal.SIGKILL)

    player = Player(tmp_path, folder, "--input", tmp_path / "fingers.txt", "--set",
                    "show.transition=none", "--set", "show.swipe=none", size=(256, 144))
    if build == RELEASE:
        watch_heap(player)
    with player:
        # Twice round, so that every program that will be needed has been compiled.
        for edits in [], ["show.language=fr", *EDITS]:
            for edit in edits:
                assert ask(player, "set", edit)["ok"] or "broken" in edit
            for name in names:
                assert ask(player, "goto", name)["ok"]
        churn(player, ROUND)
        readings = [resources(player, build)]
        while len(readings) < 5 or (build == RELEASE and not is_flat(readings[-5:])
                                    and len(readings) < 13):
            churn(player, ROUND)
            readings.append(resources(player, build))
            print(readings[-1], flush=True)
        changes = (len(readings) - 1) * ROUND
        before, after = readings[0], readings[-1]
        print(f"\n{changes} changes, {changes // 10} reloads: {before} -> {after}")
    assert after["descriptors"] <= before["descriptors"]
    assert after["GL objects"] <= before["GL objects"]
    # The sanitizers hold freed memory back, and report leaks themselves at the exit.
    assert build != RELEASE or is_flat(readings[-5:])
