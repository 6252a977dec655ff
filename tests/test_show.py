"""show.ini, unit.ini and bare folders, clean and as people really save them."""
import json
import re
import unicodedata

import numpy as np
import pytest
from harness import vitrine

RED, GREEN, BLUE = (200, 30, 30), (30, 200, 30), (30, 30, 200)
SMALL = (64, 36)


def flat(color):
    return np.full((18, 32, 3), color)


def test_every_mistake_is_listed_with_its_line(show):
    show.write("painted.png", flat(RED))
    lines = [
        ("title = stray", 'stands before any [section]'),
        ("[show]", None),
        ("idel = 30", '[show] has no key "idel"; did you mean "idle"?'),
        ("attract = carr", 'no scene "carr"; did you mean "car"?'),
        ("transition = faed", 'one of sheets, fade, none, not "faed"; did you mean "fade"?'),
        ("duration = soon", "a time such as 30s"),
        ("[scene car]", None),
        ("type = reveal", None),
        ("image = Paintd.png", 'no file "Paintd.png"; did you mean "painted.png"?'),
        ("radius = 7", "radius must be a number from 0.01 to 1"),
        ("zoom = 1,500", 'not "1,500"'),
        ("effects = riple, ghost", 'no effect "riple"'),
        ("ghost.siez = 0.1", 'did you mean "ghost.size"?'),
        ("button = More -> stroy", 'no scene "stroy"; did you mean "story"?'),
        ("background = reddish", "a colour such as"),
        ("paint = stay", None),
        ("paint = fade", "paint was already given on line 16"),
        ("when = Tuseday", 'did you mean "tuesday"?'),
        ("key = F99", 'no key "F99"'),
        ("base = ../outside.png", "outside the show's folder"),
        ("just words", 'expected "key = value"'),
        ("[scene story]", 'needs a line such as "type = picture"'),
        ("[scene Car]", 'there is already a scene "Car" on line 7'),
        ("[scene b]", None),
        ("type = pictrue", 'did you mean "picture"?'),
        ("[scene c]", 'a reveal scene needs "image = ..."'),
        ("type = reveal", None),
        ("[display]", "a screen's settings go in unit.ini"),
        ("[scene d", "must end with ]"),
    ]
    show.write("show.ini", "\n".join(line for line, _ in lines))
    listed = show.check().splitlines()
    wanted = [(number, cause) for number, (_, cause) in enumerate(lines, 1) if cause]
    assert len(listed) == len(wanted), "\n".join(listed)
    for problem, (number, cause) in zip(listed, wanted):
        assert problem.startswith(f"show.ini:{number}: ") and cause in problem
    assert json.loads(show.check("--json"))["errors"] == listed
    assert listed[0] in vitrine("render", show.folder, "--stats", status=1).stderr


def test_a_show_saved_on_windows_and_a_mac_plays_as_the_clean_one(show):
    picture = np.random.default_rng(1).integers(0, 256, (20, 20, 3))
    show.write("art/café noir.png", picture)
    show.write("show.ini", "[scene a]\ntype = picture\nimage = art/café noir.png\nfit = contain\n"
                           "background = #ffaa00\ncrop = 0, 0, 0.5, 1\n")
    clean = show.render(size=SMALL)
    assert tuple(clean[0, 0]) == (255, 170, 0) and clean[:, 32].std() > 20

    (show.folder / "show.ini").unlink()
    (show.folder / "art/café noir.png").rename(
        show.folder / "art" / unicodedata.normalize("NFD", "CAFÉ noir.PNG"))
    show.write("Show.INI.txt", "\ufeff; notes\r\n[ Scene  A ] ; first\r\n  Type=Picture  # note\r\n"
               '\tIMAGE\u00a0= "Art\\café noir.png"  ; quoted\r\n    fit : Contain\r\n'
               "  background = #FA0\r\n  crop = 0; 0; 0,5; 100%\r\n")
    assert np.array_equal(show.render(size=SMALL), clean)


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u3000"], ids=["no-break", "thin", "wide"])
def test_any_space_is_a_space_except_in_what_visitors_read(show, space):
    text = """[show]
languages = en,_fr
font = Noto_Serif
idle = 1_min
attract = first one
[scene_first_one]
type = picture
image = shot at 9.00 AM.png
crop = 0,_0,_50_%,_1
effects = ripple,_ghost
when = Mon-Sun_00:00_-_24:00
button = On ->_second_one
button[fr] = Suite ->_second_one
[zone spot]
on = 0.25,_0.5
go = second_one
[scene second one]
type = draw
palette = #c82828,_#283cc8
duration = 2_min
"""
    pictures = []
    for each in " ", space:
        for old in show.folder.glob("*.png"):
            old.unlink()
        show.write(f"shot at 9.00{each}AM.png", np.arange(1200).reshape(20, 20, 3) % 256)
        show.write("show.ini", f"{text}[zone z]\nat = 0, 0, 0.5, 0.5\ntype = text\n"
                   f"words = 5{each}€\nwords[fr] = 5{each}€\n".replace("_", each))
        assert show.check(status=0) == "2 scenes, all fine\n"
        pictures.append([show.render("--scene", name, "--clock", "2027-05-15T10:40")
                         for name in ("first one", "second one")])
    (first, second), (first_again, second_again) = pictures
    assert np.array_equal(first, first_again)
    is_as_wide = space == "\u00a0"  # the price keeps its space
    assert np.array_equal(second, second_again) == is_as_wide


