"""Films and sound files: their controls, seeking, covers, and what follows their end."""
import os
import random
import signal
import time

import numpy as np
import pytest
from clips import Helper, decode, encode, ffmpeg, number_of, numbered
from harness import Player, wait_for
from PIL import Image
from test_loops import HEVC, QUIET, log_of, mock  # noqa: F401
from test_sound import Listener
from test_video import H264, QUARTERS, helpers_of, quarters, quarters_of, scene

SOUNDS = "a.mp3", "a.m4a", "a.aac", "a.wav", "a.flac", "a.ogg", "a.opus"
LONG_GROUPS = *H264, "-g", 50, "-x264-params", "b-adapt=0:bframes=3:scenecut=0"
OPEN_GROUPS = *H264, "-g", 50, "-x264-params", "b-adapt=0:bframes=3:scenecut=0:open-gop=1"
LATE = "-output_ts_offset", 7.3
SIZE = 480, 270
BLUE = "[scene after]\ntype = picture\nbackground = #2040c0\n"


def moving(path, *options, size="128x72", seconds=5):
    ffmpeg("-f", "lavfi", "-i", f"testsrc2=s={size}:r=25:d={seconds}", *options, path)
    return path


@pytest.mark.parametrize("kind, name, options", [
    ("none", "a.mp4", LONG_GROUPS),
    ("none", "late.mkv", (*OPEN_GROUPS, *LATE)),
    ("none", "late.ts", (*LONG_GROUPS, *LATE)),
    ("none", "late.mov", (*HEVC, QUIET + ":keyint=50", "-preset", "ultrafast", *LATE)),
    ("none", "a.avi", LONG_GROUPS),
    ("none", "a.mpg", ("-c:v", "mpeg2video", "-bf", 2, "-g", 50)),
    ("none", "a.h264", LONG_GROUPS),
    ("nv12", "a.mp4", LONG_GROUPS),
])
def test_every_seek_ends_on_ffmpegs_very_frame(tmp_path, mock, kind, name, options):  # noqa: F811
    path = moving(tmp_path / name, *options)
    raw = ffmpeg("-i", path, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "yuv420p", "-")
    expected = np.frombuffer(raw, np.uint8).reshape(125, -1, 128, 1)[:, :72]
    dice = random.Random(1)
    with Helper(path, mock=mock(kind), seekable=True) as helper:
        assert helper.length == pytest.approx(5, abs=0.002)
        shown = None
        for step, number in enumerate([93, 94, 94, 97, 95, 124, 0, 49, 50, 48, 200, 123, 60, 3]):
            overtaken = [dice.uniform(0, 5) for _ in range(step % 3)]
            shown = [shown, *helper.seek(*overtaken, (number + dice.uniform(0.1, 0.9)) / 25)][-1]
            number = min(number, 124)
            assert shown[0] == pytest.approx(number / 25, abs=0.002), step
            assert (shown[1] == expected[number]).all(), step
            if step % 4 == 3:
                helper.go_on()
                for later in range(number + 1, number + 5):
                    stamp, pixels = helper.frame()
                    assert stamp == pytest.approx(later / 25, abs=0.002), step
                    assert (pixels == expected[later % 125]).all(), step


def test_the_key_frame_comes_first_unless_it_is_a_step_away(tmp_path):
    with Helper(moving(tmp_path / "a.mp4", *LONG_GROUPS), seekable=True) as helper:
        def numbers(place):
            return [round(stamp * 25) for stamp, _ in helper.seek(place / 25 + 0.01)]
        assert numbers(90) == [50, 90]
        assert numbers(88) == [88]
        assert numbers(10) == [0, 10]


def test_an_animation_can_be_sought(tmp_path):
    frames = [Image.fromarray(frame.astype(np.uint8)) for frame in numbered(20)]
    for name in "a.gif", "a.webp":
        frames[0].save(tmp_path / name, save_all=True, append_images=frames[1:], duration=100)
        with Helper(tmp_path / name, seekable=True) as helper:
            assert helper.length == pytest.approx(2)
            for number in 15, 4, 19:
                assert number_of(helper.seek(number / 10 + 0.05)[-1][1]) == number


def controls(show):
    return show.stats["status"]["controls"]


def film(show, keys="", head=""):
    """Twenty seconds, at ten numbered frames a second."""
    encode(show.folder / "a.mp4", numbered(200, (128, 72)), *LONG_GROUPS, rate=10)
    show.write("show.ini", f"[show]\ntransition = none\n{head}\n[scene clip]\ntype = video\n"
                           f"video = a.mp4\ncontrols = yes\n{keys}\n{BLUE}")


