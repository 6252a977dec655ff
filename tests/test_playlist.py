"""What plays when, on the virtual clock: durations, keys, swipes, schedules, idle and attract."""
import json

import numpy as np
import pytest
from clips import encode, numbered
from harness import read_png, vitrine

COLORS = {"a": "#c00000", "b": "#00c000", "c": "#0000c0"}
SMALL = (96, 54)


def write_show(show, top="", **extra):
    show.write("show.ini", f"[show]\n{top}\n" + "".join(
        f"[scene {name}]\ntype = picture\nbackground = {color}\n{extra.get(name, '')}\n"
        for name, color in COLORS.items()))


def scene_at(show, at, gestures=None, *arguments):
    """By the picture, which the status must agree with."""
    color = "#%02x%02x%02x" % tuple(show.render(*arguments, size=SMALL, at=at,
                                                gestures=gestures)[1, 48])
    assert COLORS[show.stats["status"]["scene"]] == color
    return show.stats["status"]["scene"]


def taps(times, place):
    return "".join(f"{t} down 0 {place}\n{t + 0.05} up 0\n" for t in times)


def test_durations_go_round_and_a_still_scene_draws_once(show):
    write_show(show, "transition = none\nduration = 1m30s", b="duration = 2")
    assert [scene_at(show, at) for at in (89.9, 90.1, 92.1, 182.2)] == list("abca")
    assert show.stats["frames_drawn"] == 4


def test_a_scene_never_changes_under_a_finger(show):
    write_show(show, "transition = none\nduration = 2s")
    held = "1 down 0 .5 .5\n9 up 0\n"
    assert [scene_at(show, at, held) for at in (8.9, 10.5, 11.5)] == list("aab")


def test_keys_step_and_bound_keys_and_wired_buttons_call_their_scene(show):
    write_show(show, "transition = none", c="key = F3", b="key = BTN_0")
    for keys, scene in [("Right", "b"), ("Left", "c"), ("F3", "c"), ("F3 BTN_0", "b"),
                        ("F3 BTN_0 BackSpace", "c"), ("Right Right Home", "a")]:
        gestures = "".join(f"0.{n + 1} key {key}\n" for n, key in enumerate(keys.split()))
        assert scene_at(show, 1, gestures) == scene, keys


def test_swipes(show):
    write_show(show, "transition = none")
    middle, edge = "0 down 0 .8 .5\n.3 move 0 .3 .5\n.3 %s 0", "0 down 0 .01 .5\n.3 up 0 .5 .5"
    assert scene_at(show, 1, middle % "up") == "b"
    assert scene_at(show, 1, middle % "cancel") == "a"
    assert scene_at(show, 1, middle % "up", "--set", "show.swipe=edge") == "a"
    assert scene_at(show, 1, edge, "--set", "show.swipe=edge") == "c"
    assert scene_at(show, 1, edge, "--set", "show.swipe=none") == "a"
    show.render("--set", "a.effects=ripple", size=SMALL, at=1, gestures=middle % "up")
    assert show.stats["status"]["scene"] == "a"


def test_transitions(show):
    write_show(show, "sheets = #ffffff")

    def at(seconds, *settings):
        arguments = [word for setting in settings for word in ("--set", setting)]
        return show.render(*arguments, size=SMALL, at=seconds, gestures="0.1 key Right")

    assert (at(0.65) == 255).all()
    assert np.array_equal(at(0.9), show.render("--full-redraw", size=SMALL, at=0.9,
                                               gestures="0.1 key Right"))
    assert (at(1.3) == (0, 192, 0)).all()
    for setting in "show.transition=fade", "display.reduce-motion=yes":
        assert np.abs(at(0.35, setting) - (96, 96, 0)).max() <= 6
    assert (at(0.15, "display.quality=plain") == (0, 192, 0)).all()


def test_a_scene_keeps_to_its_days_and_hours(show):
    write_show(show, "transition = none", a="when = Sat-Sun 10:00-12:00", b="when = 12-24..01-02")
    zone = "--set", "hours.timezone=Asia/Tokyo"
    assert scene_at(show, 0, None, *zone, "--clock", "2027-03-06T10:30") == "a"
    assert scene_at(show, 0, None, *zone, "--clock", "2027-03-08T10:30") == "c"
    assert scene_at(show, 0, None, *zone, "--clock", "2027-01-01T10:30") == "b"
    assert scene_at(show, 59, None, *zone, "--clock", "2027-03-06T11:59") == "a"
    assert scene_at(show, 61, None, *zone, "--clock", "2027-03-06T11:59") == "c"


