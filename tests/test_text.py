"""Labels, clocks and tickers. tests/unit/text.c has the languages, daylight saving and steps."""
import contextlib
import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import RELEASE, ROOT, Player, compile_c, wait_for
from PIL import Image, ImageDraw, ImageFont

BAND = 640, 60
PARIS = "--set", "hours.timezone=Europe/Paris"


def write(show, *keys, head=""):
    show.write("show.ini", f"[show]\n{head}\n[scene a]\ntype = text\n" + "\n".join(keys) + "\n")


def told(show):
    return show.stats["status"]["text"]


def ink(picture):
    """What differs from the corner, from 0 to 1."""
    difference = np.abs(picture - picture[0, 0]).max(axis=2)
    return difference / difference.max()


def spans(marked):
    """Where each run of True starts and ends."""
    return np.flatnonzero(np.diff(np.r_[False, marked, False])).reshape(-1, 2)


def lines_of(picture):
    """The left and right ends of each line."""
    marks = ink(picture) > 0.3
    return np.array([np.flatnonzero(marks[top:bottom].any(axis=0))[[0, -1]]
                     for top, bottom in spans(marks.any(axis=1))])


def trimmed(coverage):
    rows, columns = np.nonzero(coverage > 0.5)
    return coverage[rows.min():rows.max() + 1, columns.min():columns.max() + 1]


def assert_reads(picture, text, size, family="Inter:medium", **shaping):
    """Pillow lays it out and draws it with neither Pango nor Cairo."""
    path = subprocess.check_output(["fc-match", "-f", "%{file}", family], text=True)
    sheet = Image.new("L", (8000, 1600))
    ImageDraw.Draw(sheet).text((200, 200), text, 255, ImageFont.truetype(path, 512), **shaping)
    expected, drawn = trimmed(np.asarray(sheet) / 255), trimmed(ink(picture))
    assert drawn.shape == pytest.approx(np.array(expected.shape) * size / 512, abs=2.5)
    expected = np.asarray(Image.fromarray(expected).resize(drawn.shape[::-1], Image.BOX))
    assert np.corrcoef(drawn.ravel(), expected.ravel())[0, 1] > 0.85


@pytest.mark.parametrize("text, family, side", [("<b>Tea</b> &amp; {x}", "Inter:medium", 0),
                                                ("مرحبا بكم", "Noto Sans Arabic", 1)])
def test_words_are_drawn_as_typed_from_their_own_side(show, text, family, side):
    write(show, f'words = "{text}"', f"font = {family.partition(':')[0]}", "background = #fed")
    picture = show.render(size=(1400, 140))
    assert_reads(picture, text, told(show)["size"], family)
    assert 30 <= abs(lines_of(picture)[:, side].max() - 1400 * side) <= 48
    assert picture.min() < 20 and told(show)["size"] > 60


def test_words_fill_their_place_in_even_lines(show):
    write(show, "words = ALL THE BOATS THAT EVER LEFT THE HARBOUR AT NOON", "align = center")
    picture = show.render(size=(640, 360))
    ends = lines_of(picture)
    assert 250 < len(trimmed(ink(picture))) < 310 and 36 < ends.min() < 100
    assert np.abs(ends.mean(axis=1) - 320).max() < 5
    # All but the last word would fit on the first line.
    first, second = np.diff(lines_of(show.render("--set", "a.size=42", size=(640, 360)))).ravel()
    assert first == pytest.approx(second, rel=0.3)


def test_lines_stay_as_typed_and_no_larger_than_asked(show):
    write(show, r"words = ONE\nTWO AND MORE", r"words = C:\\new", "size = 90", "align = right",
          head="text = #00ff00")
    picture = show.render(size=(640, 360))
    assert told(show)["lines"] == ["ONE", "TWO AND MORE", r"C:\new"] and told(show)["size"] == 45
    assert lines_of(picture)[:, 1] == pytest.approx([600] * 3, abs=4)
    assert picture.max(axis=(0, 1)).tolist() == [0, 255, 0]


