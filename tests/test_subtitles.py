"""Subtitles: their times against FFmpeg's, their place, their language and their faults."""

import json

import numpy as np
import pytest
from clips import encode, ffmpeg
from harness import ROOT, Player, compile_c, vitrine, wait_for

SIZE = (640, 360)
BLUE = (0, 0, 255)
FILM = "[scene film]\ntype = video\nvideo = {}\n"
SRT = """1
00:00:01,000 --> 00:00:02,000
One & <b>two</b>,
a < b {ok}

2
00:00:01,500 --> 00:00:03,250
{\\an8}<i>Ça va</i>
"""
FIRST, SECOND = "One & two,\na < b {ok}", "Ça va"
VTT = """WEBVTT - a title

NOTE nobody
sees this

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.000 align:center line:-1
<v Ann>One &amp; <b>two</b>,
a &lt; b {ok}

00:01.500 --> 00:03.250 line:5%
<i>Ça va</i>
"""


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A frame each two seconds, so that cues cannot ride on frames."""
    return encode(tmp_path_factory.mktemp("film") / "a.mkv", np.full((4, 36, 64, 3), BLUE),
                  "-c:v", "png", rate=0.5)


def write(show, plain, subtitles, more="", head=""):
    show.write("a.mkv", plain.read_bytes())
    show.write("a.srt", subtitles)
    show.write("show.ini", head + FILM.format("a.mkv") + "subtitles = a.srt\n" + more)


def said(show, at, *arguments):
    show.render(*arguments, at=at)
    return show.stats["status"].get("subtitles")


def rows_drawn(picture, behind=BLUE):
    return np.flatnonzero((np.abs(picture.astype(int) - behind).max(axis=2) > 40).any(axis=1))


@pytest.mark.parametrize("text", [
    VTT, b"\xef\xbb\xbf" + SRT.replace("\n", "\r\n").encode(), SRT.encode("utf-16"),
    SRT.replace("\n\n", "\n").replace(",000", ".0").replace("00:00:0", "0:0:").rstrip()],
    ids=["vtt", "bom", "utf-16", "careless"])
def test_every_way_of_saving_draws_the_same(show, plain, text):
    write(show, plain, SRT)
    expected = show.render(size=SIZE, at=1.75)
    assert show.stats["status"]["subtitles"] == [FIRST, SECOND]
    rows = rows_drawn(expected)
    assert rows[0] < 30 and rows[-1] > 320 and not ((rows > 80) & (rows < 260)).any()
    show.write("a.srt", text)
    assert (show.render(size=SIZE, at=1.75) == expected).all()


def test_cues_come_and_go_when_ffmpeg_draws_them(show, plain):
    write(show, plain, SRT)
    times = 0.95, 1.05, 1.55, 2.05, 3.2, 3.3
    for time in times:
        reference = np.frombuffer(ffmpeg(
            "-f", "lavfi", "-i", "color=blue:s=320x180:r=20", "-vf",
            f"subtitles={show.folder}/a.srt", "-ss", time, "-frames", 1, "-f", "rawvideo",
            "-pix_fmt", "rgb24", "-"), np.uint8).reshape(180, 320, 3)
        ours, theirs = rows_drawn(show.render(at=time)), rows_drawn(reference)
        assert [(ours < 90).any(), (ours > 90).any()] == [(theirs < 90).any(), (theirs > 90).any()]
        assert (ours.size > 0) == (1 < time < 3.25)


ROLLING = """WEBVTT
Kind: captions

00:00:00.160 --> 00:00:01.000 align:start position:0%
\x20
open<00:00:00.480><c> C:\\new</c>

00:00:01.000 --> 00:00:01.010 align:start position:0%
flash
\x20

00:00:01.010 --> 00:00:05.000 align:start position:0%
again

