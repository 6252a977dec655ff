"""A player left alone: hot reload, the last good show, crashes, the watchdog and sleep."""
import json
import os
import shutil
import signal
import socket
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from harness import Player, vitrine, wait_for
from remote import copy_is_made


def flat(grey):
    return np.full((9, 16, 3), grey)


def shows(player, grey):
    return wait_for(lambda: (player.screenshot() == grey).all())


def has_problem(player, text):
    return wait_for(lambda: any(text in problem for problem in player.status()["problems"]))


def two_pictures(show):
    show.write("art/a.png", flat(50))
    show.write("art/b.png", flat(60))
    return show.write("show.ini", "[show]\ntransition = none\n"
                                  "[scene a]\ntype = picture\nimage = art/a.png\n"
                                  "[scene b]\ntype = picture\nimage = art/b.png\n")


def test_edits_and_replacements_take_effect_and_a_broken_show_does_not(show):
    ini = two_pictures(show)
    good = ini.read_text()
    with Player(show.scratch, show.folder) as player:
        show.write("art/a.png", flat(70))
        shows(player, 70)

        ini.write_text(good + "fti = cover\n")
        has_problem(player, 'show.ini:9: a picture scene has no key "fti"')
        shows(player, 70)
        show.write("art/a.png", b"\x89PNG\r\n")
        ini.write_text(good)
        has_problem(player, "show.ini:5: ")
        shows(player, 70)

        show.write("art/a.png", flat(80))
        shutil.copytree(show.folder, show.scratch / "new")
        shows(player, 80)
        assert player.status()["problems"] == []
        show.write("../new/art/a.png", flat(90))
        show.folder.rename(show.scratch / "old")
        (show.scratch / "new").rename(show.folder)
        shows(player, 90)
        show.write("art/a.png", flat(100))
        shows(player, 100)


@pytest.mark.parametrize("start", ["there", "absent", "one file"])
def test_the_player_answers_whatever_happens_to_the_folder_and_its_neighbours(show, start):
    new = show.write("../new/a.png", flat(70)).parent.resolve()
    show.write("a.png", flat(50))
    if start == "absent":
        shutil.rmtree(show.folder)
    named = show.folder / "a.png" if start == "one file" else show.folder
    with Player(show.scratch, named) as player:
        if start != "absent":
            show.folder.rename(show.scratch / "old")
        has_problem(player, "No such file")
        shutil.copytree(new, show.folder)
        shows(player, 70)
        shutil.rmtree(new)
        show.write("a.png", flat(80))
        shows(player, 80)
        player.ctl("install", show.folder)
        show.write("neighbour", "")
        assert player.status()["state"] == "playing"


def test_the_last_good_show_outlives_its_folder_and_a_restart(show):
    two_pictures(show)
    with Player(show.scratch, show.folder) as player:
        copy_is_made(player)
        shutil.rmtree(show.folder)
        has_problem(player, "the last good show plays on")
        player.ctl("next")
        shows(player, 60)
    with Player(show.scratch, show.folder) as player:
        assert player.screenshot()[-1, 0, 0] == 50  # below the banner
        has_problem(player, "No such file")
        show.write("only.png", flat(120))
        wait_for(lambda: player.status()["scene"] == "only")


def test_with_nothing_playable_the_screen_says_why_and_then_recovers(show):
    with Player(show.scratch, show.folder, size=(640, 360)) as player:
        assert player.status()["state"] == "empty"
        assert player.screenshot().std() > 5
        show.write("a.png", b"")
        has_problem(player, "a.png")
        show.write("b.png", flat(33))
        shows(player, 33)
        assert player.status()["state"] == "playing"


def test_a_scene_that_takes_the_player_down_twice_is_set_aside(show):
    two_pictures(show)
    for ending in signal.SIGTERM, signal.SIGTERM, signal.SIGKILL, signal.SIGKILL:
        with Player(show.scratch, show.folder) as player:
            assert player.status()["scene"] == "a"
            player.process.send_signal(ending)
            player.process.wait()
    with Player(show.scratch, show.folder) as player:
        assert player.status()["scene"] == "b"
        has_problem(player, '"a" took the player down twice')


def test_systemd_hears_ready_and_the_watchdog_while_still_or_off(show):
    two_pictures(show)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(show.scratch / "notify"))
        env = {"NOTIFY_SOCKET": str(show.scratch / "notify"), "WATCHDOG_USEC": "300000"}
        heard = []

        def listen():
            """All along, as systemd does: a full queue would hold the player up."""
            while message := manager.recv(99):
                heard.append(message)

        threading.Thread(target=listen, daemon=True).start()
        with Player(show.scratch, show.folder, env=env) as player:
            player.ctl("screen", "off")
            before = len(heard)
            wait_for(lambda: len(heard) > before + 20)
            assert heard[0] == b"READY=1" and set(heard[1:]) == {b"WATCHDOG=1"}
        manager.sendto(b"", manager.getsockname())


def context_switches(pid):
    return sum(int(line.split()[1]) for task in Path(f"/proc/{pid}/task").iterdir()
               for line in (task / "status").read_text().splitlines() if "ctxt_switches" in line)


def test_an_untouched_screen_has_no_wake_ups(show):
    show.write("a.png", flat(50))
    show.write("show.ini", "[scene a]\ntype = reveal\nimage = a.png\neffects = ripple, ghost\n"
                           "caption = Touch me\npanel = yes\n")

    def sleeps_for_two_seconds():
        before = context_switches(player.process.pid)
        time.sleep(2)
        return context_switches(player.process.pid) == before

    with Player(show.scratch, show.folder) as player:
        copy_is_made(player)
        wait_for(sleeps_for_two_seconds, timeout=20)
        assert sleeps_for_two_seconds()


def test_values_saved_in_the_first_format_apply_until_the_show_is_edited(show):
    show.write("show.ini", "[scene a]\ntype = picture\n")
    state = Path(os.environ["XDG_STATE_HOME"]) / "vitrine"
    state.mkdir()
    (state / "saved.json").write_text(json.dumps({
        "format": 1, "calibration": [1, 0, 0, 0, 1, 0],
        "scenes": {"a": {"background": {"value": "#2a2a2a", "over": ""},
                         "gone": {"value": "1", "over": ""}}, "other": {}}}))
    with Player(show.scratch, show.folder) as player:
        shows(player, 42)
        assert player.status()["problems"] == []
        show.write("show.ini", "[scene a]\ntype = picture\nbackground = #050505\n")
        shows(player, 5)


def test_a_flood_of_one_kind_of_log_line_hides_no_other(show):
    unit = show.write("../unit.ini", "[unit]\n" + "nonsense\n" * 30)
    show.write("show.ini", "[scene a]\n")
    log = vitrine("render", show.folder, "--size", "16x16", "--stats", "--unit", unit,
                  status=1).stderr
    assert log.count("unit.ini:") == 20 and "show.ini:1:" in log
