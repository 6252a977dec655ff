"""Interlacing, cropping, frames that change, every container, and what a clip has to leave out."""
import re
import struct
import subprocess

import numpy as np
import pytest
from clips import Helper, encode, ffmpeg, mock_decoder, number_of, numbered, turn_by_metadata
from harness import Player, wait_for
from loader import Loader, Refused

H264 = "-c:v", "libx264", "-pix_fmt", "yuv420p", "-threads", 1
WOVEN = "-flags", "+ildct+ilme"
BITEXACT = "-fflags", "+bitexact"  # no random bytes, which could be taken for an element
STEP = 8  # pixels that the bar moves from one field to the next


def bars(count, size=(256, 32)):
    columns = np.arange(size[0]) - STEP * np.arange(count)[:, None]
    rows = np.where((columns >= 0) & (columns < 24), 230, 20)
    return np.broadcast_to(rows[:, None, :, None], (count, size[1], size[0], 3))


def weave(fields, top_first=True):
    frames = fields[not top_first::2].copy()
    frames[:, 1::2] = fields[int(top_first)::2, 1::2]
    return frames


def interlaced(path, fields, top_first, *options):
    return encode(path, weave(fields, top_first), "-vf", f"setfield={'bt'[top_first]}ff", *options,
                  rate=25)


def place_of_bar(picture):
    """In steps. Every row must agree, as those of a combed frame do not."""
    lit = picture[..., 0] > 125
    centres = lit @ np.arange(lit.shape[1]) / lit.sum(axis=1)
    assert np.ptp(centres) < 2, "it is combed"
    return round((centres.mean() - 11.5) / STEP)


@pytest.mark.parametrize("name, top_first, options", [
    ("a.mts", True, (*H264, *WOVEN, "-g", 4)),
    ("a.mp4", False, (*H264, *WOVEN, "-g", 4)),
    ("a.vob", False, ("-q", 2, "-g", 4, "-bf", 2, *WOVEN)),
    ("a.h264", True, (*H264, *WOVEN)),
    ("a.dv", False, ("-pix_fmt", "yuv420p")),
    ("prores.mov", True, ("-c:v", "prores_ks", *WOVEN)),
    ("raw.mov", False, ("-c:v", "rawvideo", "-pix_fmt", "uyvy422", "-field_order", "bb")),
    ("a.webm", True, ("-pix_fmt", "yuv420p", "-lossless", 1, "-field_order", "tt")),
    ("said.mkv", True, ())])
def test_each_field_is_a_frame_in_every_lap_and_after_a_seek(tmp_path, name, top_first, options):
    fields = bars(24, (720, 576) if name == "a.dv" else (256, 32))
    if name == "said.mkv":
        whole = encode(tmp_path / "whole.mp4", weave(fields), *H264, rate=25)
        ffmpeg("-i", whole, "-c", "copy", *BITEXACT, tmp_path / name)
        data = (tmp_path / name).read_bytes()
        assert b"\x9a\x81\x02" in data  # FlagInterlaced, which gives way to a FieldOrder too
        (tmp_path / name).write_bytes(in_matroska_video(
            data.replace(b"\x9a\x81\x02", b"\x9a\x81\x01", 1), b"\x9d\x81\x01"))
    else:
        interlaced(tmp_path / name, fields, top_first, *options)
    with Helper(tmp_path / name, needs=Helper.DEINTERLACING, seekable=True) as helper:
        assert helper.length == pytest.approx(0.48, abs=.001)
        seen = [helper.frame() for _ in range(50)]
        seen += [helper.seek((field + .5) / 50)[-1] for field in (13, 4, 5, 20)]
        helper.go_on()
        seen += [helper.frame() for _ in range(4)]
    for number, (time, pixels) in zip([*range(50), 13, 4, 5, 20, 21, 22, 23, 24], seen):
        assert time == pytest.approx(number / 50, abs=.001)
        assert place_of_bar(pixels) == number % 24


