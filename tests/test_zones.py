"""Scenes in rectangles: their pixels, their fingers, their faults, and what outlasts what."""
import random

import clips
import numpy as np
import pytest
from harness import Player, wait_for

SIZE = (320, 180)
RED, GREEN, BLUE, BLACK = (200, 0, 0), (0, 200, 0), (0, 0, 200), (0, 0, 0)
SHADER = ("void mainImage(out vec4 c, in vec2 p) {"
          " c = vec4(p / iResolution.xy, fract(iTime), 1.0); }")
KINDS = {
    "picture": "type = picture\nimage = noise.png",
    "cutout": "type = picture\nimage = noise.png\nmask = circle",
    "reveal": "type = reveal\nimage = green.png",
    "crop": "type = crop\nimage = noise.png",
    "hatch": "type = hatch\nmodel = teapot",
    "site": "type = site\npage = page.md",
    "video": "type = video\nvideo = clip.mp4",
    "shader": "type = shader\nshader = ramp.frag",
    "text": "type = text\nwords = Open today",
    "ticker": "type = text\nwords = The gallery closes at five\nticker = yes",
}


def flat(color, size=SIZE):
    return np.full((size[1], size[0], 3), color)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return clips.encode(
        tmp_path_factory.mktemp("clip") / "clip.mp4", clips.numbered(150), "-pix_fmt",
        "yuv420p").read_bytes()


@pytest.fixture
def show(show, clip):
    show.write("noise.png", np.random.default_rng(1).integers(0, 256, (45, 80, 3)))
    for name, color in ("red", RED), ("green", GREEN), ("blue", BLUE):
        show.write(name + ".png", flat(color))
    show.write("page.md", "# Prices\n\n" + "Tea and a slice of cake.\n\n" * 30)
    show.write("ramp.frag", SHADER)
    show.write("clip.mp4", clip)
    return show


def zone(name, at, keys=""):
    return f"[zone {name}]\nat = {at}\n{keys}\n"


def tile(name, at, color, keys=""):
    return zone(name, at, f"type = picture\nimage = {color}.png\nfit = cover\n{keys}")


def tap(at, x, y, finger=0):
    return f"{at} down {finger} {x} {y}\n{at + 0.05:.2f} up {finger}\n"


def stroke(at, start, end, finger=0):
    return (f"{at} down {finger} {start[0]} {start[1]}\n"
            f"{at + 0.3:.2f} move {finger} {end[0]} {end[1]}\n{at + 0.3:.2f} up {finger}\n")


def in_order(gestures):
    return "\n".join(sorted("".join(gestures).splitlines(),
                            key=lambda line: float(line.split()[0])))


def scene_after(show, gestures, *arguments, at=1):
    show.render(*arguments, at=at, gestures=gestures)
    return show.stats["status"]["scene"]


def states(status):
    return {each["name"]: each["state"] for each in status["zones"]}


@pytest.mark.parametrize("kind, effects",
                         [(kind, "none") for kind in KINDS] + [("picture", "ripple"),
                                                               ("video", "ripple"),
                                                               ("site", "fluid"),
                                                               ("picture", "ghost, hatch")])
def test_a_zone_shows_what_a_screen_of_its_size_would(show, kind, effects):
    keys = f"{KINDS[kind]}\neffects = {effects}\nbackground = #c0b090\n"
    show.write("show.ini", "[scene a]\n" + keys)
    alone = show.render(size=(160, 90), at=0.5, gestures=stroke(0.1, (0.5, 0.75), (0.625, 0.25)))
    # The crop's handles, and a page's smallest type, take their size from the whole screen.
    top = 0 if kind in ("crop", "site") else 90
    show.write(
        "show.ini", "[scene a]\nbackground = #c80000\n"
        + zone("z", f".25 {top / (top + 90)} .5 {90 / (top + 90)}", keys))
    got = show.render(
        size=(320, top + 90), at=0.5, gestures=stroke(0.1, (0.5, (top + 67.5) / (top + 90)),
                                                      (0.5625, (top + 22.5) / (top + 90))))
    assert np.abs(got[top:, 80:240] - alone).max() <= 2
    got[top:, 80:240] = RED
    assert (got == RED).all()


