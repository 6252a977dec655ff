"""HDR, wide gamuts, rare matrices and transparency in clips, against the standards' formulas."""
import re
import shlex
import subprocess
import zlib

import numpy as np
import pytest
from clips import Helper, encode, ffmpeg, mock_decoder, yuv_matrix
from harness import Player, wait_for
from PIL import Image, ImageCms

D65 = .3127, .329
GAMUTS = {"bt709": [(.64, .33), (.3, .6), (.15, .06)],
          "bt2020": [(.708, .292), (.17, .797), (.131, .046)],
          "smpte432": [(.68, .32), (.265, .69), (.15, .06)]}
# Light in BT.709, where 1 is white: 203 nits in HDR.
DIM = np.array([(0, 0, 0), (.01, .01, .01), (.18, .18, .18), (.45, .04, .03), (.05, .4, .06),
                (.04, .06, .48), (.42, .26, .18), (1, 1, 1), (.9, .8, .1)])
BRIGHT = np.vstack([DIM, [(2, 2, 2), (4.5, 4.5, 4.5), (3, 1, .3)]])
X265 = "-c:v", "libx265", "-preset", "ultrafast", "-x265-params"
LOSSLESS = "log-level=none:lossless=1:pools=none:frame-threads=1"


def to_xyz(gamut):
    corners = np.array([(x / y, 1, (1 - x - y) / y) for x, y in [*GAMUTS[gamut], D65]]).T
    return corners[:, :3] * np.linalg.solve(corners[:, :3], corners[:, 3])