def test_a_broken_picture_is_skipped_and_named(show):
    show.write("1.png", b"")
    show.write("2.png", np.full((9, 16, 3), 77))
    done = vitrine("render", show.folder, "--size", "96x54", "-o", show.scratch / "o.png", status=1)
    assert "1.png" in done.stderr and (read_png(show.scratch / "o.png") == 77).all()


@pytest.fixture
def painting(show):
    show.write("white.png", np.full((9, 16, 3), 255))
    show.write("black.png", np.zeros((9, 16, 3)))
    show.write("show.ini", "[show]\nidle = 5s\ntransition = none\n"
                           "[scene a]\ntype = reveal\nimage = white.png\nbase = black.png\n"
                           "[scene b]\ntype = picture\nbackground = #00c000\n")
    return show


def test_idle_wipes_the_paint_and_goes_home(painting):
    stroke = "0 down 0 .2 .5\n1 move 0 .8 .5\n1 up 0\n"
    assert painting.render(size=SMALL, at=5.9, gestures=stroke).max() == 255
    assert painting.render(size=SMALL, at=6.1, gestures=stroke).max() == 0
    assert painting.render(size=SMALL, at=7.1, gestures=stroke + "2 key Right").max() == 0


@pytest.mark.parametrize("gestures, fault", [
    ("0 down 0 .5 .5\n" + "".join(f"{t} move 0 .5 .50{t % 2}\n" for t in range(1, 30)), "stuck"),
    (taps(range(0, 30, 2), ".5 .5"), "false tap"),
], ids=["stuck", "repeating"])
def test_a_faulty_panel_cannot_hold_off_the_reset(painting, gestures, fault):
    assert painting.render(size=SMALL, at=3, gestures=gestures).max() == 255
    assert painting.render(size=SMALL, at=25, gestures=gestures).max() == 0
    painting.render("--set", "show.attract=b", size=SMALL, at=25, gestures=gestures)
    status = painting.stats["status"]
    assert (status["state"], status["scene"]) == ("attract", "b")
    assert any(fault in problem and "50% across" in problem for problem in status["problems"])


def test_the_phantom_paints_and_a_waking_stroke_counts_without_its_marks(painting):
    def stroke(at):
        return f"{at} down 0 .1 .15\n{at + 0.01} move 0 .5 .15\n{at + 0.3} up 0 .9 .15\n"

    still = "--set", "a.edge=soft"
    demo = "--set", "show.attract=demo"
    assert painting.render(*demo, size=SMALL, at=4.9).max() == 0
    assert (painting.render(*demo, size=SMALL, at=8) == 255).mean() > 0.02
    assert painting.stats["status"]["touches_today"] == 0
    expected = painting.render(*still, size=SMALL, at=2.5, gestures=stroke(1))
    assert expected[8, 10:86].min() > 240 and expected[20:].max() == 0
    for attract in "demo", "playlist", "a":
        seen = painting.render("--set", f"show.attract={attract}", *still, size=SMALL, at=9.5,
                               gestures=stroke(8))
        assert np.abs(seen - expected).mean() < 0.5 and seen[20:].max() == 0, attract
        assert painting.stats["status"]["state"] == "playing"


def test_the_phantom_shows_a_few_zones_a_turn_and_a_visitor_finds_them_clean(painting):
    def painted(at, **options):
        seen = painting.render("--fps", 4, size=(160, 40), at=at, **options)
        assert seen[20:].max() == 0
        return [(seen[:, 40 * n:40 * n + 40] == 255).all(2).mean() > 0.05 for n in range(4)]

    painting.write("show.ini", "[show]\nidle = 1s\nattract = demo\ntransition = none\n"
                   "[scene a]\ntype = picture\n" + "".join(
                       f"[zone z{n}]\nat = {25 * n}%, 0, 25%, 50%\ntype = reveal\n"
                       "image = white.png\nbase = black.png\n" for n in range(4)))
    assert painted(10) == [True, False, False, False]
    assert painted(27) == [True, True, True, False]
    assert painted(37.2) == [False, False, False, True]
    assert painted(28, gestures="27 down 0 .8 .25\n27.5 up 0 .95 .25") == [False] * 3 + [True]


