"""Captions and buttons."""
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from widgets import SIZE, Script, bounds, coloured, contrast

LIGHT, ACCENT = (250, 247, 242), (255, 199, 87)
BUTTON = (400, 429)
BUTTONS = """[show]
transition = none
[scene first]
type = picture
background = #000080
button = Read more -> third
[scene second]
type = picture
[scene third]
type = picture
"""


def captioned(show, text, *arguments, background="#000080", size=SIZE):
    show.write("show.ini", f"[scene a]\ntype = picture\nbackground = {background}\n"
                           f"caption = {text}\n")
    return show.render(*arguments, size=size)


def ink(picture):
    return picture[..., 0] > 150


def test_capitals_stand_as_high_on_their_plate_in_palatino_as_in_inter(show):
    def middle(font):
        picture = captioned(show, "HELLO", "--set", f"show.font={font}", size=(1920, 1080))
        letters = np.flatnonzero(ink(picture).any(axis=1))
        plate = np.flatnonzero((picture != picture[0, 0]).any(axis=(1, 2)))
        return (letters[0] + letters[-1] - plate[0] - plate[-1]) / 2

    assert middle("P052") == pytest.approx(middle("Inter"), abs=1)


def face_with(character):
    """An installed face, given a character map that holds only this one."""
    face = Path(subprocess.check_output(["fc-match", "-f", "%{file}", "Noto Sans Hebrew"],
                                        text=True)).read_bytes()
    table = struct.pack(">4HI2H6I", 0, 1, 3, 10, 12, 12, 0, 28, 0, 1, character, character, 20)
    entry = face.index(b"cmap") + 8
    return face[:entry] + struct.pack(">2I", len(face), len(table)) + face[entry + 8:] + table


@pytest.mark.parametrize("script, scene", [
    (Script().tap(BUTTON), "third"),
    (Script().drag(BUTTON, (408, 433)), "third"),
    (Script().hover(BUTTON).add("press").add("release"), "third"),
    (Script().keys("Tab", "Return"), "third"),
    (Script().keys("Shift+Tab", "space"), "third"),
    (Script().keys("Tab", "Tab", "Return"), "third"),
    (Script().touch("down", BUTTON), "first"),
    (Script().drag(BUTTON, (400, 300), BUTTON), "first"),
    (Script().drag((400, 300), BUTTON), "first"),
    (Script().touch("down", BUTTON).add("cancel 0"), "first"),
    (Script().keys("Return"), "first"),
    (Script().keys("Tab", "Right"), "first"),
    (Script().keys("Tab", "Escape", "Right"), "second"),
], ids=lambda value: value if isinstance(value, str) else
    "-".join(line.split()[1 + (" key " in line)] for line in value.text.splitlines()))
def test_what_presses_a_button(show, script, scene):
    show.write("show.ini", BUTTONS)
    script.play(show, settle=0.05)
    assert show.stats["status"]["scene"] == scene


def test_a_button_fits_a_finger_and_shows_the_focus(show):
    show.write("show.ini", BUTTONS)
    plain = Script().play(show, settle=0)
    left, top, right, bottom = bounds(~coloured(plain, (0, 0, 128), 0))
    assert bottom - top >= 48 and abs(left + right - SIZE[0]) <= 1
    assert not coloured(plain, ACCENT).any()
    ring = bounds(coloured(Script().keys("Tab").play(show), ACCENT))
    assert ring[0] < left and ring[1] < top and ring[2] > right and ring[3] > bottom


def test_a_button_is_a_true_pill(show):
    show.write("show.ini", BUTTONS.replace("#000080", "#ffffff"))
    picture = show.render(size=(1920, 1080))
    left, top, right, bottom = bounds((picture != 255).any(axis=2))
    radius = (bottom - top) / 2
    y, x = np.mgrid[top:bottom, left:left + int(radius) - 4] + 0.5
    depth = radius - np.hypot(x - left - radius, y - top - radius)
    outer, inner = (np.clip(depth - rim + 0.5, 0, 1) for rim in (0, 2))
    rim = 0.7 * 0.075 * 255 + 0.3 * 255
    expected = 255 * (1 - outer) + outer * (rim * (1 - inner) + LIGHT[0] * inner)
    assert abs(picture[top:bottom, left:left + int(radius) - 4, 0] - expected).max() < 3


