"""The video scene: colour, shape, time, sound, and files that must be refused."""
import glob
import os
import re
import signal
import socket
import subprocess

import numpy as np
import pytest
from clips import decode, encode, ffmpeg, frames_from_helper, number_of, numbered, turn_by_metadata
from harness import SHARED, Player, needs_shared, vitrine, wait_for
from loader import Loader, Refused
from PIL import Image

H264 = "-c:v", "libx264", "-pix_fmt", "yuv420p", "-threads", 1
QUARTERS = np.array([[(220, 40, 40), (40, 200, 60)], [(40, 60, 220), (230, 220, 50)]])


def scene(show, name, keys=""):
    show.write("show.ini", f"[scene clip]\ntype = video\nvideo = {name}\n{keys}")


def quarters(width, height):
    return QUARTERS.repeat(height // 2, axis=0).repeat(width // 2, axis=1)[None]


def quarters_of(picture):
    height, width, _ = picture.shape
    return picture[height // 4::height // 2, width // 4::width // 2]


def helpers_of(player, name):
    return [int(pid) for pid in subprocess.run(
        ["pgrep", "-x", "-P", str(player.process.pid), name], capture_output=True).stdout.split()]


@pytest.mark.parametrize("matrix, full, pixels, like", [
    ("bt709", False, "yuv420p", ()),
    ("bt709", True, "yuv444p", ()),
    ("smpte170m", True, "yuv420p", ()),
    ("bt2020nc", False, "yuv420p10le", ()),
    ("smpte170m", False, "yuv420p", ("--like", "mali400")),
])
def test_colour_follows_the_standards_formula(show, matrix, full, pixels, like):
    kr, kb = {"bt709": (.2126, .0722), "smpte170m": (.299, .114),
              "bt2020nc": (.2627, .0593)}[matrix]
    colours = np.array([(0, 0, 0), (255, 255, 255), (128, 128, 128), (230, 30, 20), (20, 220, 40),
                        (30, 40, 240), (240, 200, 160), (10, 120, 140)])
    luma = colours @ (kr, 1 - kr - kb, kb)
    chroma = (colours[:, 2] - luma) / (2 - 2 * kb), (colours[:, 0] - luma) / (2 - 2 * kr)
    planes = [luma if full else 16 + luma * 219 / 255,
              *(128 + plane * (1 if full else 224 / 255) for plane in chroma)]
    step, deep = (1 if "444" in pixels else 2), "10" in pixels
    raw = b"".join(
        np.tile(np.rint(plane * (4 if deep else 1)).repeat(16 // shrink), 32 // shrink)
        .astype("<u2" if deep else "u1").tobytes()
        for plane, shrink in zip(planes, (1, step, step)))
    # On the input too, or FFmpeg 7 converts the pixels.
    tags = "-colorspace", matrix, "-color_range", "pc" if full else "tv"
    ffmpeg("-f", "rawvideo", "-pix_fmt", pixels, "-s", "128x32", *tags, "-i", "-", "-c:v", "ffv1",
           *tags, show.folder / "a.mkv", given=raw)
    scene(show, "a.mkv")
    picture = show.render(*like, size=(128, 32))
    assert not like or show.stats["precision_bits"] == 10
    assert np.abs(picture[16, 8::16] - colours).max() <= 2


@pytest.mark.parametrize("rotation, display", [(90, 0), (180, 0), (270, 90)])
def test_rotation_metadata_gives_an_upright_picture(show, rotation, display):
    path = encode(show.folder / "phone.mp4", quarters(96, 64), *H264)
    turn_by_metadata(path, rotation)
    scene(show, "phone.mp4", "fit = contain")
    turns = (rotation + display) // 90
    picture = show.render("--set", f"display.rotate={display}",
                          size=(64, 96) if turns % 2 else (96, 64))
    assert np.abs(quarters_of(picture) - np.rot90(QUARTERS, -turns)).max() < 8
    assert picture.max(axis=2).min() > 60, "the picture does not fill a screen of its own shape"


def test_wide_pixels_and_contain(show):
    encode(show.folder / "wide.mp4", quarters(64, 64), "-vf", "setsar=2", *H264)
    scene(show, "wide.mp4", "fit = contain\nbackground = #808080")
    picture = show.render(size=(128, 128))
    assert (picture[:32] == 128).all() and (picture[96:] == 128).all()
    assert np.abs(quarters_of(picture[32:96]) - QUARTERS).max() < 8


def test_a_clip_wider_than_the_gpu_allows_is_shown(show):
    encode(show.folder / "a.mp4", quarters(2600, 100), "-colorspace", "smpte170m", *H264)
    scene(show, "a.mp4")
    picture = show.render("--like", "pi3", size=(1950, 76))
    assert np.abs(quarters_of(picture) - QUARTERS).max() < 8


def test_the_screen_shows_each_frame_across_the_seam_once(show):
    encode(show.folder / "a.mp4", numbered(7), *H264, "-bf", 3)
    scene(show, "a.mp4")
    for refresh in 0, 13, 14, 15, 16, 14 * 40 + 6:
        assert number_of(show.render(size=(128, 64), at=refresh / 60)) == refresh // 2 % 7
        assert show.stats["frames_drawn"] == refresh // 2 + 1


def test_a_year_of_uptime_changes_nothing(show):
    encode(show.folder / "a.mp4", numbered(7), *H264)
    scene(show, "a.mp4")
    assert number_of(show.render("--start", 365 * 86400, size=(128, 64), at=1)) == 30 % 7


def test_without_loop_the_playlist_moves_on(show):
    encode(show.folder / "a.mp4", numbered(15), *H264)
    scene(show, "a.mp4", "loop = no\n[scene after]\ntype = picture\nbackground = #0000ff\n"
                         "[show]\ntransition = none")
    assert number_of(show.render(size=(128, 64), at=29 / 60)) == 14
    assert (show.render(size=(128, 64), at=0.6) == (0, 0, 255)).all()


@pytest.mark.parametrize("loop, left_at, frame",
                         [("no", 0.5, 18), ("yes", 1.5, 18), ("no", 1.2, 3)])
def test_back_finds_a_film_where_it_was_left_unless_it_was_over(show, loop, left_at, frame):
    encode(show.folder / "a.mp4", numbered(30), *H264)
    scene(show, "a.mp4", f"loop = {loop}\n[scene b]\ntype = picture\nkey = F1\n"
                         "[show]\ntransition = none")
    # A finger that is down keeps a film that has ended on the screen.
    keys = f"0 down 0 .5 .5\n{left_at} key F1\n1.7 up 0\n2 key BackSpace\n"
    assert abs(number_of(show.render(size=(128, 64), at=2.1, gestures=keys)) - frame) <= 1


@pytest.mark.parametrize("place", ["", "[zone z]\nat = 0, 0, 1, 1\n"], ids=["scene", "zone"])
@pytest.mark.parametrize("length, frame", [(60, 136), (20, 106)])
def test_another_languages_clip_goes_on_from_the_same_time_if_it_can(show, place, length, frame):
    encode(show.folder / "en.mp4", numbered(60), *H264)
    encode(show.folder / "fr.mp4", numbered(100 + length)[100:], *H264)
    show.write("show.ini", "[show]\nlanguages = en, fr\n[scene a]\n"
               + ("type = picture\n" + place if place else "")
               + "type = video\nvideo = en.mp4\nvideo[fr] = fr.mp4\n"
                 "[zone switch]\nat = 0, 0, 20%, 20%\ngo = language\n")
    seen = show.render(size=(128, 64), at=1.2, gestures="0.95 down 0 .1 .1\n1 up 0")
    assert abs(number_of(seen) - frame) <= 1


@pytest.mark.parametrize("fit, size, seen", [
    ("contain", (320, 90), [160, 90]), ("cover", (320, 90), [320, 90]),
    ("cover", (100, 360), [100, 360])])
def test_frames_are_no_larger_than_their_fit_needs(show, fit, size, seen):
    encode(show.folder / "a.mp4", quarters(640, 360), *H264)
    scene(show, "a.mp4", f"fit = {fit}")
    show.render("--like", "pi3", size=size)
    assert show.stats["status"]["planes"][0]["source"] == seen


def test_effects_work_over_it(show):
    encode(show.folder / "a.mp4", numbered(60), *H264)
    scene(show, "a.mp4", "effects = ripple")
    calm = show.render(at=0.5)
    stirred = show.render(at=0.5, gestures="0.1 down 0 0.2 0.5\n0.4 move 0 0.8 0.5\n0.4 up 0\n")
    assert number_of(calm) == 15
    assert np.abs(stirred - calm).max() > 20


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_an_animation_plays_by_itself_with_its_own_timing(show, name):
    frames = np.zeros((3, 32, 32, 4), np.uint8)
    for number in range(3):
        frames[number, :, 16:, [number, 3]] = 255
    first, *rest = map(Image.fromarray, frames)
    first.save(show.folder / name, save_all=True, append_images=rest, duration=[100, 300, 100],
               loop=0, lossless=True, disposal=2)
    for at, channel in (0.35, 1), (0.55, 0):
        picture = show.render("--set", "a.background=#404040", size=(32, 32), at=at)
        assert (picture[:, 17:] == 255 * np.eye(3)[channel]).all()
        assert (picture[:, :15] == 64).all()


def test_files_that_cannot_play_are_named(show):
    whole = encode(show.scratch / "whole.mp4", numbered(30), *H264).read_bytes()
    show.write("cut.mp4", whole[:len(whole) // 2])
    show.write("empty.mp4", b"")
    show.write("words.mp4", "Not a video.\n" * 100)
    show.write("cut.webp", b"RIFF\xff\xff\0\0WEBPVP8X" + bytes(40))
    show.write("odd.webp", b"RIFF\x30\0\0\0WEBPVP8X" + bytes(40))
    early = encode(show.scratch / "early.mp4", numbered(30), *H264, "-movflags", "faststart")
    show.write("half.mp4", early.read_bytes()[:-200])
    for name in "whole.mp3", "whole.flac":
        ffmpeg("-f", "lavfi", "-i", "anoisesrc=d=2", show.scratch / name)
        whole = (show.scratch / name).read_bytes()
        show.write(name.replace("whole", "cut"), whole[:len(whole) // 2])
    causes = {"cut.mp4": "cut short", "empty.mp4": "empty", "words.mp4": "not a video",
              "cut.webp": "cut short", "odd.webp": "damaged", "half.mp4": "cut short",
              "cut.mp3": "cut short", "cut.flac": "cut short"}
    show.write("show.ini", "".join(f"[scene s{number}]\ntype = video\nvideo = {name}\n"
                                   for number, name in enumerate(causes)))
    problems = show.check().splitlines()
    for number, (name, cause) in enumerate(causes.items()):
        assert any(line.startswith(f'show.ini:{3 * number + 3}: cannot play "{name}"')
                   and cause in line for line in problems), problems


def test_every_container_passes_whole_and_is_refused_when_cut_short(tmp_path):
    kinds = {"early.mp4": "-movflags faststart", "a.mov": "-movflags faststart", "a.mkv": "",
             "fragments.mp4": "-g 5 -movflags frag_keyframe+empty_moov", "a.webm": "-c:v libvpx",
             "live.webm": "-c:v libvpx -live 1", "a.avi": "", "a.mpg": "", "a.vob": "", "a.ts": "",
             "a.m2ts": "", "a.ogv": "", "a.wmv": "", "a.gif": ""}
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:d=1", *(
        word for name, options in kinds.items() for word in (*options.split(), tmp_path / name)))
    # As a browser records: not even the clusters have a length.
    (tmp_path / "browser.webm").write_bytes(re.sub(
        rb"(?s)(\x1f\x43\xb6\x75)(?:[\x40-\x7f].|[\x20-\x3f]..)", b"\\1\xff",
        (tmp_path / "live.webm").read_bytes()))
    cut = tmp_path / "cut"
    with Loader(program="vitrine-video") as loader:
        for name in *kinds, "browser.webm":
            assert loader.clip_size(tmp_path / name) == (64, 48), name
            whole = (tmp_path / name).read_bytes()
            for share in 0.47, 0.83:
                cut.write_bytes(whole[:int(len(whole) * share) | 1])
                with pytest.raises(Refused, match="the file is cut short"):
                    print(name, share, loader.clip_size(cut))


def test_unusual_clips_are_not_taken_for_cut_short(tmp_path):
    def piped(container, *options):
        return ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:d=0.3", *options, "-f", container, "-")
    mp4 = encode(tmp_path / "a.mp4", numbered(5, (64, 48)), *H264, "-movflags", "faststart")
    mp4 = mp4.read_bytes()
    samples = mp4.index(b"mdat")
    with Loader(program="vitrine-video") as loader:
        for content in (piped("avi"), piped("asf"), piped("matroska"), piped("gif")[:-1],
                        mp4 + b"a phone's own trailer", piped("mpegts") + bytes(1000),
                        piped("mpegts", "-mpegts_m2ts_mode", "1") + bytes(1000),
                        mp4[:samples - 4] + bytes(4) + mp4[samples:]):
            (tmp_path / "clip").write_bytes(content)
            assert loader.clip_size(tmp_path / "clip") == (64, 48)


@needs_shared
def test_sample_clips_pass_whole_and_are_refused_by_half(tmp_path):
    with Loader(program="vitrine-video") as loader:
        for path in *SHARED.glob("corpus/video/*"), *SHARED.glob("corpus/*/animated*"):
            assert min(loader.clip_size(path)) > 0
            (tmp_path / "half").write_bytes(path.read_bytes()[:path.stat().st_size // 2])
            with pytest.raises(Refused, match="the file is cut short"):
                loader.clip_size(tmp_path / "half")


def test_no_reference_is_followed(show):
    outside = encode(show.scratch / "outside.ts", numbered(5), *H264)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = "http://127.0.0.1:%d/a.ts" % server.getsockname()[1]
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        for text in (playlist.format(outside), playlist.format(address),
                     f"ffconcat version 1.0\nfile {outside}\n"):
            show.write("a.mp4", text)
            scene(show, "a.mp4")
            done = vitrine("render", show.folder, "--size", "64x64", "-o", show.scratch / "a.png",
                           status=1)
            assert "not a video or sound of a known kind" in done.stderr
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def sound_device(show, definition):
    (show.scratch / "alsa.conf").write_text(f"pcm.default {{ {definition} }}")
    return {"ALSA_CONFIG_PATH": str(show.scratch / "alsa.conf")}


def clip_with_sound(show, seconds):
    """The left channel rises with time, by 4096 a second; the right holds a constant."""
    sound = f"aevalsrc=t/8|0.5:s=44100:d={seconds}"
    encode(show.folder / "a.mkv", numbered(30 * seconds), "-f", "lavfi", "-i", sound, *H264,
           "-c:a", "flac")


def test_sound_keeps_to_the_picture_and_stops_with_the_screen(show):
    clip_with_sound(show, 2)
    scene(show, "a.mkv", "volume = 0.5")
    heard = show.scratch / "heard.raw"
    device = f'type file; slave.pcm {{ type null }}; file "{heard}"; truncate false'

    def samples():
        data = heard.read_bytes() if heard.exists() else b""
        return np.frombuffer(data[:len(data) // 4 * 4], "<i2").reshape(-1, 2) * 2.0

    def laps():
        return (np.diff(samples()[::4800, 0]) < -4096).sum()

    def holds_device():
        return any(str(heard) == os.path.realpath(fd) for pid in helpers_of(player, "vitrine-sound")
                   for fd in glob.glob(f"/proc/{pid}/fd/*"))

    with Player(show.scratch, show.folder, size=(128, 64),
                env=sound_device(show, device)) as player:
        wait_for(lambda: laps() >= 1)
        assert holds_device()
        player.ctl("screen", "off")
        wait_for(lambda: not holds_device())
        video = player.status()["video"]
        assert video["sound"] == "on" and np.median(samples()[:, 1]) == pytest.approx(16384, abs=4)
        # A busy machine can only make sound late, and what is late is dropped.
        reached = np.median(samples()[-480:, 0]) / 4096 + 2 * laps()
        assert 2 < reached < video["position"] + 0.5
        assert player.status()["video"] == video


@pytest.mark.parametrize("name", ["a.ts", "a.mpg"])
def test_sound_goes_round_in_a_file_with_no_header(show, name):
    encode(show.folder / name, numbered(15), "-f", "lavfi", "-i", "sine=d=0.5")
    scene(show, name)
    heard = show.scratch / "heard.raw"
    device = f'type file; slave.pcm {{ type null }}; file "{heard}"; truncate false'
    with Player(show.scratch, show.folder, size=(128, 64), env=sound_device(show, device)):
        wait_for(lambda: heard.exists()
                 and np.count_nonzero(np.fromfile(heard, "<i2")) > 2 * 48000 * 1.2)


def test_the_picture_goes_on_without_a_sound_device(show):
    clip_with_sound(show, 1)
    scene(show, "a.mkv")
    with Player(show.scratch, show.folder, size=(128, 64),
                env=sound_device(show, "type hw; card NoSuchCard")) as player:
        wait_for(lambda: player.status()["video"]["sound"].startswith("unavailable"))
        wait_for(lambda: player.status()["video"]["frames_shown"] > 45)
        assert player.status()["video"]["decoder"] in ("h264", "h264_v4l2m2m")
        assert player.log.count("without sound") == 1


def test_a_decoder_that_dies_or_hangs_is_replaced(show):
    encode(show.folder / "a.mp4", numbered(30), *H264)
    scene(show, "a.mp4")
    with Player(show.scratch, show.folder, size=(128, 64)) as player:
        for blow in signal.SIGKILL, signal.SIGSTOP:
            victim, = helpers_of(player, "vitrine-video")
            os.kill(victim, blow)
            number_of(player.screenshot())
            wait_for(lambda: set(helpers_of(player, "vitrine-video")) - {victim})
            shown = player.status()["video"]["frames_shown"]
            wait_for(lambda: player.status()["video"]["frames_shown"] > shown + 10)


def test_frames_that_the_screen_cannot_show_are_counted(show):
    encode(show.folder / "a.mp4", numbered(120), *H264, rate=120)
    scene(show, "a.mp4", "loop = no")
    with Player(show.scratch, show.folder, size=(128, 64)) as player:
        def counts():
            video = player.status().get("video", {})
            return video.get("frames_shown", 0), video.get("frames_dropped", 0)
        wait_for(lambda: counts()[1] >= 30)


@needs_shared
@pytest.mark.parametrize("name, size, rate, number", [
    ("h264-bframes.mp4", (256, 144), 30, 31),
    ("h264-audio.mp4", (270, 180), 30000 / 1001, 15),
    ("h264-rotated.mp4", (180, 320), 30, 10),
    ("hevc-1080p-rotated.mp4", (180, 320), 30, 0),
    ("hevc.mp4", (427, 240), 30, 20),
    ("vp9.webm", (642, 642), 30, 6),
])
def test_sample_clips_look_as_ffmpeg_shows_them(show, name, size, rate, number):
    path = show.write(name, (SHARED / "corpus/video" / name).read_bytes())
    scene(show, name, "fit = contain")
    picture = show.render(size=size, at=(number + 0.5) / rate)
    errors = [np.abs(picture - frame[..., :3]).mean()
              for frame in decode(path, size, "-frames:v", number + 3)]
    assert errors[number] < 3
    assert errors[number] <= min(errors) + 0.02


@needs_shared
@pytest.mark.parametrize("name", ["gif/mixed-disposal.gif", "gif/animated.gif",
                                  "webp/animated.webp", "webp/animated-squares.webp"])
def test_sample_animations_look_as_vips_shows_them(tmp_path, name):
    path = SHARED / "corpus" / name
    subprocess.run(["vips", "copy", f"{path}[n=-1]", tmp_path / "strip.png"], check=True)
    width, height = Image.open(path).size
    strip = Image.open(tmp_path / "strip.png").convert("RGBA").convert("RGBa")
    expected = np.asarray(strip).reshape(-1, height, width, 4)
    for number, (_, pixels) in enumerate(frames_from_helper(path, 2 * len(expected))):
        assert np.abs(pixels - expected[number % len(expected)]).max() <= 1, number