def test_the_phantoms_paint_does_not_stay_in_a_zone_that_is_over_every_scene(painting):
    painting.write("show.ini", "[show]\nidle = 1s\nattract = demo\ntransition = none\n[zone z]\n"
                   "at = 0, 0, 50%, 50%\ntype = reveal\nimage = white.png\nbase = black.png\n"
                   "[scene a]\ntype = picture\n[scene b]\ntype = picture\n")
    assert painting.render("--fps", 4, size=SMALL, at=10.5).max() == 255
    assert painting.render("--fps", 4, size=SMALL, at=12).max() == 0
    assert painting.stats["status"]["scene"] == "b"


def test_a_stroke_that_leaves_an_attract_scene_only_wakes(painting):
    seen = painting.render("--set", "show.attract=b", size=SMALL, at=9.5,
                           gestures="8 down 0 .5 .5\n9 up 0 .5 .9\n")
    assert painting.stats["status"]["scene"] == "a" and seen.max() == 0


@pytest.mark.parametrize("effects", ["", "effects = ripple"], ids=["stays", "made afresh"])
def test_the_waking_tap_presses_a_button_that_was_in_sight(show, effects):
    write_show(show, "idle = 2s\nattract = demo\ntransition = none",
               a=f"button = Go on -> c\n{effects}", b="button = Go on -> c")
    picture = show.render(size=(320, 180))
    rows, columns = np.nonzero(picture[..., 1] > 128)
    tap = taps([3], f"{columns.mean() / 320:.3f} {rows.mean() / 180:.3f}")
    for attract, scene in ("demo", "c"), ("b", "a"):
        show.render("--set", f"show.attract={attract}", "--fps", 20, size=(320, 180), at=3.5,
                    gestures=tap)
        assert show.stats["status"]["scene"] == scene


def test_attract_playlist_goes_round_until_someone_comes(show):
    write_show(show, "idle = 5s\nattract = playlist\ntransition = none")
    assert [scene_at(show, at) for at in (19, 21, 36)] == list("abc")
    assert scene_at(show, 24, taps([21], ".5 .5")) == "b"


def test_a_clip_beside_a_broken_file_plays_again(show):
    encode(show.folder / "1.mp4", numbered(15))
    show.write("2.png", b"")
    done = vitrine("render", show.folder, "--size", "96x54", "--at", 3, "--stats-from", 2,
                   "--stats", status=1)
    assert json.loads(done.stdout)["frames_drawn"] > 0


def test_clips_that_come_round_by_themselves_do_not_hold_off_the_reset(show):
    encode(show.folder / "clip.mp4", numbered(6), rate=2)
    clip = "type = video\nvideo = clip.mp4\nloop = no\n"
    show.write("show.ini", "[show]\nidle = 12s\nattract = playlist\ntransition = none\n"
                           f"[scene a]\n{clip}[scene b]\n{clip}")
    show.render(size=SMALL, at=17, gestures=taps([0.1], ".5 .5"))
    status = show.stats["status"]
    assert (status["state"], status["scene"], round(status["idle_seconds"])) == ("attract", "b", 17)


def test_a_scene_that_stood_in_gives_way_when_the_schedule_returns(show):
    write_show(show, "transition = none", a="when = 07:00-11:00")
    clock = "--set", "hours.timezone=UTC", "--clock", "2027-03-06T06:59"
    assert [scene_at(show, at, None, *clock) for at in (59, 61)] == list("ba")
    assert [scene_at(show, at, taps([50], ".5 .5"), *clock) for at in (61, 111)] == list("ba")


def test_an_attract_clip_that_ends_begins_again(show):
    encode(show.folder / "clip.mp4", numbered(2), rate=2)
    write_show(show, "idle = 1s\nattract = film\ntransition = none\n"
                     "[scene film]\ntype = video\nvideo = clip.mp4\nloop = no")
    show.render("--scene", "b", size=SMALL, at=4)
    assert show.stats["status"]["scene"] == "film"