00:00:01.010 --> 00:00:05.000
again
"""


def test_rolling_captions_neither_flash_nor_stammer(show, plain):
    write(show, plain, ROLLING)
    assert said(show, 1, "--fps", 2) == ["open C:\\new"] and not show.stats["status"]["problems"]
    assert said(show, 1.5, "--fps", 2) == ["again"]


def test_with_no_room_for_all_the_earliest_cue_gives_way(show, plain):
    cues = [f"0:0:0,{start} --> 0:0:5\n" + f"{word}\n" * 20 + "\n"
            for start, word in enumerate(["Earliest", "Second", "Last"])]
    pictures = []
    for text in "".join(cues), cues[-1]:
        write(show, plain, text, "controls = yes\n")
        pictures.append(show.render("--fps", 2, size=(640, 200), at=0.5))
    assert (pictures[0] == pictures[1]).all() and rows_drawn(pictures[0])[0] < 120


def test_they_keep_clear_of_buttons_and_lie_above_effects(show, plain):
    write(show, plain, "0:00:00,0 --> 0:00:05,0\nSome more words\n", "button = Home -> home\n")
    both = show.render(size=SIZE, at=1)
    without = show.render("--set", "film.subtitles=none", size=SIZE, at=1)
    ours = np.flatnonzero((both != without).any(axis=(1, 2)))
    assert ours.size > 10 and ours[-1] < rows_drawn(without)[0]
    hatched = show.render("--set", "film.effects=hatch", size=SIZE, at=1)
    ink = (both[ours] > 240).all(axis=2)
    assert ink.sum() > 50 and (hatched[ours][ink] > 235).all()


def test_they_rise_above_the_controls(show, plain):
    write(show, plain, "00:00:00,000 --> 00:00:08,000\nWords\n", "controls = yes\n")
    tap = "0.2 down 0 .5 .2\n0.3 up 0\n"
    both = show.render(size=SIZE, at=1, gestures=tap)
    without = show.render("--set", "film.subtitles=none", size=SIZE, at=1, gestures=tap)
    ours = np.flatnonzero((both != without).any(axis=(1, 2)))
    controls = rows_drawn(without)
    assert ours.size > 10 and ours[-1] < controls[controls > 240][0]


@pytest.mark.parametrize("name, codecs", [("b.mkv", ["-c:s", "ass", "-output_ts_offset", 7]),
                                          ("b.mp4", ["-c:s", "mov_text"])])
def test_a_clips_own_track_is_chosen_by_language(show, plain, name, codecs):
    tracks = []
    for index, code in enumerate(["eng", "fre", "deu"]):
        path = show.write(f"{code}.srt", f"1\n00:00:01,000 --> 00:00:02,000\nIn {code}\n")
        tracks = ["-i", path] + tracks + ["-map", 3 - index, f"-metadata:s:s:{index}",
                                          f"language={code}"]
    ffmpeg("-i", plain, *tracks, "-map", 0, "-c:v", "copy", *codecs, show.folder / name)
    show.write("show.ini", "[show]\nlanguages = fr-CA, de, it\n" + FILM.format(name))
    assert said(show, 1.05) == ["In fre"]
    assert said(show, 1.95, "--set", "show.language=de") == ["In deu"]
    assert said(show, 1.5, "--set", "show.language=it") == []
    assert said(show, 1.5, "--set", "film.subtitles=none") is None
    assert not show.stats["status"]["problems"]
    unshown = (f'show.ini:5: the subtitles in "{name}":'
               " no language of the show chooses track 1 (en);")
    assert said(show, 0) == [] and unshown in show.stats["status"]["problems"][0]
    assert unshown in show.check()


@pytest.mark.parametrize("name, codec", [("a.mkv", "srt"), ("a.mp4", "mov_text")])
def test_a_long_film_has_its_first_subtitles_before_the_rest_is_read(show, name, codec):
    noise = np.random.default_rng(1).integers(0, 256, (200, 72, 128, 3))
    film = encode(show.scratch / "film.mkv", noise, "-c:v", "mjpeg", "-q", 1, rate=1)
    cues = show.scratch / "a.srt"
    cues.write_text("".join(f"{number}\n00:0{start},000 --> 00:0{end},000\n{text}\n\n"
                            for number, (start, end, text) in enumerate([
                                ("0:00", "1:00", "First"), ("1:50", "1:52", "Middle"),
                                ("3:10", "3:19", "Last")], 1)))
    ffmpeg("-i", film, "-i", cues, "-c:v", "copy", "-c:s", codec, show.folder / name)
    show.write("show.ini", FILM.format(name))
    (hold := show.scratch / "hold").touch()
    card = {"LD_PRELOAD": str(compile_c(ROOT / "tests/tools/slow-card.c", show.scratch, "-shared")),
            "SLOW": str(show.folder / name), "HOLD": str(hold),
            "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}
    with Player(show.scratch, show.folder, env=card) as player:
        try:
            wait_for(lambda: player.status().get("subtitles") == ["First"], 30)
        finally:
            hold.unlink()
    assert said(show, 195, "--fps", 1) == ["Last"] and not show.stats["status"]["problems"]


def test_in_a_bare_folder_a_clip_takes_the_subtitles_of_its_name(show, plain):
    show.write("film.png", np.zeros((9, 16, 3)))
    for name in "film.mkv", "sub/Other.mkv":
        show.write(name, plain.read_bytes())
    for name in "Film.SRT", "film.de.srt", "sub/other.pt_BR.vtt", "stray.srt":
        show.write(name, f"0:0:0 --> 0:0:5\n{name}\n")
    assert said(show, 0, "--scene", "film") == ["Film.SRT"]
    assert said(show, 0, "--scene", "sub/Other") == ["sub/other.pt_BR.vtt"]
    other, stray = sorted(show.stats["status"]["problems"])
    assert '"film.de.srt" is left out: its clip has other' in other
    assert '"stray.srt" is left out: it holds subtitles, but no clip' in stray


def test_a_clip_that_is_played_by_itself_takes_its_subtitles_too(show, plain):
    for name in "Film.mkv", "film 2.mkv":
        show.write(name, plain.read_bytes())
    for name in "film.fr.srt", "film 2.srt", "film.outtakes.srt", "show.ini":
        show.write(name, f"0:0:0 --> 0:0:5\n{name}\n")
    status = json.loads(vitrine("render", show.folder / "Film.mkv", "--size", "320x180", "--stats",
                                "-o", show.scratch / "a.png").stdout)["status"]
    assert status["subtitles"] == ["film.fr.srt"] and not status["problems"]


@pytest.mark.parametrize("head", ["", "WEBVTT\n\n"], ids=["srt", "vtt"])
def test_entities_are_read_once(show, plain, head):
    write(show, plain, head + "0:0:0 --> 0:0:5\nR&amp;D l&#39;&eacute;t&#xE9; &lt;i&gt; &amp;lt;"
                              " AT&T; &#0; &#xD800; &\n")
    assert said(show, 0) == ["R&D l'été <i> &lt; AT&T; &#0; &#xD800; &"]


def test_a_change_of_language_does_not_restart_the_film(show, plain):
    write(show, plain, "0:0:0 --> 1:0:0\nHello\n", "subtitles[fr] = fr.vtt\n",
          "[show]\nlanguages = en, fr\n")
    show.write("fr.vtt", "WEBVTT\n\n00:00.000 --> 59:00.000\nBonjour\n")
    with Player(show.scratch, show.folder) as player:
        wait_for(lambda: player.status().get("subtitles") == ["Hello"])
        wait_for(lambda: player.status()["video"]["frames_shown"] > 1)
        player.ctl("goto", "language")
        assert player.status()["video"]["frames_shown"] > 1
        wait_for(lambda: player.status().get("subtitles") == ["Bonjour"])


@pytest.mark.parametrize("text, message, rest", [
    (SRT.replace("02,000", "02,000\n\n9\n00:00:04,000 -> 00:00:05,000", 1),
     'a.srt:5: a cue begins with its times, as in', [SECOND]),
    (VTT.replace("00:02.000", "00:00.500"), "a.srt:10: this cue does not end after", [SECOND]),
    (SRT.encode("cp1252"), "a.srt:8: this text is not UTF-8", []),
    ("Just a letter.\n", 'show.ini:4: the subtitles in "a.srt": it holds no cues', None),
    ("0:0:1 --> 0:0:2\na\n" * 100001, "the limit of 100000 cues", None)],
    ids=["arrow", "backwards", "latin", "prose", "endless"])
def test_bad_subtitles_are_named_and_the_rest_plays(show, plain, text, message, rest):
    write(show, plain, text)
    assert message in show.check()
    assert (show.render(at=1.75)[90, 160] == BLUE).all()
    assert show.stats["status"].get("subtitles") == rest
