"""Zones while things change round them: zooms, edits, languages, faults and changes of scene."""
import json
import time

import numpy as np
import test_zones
from harness import RELEASE, ROOT, Player, compile_c, wait_for
from test_text import rests
from test_zones import BLUE, GREEN, KINDS, RED, states, stroke, tap, tile, zone
from widgets import Script

show, clip = test_zones.show, test_zones.clip
CUT = b"\x89PNG\r\n\x1a\n"
HEAD = "[show]\ntransition = none\nlanguages = en, fr\n"


def test_a_scene_that_needs_a_pause_comes_with_a_zone_on_it(show):
    show.write(
        "show.ini",
        f"[scene a]\n{KINDS['shader']}\n[zone z]\non = 0 0 .5 .5\nbackground = #0000c8\n")
    with Player(show.scratch, show.folder) as player:
        assert (player.screenshot()[:90, :160] == BLUE).all()


def test_a_finger_that_lifts_while_its_zone_is_out_of_sight_has_lifted(show):
    show.write(
        "show.ini",
        f"[scene a]\n{KINDS['crop']}\n[zone z]\non = 0 0 .1 .3\nbackground = #0000c8\ngo = reset\n")
    zoom = "0.2 key Return\n{}1.5 key Escape\n"
    show.render(at=1.4, gestures=zoom.format(""))
    assert states(show.stats["status"]) == {"z": "hidden"}
    untouched = show.render(at=3, gestures=zoom.format(""))
    assert (untouched[10:40, 5:25] == BLUE).all()
    assert np.array_equal(
        show.render(
            at=3,
            gestures="0.1 down 0 .05 .1\n" +
            zoom.format("1 cancel 0\n")),
        untouched)


def test_water_on_a_picture_may_be_wider_than_the_gpu_allows(show):
    show.write("wide.png", np.random.default_rng(1).integers(0, 256, (10, 300, 3)))
    show.write("show.ini", "[scene a]\ntype = picture\nimage = wide.png\nfit = cover\n"
               "[zone lake]\non = 0 .5 1 .5\neffects = ripple\n")
    still, stirred = (show.render("--like", "pi3", size=(1200, 80), at=0.3, gestures=gestures)
                      for gestures in ("", tap(0.1, 0.5, 0.75)))
    assert (still[:40] == stirred[:40]).all() and (still[40:] != stirred[40:]).any()
    show.write("show.ini", (show.folder / "show.ini").read_text() + KINDS["picture"])
    assert show.check().startswith('show.ini:6: the zone "lake" is not shown')


def test_a_zone_that_fails_in_one_language_is_back_in_the_next(show):
    show.write("cut.png", CUT)
    show.write("show.ini", HEAD + "[scene a]\ntype = picture\n" +
               tile("flag", "0 0 1 1", "red", "image[fr] = cut.png"))
    with Player(show.scratch, show.folder) as player:
        for _ in range(3):
            player.ctl("goto", "language:fr")
            assert states(player.status()) == {"flag": "failed"}
            player.ctl("goto", "language:en")
            assert (player.screenshot() == RED).all()
        assert not player.status()["problems"]


def test_a_zone_whose_file_has_gone_is_named_at_every_visit(show):
    show.write(
        "show.ini",
        HEAD +
        "[scene a]\ntype = picture\n[scene b]\ntype = picture\n" +
        tile(
            "z",
            "0 0 1 1",
            "red"))
    with Player(show.scratch, show.folder) as player:
        (show.folder / "red.png").unlink()
        for _ in range(2):
            player.ctl("goto", "b")
            status = player.status()
            assert states(status) == {"z": "failed"}
            assert any('"red.png"' in each and 'the zone "z" is left out' in each
                       for each in status["problems"])
            player.ctl("goto", "a")