def signal(light, gamut, transfer):
    light = (light @ np.linalg.solve(to_xyz(gamut), to_xyz("bt709")).T).clip(0)
    if transfer == "smpte2084":
        power = (light * 203 / 10000) ** (2610 / 16384)
        return ((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32)
    if transfer == "arib-std-b67":
        scene = (light * 203 / 1000) ** (1 / 1.2)
        return np.where(scene < 1 / 12, np.sqrt(3 * scene),
                        .17883277 * np.log((12 * scene - .28466892).clip(1e-9)) + .55991073)
    if transfer == "iec61966-2-1":
        return np.where(light < .0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - .055)
    return light if transfer == "linear" else light ** (1 / 2.4)


def shown(light, nits=203, transfer="bt709"):
    """As the manual has it: untouched up to half of white, then a hyperbola through the peak."""
    brightest = light.max(axis=-1, keepdims=True).clip(.5)
    over, top = brightest - .5, nits / 203 - .5
    fitted = .5 + over / (1 + over * (2 - 1 / top))
    return 255 * signal((light * fitted / brightest).clip(0, 1), "bt709", transfer)


def patches(light):
    return np.tile(light.repeat(8, axis=0), (16, 1, 1))


def planes(rgb, pixels, matrix="bt2020nc", full=False, alpha=None):
    depth = int(pixels[-4:-2]) if pixels.endswith("le") else 8
    if pixels.startswith("gbr"):
        samples = rgb[..., [1, 2, 0]] * (2 ** depth - 1)
    elif full:
        samples = rgb @ yuv_matrix(matrix).T * (2 ** depth - 1)
        samples += np.array([0, 1, 1]) * 2 ** depth / 2
    else:
        samples = (rgb @ yuv_matrix(matrix).T * (219, 224, 224) + (16, 128, 128)) * 2 ** (depth - 8)
    down, across = 1 + ("420" in pixels), 1 + ("420" in pixels or "422" in pixels)
    parts = [samples[..., 0], samples[::down, ::across, 1], samples[::down, ::across, 2]]
    parts += [np.full(rgb.shape[:2], alpha * (2 ** depth - 1))] if alpha else []
    return b"".join(np.rint(part).astype("<u2" if depth > 8 else "u1").tobytes() for part in parts)


def tags(gamut, transfer, matrix="bt2020nc", full=False):
    return ("-color_primaries", gamut, "-color_trc", transfer, "-colorspace", matrix,
            "-color_range", "pc" if full else "tv")


def clip(path, light, gamut, transfer, *options, pixels="yuv420p10le", matrix="bt2020nc",
         full=False, alpha=None, tagged=True):
    said = tags(gamut, transfer, matrix, full) if tagged else ()
    ffmpeg("-f", "rawvideo", "-pix_fmt", pixels, "-s", "%dx%d" % light.shape[1::-1], *said,
           "-i", "-", *(options or ("-c:v", "ffv1")), *said, path,
           given=2 * planes(signal(light, gamut, transfer), pixels, matrix, full, alpha))
    return path


def first_frame(path, **options):
    with Helper(path, **options) as helper:
        picture = helper.colours()
        assert not helper.notes
        return picture


def of_patches(picture):
    return picture[8:10].reshape(2, -1, 8, picture.shape[2])[:, :, 4:6].mean(axis=(0, 2))


@pytest.mark.parametrize("gamut, transfer, pixels, matrix, full", [
    ("bt2020", "smpte2084", "yuv420p10le", "bt2020nc", False),
    ("bt2020", "arib-std-b67", "yuv422p10le", "bt2020nc", False),
    ("smpte432", "smpte2084", "yuv444p12le", "bt709", True),
    ("bt2020", "smpte2084", "gbrp12le", "rgb", True),
    ("bt2020", "bt2020-10", "yuv420p10le", "bt2020nc", False),
    ("smpte432", "iec61966-2-1", "yuv420p", "bt709", True),
    ("bt709", "linear", "gbrp16le", "rgb", True),
    ("bt709", "bt709", "yuv444p", "ycgco", True),
    ("bt709", "bt709", "yuv420p", "smpte240m", False)])
def test_declared_colours_reach_a_plane_as_sdr(tmp_path, gamut, transfer, pixels, matrix, full):
    hdr = transfer in ("smpte2084", "arib-std-b67")
    light = BRIGHT if hdr else DIM
    picture = first_frame(clip(tmp_path / "a.mkv", patches(light), gamut, transfer, pixels=pixels,
                               matrix=matrix, full=full))
    expected = shown(light, 1000 if hdr else 203, transfer if "iec" in transfer else "bt709")
    assert picture.shape[2] == 3, "it is not in a form that planes take"
    assert np.abs(of_patches(picture) - expected).max() < 3.5


@pytest.mark.parametrize("said, nits", [
    (":max-cll=400,100:master-display=G(1,1)B(1,1)R(1,1)WP(1,1)L(40000000,1)", 400),
    (":master-display=G(1,1)B(1,1)R(1,1)WP(1,1)L(40000000,1)", 4000)])
def test_the_brightest_light_that_a_stream_declares_becomes_white(tmp_path, said, nits):
    path = clip(tmp_path / "a.hevc", patches(BRIGHT), "bt2020", "smpte2084", *X265, LOSSLESS + said)
    with Helper(path) as helper:
        for _ in range(3):
            assert np.abs(of_patches(helper.colours()) - shown(BRIGHT, nits)).max() < 3


@pytest.mark.parametrize("name, codec", [
    ("a.mkv", (*X265, LOSSLESS)), ("a.mov", ("-c:v", "libx264", "-qp", 0)),
    ("a.webm", ("-c:v", "libvpx-vp9", "-lossless", 1))])
def test_hdr_that_only_the_container_declares(tmp_path, name, codec):
    bare = clip(tmp_path / "bare.mkv", patches(BRIGHT), "bt2020", "smpte2084", *codec, tagged=False)
    ffmpeg("-i", bare, "-c", "copy", *tags("bt2020", "smpte2084"), tmp_path / name)
    assert np.abs(of_patches(first_frame(tmp_path / name)) - shown(BRIGHT, 1000)).max() < 3


def test_hdr_keeps_its_detail_at_an_odd_size_and_has_no_bands(tmp_path):
    level = np.random.default_rng(1).uniform(.02, 1.5, (17, 651, 1))
    level[:4] = np.linspace(.2, .21, 651)[:, None]
    light = level * np.ones(3)
    picture = first_frame(clip(tmp_path / "a.mkv", light, "bt2020", "smpte2084"))
    assert np.abs(picture - shown(light, 1000)).max() < 2
    ramp = picture[:4, :650].reshape(4, -1, 2, 3).mean(axis=(0, 2, 3))
    assert len(np.unique(ramp.round(2))) >= 5 > np.ptp(ramp)


def test_colours_follow_a_stream_that_changes_them(tmp_path):
    kinds = [("bt709", "bt709", "smpte170m"), ("bt709", "bt709", "bt709"),
             ("bt2020", "arib-std-b67", "bt2020nc")]
    (tmp_path / "a.h264").write_bytes(b"".join(
        clip(tmp_path / "part.h264", patches(DIM), gamut, transfer, "-qp", 0,
             matrix=matrix).read_bytes() for gamut, transfer, matrix in kinds))
    with Helper(tmp_path / "a.h264") as helper:
        for nits in 203, 203, 203, 203, 1000, 1000, 203:
            assert np.abs(of_patches(helper.colours()) - shown(DIM, nits)).max() < 3.5


def test_hdr_plays_on_a_plane_with_its_blur_converted_too(show):
    light = np.tile(DIM[3], (32, 32, 1))
    clip(show.folder / "hdr.mkv", light, "bt2020", "smpte2084")
    clip(show.folder / "sdr.mkv", light, "bt709", "bt709", matrix="bt709")
    hdr = show.render("--like", "pi3", "--scene", "hdr", size=(128, 32))
    video = show.stats["status"]["video"]
    assert video["path"] == "plane" and video["graded"]
    assert hdr[16, 4, 0] > 2 * hdr[16, 4, 1] > 0
    assert np.abs(hdr - show.render("--like", "pi3", "--scene", "sdr", size=(128, 32))).max() <= 3


def test_a_hardware_decoders_frames_are_converted_and_not_lent(show):
    clip(show.folder / "a.mp4", patches(DIM), "smpte432", "bt709", "-qp", 1, pixels="yuv420p",
         matrix="bt709")
    mock = {"LD_PRELOAD": str(mock_decoder(show.scratch)), "MOCK_h264": "nv12",
            "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}
    with Player(show.scratch, show.folder, size=(8 * len(DIM), 16), env=mock) as player:
        wait_for(lambda: player.status().get("video", {}).get("frames_shown"))
        video = player.status()["video"]
        assert video["hardware"] and not video["zero_copy"]
        wait_for(lambda: np.abs(of_patches(player.screenshot()) - shown(DIM)).max() < 5)


def mend_for_a_pi(show, name):
    """Runs the command that `check` gives, and returns what it said."""
    show.write("show.ini", f"[scene a]\ntype = video\nvideo = {name}\n")
    said, command = re.fullmatch(r"(.*); convert it: (.*) \(a warning.*\n",
                                 show.check("--like", "pi3")).groups()
    subprocess.run(shlex.split(command), cwd=show.folder, capture_output=True, check=True)
    return said


def test_conversions_that_a_pi_cannot_keep_up_with_get_a_command_that_does_them(show):
    """Its decoding alone would be quick enough. It leaves its gamut to be inferred."""
    small = clip(show.scratch / "a.mkv", patches(BRIGHT[[3, 7]]), "bt2020", "arib-std-b67")
    ffmpeg("-r", 25, "-stream_loop", 1, "-i", small,
           "-vf", "scale=1600:900:flags=neighbor,setfield=tff",
           "-color_primaries", "unknown", "-flags", "+ildct", "-preset", "ultrafast",
           show.folder / "a.mp4")
    assert re.search(r"interlaced, with colours to convert\) .* 3\d of 50 fps on a Pi 3$",
                     mend_for_a_pi(show, "a.mp4"))
    seen = first_frame(show.folder / "smaller.mp4")[450, 400::800]
    assert np.abs(seen - shown(BRIGHT[[3, 7]], 1000)).max() < 12


def test_hdr_in_an_animated_png(tmp_path):
    frame = Image.fromarray((255 * signal(patches(BRIGHT), "bt2020", "smpte2084")).round()
                            .astype(np.uint8))
    frame.save(tmp_path / "a.png", save_all=True, append_images=[frame.rotate(180)])
    data = (tmp_path / "a.png").read_bytes()
    codes = b"cICP" + bytes([9, 16, 0, 1])
    (tmp_path / "a.png").write_bytes(
        data[:33] + b"\0\0\0\4" + codes + zlib.crc32(codes).to_bytes(4, "big") + data[33:])
    assert np.abs(of_patches(first_frame(tmp_path / "a.png")) - shown(BRIGHT, 1000)).max() < 8


def test_hdr_with_transparency(tmp_path):
    path = clip(tmp_path / "a.mkv", patches(BRIGHT), "bt2020", "smpte2084", pixels="yuva444p10le",
                alpha=.6)
    expected = np.column_stack([shown(BRIGHT, 1000), np.full(len(BRIGHT), 255)]) * .6
    assert np.abs(of_patches(first_frame(path)) - expected).max() < 2.5


def moving_veil(count=3):
    """A clear green ground, which must never show, a solid red bar and a half-clear blue one."""
    frames = np.full((count, 32, 64, 4), (0, 255, 0, 0), np.uint8)
    for number, frame in enumerate(frames):
        frame[:16, 16 * number:16 * number + 16] = 220, 40, 30, 255
        frame[16:, 16 * number:16 * number + 16] = 40, 60, 230, 128
    return frames


def premultiplied(rgba):
    return np.concatenate([rgba[..., :3] * (rgba[..., 3:] / 255), rgba[..., 3:]], axis=-1)


def save(path, frames, options=""):
    ffmpeg("-f", "rawvideo", "-pix_fmt", "rgba", "-s", "64x32", "-r", 10, "-i", "-",
           *options.split(), path, given=frames.tobytes())
    return path


TRANSPARENT = {
    "vp9.webm": "-c:v libvpx-vp9 -lossless 1",
    "vp8.mkv": "-c:v libvpx -auto-alt-ref 0 -crf 4 -qmax 4",
    "prores.mov": "-c:v prores_ks -profile:v 4444", "animation.mov": "-c:v qtrle",
    "png.avi": "-c:v png", "ffv1.mkv": "-c:v ffv1", "ut.avi": "-c:v utvideo", "a.apng": "",
    "a.avif": "-filter_complex split[c][a];[a]alphaextract[a];[c]format=yuv444p[c] -map [c]"
              " -map [a] -cpu-used 8 -crf 0"}


@pytest.mark.parametrize("name", [*TRANSPARENT, "a.jxl"])
def test_transparency_is_premultiplied_in_every_lap_and_after_a_seek(tmp_path, name):
    frames, path = moving_veil(), tmp_path / name
    if name == "a.jxl":
        subprocess.run(["cjxl", "--quiet", "-d", "0", save(tmp_path / "a.apng", frames), path],
                       check=True, capture_output=True)
    else:
        save(path, frames, TRANSPARENT[name])
    with Helper(path.rename(tmp_path / "nameless"), seekable=True) as helper:
        assert helper.length == pytest.approx(0.3) and not helper.notes
        seen = [helper.frame() for _ in range(7)] + [helper.seek(at)[-1] for at in (.25, .15)]
    for number, (time, pixels) in zip([*range(7), 2, 1], seen):
        assert time == pytest.approx(number / 10)
        assert np.abs(pixels - premultiplied(frames[number % 3]))[8::16, 8::16].max() <= 4, number


def test_the_colour_of_clear_pixels_does_not_fringe_a_shrunken_clip(tmp_path):
    frames = np.roll(moving_veil(), 1, axis=2)
    picture = first_frame(save(tmp_path / "a.mov", frames, "-c:v qtrle"), drawn=(16, 8))
    expected = premultiplied(frames[0]).reshape(8, 4, 16, 4, 4).mean(axis=(1, 3))
    assert np.abs(picture - expected).max() <= 2


def test_a_transparent_clip_lies_over_the_background_and_over_another_zone(show):
    save(show.folder / "a.webm", moving_veil(), TRANSPARENT["vp9.webm"])
    encode(show.folder / "under.mp4", np.full((2, 16, 32, 3), (200, 200, 40)))
    show.write("show.ini", "[scene a]\nbackground = #604020\n"
               "[zone under]\nat = 0, 50%, 100%, 50%\ntype = video\nvideo = under.mp4\n"
               "fit = cover\n"
               "[zone over]\nat = 0, 0, 100%, 100%\ntype = video\nvideo = a.webm\n")
    veil = premultiplied(moving_veil()[1])[8::16, 8::16]
    ground = np.array([[(0x60, 0x40, 0x20)], [(200, 200, 40)]])
    expected = veil[..., :3] + ground * (1 - veil[..., 3:] / 255)
    assert np.abs(show.render(size=(64, 32), at=0.15)[8::16, 8::16] - expected).max() <= 4


def test_the_command_that_mends_a_slow_clip_keeps_its_transparency(show):
    save(show.folder / "a.webm", moving_veil(), "-vf setpts=N/60/TB,scale=1280:720 -r 60 -deadline"
         " realtime -cpu-used 8")
    assert "transparent" in mend_for_a_pi(show, "a.webm")
    picture = first_frame(show.folder / "smaller.webm", drawn=(64, 36))
    assert np.abs(picture[9::18, 8::16] - premultiplied(moving_veil()[0])[8::16, 8::16]).max() < 16


@pytest.mark.parametrize("name", ["a.webp", "a.png"])
def test_an_animations_profile_is_applied_to_every_frame(tmp_path, name):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    first, *rest = map(Image.fromarray, moving_veil())
    first.save(tmp_path / name, save_all=True, append_images=rest, duration=100, lossless=True,
               icc_profile=swapped)
    with Helper(tmp_path / name) as helper:
        for frame in *moving_veil(), moving_veil()[0]:
            assert np.abs(helper.colours() - premultiplied(frame[..., [2, 1, 0, 3]])).max() <= 2
