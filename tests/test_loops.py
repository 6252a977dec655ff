"""vitrine-video going round a clip, in software and on a stand-in for hardware decoders."""
import os
from pathlib import Path

import numpy as np
import pytest
from clips import decode, encode, ffmpeg, frames_from_helper, mock_decoder, number_of, numbered
from harness import Player, wait_for

H264 = "-c:v", "libx264", "-pix_fmt", "yuv420p", "-threads", 1
HEVC = "-c:v", "libx265", "-pix_fmt", "yuv420p", "-x265-params"
QUIET = "log-level=none:pools=none:frame-threads=1"


@pytest.fixture
def mock(tmp_path_factory, tmp_path):
    return lambda kind: {
        "LD_PRELOAD": str(mock_decoder(tmp_path_factory.getbasetemp())),
        "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        "MOCK_h264": kind, "MOCK_hevc": kind, "MOCK_LOG": str(tmp_path / "mock.log")}


def log_of(mock):
    return Path(mock["MOCK_LOG"]).read_text().splitlines()


def assert_laps(path, numbers, mock):
    """Three laps and a half, of these frames at 25 a second. Returns the mock's log."""
    count = len(numbers) * 7 // 2
    frames = list(frames_from_helper(path, count, mock=mock))
    assert [number_of(pixels) for _, pixels in frames] == (list(numbers) * 4)[:count]
    assert [time for time, _ in frames] == pytest.approx([n / 25 for n in range(count)], abs=0.002)
    return log_of(mock)


@pytest.mark.parametrize("name, options", [
    ("b-frames.mp4", (*H264, "-bf", 3)),
    ("longer-sound.mp4", ("-f", "lavfi", "-i", "sine=d=0.55", *H264)),
    ("fragments.mp4", (*H264, "-g", 5, "-movflags", "frag_keyframe+empty_moov")),
    ("hevc.mp4", (*HEVC, QUIET)),
    ("a.hevc", (*HEVC, QUIET)),
    ("a.mov", ("-c:v", "prores")),
    ("a.mkv", H264),
    ("a.webm", ("-c:v", "libvpx-vp9", "-pix_fmt", "yuv420p", "-threads", 1)),
    ("a.ts", H264),
    ("a.mpg", ("-c:v", "mpeg2video", "-bf", 2, "-q", 2)),
    ("a.flv", H264),
    ("a.h264", H264),
    ("a.avi", ("-c:v", "mpeg4", "-bf", 2, "-q", 2)),
    ("h264.avi", H264),
    ("a.ogv", ("-q", 8)),
    ("a.wmv", ("-q", 2)),
    ("a.gif", ("-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse")),
    ("a.apng", ()),
])
def test_a_loop_misses_no_frame_and_never_stops_its_decoder(tmp_path, mock, name, options):
    path = encode(tmp_path / name, numbered(13), *options, rate=25)
    probe, opening = assert_laps(path, range(13), mock("none"))
    assert probe == "probe" and opening.startswith("open")


@pytest.mark.parametrize("kind, name, options, opening", [
    ("nv12", "a.mp4", H264, "open h264_v4l2m2m with 24 buffers"),
    ("yuv420", "a.ts", H264, "open h264_v4l2m2m with 24 buffers"),
    ("nv12", "a.avi", H264, "open h264_v4l2m2m with 24 buffers"),
    ("sand", "a.mkv", (*HEVC, QUIET), "open hevc with 12 buffers"),
])
def test_nor_a_hardware_decoder(tmp_path, mock, kind, name, options, opening):
    path = encode(tmp_path / name, numbered(13), *options, rate=25)
    assert assert_laps(path, range(13), mock(kind)) == ["probe", opening]


@pytest.mark.parametrize("kind, name, options", [
    ("none", "a.mp4", (*H264, "-bf", 3)),
    ("none", "a.mkv", H264),
    ("none", "a.ts", H264),
    ("none", "a.mpg", ("-c:v", "mpeg2video", "-bf", 2, "-q", 2)),
    ("none", "a.avi", H264),
    ("none", "a.h264", H264),
    ("none", "a.gif", ("-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse")),
    ("nv12", "a.mp4", H264),
])
def test_a_clip_begins_where_it_is_asked_to_if_it_is_that_long(tmp_path, mock, kind, name, options):
    path = encode(tmp_path / name, numbered(60), *options, "-g", 12, rate=25)
    for start, first in (0.1, 2), (1.7, 42), (2.38, 59), (2.5, 0):
        frames = list(frames_from_helper(path, 70, mock=mock(kind), start=start))
        numbers = range(first, first + 70)
        assert [number_of(pixels) for _, pixels in frames] == [n % 60 for n in numbers], start
        assert [time for time, _ in frames] == pytest.approx(
            [start if first else 0] + [n / 25 for n in numbers[1:]], abs=0.002)


@pytest.mark.parametrize("kind", ["none", "nv12"])
def test_an_edit_list_hides_frames_on_every_lap(tmp_path, mock, kind):
    whole = encode(tmp_path / "whole.mp4", numbered(20), *H264, rate=25)
    ffmpeg("-ss", 0.2, "-i", whole, "-c", "copy", tmp_path / "a.mp4")
    assert len(assert_laps(tmp_path / "a.mp4", range(5, 20), mock(kind))) == 2


def test_stamps_in_the_order_of_decoding_are_not_believed(tmp_path, mock):
    whole = encode(tmp_path / "a.mkv", numbered(13), *H264, "-x264-params", "b-adapt=0", rate=25)
    ffmpeg("-i", whole, "-c", "copy", "-bsf", "setts=ts=N*40", tmp_path / "muddled.mkv")
    frames = list(frames_from_helper(tmp_path / "muddled.mkv", 39, mock=mock("none")))
    assert [number_of(pixels) for _, pixels in frames] == [n % 13 for n in range(39)]
    steps = np.diff([time for time, _ in frames])
    assert steps.min() > 0 and steps[13:25] == pytest.approx(0.04)


@pytest.mark.parametrize("kind", ["none", "nv12"])
def test_a_clip_of_one_frame_is_a_still_picture(show, mock, kind):
    encode(show.folder / "a.mp4", numbered(6)[5:], *H264)
    show.write("show.ini", "[scene clip]\ntype = video\nvideo = a.mp4\n")
    with Player(show.scratch, show.folder, size=(128, 64), env=mock(kind)) as player:
        wait_for(lambda: "video" in player.status())
        assert number_of(player.screenshot()) == 5
        assert player.status()["video"]["frames_shown"] == 1


def test_a_clip_shorter_than_its_decoders_delay(tmp_path, mock):
    path = encode(tmp_path / "a.mp4", numbered(2), *H264, rate=25)
    assert len(assert_laps(path, range(2), mock("none"))) == 2


@pytest.mark.parametrize("kind, options", [
    ("none", (*H264, "-x264-params", "open-gop=1:keyint=10:scenecut=0:b-adapt=0")),
    ("nv12", (*H264, "-x264-params", "open-gop=1:keyint=10:scenecut=0:b-adapt=0")),
    ("none", (*HEVC, QUIET + ":keyint=10:min-keyint=10:scenecut=0:b-adapt=0:bframes=3")),
    ("none", ("-c:v", "mpeg2video", "-bf", 2, "-g", 9, "-q", 2, "-sc_threshold", 10 ** 9)),
])
def test_a_clip_cut_out_of_a_longer_one_starts_each_lap_as_it_did_the_first(tmp_path, mock, kind,
                                                                            options):
    whole, path = tmp_path / "whole.ts", tmp_path / "a.ts"
    encode(whole, numbered(30), *options, rate=25)
    ffmpeg("-i", whole, "-c", "copy", "-bsf", "noise=drop=lt(n\\,3)", "-f", "mpegts", path)
    ffmpeg("-i", path, "-c", "copy", tmp_path / "a.mkv")  # from the first key frame
    numbers = [number_of(frame) for frame in decode(tmp_path / "a.mkv", (128, 64))]
    assert 5 < numbers[0] < 15
    assert assert_laps(tmp_path / "a.mkv", numbers, mock(kind)).count("probe") == 1


def test_hardware_that_gives_nothing_is_replaced_by_software(tmp_path, mock):
    path = encode(tmp_path / "a.mp4", numbered(13), *H264, rate=25)
    assert assert_laps(path, range(13), mock("silent"))[-3:] == [
        "drain h264_v4l2m2m", "probe", "open h264"]


def test_a_full_hd_clip_takes_twelve_buffers_and_is_drained_if_it_does_not_loop(show, mock):
    encode(show.folder / "a.mp4", numbered(4, (1920, 1080)), *H264, "-preset", "veryfast")
    show.write("show.ini", "[scene clip]\ntype = video\nvideo = a.mp4\nloop = no\n")
    env = mock("nv12")
    with Player(show.scratch, show.folder, size=(128, 72), env=env) as player:
        wait_for(lambda: "video" in player.status() and number_of(player.screenshot()) == 3)
        video = player.status()["video"]
    assert (video["decoder"], video["hardware"]) == ("h264_v4l2m2m", True)
    assert log_of(env)[:3] == ["probe", "open h264_v4l2m2m with 12 buffers", "drain h264_v4l2m2m"]


@pytest.mark.parametrize("kind, options, inset", [
    ("nv12", H264, False), ("yuv420", H264, False), ("sand", (*HEVC, QUIET), False),
    ("sand", (*HEVC, QUIET), True)])
def test_a_hardware_decoder_lends_its_own_buffers(show, mock, kind, options, inset):
    encode(show.folder / "a.mp4", numbered(13, (256, 64)), *options)
    show.write("show.ini", "[scene clip]\ntype = video\nvideo = a.mp4\n")
    env = mock(kind) | ({"MOCK_INSET": "1"} if inset else {})
    with Player(show.scratch, show.folder, size=(256, 64), env=env) as player:
        def has_gone_round():
            video = player.status().get("video")
            if video and video["frames_shown"]:
                picture = player.screenshot()
                assert np.abs(picture - numbered(13, (256, 64))[number_of(picture)]).max() < 20
            return video and video["frames_shown"] > 39 and video
        video = wait_for(has_gone_round)
    assert video["hardware"] and video["zero_copy"] == (not inset), player.log
    assert len(log_of(env)) == (4 if inset else 2)


def test_a_decoder_that_must_be_drained_keeps_its_buffers_for_the_next_lap(show, mock):
    whole, cut = show.scratch / "whole.ts", show.scratch / "cut.ts"
    encode(whole, numbered(30), *H264, "-x264-params", "open-gop=1:keyint=10:scenecut=0:b-adapt=0")
    ffmpeg("-i", whole, "-c", "copy", "-bsf", "noise=drop=lt(n\\,3)", "-f", "mpegts", cut)
    ffmpeg("-i", cut, "-c", "copy", show.folder / "a.mkv")
    show.write("show.ini", "[scene clip]\ntype = video\nvideo = a.mkv\n")
    env = mock("nv12")
    with Player(show.scratch, show.folder, size=(128, 64), env=env) as player:
        wait_for(lambda: player.status().get("video", {}).get("position", 0) > 2.5)
        assert player.status()["video"]["zero_copy"]
    verbs = [line.split()[0] for line in log_of(env)]
    assert verbs.count("drain") > 1 and verbs.count("open") == 1


def test_hardware_keeps_the_colours_that_the_file_declares(show, mock):
    colours = np.array([(20, 20, 20), (235, 235, 235), (220, 40, 30), (30, 200, 60)])
    encode(show.folder / "a.mp4", np.tile(colours.repeat(32, axis=0), (3, 64, 1, 1)), *H264, "-qp",
           4, "-vf", "scale=out_color_matrix=bt709:out_range=pc", "-colorspace", "bt709",
           "-color_range", "pc")
    show.write("show.ini", "[scene clip]\ntype = video\nvideo = a.mp4\n")
    with Player(show.scratch, show.folder, size=(128, 64), env=mock("nv12")) as player:
        assert wait_for(lambda: player.status().get("video"))["hardware"]
        assert np.abs(player.screenshot()[32, 16::32] - colours).max() <= 3
