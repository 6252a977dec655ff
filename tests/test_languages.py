"""One show in several languages, and the buttons that it puts on every scene."""
import models
import numpy as np
import pytest
from harness import Player, wait_for
from PIL import Image
from test_zones import BLUE, GREEN, RED, flat, stroke, tap, zone

HEAD = "[show]\nlanguages = en, fr, pt-BR\ntransition = none\nidle = 5\n"
SWITCH = zone("switch", "0 0 .2 .2", "go = language") + zone("french", ".8 0 .2 .2",
                                                             "go = language:FR")
FLAG = "type = picture\nimage = red.png\nimage[fr] = blue.png\nfit = cover\n"


@pytest.fixture
def show(show):
    for name, color in ("red", RED), ("green", GREEN), ("blue", BLUE):
        show.write(name + ".png", flat(color))
    return show


@pytest.mark.parametrize("taps, at, start, language, color", [([], 1, "en", "en", RED),
                                                              ([0.1], 1, "en", "fr", BLUE),
                                                              ([0.1, 0.1], 2, "en", "pt-BR", RED),
                                                              ([0.1] * 3, 3, "en", "en", RED),
                                                              ([0.9, 0.9], 2, "en", "fr", BLUE),
                                                              ([0.1], 6, "en", "en", RED),
                                                              ([], 1, "fr", "fr", BLUE),
                                                              ([0.1], 6, "fr", "fr", BLUE)])
def test_a_key_follows_the_language_until_the_idle_reset(show, taps, at, start, language, color):
    show.write("show.ini", f"{HEAD}language = {start}\n{SWITCH}[scene a]\n{FLAG}")
    got = show.render(at=at, gestures="".join(tap(n, x, 0.1) for n, x in enumerate(taps)))
    assert show.stats["status"]["language"] == language
    assert (got[60:] == color).all()


def test_any_key_may_differ(show):
    show.write(
        "show.ini",
        HEAD + "title = Tea\nTitle [FR] = Thé\nduration[fr] = 1\n[scene a]\ntype = picture\n"
        "type[pt_br] = hatch\nmodel[pt_br] = teapot\n"
        "[scene b]\ntype = picture\nwhen[fr] = 2030-01-01\n[scene c]\ntype = picture\n")
    for language, *want in map(str.split,
                               ["en Tea a picture", "fr Thé c picture", "pt-BR Tea a hatch"]):
        show.render("--set", "show.language=" + language, "--clock", "2027-01-01", at=1.5)
        assert [show.stats["status"][key] for key in ("title", "scene", "type")] == want


def test_the_visitor_keeps_their_scene_their_paint_and_their_way_back(show):
    show.write(
        "show.ini",
        HEAD + SWITCH + "[scene a]\ntype = picture\n[scene b]\ntype = picture\nkey = F2\n"
        "[scene c]\ntype = reveal\nimage = green.png\n"
        "caption = Paint\ncaption[fr] = Peignez\nkey = F3\n" + zone("flag", ".8 .3 .2 .3", FLAG))
    visit = "0 key F2\n0.2 key F3\n" + stroke(0.5, (0.2, 0.5), (0.6, 0.5))
    got = show.render(at=2, gestures=visit + tap(1, 0.1, 0.1))
    assert (got[90, 100] == GREEN).all() and (got[90, 300] == BLUE).all()
    french = show.render("--set", "show.language=fr", at=2, gestures=visit)
    assert np.array_equal(got[60:], french[60:])
    show.render(at=2, gestures=visit + tap(1, 0.1, 0.1) + "1.5 key BackSpace")
    assert show.stats["status"]["scene"] == "b"


def test_an_operator_changes_it_and_it_outlasts_a_reload(show):
    show.write("show.ini", f"{HEAD}[scene a]\n{FLAG}")
    with Player(show.scratch, show.folder) as player:
        player.ctl("goto", "language:fr")
        assert (player.screenshot() == BLUE).all()
        player.ctl("set", "a.image[fr]=green.png")
        assert (player.screenshot() == GREEN).all()
        player.ctl("reload")
        wait_for(lambda: (player.screenshot() == BLUE).all())
        player.ctl("set", "show.language=en")
        assert (player.screenshot() == RED).all() and player.status()["language"] == "en"
        assert "the show's languages are en, fr, pt-BR" in player.ctl("goto", "language:de",
                                                                      status=1).stderr


def test_setting_it_is_answered_only_when_the_new_picture_is_up(show):
    Image.new("RGB", (4000, 3000), BLUE).save(show.folder / "blue.png")  # slow to decode
    show.write("show.ini", f"{HEAD}[scene a]\n{FLAG}")
    with Player(show.scratch, show.folder) as player:
        player.ctl("goto", "a")
        player.ctl("set", "show.language=fr")
        assert (player.screenshot() == BLUE).all()


