"""The command line, gesture files, rotation, and the program once installed."""
import json
import os
import subprocess

import numpy as np
import pytest
from harness import ROOT, Player, read_png, vitrine, wait_for


@pytest.mark.parametrize("command", ["", "render", "check", "bench", "hours", "devices", "keys",
                                     "new", "ini", "ctl"])
def test_help_and_version_work_everywhere(command):
    assert f"vitrine {command}" in vitrine(*command.split(), "--help").stdout
    assert vitrine(*command.split(), "--version").stdout.startswith("vitrine 0.")


@pytest.mark.parametrize("arguments, cause", [
    ("--sceen a", 'did you mean "scene"'), ("render", "needs -o"), ("render --at", "needs a value"),
    ("render --at=-1 --stats", "--at takes"), ("--size 0x0", "--size takes"), ("a b", "too many"),
    ("check --at 1", "not an option of check"), ("--like pi9", "pi3"), ("--set a", "NAME.KEY"),
    ("hours --from soon", "not a time")])
def test_wrong_usage_exits_2(arguments, cause):
    assert cause in vitrine(*arguments.split(), status=2).stderr


@pytest.mark.parametrize("text, cause", [
    ("# note\n0 dwon 0 .5 .5", ':2: no event "dwon"; did you mean "down"?'),
    ("0 down 10 .5 .5", "finger from 0 to 9"), ("0 down 0 640 360", "fractions of the picture"),
    ("0 move 3 .5 .5", ":1: finger 3 is not down"), ("0 key Tabb", 'no key "Tabb"')])
def test_a_bad_gesture_is_named(show, text, cause):
    path = show.write("gestures.txt", text)
    assert cause in vitrine("render", "--input", path, "--stats", status=1).stderr


@pytest.fixture
def painting(show):
    show.write("noise.png", np.random.default_rng(3).integers(0, 256, (90, 160, 3)))
    show.write("black.png", np.zeros((90, 160, 3)))
    show.write("show.ini", "[scene a]\ntype = reveal\nimage = noise.png\nbase = black.png\n"
                           "edge = soft\n")
    return show


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_turns_picture_and_gestures_clockwise(painting, turns):
    stroke = "0 down 0 .1 .2\n.2 move 0 .5 .3\n"
    upright = painting.render(size=(160, 90), at=0.3, gestures=stroke)
    turned = painting.render("--set", f"display.rotate={turns * 90}", at=0.3, gestures=stroke,
                             size=(90, 160) if turns % 2 else (160, 90))
    assert upright.max() > 200 and np.abs(np.rot90(upright, -turns) - turned).max() <= 2


def test_a_panel_beyond_the_gpu_still_gets_its_picture(show):
    show.write("a.png", np.repeat([[[255, 0, 0], [0, 0, 255]]], 400, axis=1).repeat(25, axis=0))
    picture = show.render("--like", "pi3", size=(2560, 80))
    assert picture.shape == (80, 2560, 3) and show.stats["status"]["width"] == 2048
    assert tuple(picture[40, 1200]) == (255, 0, 0) and tuple(picture[40, 1360]) == (0, 0, 255)


def test_a_recording_replays_what_was_played(painting):
    source = painting.write("../source.txt", "0.1 down 4 .2 .3\n0.6 move 4 .8 .6\n0.6 up 4\n"
                                             "0.7 key Shift+Tab\n0.8 wheel -2\n")
    recording = painting.scratch / "recording.txt"
    with Player(painting.scratch, painting.folder, "--input", source, "--record", recording):
        wait_for(lambda: "wheel -2" in recording.read_text())
    assert "key Shift+Tab" in recording.read_text()
    replayed = painting.render(at=2, gestures=recording.read_text())
    original = painting.render(at=2, gestures=source.read_text())
    assert original.mean() > 5 and np.abs(replayed - original).mean() < 1


def test_bench_times_every_scene(painting):
    painting.write("show.ini", (painting.folder / "show.ini").read_text() + "[scene b]\n"
                   "type = picture\neffects = ghost\nduration = 0.1\n")
    arguments = "bench", painting.folder, "--backend", "headless", "--size=160x90", "--seconds=1"
    scenes = json.loads(vitrine(*arguments, "--json").stdout)["scenes"]
    assert [(scene["name"], scene["frames"]) for scene in scenes] == [("a", 50), ("b", 50)]
    assert all(0 < scene["median_ms"] <= scene["slowest_ms"] for scene in scenes)
    assert "touch to flip" in vitrine(*arguments, "--scene", "b").stdout


def test_new_writes_a_show_that_passes_and_overwrites_nothing(tmp_path):
    vitrine("new", tmp_path / "mine")
    vitrine("check", tmp_path / "mine", "--size", "320x180")
    (tmp_path / "mine/about.md").write_text("mine")
    assert "there already" in vitrine("new", tmp_path / "mine", status=1).stderr
    assert (tmp_path / "mine/about.md").read_text() == "mine"


def test_the_installed_program_needs_nothing_of_the_checkout(tmp_path):
    clean = {key: value for key, value in os.environ.items() if not key.startswith("MAKE")}
    subprocess.run(["make", "install", f"DESTDIR={tmp_path}/root", "PREFIX=/opt/a b"], cwd=ROOT,
                   check=True, env=clean, stdout=subprocess.DEVNULL)
    prefix = (tmp_path / "root/opt/a b").rename(tmp_path / "moved")
    assert all(path.resolve().is_relative_to(prefix) for path in prefix.rglob("*"))
    done = subprocess.run([prefix / "bin/vitrine", "render", "--size", "320x180", "--stats", "-o",
                           "demo.png"], cwd=tmp_path, check=True, capture_output=True)
    assert json.loads(done.stdout)["status"]["show"].startswith(str(prefix))
    assert read_png(tmp_path / "demo.png").std() > 10
    # Its check would warn if the bake had been left behind.
    for words in ["new", "desk", "--template", "reception"], ["check", "desk"]:
        subprocess.run([prefix / "bin/vitrine", *words], cwd=tmp_path, check=True)