def mixed_stream(path):
    """Eight progressive frames, eight interlaced, and four progressive again."""
    part, fields = path.with_name("part.h264"), bars(40, (352, 32))
    stream = encode(part, fields[:16:2], *H264, rate=25).read_bytes()
    stream += interlaced(part, fields[16:32], True, *H264, *WOVEN).read_bytes()
    path.write_bytes(stream + encode(part, fields[32::2], *H264, rate=25).read_bytes())
    part.unlink()
    return path


def test_progressive_frames_among_interlaced_ones_are_untouched(tmp_path):
    path = mixed_stream(tmp_path / "a.h264")
    untouched = np.frombuffer(ffmpeg("-i", path, "-vf", "extractplanes=y", "-f", "rawvideo", "-"),
                              np.uint8).reshape(-1, 32, 352, 1)
    with Helper(path, needs=Helper.DEINTERLACING) as helper:
        for number in *range(0, 16, 2), *range(16, 32), *range(32, 42, 2):
            time, pixels = helper.frame()
            assert time == pytest.approx(number / 50) and place_of_bar(pixels) == number % 40
            assert 16 <= number < 32 or (pixels == untouched[number % 40 // 2]).all()


@pytest.mark.parametrize("keys", ["", "controls = yes\nloop = yes\n"])
def test_the_player_keeps_its_place_when_a_clip_turns_out_interlaced(show, keys):
    mixed_stream(show.folder / "a.h264")
    show.write("show.ini", "[scene a]\ntype = video\nvideo = a.h264\n" + keys)
    picture = show.render("--like", "pi3", size=(352, 200), at=0.55)
    assert place_of_bar(picture[90:110]) == 27
    video = show.stats["status"]["video"]
    assert video["deinterlaced"] and video["path"] == "plane"


def test_only_an_interlaced_clip_loads_the_filters(show):
    encode(show.folder / "a.mp4", numbered(4), *H264)
    interlaced(show.folder / "b.mp4", bars(4), True, *H264, *WOVEN)
    mock = {"LD_PRELOAD": str(mock_decoder(show.scratch)), "MOCK_h264": "nv12",
            "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}

    def libraries():
        found = subprocess.run(["pgrep", "-x", "-P", str(player.process.pid), "vitrine-video"],
                               capture_output=True, text=True).stdout.split()
        return "".join(open(f"/proc/{pid}/maps").read() for pid in found)

    show.write("show.ini", "[scene a]\ntype = video\nvideo = a.mp4\n[show]\ntransition = none\n")
    with Player(show.scratch, show.folder, size=(256, 32), env=mock) as player:
        wait_for(lambda: player.status().get("video", {}).get("frames_shown"))
        assert "libavcodec" in libraries() and "libavfilter" not in libraries()
        player.ctl("set", "a.video=b.mp4")
        video = player.status()["video"]
        assert video["deinterlaced"] and video["hardware"] and not video["zero_copy"]
        assert place_of_bar(player.screenshot()) in range(4)


def test_telecined_film_shows_its_own_frames(tmp_path):
    order = np.arange(8).repeat([2, 3] * 4)
    path = interlaced(tmp_path / "a.mpg", bars(8)[order], True, "-c:v", "mpeg2video", "-q", 2,
                      *WOVEN)
    with Helper(path, needs=Helper.DEINTERLACING) as helper:
        assert [place_of_bar(helper.frame()[1]) for _ in order] == list(order)


def test_hevc_fields_are_shown_at_their_frames_height(tmp_path):
    path = encode(tmp_path / "a.ts", bars(4, (256, 72)), "-pix_fmt", "yuv420p", "-c:v", "libx265",
                  "-x265-params", "log-level=none:interlace=tff:pools=none", rate=50)
    with Helper(path) as helper:
        assert helper.upright[0] * 9 == helper.upright[1] * 16
        assert [place_of_bar(helper.frame()[1]) for _ in range(4)] == [0, 1, 2, 3]


def in_matroska_video(data, elements):
    """Adds them to the Video element. Sizes have room to grow, but a seek table does not."""
    def element(name, at):
        at = data.index(name, at) + len(name)
        width = 9 - data[at].bit_length()
        return at, width, int.from_bytes(data[at:at + width], "big")
    data = bytearray(data)
    tracks = element(b"\x16\x54\xae\x6b", data.index(b"\xec", 100) + 50)
    entry = element(b"\xae", tracks[0] + tracks[1])
    video = element(b"\xe0", data.index(b"\xb0", data.index(b"V_")) - 9)
    for at, width, size in element(b"\x18\x53\x80\x67", 0), tracks, entry, video:
        data[at:at + width] = (size + len(elements)).to_bytes(width, "big")
    data[video[0] + video[1]:video[0] + video[1]] = elements
    return bytes(data).replace(b"\x11\x4d\x9b\x74", b"\x11\x4d\x9b\x75", 1)


def in_mp4_codec(data, name, content):
    """Adds a box to the first track's sample entry. `moov` must be last in the file."""
    data, box = bytearray(data), struct.pack(">I4s", 8 + len(content), name) + content
    at = data.rindex(b"moov")
    for parent in b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", None:
        at = data.index(parent, at) if parent else at + 16
        size, = struct.unpack_from(">I", data, at - 4)
        struct.pack_into(">I", data, at - 4, size + len(box))
    data[at - 4 + size:at - 4 + size] = box
    return bytes(data)


@pytest.mark.parametrize("name", ["clap.mov", "crop.mkv", "sps.mp4"])
def test_margins_that_a_clip_declares_are_cut_off(tmp_path, name):
    frames = np.random.default_rng(2).integers(0, 256, (2, 48, 96, 1)).repeat(3, axis=3)
    path = encode(tmp_path / name, frames, *H264, "-qp", 0, *BITEXACT)
    whole = np.frombuffer(ffmpeg("-i", path, "-vf", "extractplanes=y", "-f", "rawvideo", "-"),
                          np.uint8).reshape(2, 48, 96, 1)
    if name == "clap.mov":
        path.write_bytes(in_mp4_codec(path.read_bytes(), b"clap",
                                      struct.pack(">8i", 160, 2, 36, 1, -2, 1, 4, 2)))
    elif name == "crop.mkv":
        path.write_bytes(in_matroska_video(path.read_bytes(), bytes.fromhex(
            "54aa8104 54bb8108 54cc8106 54dd810a 54b08150 54ba8124")))
    else:
        ffmpeg("-i", path.rename(tmp_path / "whole.mp4"), "-c", "copy", "-bsf:v",
               "h264_metadata=crop_bottom=4:crop_top=8:crop_left=6:crop_right=10", path)
    with Helper(path) as helper:
        assert helper.upright == [80, 36]
        for number in 0, 1, 0:
            assert (helper.frame()[1] == whole[number, 8:44, 6:86]).all()


def test_turns_and_mirrors_outside_the_mp4_matrix(show):
    corner = np.zeros((2, 32, 64, 3))
    corner[:, :16, :32] = 255
    plain = encode(show.scratch / "a.mkv", corner, *H264, *BITEXACT)
    show.write("roll.mkv", in_matroska_video(
        plain.read_bytes(), b"\x76\x70\x8b\x76\x71\x81\x00\x76\x75\x84" + struct.pack(">f", 90)))
    ffmpeg("-i", plain, "-c", "copy", "-bsf:v",
           "h264_metadata=display_orientation=insert:flip=horizontal", show.folder / "sei.mp4")
    for name, size, lit in (("roll", (32, 64), [[0, 0], [1, 0]]),
                            ("sei", (64, 32), [[0, 1], [0, 0]])):
        picture = show.render("--scene", name, size=size)
        quarters = picture[size[1] // 4::size[1] // 2, size[0] // 4::size[0] // 2, 0]
        assert (quarters // 200 == lit).all()


def test_frames_that_change_size_keep_their_shape_and_their_detail(show):
    stripes = np.broadcast_to((np.arange(128) % 2 * 200 + 30)[:, None], (5, 64, 128, 3))
    parts = np.full((5, 16, 32, 3), 128), stripes, np.full((5, 64, 32, 3), 230)
    show.write("a.h264", b"".join(
        encode(show.scratch / "part.h264", part, *H264, "-qp", 0, rate=10).read_bytes()
        for part in parts))
    show.write("show.ini", "[scene a]\ntype = video\nvideo = a.h264\n")
    assert np.abs(show.render(size=(128, 64), at=0.75) - stripes[0]).max() <= 3
    narrow = show.render(size=(128, 64), at=1.25)
    assert np.abs(narrow[:, 48:80] - 230).max() <= 3
    assert narrow[:, :48].max() <= 2 and narrow[:, 80:].max() <= 2


def test_containers_and_bare_streams_loop_and_seek(tmp_path):
    kinds = {"a.h264": "", "a.hevc": "-x265-params log-level=none:pools=none", "a.m2v": "-q 2",
             "a.3gp": "-q 2", "a.flv": "-q 2", "a.wmv": "-q 2", "a.ogv": "-q 8", "a.mxf": "-q 2",
             "a.ivf": "", "a.y4m": "", "a.nut": "-q 2", "a.rm": "-q 2"}
    encode(tmp_path / "a.mkv", numbered(12, (128, 96)), *(
        word for name, options in kinds.items()
        for word in ("-pix_fmt", "yuv420p", "-g", 5, *options.split(), tmp_path / name)), rate=25)
    for name in kinds:
        with Helper(tmp_path / name, seekable=True) as helper:
            seen = [helper.frame() for _ in range(14)] + [helper.seek(.3)[-1], helper.seek(.1)[-1]]
            assert helper.length == pytest.approx(.48, abs=.002), name
        for number, (time, luma) in zip([*range(14), 7, 2], seen):
            assert time == pytest.approx(number / 25, abs=.002), name
            assert number_of(luma) == number % 12, name


def test_more_containers_are_refused_when_cut_short(tmp_path):
    names = "a.flv", "a.mxf", "a.apng"
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:d=0.4", *(tmp_path / name for name in names),
           tmp_path / "a.gif")
    subprocess.run(["cjxl", "-e", "1", tmp_path / "a.gif", tmp_path / "a.jxl"], check=True,
                   capture_output=True)
    with Loader(program="vitrine-video") as loader:
        for name in *names, "a.jxl":
            assert loader.clip_size(tmp_path / name) == (64, 48)
            whole = (tmp_path / name).read_bytes()
            (tmp_path / "cut").write_bytes(whole[:len(whole) * 3 // 4])
            with pytest.raises(Refused, match="the file is cut short"):
                print(name, loader.clip_size(tmp_path / "cut"))


def check_clips(show, names, keys=""):
    """What `check` says of each."""
    show.write("show.ini", "".join(f"[scene s{number}]\ntype = video\nvideo = {name}\n{keys}"
                                   for number, name in enumerate(names)))
    lines = show.check().splitlines()
    return {name: "\n".join(line for line in lines if f'"{name}"' in line) for name in names}


def test_what_is_not_damaged_is_refused_by_its_true_cause(show):
    secret = "-encryption_scheme cenc-aes-ctr -encryption_key {0} -encryption_kid {0}".format(
        "ab" * 16).split()
    whole = encode(show.scratch / "a.mp4", numbered(5), *H264)
    ffmpeg("-i", whole, "-f", "lavfi", "-i", "sine=d=0.2", *secret, show.folder / "drm.mp4",
           "-vn", *secret, show.folder / "drm.m4a", "-an", "-c:v", "copy", show.scratch / "a.ts")
    show.write("new.mp4",
               whole.read_bytes().replace(b"avc1\0", b"zzz9\0").replace(b"avcC", b"zzzC"))
    packets = np.fromfile(show.scratch / "a.ts", np.uint8).reshape(-1, 188).repeat(4, axis=0)
    pictures = packets[:, 1] & 31 == 1
    packets[pictures, 3] |= 0x80
    packets[pictures, 4:] = np.random.default_rng(3).integers(1, 256, (pictures.sum(), 184))
    show.write("paid.ts", packets.tobytes())
    ffmpeg("-i", whole, "-frames:v", 1, show.folder / "still.png",
           "-frames:v", 1, show.folder / "still.jpg")
    show.write("error.mp4", "<html>Not found</html>")
    vast = bytearray(ffmpeg("-i", whole, "-f", "gif", "-"))
    vast[6:10] = (30000).to_bytes(2, "little") * 2
    show.write("vast.gif", bytes(vast))
    causes = {"vast.gif": "it is 30000x30000, and the limit is",
              "still.png": "a still picture", "still.jpg": "a still picture",
              "error.mp4": "not a video", "drm.mp4": "encrypted (DRM)",
              "drm.m4a": "encrypted (DRM)",
              "paid.ts": "encrypted (DRM)", "new.mp4": "no decoder for its codec (zzz9)"}
    for name, said in check_clips(show, causes).items():
        assert causes[name] in said and not re.search("damaged|cut short|a warning", said), said


def test_frames_that_cannot_be_decoded_are_named_but_not_a_start_in_mid_stream(show):
    frames = np.random.default_rng(1).integers(0, 256, (60, 8, 8, 3)).repeat(8, 1).repeat(8, 2)
    encode(show.scratch / "a.ts", frames, *H264, "-x264-params", "keyint=10:open-gop=1",
           show.scratch / "a.mp4", "-c:v", "mjpeg", show.scratch / "a.avi",
           *H264, "-x264-params", "keyint=10:open-gop=1")
    for name in "a.mp4", "a.avi":
        data = bytearray((show.scratch / name).read_bytes())
        at = len(data) * 2 // 3
        data[at:at + 1500] = bytes(1500)
        show.write(name, bytes(data))
    stream = (show.scratch / "a.ts").read_bytes()
    show.write("late.ts", stream[len(stream) // 188 // 4 * 188:])
    show.write("show.ini", "[scene a]\n" + "".join(
        f"[zone z{at}]\nat = 0 0 1 1\ntype = video\nvideo = {name}\n"
        for at, name in enumerate(("a.mp4", "a.avi", "late.ts"))))
    show.render("--fps", "30", size=(64, 64), at=4)
    said = show.stats["status"]["problems"]
    assert sorted(line.split('"')[1] for line in said) == ["a.avi", "a.mp4"]
    assert all("without some of its frames" in line for line in said)


def with_second_layer(stream):
    """Each slice is followed by a copy of itself in layer 1."""
    return re.sub(rb"(?s)\x00\x00\x01([\x00-\x2a])\x01(.*?)(?=\x00{2,3}\x01|\Z)",
                  lambda unit: unit[0] + b"\0\0\1" + unit[1] + b"\x09" + unit[2], stream)


def test_what_a_clip_leaves_out_is_named(show):
    plain = encode(show.scratch / "a.mp4", numbered(5), *H264)
    folder, copy = show.folder, ("-c:v", "copy")
    ffmpeg("-i", plain, "-f", "lavfi", "-i", "sine=d=0.2",
           *copy, "-map", 0, "-map", 1, "-map", 1, folder / "dubbed.mkv",
           "-map", 1, "-map", 1, folder / "dubbed.mka",
           *copy, "-map", 0, "-map", 0, folder / "angles.mkv",
           *copy, "-an", "-metadata:s:v", "stereo_mode=left_right", folder / "3d.mkv",
           *copy, "-c:a", "flac", "-write_crc32", 0, show.scratch / "sound.mkv",
           *copy, "-timecode", "01:00:00:00", folder / "fine.mov",
           "-an", "-x265-params", "log-level=none:pools=none", show.scratch / "a.hevc",
           *copy, "-an", show.scratch / "a.h264")
    sound = (show.scratch / "sound.mkv").read_bytes()
    show.write("mute.mkv", sound.replace(b"A_FLAC", b"A_NEW1"))
    show.write("noise.mkv", sound.replace(b"\xff\xf8", b"\x12\x34"))
    ffmpeg("-f", "hevc", "-i", "-", *copy, folder / "alpha.mov",
           given=with_second_layer((show.scratch / "a.hevc").read_bytes()))
    show.write("captions.h264", (show.scratch / "a.h264").read_bytes().replace(
        b"\0\0\1\x65",
        b"\0\0\1\x06\x04\x0e\xb5\0\x31GA94\x03\x41\xff\xfc\xc8\xe9\xff\x80\0\0\1\x65"))
    data = plain.read_bytes()
    show.write("dolby.mp4", in_mp4_codec(data, b"dvcC", b"\1\0\x0a\x0d\0" + bytes(19)))
    show.write("fine.mp4", in_mp4_codec(data, b"dvvC", b"\1\0\x10\x0d\x40" + bytes(19)))
    show.write("360.mp4", in_mp4_codec(
        data, b"sv3d", b"\0\0\0\x0dsvhd" + bytes(5) + b"\0\0\0\x3cproj"
        b"\0\0\0\x18prhd" + bytes(16) + b"\0\0\0\x1cequi" + bytes(20)))
    turn_by_metadata(show.write("askew.mp4", data), 30)
    causes = {"dubbed.mkv": "sound tracks: only number 1 of 2", "dubbed.mka": "other sound tracks",
              "angles.mkv": "other video tracks", "3d.mkv": "3D (side by side)",
              "mute.mkv": "without sound: there is no decoder", "noise.mkv": "without sound",
              "alpha.mov": "second layer of its HEVC, for transparency",
              "captions.h264": "closed captions", "dolby.mp4": "Dolby Vision profile 5",
              "360.mp4": "360-degree", "askew.mp4": "30 degrees"}
    said = check_clips(show, [*causes, "fine.mp4", "fine.mov"])
    assert not said["fine.mp4"] and not said["fine.mov"]
    for name, cause in causes.items():
        assert cause in said[name] and said[name].count("a warning") == 1, (name, said[name])
    assert not check_clips(show, ["3d.mkv", "mute.mkv"], "volume = 0\n")["mute.mkv"]
    show.write("show.ini", "[scene a]\ntype = video\nvideo = noise.mkv\nsound = dubbed.mka\n"
                           "[zone z]\nat = 0 0 .5 .5\ntype = video\nvideo = 360.mp4\n")
    with Player(show.scratch, show.folder) as player:
        wait_for(lambda: all(cause in str(player.status()["problems"]) for cause in (
            'show.ini:3: "noise.mkv" is shown without sound',
            'show.ini:4: "dubbed.mka" plays without',
            'show.ini:8: "360.mp4" is shown without its 360')))


def test_slides_and_pages_name_it_too_and_once(show):
    plain = encode(show.scratch / "a.mp4", numbered(5), *H264)
    words = show.write("a.srt", "1\n00:00:00,000 --> 00:00:01,000\nWords\n")
    turn_by_metadata(show.write("slides/1.mp4", plain.read_bytes()), 30)
    ffmpeg("-i", plain, "-i", words, "-c:v", "copy", show.folder / "slides/2.mkv")
    show.write("a.md", "# Films\n\n![](slides/2.mkv)\n")
    show.write("show.ini", "[scene a]\ntype = slides\nslides = slides\n"
                           "[scene b]\ntype = site\npage = a.md\n")
    assert sorted(re.findall(r'(?m)^(\S+) "(.*)" is shown without its (\w+)', show.check())) == [
        ("a.md:3:", "2.mkv", "subtitles"), ("show.ini:3:", "1.mp4", "slant"),
        ("show.ini:3:", "2.mkv", "subtitles")]
    show.render()
    assert any("its slant" in problem for problem in show.stats["status"]["problems"])