def test_the_shows_buttons_are_wherever_they_lead_somewhere_new(show):
    def buttons(keys, scene, language="en"):
        show.write("show.ini", HEAD + keys)
        return show.render("--set", "show.language=" + language,
                           gestures="0 key Right" if scene == "b" else "", at=0.5, size=(640, 360))

    a, b = "[scene a]\ntype = picture\n", "[scene b]\ntype = picture\n"
    shared = (
        "button = Home -> home\nbutton = English -> language:en\nbutton = Français -> language:fr\n"
        "button[fr] = Accueil -> home\n")
    french = "button = Français -> language\n"
    assert np.array_equal(buttons(shared + a + b, "a"), buttons(a + french + b, "a"))
    assert np.array_equal(buttons(shared + a + b, "b"),
                          buttons(a + b + "button = Home -> a\n" + french, "b"))
    assert np.array_equal(buttons(shared + a + b, "b", "fr"),
                          buttons(a + b + "button = Accueil -> a\n", "b"))
    own = "button = Menu -> a\n"
    assert np.array_equal(buttons(shared + a + b + own, "b"), buttons(a + b + own + french, "b"))
    assert buttons(shared + a + b, "a").max() > 200


def test_a_scene_called_reset_or_language_wins(show):
    show.write("show.ini",
               HEAD + SWITCH + "[scene a]\ntype = picture\n[scene language]\ntype = picture\n")
    show.render(at=1, gestures=tap(0, 0.1, 0.1))
    assert (show.stats["status"]["scene"], show.stats["status"]["language"]) == ("language", "en")


def test_check_lists_what_is_untranslated_and_loads_every_language(show):
    show.write("cut.png", b"\x89PNG\r\n\x1a\n")
    show.write(
        "show.ini",
        HEAD + "[scene a]\ntype = picture\nimage[fr] = cut.png\ncaption = Tea\ncaption[fr] = Thé\n"
        + zone("clock", "0 0 .5 .5", "type = text\nwords = {time}")
        + zone("label", ".5 0 .5 .5", "type = text\nwords = Open"))
    said = show.check().splitlines()
    for line, want in zip(said, [
            '7: cannot show "cut.png"', "8: caption is not translated: add caption[pt-BR]",
            "17: words is not translated: add words[fr], words[pt-BR]"
    ], strict=True):
        assert line.startswith("show.ini:" + want)


@pytest.mark.parametrize("head, key, message", [
    ("languages = en, French", "", '2: a language is a code such as en, fr or pt-BR, not "French"'),
    ("languages = en, EN", "", "2: the language en is listed twice"),
    ("languages = en\nlanguage = fr", "", '3: no language "fr" (the show\'s languages are en)'),
    ("languages = en, fr", "caption[de] = Tee",
     '5: no language "de" (the show\'s languages are en, fr)'),
    ("idle = 5", "caption[fr] = Thé", '5: no language "fr"; list the show\'s in [show]'),
    ("languages = en, fr", "image[fr] = gone.png", '5: no file "gone.png"'),
    ("languages = en, fr\nidle[fr] = long", "", "3: idle must be a time"),
    ("languages = en, fr\nbutton = Out -> exit", "", '3: no scene "exit"'),
], ids=range(8))
def test_mistakes_are_named(show, head, key, message):
    show.write("show.ini", f"[show]\n{head}\n[scene a]\ntype = picture\n{key}\n")
    said = [line for line in show.check("--quick").splitlines() if "a warning" not in line]
    assert len(said) == 1 and said[0].startswith("show.ini:" + message), said


def test_a_default_that_a_scene_chose_for_itself_outlasts_a_change(show):
    show.write("ring.obj", models.obj(*models.torus()))
    show.write("show.ini", HEAD + SWITCH + "[scene a]\ntype = hatch\nmodel = ring.obj\nspin = 0\n")
    assert np.array_equal(show.render(at=1, gestures=tap(0, 0.1, 0.1)), show.render(at=1))
    assert not np.array_equal(show.render(), show.render("--set", "a.outline=no"))


@pytest.mark.parametrize("start", ["en", "fr"])
@pytest.mark.parametrize("keys, line, key", [
    ("type[fr] = picture", 5, "type"), ("type = video\nvideo[fr] = red.png", 6, "video"),
    ("[zone z]\nat[fr] = 0 0 1 1", 6, "at")])
def test_a_key_that_is_needed_is_needed_in_every_language(show, start, keys, line, key):
    show.write(
        "show.ini",
        f"[show]\nlanguages = de, en, fr\nlanguage = {start}\n[scene a]\n{keys}\n")
    assert show.check("--quick") == (
        f"show.ini:{line}: {key}[fr] serves that language alone: "
        f'add "{key} = ..." for the others\n')