def test_emoji_keep_their_colours_and_white_reads_on_white(show):
    write(show, "words = Go 🇫🇷", "text = white", "background = white", "shadow = yes")
    picture = show.render()
    red, green, blue = picture.transpose(2, 0, 1)
    assert (red > blue + 100).sum() > 500 and (blue > red + 100).sum() > 500
    assert (green[:, :150] < 110).sum() > 500


def test_a_clock_turns_on_the_minute_and_with_daylight_saving(show):
    write(show, "words = {time}", head="language = fr")
    start = *PARIS, "--clock", "2027-03-28T01:58:30", "--fps", 10
    assert_reads(show.render(*start, at=89.9), "01:59", told(show)["size"], features=["tnum"])
    assert show.stats["frames_drawn"] == 2
    assert_reads(show.render(*start, at=90), "03:00", told(show)["size"], features=["tnum"])
    assert show.stats["frames_drawn"] == 3


def test_a_date_is_drawn_once_a_day(show):
    write(show, "words = { Date }", head="language = fr")
    show.render(*PARIS, "--clock", "2027-01-01T22:00Z", "--fps", 1, at=3600)
    assert told(show)["lines"] == ["samedi 2 janvier 2027"] and show.stats["frames_drawn"] == 2


def test_a_clock_keeps_its_size_and_shows_no_time_that_it_does_not_know(show):
    write(show, "words = {time}", head="language = en")
    seen = []
    for start in ("--clock", "2027-01-02T01:11"), ("--clock", "2027-01-02T22:48"), ():
        show.render(*start)
        seen.append((" ".join(told(show)["lines"][0].split()), told(show)["size"]))
    assert seen == [(text, seen[0][1]) for text in ("1:11 AM", "10:48 PM", "‒‒:‒‒")]


def switches(player):
    """How often each of its threads has slept."""
    with contextlib.suppress(OSError):
        return [re.findall(r"ctxt_switches:\s*(\d+)", (task / "status").read_text())
                for task in Path(f"/proc/{player.process.pid}/task").iterdir()]


def rests(player, seconds=0.7):
    before = switches(player)
    time.sleep(seconds)
    return before and before == switches(player)


def test_a_still_clock_wakes_for_its_minute_alone_and_follows_a_new_time(show):
    write(show, "words = {time}")
    ahead, hold = show.scratch / "ahead", show.scratch / "hold"

    def set_clock(seconds_past_noon):
        (show.scratch / "new").write_text(str(1798891200 + seconds_past_noon - int(time.time())))
        (show.scratch / "new").replace(ahead)

    def shown():
        status = player.status()
        return status["text"]["lines"][0], status["frames_drawn"]

    set_clock(0)
    probes = ":".join(str(compile_c(ROOT / "tests/tools" / name, show.scratch, "-shared"))
                      for name in ("wall-clock.c", "slow-calls.c"))
    player = Player(show.scratch, show.folder, "--set", "hours.timezone=UTC",
                    env={"AHEAD": str(ahead), "HOLD": str(hold)})
    player.command[:1] = "env", f"LD_PRELOAD={probes}", RELEASE / "vitrine-player"
    with player:
        wait_for(lambda: rests(player))
        assert shown()[0] == "12:00"
        hold.touch()
        set_clock(3 * 3600 - 4)
        turn = time.monotonic() + 4
        player.ctl("set", "a.speed=2")
        wait_for(lambda: player.screenshot().max() == 0)  # no time, rather than a wrong one
        hold.unlink()
        wait_for(lambda: shown()[0] != "12:00" and rests(player, 0.3))
        before, frames = shown()
        time.sleep(max(turn - time.monotonic(), 0))
        wait_for(lambda: rests(player, 1.2), timeout=30)
        assert shown() == ("15:00", frames + (before == "14:59"))


def shift_between(before, after):
    """The one whole number of pixels by which all of it has moved right."""
    [shift] = [shift for shift in range(-200, 201)
               if (np.roll(before, shift, axis=1) == after)[:, 200:-200].all()]
    return shift