def frame_at(show, at, gestures="", *arguments):
    return number_of(show.render("--fps", 10, *arguments, size=SIZE, at=at, gestures=gestures)[:20])


def on_track(state, fraction, size=SIZE):
    x, y, width, _ = state["track"]
    return (x + width * fraction) / size[0], y / size[1]


def test_a_drag_shows_ffmpegs_frame_on_the_plane_and_the_film_goes_on_from_it(show):
    moving(show.folder / "a.mkv", *LONG_GROUPS, *LATE, "-colorspace", "smpte170m", size="480x270",
           seconds=3)
    scene(show, "a.mkv", "controls = yes")
    expected = decode(show.folder / "a.mkv", SIZE, "-vf", r"select=between(n\,46\,53)")[..., :3]
    show.render(size=SIZE)
    bar = controls(show)["bar"]
    drag = ("0.1 down 0 %f %f\n0.2 move 0 %f %f\n0.3 move 0 %f %f\n0.5 up 0\n"
            % sum((on_track(controls(show), part) for part in (0.3, 0.95, 47.5 / 75)), ()))

    def nearest(picture):
        errors = np.abs(expected - picture)[:, :bar[1]].mean(axis=(1, 2, 3))
        assert errors.min() < 3
        return 46 + errors.argmin()
    by_gl = show.render("--fps", 20, size=SIZE, at=0.45, gestures=drag)
    held = show.render("--fps", 20, "--like", "pi3", size=SIZE, at=0.45, gestures=drag)
    assert nearest(by_gl) == nearest(held) == 47
    assert np.abs(held - by_gl).mean() < 1 and np.abs(held - expected[1])[bar[1]:].mean() > 20
    whole, overlay = (plane["place"] for plane in show.stats["status"]["planes"])
    assert whole == [0, 0, *SIZE] and overlay == pytest.approx(bar, abs=2)
    assert nearest(show.render("--fps", 20, size=SIZE, at=0.7, gestures=drag)) == 52


def test_they_hide_and_leave_the_plane_alone_until_a_touch_which_presses_nothing(show):
    film(show)
    assert frame_at(show, 5, "", "--like", "pi3", "--stats-from", 4) == 50
    assert not controls(show)["shown"] and show.stats["frames_drawn"] == 0
    assert len(show.stats["status"]["planes"]) == 1
    tap = "4 down 0 %f %f\n4.1 up 0\n" % on_track(controls(show), 0.9)
    assert frame_at(show, 5, tap) == 50 and controls(show)["shown"]


def test_paused_it_costs_nothing_and_gives_way_to_the_idle_reset(show):
    film(show, head="idle = 10\nattract = none")
    show.render(size=SIZE)
    x, y, _, side = controls(show)["bar"]
    pause = f"1.05 down 0 {(x + side / 2) / SIZE[0]} {(y + side / 2) / SIZE[1]}\n1.15 up 0\n"
    assert frame_at(show, 9, pause, "--stats-from", 2) == 11
    assert controls(show)["paused"] and show.stats["frames_drawn"] == 0
    assert 5 <= frame_at(show, 12, pause) <= 10 and not controls(show)["paused"]


def test_the_bar_keeps_within_reach_and_clear_of_buttons_and_the_panel(show):
    film(show, "button = Onward -> next\npanel = yes", "reach = 0.35")
    show.render(size=(960, 540))
    x, y, width, height = controls(show)["bar"]
    assert y >= 0.65 * 540 and width > 600
    dressed = show.render("--set", "clip.controls=no", size=(960, 540))
    assert np.ptp(dressed[y:y + height, x:x + width] - dressed[:1, x:x + width]) < 8


def test_keys_and_the_wheel(show):
    film(show)
    keys = ["XF86AudioStop", "Right", "XF86AudioForward", "Right", "Left", "XF86AudioRewind"]
    gestures = "".join(f"0.{number + 1} key {key}\n" for number, key in enumerate(keys))
    gestures += "0.7 hover 0.5 0.2\n0.8 wheel 1\n0.95 key space\n1.95 key XF86AudioPause\n"
    assert frame_at(show, 3, gestures) == 109


def test_it_waits_at_its_end_to_be_played_again(show):
    film(show)
    ending = "0.1 key Right\n" * 4
    assert frame_at(show, 25, ending + "24.95 key Return\n") == 0
    assert frame_at(show, 24, ending) == 199 and controls(show)["shown"]


