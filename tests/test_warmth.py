"""No frame waits for a compiler or for a label. `make gpu-budget` counts what is left."""
import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from harness import DEMO, RELEASE, ROOT, Player, wait_for
from widgets import SIZE, Script

MOVING = "uniform float u_time;\nvoid main() { gl_FragColor = vec4(fract(u_time), 0, %s, 1); }\n"
STROKE = "{0}.5 down 0 0.3 0.5\n{0}.7 move 0 0.3 0.3\n{0}.8 up 0\n"


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """The start of a command line for a player whose slow calls are logged."""
    probe = tmp_path_factory.mktemp("probe") / "slow-calls.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", probe,
                    ROOT / "tests/tools/slow-calls.c"], check=True)
    return ["env", f"LD_PRELOAD={probe}", RELEASE / "vitrine-player"]


def calls(log, thread):
    return re.findall(f"^{thread} thread: (\\w+)$", log, re.M)


def in_frames(log):
    """The slow calls on the frame thread since the first picture."""
    made = calls(log, "frame")
    return set(made[made.index("glFinish"):]) - {"glFinish"}


def render(watched, tmp_path, folder, gestures, seconds, *arguments):
    (tmp_path / "gestures.txt").write_text(gestures)
    done = subprocess.run([*watched, "render", folder, "--size", "400x240", "--fps", "10", "--at",
                           str(seconds), "--input", tmp_path / "gestures.txt", "--stats",
                           *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


def live(watched, show, **options):
    player = Player(show.scratch, show.folder, env={"HOLD": str(show.scratch / "hold")}, **options)
    player.command[:1] = watched
    return player


@pytest.mark.parametrize("arguments", [(), ("--like", "pi3", "--set", "display.quality=light"),
                                       ("--set", "show.transition=fade")],
                         ids=["full", "light", "fade"])
def test_no_frame_of_the_demo_compiles_or_sets_a_label(watched, tmp_path, arguments):
    tour = STROKE.format(0) + "".join(f"{at} key Page_Down\n" + STROKE.format(at + 1)
                                      for at in range(1, 31, 2))
    link = "31 key Tab\n" * 3 + "31 key Return\n"
    stats, log = render(watched, tmp_path, DEMO, tour + link, 33, *arguments)
    assert stats["status"]["scene"] == "studio" and stats["status"]["site"]["history"] == 1
    assert stats["unwarmed"] == [] and in_frames(log) == set()
    assert {"glLinkProgram", "pango_cairo_show_layout"} <= set(calls(log, "other"))


@pytest.mark.parametrize("keys", [
    "type = picture\neffects = ripple, fluid, ghost, hatch",
    "type = picture\nimage = night.svg\nmask = circle\neffects = fluid",
    "type = reveal\nimage = night.svg\nedge = soft\neffects = ripple",
    "type = draw\nimage = sea.svg\neffects = ripple",
    "type = hatch\nmodel = teapot\neffects = fluid",
    "type = slides\nslides = site/art\neach = 1s\neffects = ripple",
    "type = zoom\nimage = night.svg\neffects = ripple",
    "type = model\nmodel = vase.glb\neffects = ripple",
    "type = video\nvideo = site/art/swell.mp4\neffects = ripple",
    "type = shader\nshader = own.frag\nimage = night.svg\neffects = ripple",
    "type = text\nwords = Welcome to the harbour 🌊\nticker = yes\neffects = fluid",
], ids=lambda keys: "-".join(re.findall(r"= (\w+)", keys)))
def test_nor_does_one_of_other_scenes_and_their_panels(watched, tmp_path, keys):
    folder = shutil.copytree(DEMO, tmp_path / "show")
    (folder / "own.frag").write_text("void mainImage(out vec4 color, vec2 at) { if (at.x < 9.0)"
                                     " discard; color = texture(iChannel0, at + iTime); }\n")
    (folder / "show.ini").write_text("[scene a]\ntype = picture\n"
                                     f"[scene b]\n{keys}\npanel = yes\ncaption = Hello 😀\n")
    sliders = "".join(f"{3 + row / 5} down 0 0.75 {0.27 + row / 9}\n{3.1 + row / 5} up 0\n"
                      for row in range(5))
    gestures = "0.1 key Page_Down\n" + STROKE.format(1) + "2 down 0 0.954 0.077\n2.1 up 0\n"
    stats, log = render(watched, tmp_path, folder, gestures + sliders, 4.2)
    assert stats["status"]["scene"] == "b"
    assert stats["unwarmed"] == [] and in_frames(log) == set()


def test_nor_one_of_the_phantom(watched, show):
    show.write("show.ini", "[show]\nidle = 1s\nattract = demo\n"
                           "[scene a]\ntype = picture\neffects = ghost\n")
    stats, log = render(watched, show.scratch, show.folder, "", 4)
    assert "cairo_fill" in calls(log, "other")
    assert stats["unwarmed"] == [] and in_frames(log) == set()


def test_a_show_links_only_what_it_uses(watched, show):
    show.write("show.ini", "[scene a]\ntype = picture\n")
    _, log = render(watched, show.scratch, show.folder, STROKE.format(0), 1)
    assert calls(log, "frame").count("glLinkProgram") == 3 and calls(log, "other") == []


def test_the_picture_moves_on_while_an_edited_show_is_linked(watched, show):
    show.write("a.frag", MOVING % 0)
    show.write("show.ini", "[scene a]\ntype = shader\nshader = a.frag\n")
    with live(watched, show) as player:
        (show.scratch / "hold").touch()
        show.write("a.frag", MOVING % 1)
        wait_for(lambda: calls(player.log, "other"))
        drawn = player.status()["frames_drawn"]
        wait_for(lambda: player.status()["frames_drawn"] > drawn + 5)
        assert player.screenshot()[..., 2].max() == 0
        (show.scratch / "hold").unlink()
        wait_for(lambda: player.screenshot()[..., 2].min() == 255)
        assert in_frames(player.log) == set()


def test_a_shader_is_compiled_once_and_ahead_of_its_turn(watched, show):
    show.write("b.frag", MOVING % 1)
    show.write("show.ini", "[show]\ntransition = none\n[scene a]\ntype = picture\n"
                           "[scene b]\ntype = shader\nshader = b.frag\n")
    with live(watched, show) as player:
        wait_for(lambda: "glLinkProgram" in calls(player.log, "other"))
        for scene in "bab":
            player.ctl("goto", scene)
        assert player.screenshot()[..., 2].min() == 255
        assert calls(player.log, "other").count("glLinkProgram") == 1


def test_a_knob_follows_the_finger_while_its_number_is_late(watched, show):
    show.write("show.ini", "[scene a]\ntype = picture\neffects = ghost\npanel = yes\n")
    opening = Script().tap((763, 37))
    show.write("open.txt", opening.text)
    knob, number = np.s_[115:145, 490:780], np.s_[85:110, 700:780]
    before, after = opening.play(show), opening.play(show, "--set", "a.ghost.size=0.3")
    assert (before[knob] != after[knob]).any() and (before[number] != after[number]).any()
    player = live(watched, show, size=SIZE)
    player.command += ["--input", show.folder / "open.txt"]
    with player:
        wait_for(lambda: (player.screenshot() == before).all())
        (show.scratch / "hold").touch()
        with subprocess.Popen([RELEASE / "vitrine", "ctl", "--socket", player.socket, "set",
                               "a.ghost.size=0.3"]) as setting:
            wait_for(lambda: (player.screenshot()[knob] == after[knob]).all())
            assert (player.screenshot()[number] == before[number]).all()
            (show.scratch / "hold").unlink()
        assert setting.returncode == 0 and (player.screenshot() == after).all()