@pytest.mark.parametrize("line, step", [("Tea ☕ and cakes are served until five", -2),
                                        ("ברוכים הבאים למוזיאון הנמל העתיק", 2)])
def test_a_ticker_runs_by_whole_pixels_the_way_it_is_read(show, line, step):
    write(show, f"words = {line}", "ticker = yes", "text = #c00")
    first = show.render(size=BAND, at=0.5)
    assert shift_between(first, show.render(size=BAND, at=0.5 + 61 / 60)) == 61 * step
    assert show.stats["frames_drawn"] == 92 and show.stats["unwarmed"] == []


def test_a_ticker_has_no_seams(show):
    """The same few words fall differently on its pieces each time, and the loop closes in view."""
    show.write("news.txt", "Open until five\n\n" * 5)
    write(show, "file = news.txt", "ticker = yes", "text = white", "background = #fed",
          "shadow = yes", head="accent = #ff0000")
    picture = show.render(size=(1920, 60))
    dots = spans((picture == (255, 0, 0)).all(axis=2).any(axis=0))[:, 0]
    period = dots[1] - dots[0]
    assert len(dots) >= 5 and (np.diff(dots) == period).all()
    assert np.abs(picture[:, period:] - picture[:, :-period]).max() <= 1


def test_the_longest_ticker_repaints_only_its_band_from_a_few_textures(show):
    show.write("news.txt", "".join(f"Notice {number:05}: all is well\n" for number in range(2520)))
    write(show, "file = news.txt", "ticker = yes", "size = 60", "speed = 4")
    arguments = "--like", "pi3", "--fps", 5
    picture = show.render(*arguments, "--stats-from", 1, size=(640, 360), at=8)
    assert told(show)["line"] > 7 and told(show)["texture_bytes"] < 4 * 2200 * 45
    assert max(each["pixels"] for each in show.stats["passes"]) < 36 * 640 * 45
    assert (picture == show.render(*arguments, "--full-redraw", size=(640, 360), at=8)).all()


def test_a_clock_in_a_ticker_changes_with_no_jump(show):
    write(show, "words = {time} and all is well in the harbour", "ticker = yes", "seconds = yes",
          "clock = 24", head="language = en")
    start = "--set", "hours.timezone=UTC", "--clock", "2027-01-02T13:59:55", "--fps", 10
    before, after = (show.render(*start, size=BAND, at=at) for at in (4.5, 5.5))
    assert told(show)["lines"][0].startswith("14:00:00 ")
    assert (before[:, 120:300] == after[:, :180]).all() and after[:, :180].any()


def test_with_less_motion_a_ticker_turns_pages(show):
    write(show, r"words = First\n\nSecond one", "ticker = yes")
    calm = "--set", "display.reduce-motion=yes", "--fps", 10
    assert_reads(show.render(*calm, size=(900, 140), at=5.9), "Second one", told(show)["size"])
    assert show.stats["frames_drawn"] == 2
    assert_reads(show.render(*calm, size=(900, 140), at=6), "First", told(show)["size"])


def test_a_ticker_goes_on_where_it_was_left(show):
    write(show, *(f"words = Notice number {number}" for number in range(9)), "ticker = yes",
          "speed = 4", "[scene b]\ntype = picture", head="transition = none")
    show.render("--fps", 10, size=BAND, at=5.1, gestures="2.5 key Page_Down\n5 key BackSpace\n")
    assert told(show)["line"] == 4