def test_later_zones_lie_on_top_and_are_clear_without_a_background(show):
    logo = np.zeros((90, 160, 4))
    logo[:, :80] = (255, 255, 255, 128)
    show.write("logo.png", logo)
    show.write(
        "show.ini",
        tile("shared", "0 0 .25 .25", "blue") + "[scene a]\ntype = picture\nimage = red.png\n"
        + tile("low", "0 0 .5 .5", "green") + tile("logo", ".25 0 .5 .5", "logo")
        + zone("flat", "75% 50% 25% 50%", "background = #0000c8"))
    want = flat(RED).astype(float)
    want[:90, :160] = GREEN
    want[:90, 80:160] += (255 - want[:90, 80:160]) * 128 / 255
    want[:45, :80] = want[90:, 240:] = BLUE
    assert np.abs(show.render() - want).max() <= 1
    assert np.abs(np.rot90(show.render("--set", "display.rotate=90", size=(180, 320)))
                  - want).max() <= 1
    assert (show.render("--set", "low.image=blue.png")[80, 10] == BLUE).all()


def somewhere(rng):
    return round(rng.random(), 3), round(rng.random(), 3)


def random_zone(rng, name):
    width, height = rng.uniform(0.1, 0.7), rng.uniform(0.1, 0.7)
    x, y = rng.uniform(0, 1 - width), rng.uniform(0, 1 - height)
    keys = [
        rng.choice([*KINDS.values(), KINDS["reveal"], ""]), "effects = "
        + ", ".join(rng.sample(["ripple", "fluid", "ghost", "hatch"], rng.choice([0, 0, 1, 1, 2])))
    ]
    keys += [
        key for key in ("background = #405060", "caption = Look", "go = home", "when = 10:01-12:00")
        if rng.random() < 0.2
    ]
    return zone(name, f"{x:.3f} {y:.3f} {width:.3f} {height:.3f}", "\n".join(keys))


@pytest.mark.parametrize("seed", range(10))
def test_drawing_only_the_damage_gives_the_whole_picture(show, seed):
    rng = random.Random(seed)
    scenes = "".join(f"[scene s{scene}]\n{rng.choice(list(KINDS.values()))}\nduration = 1\n"
                     f"effects = {rng.choice(['none', 'none', 'ripple', 'fluid'])}\n"
                     + "".join(random_zone(rng, f"z{scene}-{n}") for n in range(rng.randint(2, 5)))
                     for scene in range(2))
    show.write(
        "show.ini", f"[show]\ntransition = {rng.choice(['fade', 'sheets', 'none'])}\n"
        + random_zone(rng, "shared") + scenes)
    strokes = [
        stroke(round(rng.uniform(0, 0.9), 2), somewhere(rng), somewhere(rng), finger)
        for finger in range(6)
    ]
    gestures = in_order(strokes + ["0.5 key Page_Down\n"] * rng.randint(0, 1))
    arguments = [
        "--set", f"display.rotate={rng.choice([0, 90, 180, 270])}", "--clock",
        "2027-03-06T10:00:59",
        *rng.choice([[], ["--like", "pi3", "--set", "display.quality=light"]])
    ]
    at = round(rng.uniform(0.8, 1.6), 2)
    damaged = show.render(*arguments, at=at, gestures=gestures)
    assert np.array_equal(damaged, show.render(*arguments, "--full-redraw", at=at,
                                               gestures=gestures))