def test_it_keeps_its_place_through_a_decoders_death_in_mid_seek_and_a_resize(show):
    film(show, "fit = contain", "idle = never")
    with Player(show.scratch, show.folder, size=(128, 72)) as player:
        def press(*keys):
            player.request(verb="input", events=[{"type": "key", "key": key} for key in keys])

        def rests_at(place):
            status = player.status()
            return status["controls"]["place"] == place and not status["video"]["seeking"]

        def wait_for_another_decoder(old):
            wait_for(lambda: set(helpers_of(player, "vitrine-video")) - set(old))
        wait_for(lambda: player.status().get("controls", {}).get("length"))
        press("XF86AudioStop")
        wait_for(lambda: rests_at(0))
        victims = helpers_of(player, "vitrine-video")
        os.kill(victims[0], signal.SIGSTOP)
        press("Right")
        wait_for(lambda: player.status()["video"]["seeking"])
        os.kill(victims[0], signal.SIGKILL)
        wait_for_another_decoder(victims)
        wait_for(lambda: rests_at(5))
        press("Right", "Right", "Right")
        wait_for(lambda: rests_at(20))
        before = helpers_of(player, "vitrine-video")
        player.ctl("set", "display.rotate=90")
        wait_for_another_decoder(before)
        wait_for(lambda: rests_at(20))
        assert player.status()["controls"]["paused"]


def test_the_phantom_works_the_controls_and_leaves_a_plain_clip_alone(show):
    film(show, head="idle = 1\nattract = demo")
    show.render("--fps", 10, size=SIZE, at=8.5)
    assert controls(show)["paused"] and controls(show)["place"] == pytest.approx(12, abs=0.1)
    assert frame_at(show, 15, "", "--set", "clip.controls=no", "--set", "clip.loop=no") == 150


def test_on_hardware_a_drag_keeps_the_decoder_and_the_sound_is_in_step_after_it(show, mock):  # noqa
    """The left channel tells the time, by 1000 a second."""
    encode(show.folder / "a.mkv", numbered(150, (128, 72)), "-f", "lavfi", "-i",
           "aevalsrc=t*1000/32768|0.25:s=48000:d=30", *LONG_GROUPS, "-c:a", "flac", rate=5)
    hardware = mock("nv12")
    with Listener(show, "[scene a]\ntype = video\nvideo = a.mkv\ncontrols = yes\n", size=SIZE,
                  env=hardware) as player:
        def send(*events):
            assert player.request(verb="input", events=list(events))["ok"]

        def finger(kind, seconds):
            x, y = on_track(state, seconds / 30)
            return {"type": kind, "finger": 0, "x": x, "y": y}
        state = wait_for(lambda: player.status().get("controls"))
        wait_for(lambda: player.samples().any())
        send({"type": "key", "key": "XF86AudioStop"})
        wait_for(lambda: (now := player.status()["controls"])["paused"] and now["shown"])
        decoders = helpers_of(player, "vitrine-video")
        send(finger("down", 28))
        for seconds in 3, 17, 16, 25:
            send(finger("move", seconds))
        send(finger("move", 13.5), finger("up", 13.5))
        wait_for(lambda: number_of(player.screenshot()[:20]) == 67)
        wait_for(lambda: not player.samples()[-24000:].any())
        before, began = len(player.samples()), time.monotonic()
        send({"type": "key", "key": "space"})
        wait_for(lambda: (player.samples()[before:, 1] > 7000).sum() > 4800)
        heard = player.samples()[before:]
        heard = heard[heard[:, 1] > 7000, 0] / 1000
        video = player.status()["video"]
        assert 13.45 < heard.min() and np.median(heard[:480]) < 13.6 + time.monotonic() - began
        assert video["zero_copy"] and helpers_of(player, "vitrine-video") == decoders
    assert sum("v4l2m2m with" in line for line in log_of(hardware)) == 1


def test_then_is_taken_at_the_end_and_films_in_a_ring_give_way_to_the_idle_reset(show):
    encode(show.folder / "a.mp4", numbered(10), *H264, rate=5)
    head = "[show]\ntransition = none\nidle = 4\nattract = after\n"
    show.write("show.ini", head + BLUE + "".join(
        f"[scene {name}]\ntype = video\nvideo = a.mp4\nthen = {then}\nkey = {name}\n"
        for name, then in ("ac", "ba", "cb")))
    for at, name in (3, "c"), (5, "b"), (12, "after"):
        show.render("--fps", 10, size=(64, 32), at=at, gestures="0.1 key a\n")
        assert show.stats["status"]["scene"] == name