def test_a_scene_is_passed_over_once_none_of_its_zones_is_left(show):
    show.write("cut.png", CUT)
    show.write(
        "show.ini",
        HEAD +
        "[scene a]\n" +
        tile(
            "z",
            "0 0 1 1",
            "cut") +
        "[scene b]\n" +
        tile(
            "y",
            "0 0 1 1",
            "blue"))
    with Player(show.scratch, show.folder) as player:
        assert (player.screenshot() == BLUE).all()
        assert "cut.png" in player.ctl("goto", "a", status=1).stderr
        assert len(player.status()["problems"]) == 1
        player.ctl("set", "z.image=green.png")
        player.ctl("goto", "a")
        assert (player.screenshot() == GREEN).all()


def test_a_command_is_answered_once_the_zone_that_it_brings_is_up(show):
    show.write(
        "show.ini",
        "[scene a]\n" +
        zone(
            "z",
            "0 0 1 1",
            KINDS["site"] +
            "\nwhen = 2001-01-01"))
    with Player(show.scratch, show.folder) as player:
        player.ctl("set", "z.when=Mon-Sun")
        assert states(player.status()) == {"z": "playing"}


def test_an_operators_key_beats_a_visitors_in_a_painting_that_was_left(show):
    show.write(
        "show.ini",
        HEAD +
        "[scene a]\ntype = reveal\nimage = green.png\npanel = yes\n[scene b]\ntype = picture\n")
    visit = Script().drag((100, 300), (300, 300)).tap((763, 37)).wait(0.5).tap((750, 85))
    gestures = show.write("../visit.txt", visit.keys("Page_Down").text)
    with Player(show.scratch, show.folder, "--input", gestures, size=(800, 480)) as player:
        wait_for(lambda: player.status()["scene"] == "b")
        player.ctl("set", "a.paint=spotlight")
        player.ctl("goto", "a")
        controls = json.loads(player.ctl("scenes", "--json").stdout)[0]["controls"]
        assert [each["value"] for each in controls if each["key"].endswith("paint")] == [
            "spotlight"]


def test_a_zone_that_comes_on_after_the_next_scene_has_loaded_carries_on_into_it(show):
    show.write("show.ini", "[show]\ntransition = none\nduration = 1h\n"
               + zone("easel", "0 0 1 1", KINDS["reveal"] + "\nwhen = 13:00-14:00")
               + "[scene a]\ntype = picture\n[scene b]\ntype = picture\n")
    show.write("../paint.txt", "".join(stroke(2.5 + n, (0.3, 0.5), (0.45, 0.5)) for n in range(60)))
    ahead = show.write("../ahead", str(1798894800 - 3 - int(time.time())))
    probe = compile_c(ROOT / "tests/tools/wall-clock.c", show.scratch, "-shared")
    player = Player(show.scratch, show.folder, "--set", "hours.timezone=UTC", "--input",
                    show.scratch / "paint.txt", env={"AHEAD": str(ahead)})
    player.command[:1] = "env", f"LD_PRELOAD={probe}", RELEASE / "vitrine-player"
    with player:
        wait_for(lambda: (player.screenshot()[90, 140] == GREEN).all())
        player.ctl("goto", "b")
        assert (player.screenshot()[90, 140] == GREEN).all()


def test_a_page_over_every_scene_is_a_way_out_of_each(show):
    show.write("menu.md", "[Home](scene:a)")
    show.write("show.ini", zone("menu", "0 0 .5 1", "type = site\npage = menu.md")
               + "[scene a]\ntype = picture\nbutton = On -> b\n[scene b]\ntype = picture\n")
    assert "all fine" in show.check(status=0)


def test_a_still_scene_rests_whatever_state_its_zones_are_in(show):
    show.write("show.ini", HEAD + tile("logo", "0 0 .2 .2", "red", "image[fr] = blue.png")
               + f"[scene a]\n{KINDS['picture']}\ncrop = 0 0 .2 .2\n"
               + f"[zone huge]\non = 0 0 1 1\n{KINDS['ticker']}\n"
               + "[zone pin]\non = .1 .1\ncaption = Here\n"
               + zone("later", "0 0 1 1", KINDS["video"] + "\nwhen = 2001-01-01"))
    with Player(show.scratch, show.folder) as player:
        player.ctl("goto", "language")
        assert states(player.status()) == {
            "huge": "hidden", "pin": "playing", "later": "off", "logo": "playing"}
        wait_for(lambda: rests(player))