def test_ten_fingers_each_reach_their_own_zone(show):
    cells = [(column / 5, row / 2) for row in range(2) for column in range(5)]
    keys = KINDS["reveal"] + "\nradius = 0.15"
    show.write("show.ini", "[scene a]\n" + keys)
    starts = [(0.125 * (1 + finger % 7), 0.2 + 0.05 * finger) for finger in range(10)]
    alone = [
        show.render(size=(64, 90), at=0.6, gestures=stroke(0, start, (1.5, 0.5)))
        for start in starts
    ]
    assert len({picture.tobytes() for picture in alone}) == 10
    show.write(
        "show.ini", "[scene a]\n"
        + "".join(zone(f"z{n}", f"{x} {y} .2 .5", keys) for n, (x, y) in enumerate(cells)))
    strokes = [
        stroke(0, (x + across / 5, y + down / 2), (x + 0.3, y + 0.25), finger)
        for finger, ((x, y), (across, down)) in enumerate(zip(cells, starts))
    ]
    got = show.render(at=0.6, gestures=in_order(strokes))
    for (x, y), want in zip(cells, alone):
        left, top = round(x * 320), round(y * 180)
        assert np.abs(got[top:top + 90, left:left + 64] - want).max() <= 2


def test_a_tap_goes_to_the_top_zone_and_a_stroke_goes_through_a_hot_spot(show):
    show.write(
        "show.ini", "[show]\ntransition = none\n[scene a]\n" + KINDS["reveal"] + "\n"
        + zone("wide", "0 0 1 .5", "go = b") + zone("small", "0 0 .25 .5", "go = c")
        + tile("solid", ".75 0 .25 1", "blue")
        + zone("label", "0 .8 .25 .2", KINDS["text"] + "\ngo = home")
        + "[scene b]\ntype = picture\n[scene c]\ntype = picture\n")
    assert [scene_after(show, tap(0.1, x, 0.25)) for x in (0.1, 0.5, 0.9)] == list("cba")
    blank = show.render(at=1)
    assert (show.render(at=1, gestures=stroke(0.1, (0.3, 0.25), (0.6, 0.25)))[45,
                                                                              150] == GREEN).all()
    assert show.stats["status"]["scene"] == "a"
    for start in (0.8, 0.9), (0.1, 0.9):
        upward = stroke(0.1, start, (start[0], 0.6))
        assert np.array_equal(show.render(at=1, gestures=upward), blank)