def test_check_knows_where_then_leads(show):
    encode(show.folder / "a.mp4", numbered(2), *H264)
    clip = "type = video\nvideo = a.mp4\n"
    show.write("show.ini", f"[scene a]\n{clip}then = b\nloop = yes\n"
                           f"[scene b]\n{clip}controls = yes\nthen = c\n"
                           f"[scene c]\n{clip}controls = yes\n"
                           f"[scene d]\n{clip}then = nowhere\n")
    problems = sorted(show.check().splitlines())
    assert [line.split(": ")[0] for line in problems] == ["show.ini:11", "show.ini:18",
                                                          "show.ini:5"]
    for line, words in zip(problems, ('"c" has no way out', "nowhere", "does not loop")):
        assert words in line


def test_each_kind_of_sound_file_plays_to_its_end_with_no_frames(show):
    ffmpeg("-f", "lavfi", "-i", "sine=d=1.5", *(show.folder / name for name in SOUNDS))
    show.write("show.ini", "[scene all]\ntype = picture\n" + "".join(
        f"[zone z{number}]\nat = 0, 0, 1, 1\ntype = video\nvideo = {name}\nloop = no\n"
        for number, name in enumerate(SOUNDS)))
    show.render(size=(64, 36), at=60)
    ends = [zone["video"]["position"] for zone in show.stats["status"]["zones"]]
    assert ends == pytest.approx([1.5] * len(SOUNDS), abs=0.05)
    assert show.stats["frames_drawn"] == 1


def test_a_sound_file_loops_with_no_gap(show):
    ffmpeg("-f", "lavfi", "-i", "aevalsrc=0.25|0.125:s=48000:d=0.3", show.folder / "a.flac")
    with Listener(show, "[scene a]\ntype = video\nvideo = a.flac\n") as player:
        def longest_run():
            steady = np.r_[False, (player.samples() == (8192, 4096)).all(axis=1), False]
            return np.diff(np.flatnonzero(np.diff(steady)))[::2].max(initial=0)
        wait_for(lambda: longest_run() > 0.65 * 48000)


def test_a_sound_file_is_heard_from_where_a_key_takes_it(show):
    """The left channel tells the time, by 100 a second."""
    ffmpeg("-f", "lavfi", "-i", "aevalsrc=t*100/32768|0.25:s=8000:d=200", show.folder / "a.wav")
    with Listener(show, "[scene a]\ntype = video\nvideo = a.wav\ncontrols = yes\n") as player:
        wait_for(lambda: player.status().get("video", {}).get("position"))
        player.request(verb="input", events=[{"type": "key", "key": "Right"}] * 20)
        wait_for(lambda: (player.samples()[:, 0] > 9990).sum() > 4800)
        heard = player.samples()[:, 0] / 100
        assert np.median(heard[heard > 99.9][:480]) < player.status()["video"]["position"] + 0.1


def with_cover(show, name, codec):
    art = show.write("art.png", quarters(180, 180)[0])
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", "-i", art, "-map", 0, "-map", 1, "-c:v", codec, "-q:v",
           2, "-disposition:v", "attached_pic", show.folder / name)
    return decode(show.folder / name, (180, 180))[0, ..., :3]


@pytest.mark.parametrize("name, codec", [("a.mp3", "mjpeg"), ("a.m4a", "png")])
def test_a_sound_file_shows_its_cover_on_a_blur(show, name, codec):
    expected = with_cover(show, name, codec)
    scene(show, name)
    picture = show.render()
    assert np.abs(picture[:, 70:250] - expected).mean() < 2
    left, right = picture[10, 5], picture[10, -5]
    assert left.argmax() == 0 and right.argmax() == 1 and 20 < left.max() < 160


def test_an_image_comes_before_the_cover_and_a_broken_one_leaves_the_card(show):
    with_cover(show, "a.flac", "png")
    show.write("other.png", quarters(320, 180)[0][::-1])
    scene(show, "a.flac", "image = other.png")
    assert np.abs(quarters_of(show.render()) - QUARTERS[::-1]).max() < 2
    show.write("other.png", b"not a picture")
    card = show.render("--set", "show.accent=#ff40ff")
    assert card[0, 0].max() < 40 and (np.abs(card - (255, 64, 255)).max(axis=2) < 20).any()
    assert (card.min(axis=2) > 150).any(), "there is no title"
    assert any(problem.startswith("show.ini:4: it plays over a plain card")
               for problem in show.stats["status"]["problems"])