@pytest.mark.parametrize("encoding, line", [("cp1252", 3), ("utf-16", 1)])
def test_text_that_is_not_utf8_says_so(show, encoding, line):
    show.write("show.ini", "[scene a]\ntype = picture\ncaption = Café\n".encode(encoding))
    assert show.check().startswith(f"show.ini:{line}: this text is not UTF-8")


def test_long_lines_long_names_and_quoted_semicolons_stay_whole(show):
    title, name = "Regardez ; touchez " * 30 + "!", "展示" * 25
    show.write("show.ini", f'[show]\ntitle = "{title}" ; comment\n[scene {name}]\ntype = picture\n')
    show.render(size=SMALL)
    assert (show.stats["status"]["title"], show.stats["status"]["scene"]) == (title, name)


def test_words_that_a_french_semicolon_cuts_short_are_named(show):
    show.write("show.ini", """[show]
languages = en, fr
[scene a]
type = text ; no words here
words = Rain  ; set well apart
words[fr] = Il pleut ; il fait beau
caption = Open ; closed
caption[fr] = "Ouvert ; fermé" ; quoted
""".replace("\n", "\r\n"))
    assert re.findall(r'(\d+): the words end at " ;"', show.check()) == ["6"]
    for space in " \u00a0":  # a word processor puts a no-break one there
        show.write("show.ini",
                   f"[scene a]\ntype = text\nwords = Fermé{space}; à demain\ncaption = Open ; why")
        assert re.findall(r'(\d+): the words end at " ;"', show.check()) == ["3"]


def test_a_link_cannot_lead_out_of_the_show(show):
    show.write("../secret.png", flat(RED))
    (show.folder / "a.png").symlink_to(show.scratch / "secret.png")
    show.write("show.ini", "[scene a]\ntype = picture\nimage = a.png\n"
                           f"[scene b]\ntype = picture\nimage = {show.scratch}/secret.png\n"
                           "[scene c]\ntype = picture\nimage = C:\\Users\\me\\a.png\n")
    assert show.check().count("outside the show's folder") == 3


def test_a_bare_folder_plays_in_natural_order_and_ignores_litter(show):
    for name, color in ("img10.png", BLUE), ("IMG2.PNG", GREEN), ("img01.png", RED):
        show.write(name, flat(color))
    for name in "._img2.png", ".DS_Store", "Thumbs.db", "System Volume Information/x", "notes.txt":
        show.write(name, b"\0\5\26\7")
    assert "3 scenes" in show.check(status=0)
    for at, color in (9, RED), (12, GREEN), (22, BLUE), (32, RED):
        assert tuple(show.render(size=SMALL, at=at)[18, 32]) == color


def test_a_single_picture_plays_and_ripples(show):
    path = show.write("photo.png", np.random.default_rng(2).integers(0, 256, (36, 64, 3)))
    show.folder = path
    still = show.render(size=SMALL, at=0.5)
    assert show.stats["frames_drawn"] == 1
    touched = show.render(size=SMALL, at=0.5, gestures="0 down 0 .3 .5\n.4 move 0 .7 .5\n")
    assert not np.array_equal(still, touched)


def test_set_overrides_a_key_and_mends_a_bad_one(show):
    show.write("show.ini", "[scene a.b]\ntype = picture\nbackground = nonsense\n")
    assert tuple(show.render("--set", "a.b.background=#102030", size=SMALL)[0, 0]) == (16, 32, 48)
    for assignment, cause in [("a.b.fti=cover", 'did you mean "fit"'), ("x.fit=1", 'no scene "x"'),
                              ("display.rotate=45", "one of 0, 90, 180, 270")]:
        done = vitrine("render", show.folder, "--stats", "--set", assignment, status=1)
        assert cause in done.stderr


def test_the_units_mistakes_are_listed_and_its_secrets_are_not(show):
    show.write("show.ini", "[scene a]\ntype = picture\n")
    unit = show.write("../unit.ini", "[unit]\npin = 98x76\n[display]\nrotat = 90\nmode = big\n"
                                     "[hours]\ntimezone = Europe/Londn\nopen = Mon 9-5\n[remot]\n")
    listed = show.check("--unit", unit)
    assert [line.split(": ")[0] for line in listed.splitlines()] == [
        f"unit.ini:{number}" for number in (2, 4, 5, 7, 8, 9)]
    assert '"rotate"?' in listed and '"Europe/London"?' in listed and "98x76" not in listed


@pytest.mark.parametrize("text, cause", [
    ("; padding\n" * 110_000, "larger than the limit"),
    ("[scene a]\ncaption = " + "x" * 9000, "longer than the limit"),
    ("".join(f"[scene {n}]\ntype=picture\n" for n in range(20_001)), "limit of 20000 scenes"),
    ("nonsense\n" * 50_000, "too many problems"),
], ids=["file", "line", "scenes", "problems"])
def test_input_past_a_limit_is_refused(show, text, cause):
    show.write("show.ini", text)
    assert cause in vitrine("render", show.folder, "--stats", status=1).stderr or (
        cause in show.check())


@pytest.mark.parametrize("value", ["1", "cec1", ""])
def test_cec_is_a_word_or_a_device(show, value):
    unit = show.write("unit.ini", f"[display]\ncec = {value}\n")
    assert "unit.ini:2: cec must be auto, no, or a device" in vitrine(
        "hours", "--unit", unit, status=1).stderr