def test_a_caption_is_legible_over_white(show):
    picture = captioned(show, "Hello", background="#ffffff")
    left, top, right, bottom = bounds((picture != 255).any(axis=2))
    plate = picture[(top + bottom) // 2, left + 6]
    brightest = picture[top + 8:bottom - 8, left + 14:right - 14].reshape(-1, 3).max(axis=0)
    assert contrast(brightest, plate) > 7


def test_markup_stays_text(show):
    def width(text):
        left, _, right, _ = bounds(ink(captioned(show, text)))
        return right - left
    assert width("<b>x</b> &amp") > 4 * width("x&")


def test_hebrew_runs_from_the_right(show):
    marks = ink(captioned(show, "שלום____"))
    left, top, right, _ = bounds(marks)
    assert not marks[top:top + 8, left:left + 30].any()
    assert marks[top:top + 8, right - 30:right].any()


def test_other_scripts_get_their_own_letters(show):
    """A missing glyph is a box of fixed size, so a dash and a dense sign would be as tall."""
    def height(text):
        _, top, _, bottom = bounds(ink(captioned(show, text)))
        return bottom - top
    assert height("一") <= 4 and height("ـ") <= 4 and height("漢") >= 20


@pytest.mark.parametrize("size", [SIZE, (480, 800), (64, 48)])
def test_a_long_caption_wraps_and_is_cut_with_a_warning(show, size):
    show.write("show.ini", BUTTONS + f"button = {'Long ' * 30}-> back\n" * 6)
    picture = show.render("--scene", "third", "--set", "third.caption=" + "word " * 900,
                          size=size)
    left, top, right, bottom = bounds(picture.any(axis=2))
    assert 0 < left and right < size[0] and 0 <= top and bottom < size[1]
    assert any("too long for this screen" in text for text in show.stats["status"]["problems"])


def test_no_line_of_a_caption_is_dropped_in_silence(show):
    """Each is one stroke, and they shrink to fit until they are cut."""
    for count in 5, 7, 40:
        picture = captioned(show, "\u2029".join("—" * count))
        strokes = (np.diff(ink(picture).any(axis=1).astype(int)) == 1).sum()
        warned = any("too long" in text for text in show.stats["status"]["problems"])
        assert (warned, strokes == count) == (count == 40, count != 40)


def test_a_caption_is_drawn_once_and_the_same_in_half_precision(show):
    text = "Sphinx of black quartz, judge my vow; pack my box with five dozen liquor jugs"
    full = captioned(show, text, size=(1920, 1080))
    half = show.render("--like", "mali400", size=(1920, 1080), at=1)
    assert show.stats["precision_bits"] == 10 and show.stats["frames_drawn"] == 1
    assert ink(full).sum() > 5000 and abs(full - half).max() <= 8


def test_the_shows_own_face_fills_a_gap_but_never_through_a_link(show, tmp_path):
    def lacking():
        captioned(show, "\U0010fffd")
        return any("no font has" in text for text in show.stats["status"]["problems"])
    (tmp_path / "outside.ttf").write_bytes(face_with(0x10fffd))
    show.write("Fonts/broken.ttf", face_with(0x10fffd)[:300])
    (show.folder / "Fonts/link.ttf").symlink_to(tmp_path / "outside.ttf")
    assert lacking()
    show.write("Fonts/signs/Own.TTF", face_with(0x10fffd))
    assert not lacking()


def test_emoji_and_flags_keep_their_colours_in_captions_and_buttons(show):
    show.write("show.ini", "[scene a]\ntype = picture\nbackground = #808080\n"
                           "caption = \U0001f499 and\nbutton = \U0001f1ef\U0001f1f5 Next -> a\n")
    red, green, blue = np.moveaxis(show.render(size=SIZE), 2, 0)
    heart, sun = np.nonzero(blue > red + 100)[1], np.nonzero(red > green + 100)[1]
    assert len(heart) > 150 and len(sun) > 20 and heart.max() < sun.min()


@pytest.mark.parametrize("font", ["Inter", "DejaVu Sans"])
def test_an_emoji_is_in_colour_though_a_text_face_has_its_outline(show, font):
    """A green circle, a red heart, and a blue key."""
    picture = captioned(show, "\U0001f7e2 \u2764\ufe0f 1\ufe0f\u20e3", "--set", f"show.font={font}",
                        background="#808080")
    red, green, blue = np.moveaxis(picture, 2, 0)
    places = [np.nonzero(mask)[1] for mask in (green > blue + 60, red > green + 100,
                                               blue > red + 35)]
    assert min(map(len, places)) > 100
    assert places[0].max() < places[1].min() and places[1].max() < places[2].min()


@pytest.mark.parametrize("text, accent, background", [
    ("#14284b", "#a3123a", "#000000"), ("#f4efe4", "#101030", "#ffffff"),
    ("#777777", "#777777", "#777777"), ("#ff0000", None, "#ffffff"), (None, "#ffffff", "#ffffff")])
def test_any_brand_reads_on_any_picture(show, text, accent, background):
    keys = "".join(f"{key} = {value}\n" for key, value in (("text", text), ("accent", accent))
                   if value)
    scene = f"[show]\n{keys}[scene a]\ntype = picture\nbackground = {background}\n"
    show.write("show.ini", scene + "caption = ██\n")
    letter, plate = Script().play(show, settle=0)[(429, 408), 405]
    show.write("show.ini", scene + "button = ██ -> a\n")
    for script in Script(), Script().touch("down", BUTTON):
        sign, pill = script.play(show, settle=0)[(429, 411), 405]
        assert contrast(letter, plate) >= 4.5 and contrast(sign, pill) >= 4.5
        assert "#%02x%02x%02x" % tuple(letter) == (text or "#faf7f2")
        assert not accent or ("#%02x%02x%02x" % tuple(pill) == accent) == (not script.text) \
            or text == accent


def test_labels_are_set_in_the_shows_font_and_language(show):
    def letters(text, *keys):
        return ink(captioned(show, text, *(f"--set=show.{key}" for key in keys)))
    left, _, right, _ = bounds(letters("iiiiiiii"))
    wide = bounds(letters("iiiiiiii", "font=noto sans mono"))
    assert wide[2] - wide[0] > 2 * (right - left)
    serbian, russian = (letters("б", "font=Noto Serif", f"language={tag}") for tag in ("sr", "ru"))
    assert (serbian != russian).any()


def test_an_unknown_font_is_named_once(show):
    show.write("show.ini", "[show]\nfont = Garamont\n[scene a]\ntype = picture\ncaption = A\n"
                           "[zone b]\non = 0.5, 0.5\ncaption = B\n")
    assert show.check(status=None).count('show.ini:2: no font family "Garamont"') == 1
    assert ink(show.render(size=SIZE)[400:]).any()


def test_a_scenes_buttons_and_the_shows_all_stand_above_a_ticker(show):
    def six(first):
        return "".join(f"button = {i} -> s{i}\n" for i in range(first, first + 6))
    show.write("show.ini", f"[show]\ntransition = none\n{six(6)}"
               "[zone band]\nat = 0, 90%, 100%, 10%\nbackground = #000080\n"
               f"[scene a]\ntype = picture\n{six(0)}" +
               "".join(f"[scene s{i}]\ntype = picture\n" for i in range(12)))
    _, top, _, bottom = bounds(coloured(Script().play(show), LIGHT))
    assert bottom < 432 and bottom - top > 96
    Script().keys(*["Tab"] * 12, "Return").play(show)
    assert show.stats["status"]["scene"] == "s11"