def test_a_zone_on_the_picture_follows_its_fit_and_crop(show):
    picture = flat(RED, (200, 200))
    picture[80:120, 120:160] = BLUE
    show.write("square.png", picture)
    show.write(
        "show.ini", "[scene a]\ntype = picture\nimage = square.png\nbackground = black\n"
        "[zone z]\non = .6, .4, .2, .2\nbackground = #00c800\n")
    for key in "fit=cover", "fit=contain", "crop=.5,.25,.5,.5":
        got = show.render("--set", "a." + key)
        x, y, width, height = show.stats["status"]["zones"][0]["place"]
        assert (got[y:y + height, x:x + width] == GREEN).all() and width > 30
        assert got[..., 2].max() < 100, key
        assert (got[y + height // 2, x - 4] == RED).all()
        assert (got[y - 4, x + width // 2] == RED).all()


def test_zones_that_take_turns_do_not_pile_up_while_the_time_is_unknown(show):
    show.write("show.ini", "[scene a]\n" + "".join(
        tile(name, at, "red", f"when = {when}") for name, at, when in [
            ("over", "0 0 .5 1", "2001-01-01"), ("breakfast", "0 0 .5 1", "07:00-11:00"),
            ("its-words", "0 0 .5 1", "07:00-11:00"), ("lunch", "0, 0, 50%, 100%", "11:00-15:00"),
            ("beside", ".5 0 .5 1", "11:00-15:00")]))
    show.render()
    assert states(show.stats["status"]) == {"over": "off", "breakfast": "playing", "lunch": "off",
                                            "its-words": "playing", "beside": "playing"}


def test_a_zone_keeps_to_its_hours_while_the_scene_stays(show):
    show.write(
        "show.ini", "[scene a]\n" + tile("breakfast", "0 0 .5 1", "red", "when = 07:00-11:00")
        + tile("lunch", ".5 0 .5 1", "green", "when = 11:00-15:00"))
    for at, left, right in (29, RED, BLACK), (31, BLACK, GREEN):
        got = show.render("--clock", "2027-03-06T10:59:30", at=at)
        assert (got[:, :160] == left).all() and (got[:, 160:] == right).all()
    assert states(show.stats["status"]) == {"breakfast": "off", "lunch": "playing"}
    show.write("show.ini", "[scene a]\n" + tile("soon", "0 0 1 1", "red", "wehn = 2030-01-01"))
    with Player(show.scratch, show.folder) as player:
        assert states(player.status()) == {"soon": "off"}
        assert not (player.screenshot() == RED).all(axis=2).any()


@pytest.mark.parametrize("transition", ["sheets", "fade"])
def test_a_zone_over_every_scene_carries_on_through_changes(show, transition):
    show.write(
        "show.ini", f"[show]\nduration = 1\ntransition = {transition}\n"
        + zone("film", "0 0 .4 .4", KINDS["video"] + "\nfit = cover") +
        "[scene a]\ntype = picture\nimage = red.png\n[scene b]\ntype = picture\nimage = blue.png\n")
    for at in 1.25, 1.55, 2.05:
        got = show.render(size=(320, 160), at=at)
        assert clips.number_of(got[:64, :128]) == int(at * 30)
    assert show.stats["status"]["scene"] == "b" or transition == "fade"


def test_a_clip_in_a_zone_goes_on_a_plane_beside_an_effect_but_not_under_one(show):
    show.write(
        "show.ini", "[scene a]\n" + zone("film", "0 0 .4 .4", KINDS["video"])
        + tile("pond", ".5 .5 .5 .5", "noise", "effects = ripple"))
    for at, path in (".5 .5 .5 .5", "plane"), (".3 .3 .7 .7", "gl"):
        got = show.render("--like", "pi3", "--set", "pond.at=" + at, size=(320, 160), at=0.55,
                          gestures=tap(0.1, 0.75, 0.75))
        assert show.stats["status"]["zones"][0]["video"]["path"] == path
        assert clips.number_of(got[:64, :128]) == 16


def test_a_zone_that_fails_is_named_and_comes_back(show):
    show.write("late.png", b"\x89PNG\r\n\x1a\n")
    show.write("show.ini",
               "[scene a]\n" + tile("good", "0 0 .5 1", "red") + tile("bad", ".5 0 .5 1", "late"))
    assert 'show.ini:11: cannot show "late.png"' in show.check()
    with Player(show.scratch, show.folder) as player:
        status = player.status()
        assert states(status) == {"good": "playing", "bad": "failed"}
        assert any("show.ini:11: " in each and 'the zone "bad" is left out' in each
                   for each in status["problems"])
        assert (player.screenshot()[:, :160] == RED).all()
        assert "late.png" in player.ctl("set", "good.image=late.png", status=1).stderr
        show.write("late.png", flat(GREEN))
        wait_for(lambda: (player.screenshot()[:, 160:] == GREEN).all())
        wait_for(lambda: not any("late.png" in each for each in player.status()["problems"]))


def test_an_edit_to_one_zone_leaves_the_others_as_they_are(show):
    show.write("price.png", flat(RED))
    show.write(
        "show.ini", "[scene a]\n" + zone("easel", "0 0 .5 1", KINDS["reveal"])
        + tile("price", ".5 0 .5 1", "price"))
    show.write("../paint.txt", stroke(0, (0.1, 0.5), (0.4, 0.5)))
    with Player(show.scratch, show.folder, "--input", show.scratch / "paint.txt") as player:

        def shows(color):
            got = player.screenshot()
            return (got[90, 120] == GREEN).all() and (got[90, 240] == color).all()

        wait_for(lambda: shows(RED))
        show.write("price.png", flat(BLUE))
        wait_for(lambda: shows(BLUE))
        player.ctl("set", "price.image=red.png")
        assert shows(RED)
        player.ctl("set", "price.at=.9,0,.1,1")
        assert shows(BLACK)


@pytest.mark.parametrize("keys, message", [
    ("type = picture", "3: a zone needs a place"),
    ("at = 10%, 10%, 20%", "4: at must be x, y, width, height"),
    ("at = 90%, 0, 20%, 1", "4: at must be x, y, width, height"),
    ("at = 0, 0, 0, 1", "4: at must be x, y, width, height"),
    ("on = 1.2, 0.5", "4: on must be x, y, width, height, or for a pin"),
    ("at = 0 0 1 1\non = 0 0 1 1", "5: a zone takes at or on, not both"),
    ("on = .5 .5\ntype = picture", "4: a pin has no type"),
    ("at = 0 0 1 1\ngo = mnu", '5: no scene "mnu"; did you mean "menu"?'),
    ("at = 0 0 1 1\ngo = z", '5: "z" is a zone, not a scene'),
    ("at = 0 0 1 1\ngo = language", "5: there are no languages to choose from"),
    ("at = 0 0 1 1\nimage = red.png", '5: a zone with no type has no key "image"'),
    ("at = 0 0 1 1\nduration = 5", "5: duration is a key of a scene, not of a zone"),
    ("at = 0 0 1 1\n[scene Z]\ntype = picture", '5: there is already a zone "Z" on line 3'),
    ("at = 0 0 1 1\n[zone menu]", '5: there is already a scene "menu" on line 1'),
    ("at = 0 0 1 1\n" + "".join(zone(n, "0 0 1 1") for n in range(500)),
     "1502: more than the limit of 500 zones in one scene"),
], ids=range(15))
def test_mistakes_are_named(show, keys, message):
    show.write("show.ini", f"[scene menu]\ntype = picture\n[zone z]\n{keys}\n")
    said = show.check("--quick")
    assert said.startswith("show.ini:" + message) and said.count("\n") == 1, said


def test_check_warns_of_what_would_let_a_visitor_down(show):
    show.write("tall.png", flat(RED, (100, 200)))
    spots = {
        "fine": "at = .1 .6 .2 .3",
        "high": "at = .1 .1 .2 .3",
        "tiny": "at = .5 .8 .01 .1",
        "cropped": "on = .1 .9 .5 .1",
        "pin": "on = .5 .02"
    }
    show.write(
        "show.ini",
        "[show]\nreach = 50%\n[scene a]\ntype = picture\nimage = tall.png\nfit = cover\n"
        + "".join(f"[zone {name}]\n{place}\ngo = end\n" for name, place in spots.items())
        + zone("idle", "0 0 1 1") + "[scene end]\ntype = picture\n")
    said = show.check().splitlines()
    for line, want in zip(said, [
            '11: the zone "high" is out of reach', '14: the zone "tiny" is too small',
            '17: the zone "cropped" is off a screen of 320x180', '20: the zone "pin" is off',
            '23: the zone "idle" does nothing', '25: the scene "end" has no way out'
    ], strict=True):
        assert line.startswith("show.ini:" + want)
    show.write("out.md", "[Back](scene:a)")
    for way in ["end.duration=5"], ["show.button=Home -> home"
                                    ], ["a.key=F1"], ["end.type=site", "end.page=out.md"]:
        assert "no way out" not in show.check(*[word for key in way
                                                for word in ("--set", key)]), way


def test_buttons_stay_above_a_band_along_the_bottom(show):
    show.write(
        "show.ini",
        zone("band", "0 .8 1 .2", "background = #0000c8")
        + "[scene a]\ntype = picture\nbutton = Again -> reset\n")
    got = show.render()
    assert (got[144:] == BLUE).all() and got[100:144].max() > 200


PAINTING = ("[show]\ntransition = none\nidle = 5\n[scene a]\n" + KINDS["reveal"] + "\n"
            + zone("clear", "0 0 .2 .2", "go = a") + zone("afresh", ".8 0 .2 .2", "go = reset")
            + "[scene b]\ntype = picture\n")


@pytest.mark.parametrize("then, at, painted", [
    ("", 1, True),
    ("1 key Right\n1.5 key Left", 2, True),
    ("1 key Right\n1.5 key Home", 2, True),
    ("1 key Right", 7, False),
    ("1 key Right\n7 key Right\n7.5 key Left", 8, False),
    ("", 7, False),
    (tap(1, 0.1, 0.1), 2, False),
    (tap(1, 0.9, 0.1) + "2 key Right\n2.5 key Left", 3, False),
], ids=range(8))
def test_paint_stays_until_it_is_cleared_or_the_visitor_has_gone(show, then, at, painted):
    show.write("show.ini", PAINTING)
    got = show.render(at=at, gestures=stroke(0, (0.01, 0.6), (0.6, 0.6)) + then)
    assert show.stats["status"]["scene"] == "a"
    assert (got[108, 100] == GREEN).all() == painted


def test_home_stays_where_it_was_after_a_goto(show):
    show.write(
        "show.ini", "[show]\ntransition = none\n" + "".join(f"[scene {name}]\ntype = picture\n"
                                                            for name in "abc"))
    for arguments, home in ((), "a"), (("--scene", "b"), "b"):
        with Player(show.scratch, show.folder, *arguments) as player:
            for between in (), ("reload", ):
                player.ctl("goto", "c")
                player.ctl(*between or ["status"])
                player.ctl("goto", "home")
                assert player.status()["scene"] == home


def test_a_still_board_with_a_clock_is_drawn_once_a_minute(show):
    show.write("prices.csv", "Tea,2.50\nCake,3.20\n")
    show.write(
        "show.ini",
        zone("clock", "0 0 1 .3", "type = text\nwords = {time}") + "[scene a]\n"
        + zone("prices", "0 .3 .5 .7", "type = site\npage = prices.csv\nscroll = no")
        + tile("logo", ".5 .3 .5 .7", "red", "effects = ripple\ngo = home"))
    drawn = []
    for at in 5, 185:
        show.render("--clock", "2027-03-06T10:00:30", at=at)
        drawn.append(show.stats["frames_drawn"])
    assert drawn[1] - drawn[0] == 3


@pytest.mark.parametrize("kind", ["cutout", "crop", "hatch", "site", "text", "video"])
def test_what_a_scene_leaves_bare_shows_what_lies_beneath(show, kind):
    fit = "\nfit = contain" * (kind == "video")
    show.write("show.ini", "[scene a]\ntype = picture\nimage = green.png\n"
               + zone("z", "0 0 .5 1", KINDS[kind] + fit))
    bare = (show.render() == GREEN).all(axis=2)
    assert bare[:4, :160].all() and 0.2 < bare[:, :160].mean() < 0.99


@pytest.mark.parametrize("kind", ["text", "site"])
def test_check_warns_of_text_that_is_lost_on_its_scene(show, kind):
    def warned(scene):
        show.write("show.ini", f"[show]\ntext = #222222\n[scene a]\n{scene}\n"
                   + zone("z", "0 0 1 1", KINDS[kind]))
        return 'zone "z" is hard to read' in show.check(status=None)

    assert warned("background = #111111") and warned("type = picture")
    assert not warned("background = #eeeeee") and not warned("type = picture\nimage = green.png")
    assert not warned(zone("card", "0 0 1 1", "background = white"))


def test_pins_on_a_zoom_are_judged_for_reach_as_it_opens(show):
    show.write("a.png", np.full((180, 320, 3), 90))
    places = {"high": ".5 .2", "low": ".5 .7", "small-and-low": ".1 .7 .01 .01"}
    show.write("show.ini", "[show]\nreach = 50%\n[scene a]\ntype = zoom\nimage = a.png\n" + "".join(
        f"[zone {name}]\non = {place}\ncaption = Look\n" for name, place in places.items()))
    assert show.check().splitlines() == [
        'show.ini:7: the zone "high" is out of reach: it lies above the lower 50% of the screen'
        ' (a warning: the show still plays)']