def test_an_edited_file_shows_however_it_was_saved(show):
    show.write("News.txt", "Soup")
    write(show, "file = news.txt", head="transition = none")
    with Player(show.scratch, show.folder) as player:
        for encoding in "utf-8-sig", "utf-16", "utf-16-be":
            mark = "\ufeff" * encoding.endswith("be")
            show.write("News.txt", f"{mark}Crème 😀\r\n{encoding}\r\n\r\n".encode(encoding))
            wait_for(lambda: player.status()["text"]["lines"] == ["Crème 😀", encoding])
        assert "libicui18n" not in Path(f"/proc/{player.process.pid}/maps").read_text()
        show.write("News.txt", "Soup\nCrème".encode("cp1252"))
        wait_for(lambda: "news.txt:2: this text is not UTF-8" in str(player.status()["problems"]))
        assert player.screenshot().max() == 255
        show.write("News.txt", "")
        wait_for(lambda: player.screenshot().max() == 0 and not player.status()["problems"])

        write(show, "file = later.txt", head="transition = none")
        wait_for(lambda: "later.txt" in str(player.status()["problems"]))
        show.write("later.txt", "Here")
        wait_for(lambda: player.status()["text"]["lines"] == ["Here"])


def test_a_ticker_in_a_zone_carries_on_after_an_edit(show):
    """The new lines would take it ten minutes to get through."""
    show.write("news.txt", "Old news " * 20)
    show.write("show.ini", "[show]\n[zone news]\nat = 0, 80%, 100%, 20%\n"
                           "type = text\nfile = news.txt\nticker = yes\n"
                           "[scene a]\ntype = picture\n")
    with Player(show.scratch, show.folder) as player:
        show.write("notes.txt", "No key names this")
        time.sleep(0.5)
        assert player.status()["change"] == 1
        show.write("news.txt", "Fresh news\n" * 300 + "Old news " * 20)
        wait_for(lambda: player.status()["zones"][0]["text"]["lines"][0] == "Fresh news")
        assert player.status()["zones"][0]["text"]["line"] == 301


def test_a_zone_suits_its_scene_and_changes_with_the_language(show):
    show.write("show.ini", "[show]\nlanguages = en, de\n[scene a]\ntype = picture\n"
                           "background = #ffeedd\n[zone day]\nat = 0, 0, 1, 0.5\ntype = text\n"
                           "words = {weekday}\ngo = language\n")
    picture = show.render("--clock", "2027-01-02T12:00", "--fps", 10, at=2,
                          gestures="0.1 down 0 0.5 0.2\n0.2 up 0\n")
    [zone] = show.stats["status"]["zones"]
    assert_reads(picture, "Samstag", zone["text"]["size"])
    assert picture.min() < 20 and (picture <= picture[0, 0] + 1).all()  # and no pale edge


def test_check_names_each_fault_and_its_line(show):
    show.write("rich.txt", r"{\rtf1\ansi Soup}")
    show.write("huge.txt", "a " * 32769)
    show.write("typo.txt", "Open {soon}\nIt is {tmie}")
    faults = {
        "align = left": 'show.ini:{0}: a text needs "words = ..." or "file = ..."',
        "words = a\nfile = typo.txt": 'show.ini:{3}: a text takes "words" or "file", not both',
        "file = rich.txt": "rich.txt:1: this is rich text",
        "file = huge.txt": "huge.txt: larger than the limit of 64 KiB",
        "file = typo.txt": "typo.txt:2: {{tmie}} is shown as typed; did you mean {{time}}?",
        "words = " + "many words " * 400: "show.ini:{2}: the text is too long for its place",
        "words = " + "many words " * 130: "show.ini:{2}: the text is too small to read",
        "words = \U0010fffd": "show.ini:{2}: the text has characters that no font has",
        "words = a\nfont = Nope": 'show.ini:{3}: no font family "Nope"',
        "words = a\ntext = #777\nbackground = #999": "show.ini:{3}: the text is hard to read",
        "words = {time}": 'show.ini:{2}: no dates are known in the language "xx"',
    }
    text, expected = "[show]\nlanguage = xx\n[scene fine]\ntype = text\nwords = {x}\n", []
    for number, (keys, message) in enumerate(faults.items()):
        expected.append(message.format(*range(text.count("\n") + 1, 999)))
        text += f"[scene s{number}]\ntype = text\n{keys}\n"
    show.write("show.ini", text)
    found = show.check().splitlines()
    assert [line[:len(start)] for line, start in zip(found, expected, strict=True)] == expected
