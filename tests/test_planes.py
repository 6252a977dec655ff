"""What the display does by itself, on the headless imitation of a Pi's planes. The same show
without `--like` is drawn by GL alone, and must look the same."""
import os
import signal
import subprocess

import numpy as np
import pytest
from clips import decode, encode, number_of, numbered
from harness import Player, wait_for

H264 = "-c:v", "libx264", "-pix_fmt", "yuv420p", "-threads", 1
PI3 = "--like", "pi3"
STROKE = "0.1 down 0 0.2 0.5\n0.5 move 0 0.8 0.4\n0.5 up 0\n"
LABELS = "caption = Harbour at dusk\nbutton = Onward -> next\n"
AFTER = "[scene after]\ntype = picture\nbackground = #2040c0\n"


def clip(show, keys="", size=(320, 180)):
    """Smooth, and different in every corner, so that a slip of a pixel or a mirror shows."""
    y, x = np.mgrid[:size[1], :size[0]]
    frames = np.array([np.dstack([30 + 200 * x / size[0], 30 + 200 * y / size[1],
                                  128 + 100 * np.sin((x + 2 * y + 3 * frame) / 14)])
                       for frame in range(12)])
    encode(show.folder / "a.mp4", frames, *H264, "-qp", 4)
    show.write("show.ini", f"[scene clip]\ntype = video\nvideo = a.mp4\n{keys}")


def path(show):
    return show.stats["status"]["video"]["path"]


def places(show):
    return [plane["place"] for plane in show.stats["status"]["planes"]]


def assert_as_by_gl(show, *arguments, within=4, **options):
    """Leaves the statistics of the render with planes. GL rounds what it filters to 8 bits, and
    the matrix then doubles the error in chroma."""
    by_gl = show.render(*arguments, **options)
    assert len(places(show)) == 1 and show.stats["frames_drawn"] > 0
    assert np.abs(show.render(*PI3, *arguments, **options) - by_gl).max() <= within


@pytest.mark.parametrize("matrix", ["bt709", "smpte170m"])
@pytest.mark.parametrize("levels", ["tv", "pc"])
def test_a_clip_needs_no_gl_and_has_ffmpegs_colours(show, matrix, levels):
    blocks = np.random.default_rng(1).integers(0, 256, (12, 9, 16, 3))
    encode(show.folder / "a.mp4", blocks.repeat(20, axis=1).repeat(20, axis=2), *H264, "-qp", 0,
           "-vf", f"scale=out_color_matrix={matrix}:out_range={levels}",
           "-colorspace", matrix, "-color_range", levels)
    show.write("show.ini", "[scene clip]\ntype = video\nvideo = a.mp4\n")
    picture = show.render(*PI3, at=0.25)
    assert path(show) == "plane" and show.stats["frames_drawn"] == 0 and not show.stats["passes"]
    error = np.abs(picture - decode(show.folder / "a.mp4", (320, 180))[7, ..., :3])
    assert error[10::20, 10::20].max() <= 1


@pytest.mark.parametrize("keys, size, expected", [
    ("fit = cover", (300, 300), [[0, 0, 300, 300]]),
    ("fit = contain", (400, 180), [[40, 0, 320, 180]]),
    ("fit = contain\nbackground = #804020", (160, 200),
     [[0, 55, 160, 90], [0, 0, 160, 55], [0, 145, 160, 55]]),
])
def test_it_is_scaled_cropped_and_framed(show, keys, size, expected):
    clip(show, keys)
    assert_as_by_gl(show, size=size, at=0.2)
    assert path(show) == "plane" and places(show) == expected
    assert show.stats["frames_drawn"] == (len(expected) > 1)


def test_the_blur_around_a_clip_is_drawn_once_and_leaves_it_its_plane(show):
    clip(show, size=(120, 180))
    assert_as_by_gl(show, at=0.3)
    assert path(show) == "plane" and show.stats["frames_drawn"] == 1
    assert places(show) == [[100, 0, 120, 180], [0, 0, 100, 180], [220, 0, 100, 180]]


def test_a_clip_in_a_zone_has_its_blur_and_its_plane_too(show):
    clip(show, size=(120, 180))
    show.write("show.ini", "[scene a]\ntype = picture\n"
                           "[zone z]\nat = 25%, 25%, 50%, 50%\ntype = video\nvideo = a.mp4\n")
    assert_as_by_gl(show, at=0.3)
    assert places(show) == [[130, 45, 60, 90], [80, 45, 50, 90], [190, 45, 50, 90]]
    assert show.stats["status"]["planes"][0]["source"] == [60, 90]
    assert show.stats["frames_drawn"] == 1


def test_a_background_that_is_set_replaces_the_blur_beside_a_plane(show):
    clip(show, size=(120, 180))
    with Player(show.scratch, show.folder, *PI3) as player:
        assert len(player.status()["planes"]) == 3
        player.ctl("set", "clip.background=#000000")
        wait_for(lambda: len(player.status()["planes"]) == 1)


@pytest.mark.parametrize("matrix, rotate, expected", [
    ((1, 0, 0, 1), 180, "plane"), ((1, 0, 0, 1), 90, "gl"), ((0, 1, -1, 0), 0, "gl"),
    ((0, 1, -1, 0), 90, "plane"), ((0, 1, -1, 0), 270, "plane"), ((-1, 0, 0, 1), 0, "plane"),
    ((0, 1, 1, 0), 90, "plane"),
])
def test_only_a_quarter_turn_between_clip_and_panel_needs_gl(show, matrix, rotate, expected):
    clip(show, LABELS)
    data = bytearray((show.folder / "a.mp4").read_bytes())
    at = data.index(b"tkhd") + 44
    data[at:at + 20] = (np.array([*matrix[:2], 0, *matrix[2:]]) * 65536).astype(">i4").tobytes()
    show.write("a.mp4", bytes(data))
    assert_as_by_gl(show, "--set", f"display.rotate={rotate}", size=(400, 180), at=1)
    assert path(show) == expected


def test_labels_get_overlays_no_larger_than_they_need_and_are_drawn_once(show):
    clip(show, LABELS + AFTER)
    assert_as_by_gl(show, "--stats-from", 2, size=(960, 540), at=2.5)
    assert path(show) == "plane" and show.stats["frames_drawn"] == 0
    overlays = places(show)[1:]
    assert overlays and sum(width * height for _, _, width, height in overlays) < 960 * 540 / 10


def test_a_ripple_takes_it_to_gl_and_calm_water_gives_it_back(show):
    clip(show, "effects = ripple")
    for at, expected in (0.05, "plane"), (0.5, "gl"), (30, "plane"):
        assert_as_by_gl(show, "--fps", 20, at=at, gestures=STROKE)
        assert path(show) == expected


def test_gl_reads_a_clip_once_a_frame_however_scattered_the_damage(show):
    clip(show, "effects = ghost")
    fingers = "".join(f"0.1 down {finger} {x} {y}\n0.9 move {finger} {y} {x}\n"
                      for finger, (x, y) in enumerate([(.1, .1), (.9, .8), (.1, .9)]))
    show.render(*PI3, "--set", "display.rotate=90", size=(960, 540), at=0.4, gestures=fingers)
    draws, = (drawn["draws"] for drawn in show.stats["passes"] if "video" in drawn["shader"])
    assert path(show) == "gl" and draws <= show.stats["frames_drawn"]


@pytest.mark.parametrize("keys, gestures, times", [
    ("effects = ghost\n" + LABELS, STROKE + "0.6 down 1 0.1 0.1\n0.6 down 2 0.9 0.9\n", (0.4, 1)),
    ("effects = fluid\n", STROKE, (0.6,)),
    ("[show]\ntransition = sheets\n", "0.2 key Right\n1.6 key Left\n", (0.5, 1.9, 3.5)),
    ("[show]\ntransition = fade\n", "0.2 key Right\n1.6 key Left\n", (0.4, 1.8)),
])
def test_what_moves_over_it_looks_as_by_gl_whatever_was_there_before(show, keys, gestures, times):
    clip(show, keys + AFTER)
    for at in times:
        assert_as_by_gl(show, at=at, gestures=gestures)
        whole = show.render(*PI3, "--full-redraw", at=at, gestures=gestures)
        for buffers in 2, 3:
            assert (show.render(*PI3, "--buffers", buffers, at=at, gestures=gestures)
                    == whole).all()


def test_a_pi_3_refuses_more_than_its_scaler_can_carry(show):
    """1440p of NV12 takes 221 of 240 million cycles a second; bars round it would take more."""
    clip(show, "fit = contain")
    for like, background, size, expected in (("pi3", "#000000", (2560, 1600), "plane"),
                                             ("pi3", "#404040", (2560, 2000), "gl"),
                                             ("pi4", "#404040", (2560, 2000), "plane")):
        picture = show.render("--like", like, "--set", f"clip.background={background}", size=size)
        assert path(show) == expected
        assert (picture[5] == int(background[1:3], 16)).all()
        assert np.abs(picture[size[1] // 2, size[0] // 2, :2] - 130).max() < 5


@pytest.mark.parametrize("rotate", [0, 90])
def test_a_reduced_shader_is_enlarged_by_the_display_unless_a_label_lies_on_it(show, rotate):
    show.write("a.frag", "void mainImage(out vec4 c, in vec2 p) {"
               " c = vec4(p / iResolution.xy, .5 + .5 * sin(p.x / 3. + iTime), 1.); }")
    show.write("show.ini", "[scene art]\ntype = shader\nshader = a.frag\nscale = 0.5\n")
    turn = "--set", f"display.rotate={rotate}"
    assert_as_by_gl(show, *turn, at=0.2, within=2)
    assert show.stats["status"]["planes"] == [
        {"shows": "gl", "source": [160, 90], "place": [0, 0, 320, 180]}]
    copied, = (drawn["pixels"] for drawn in show.stats["passes"] if drawn["shader"] == "copy.frag")
    assert copied == 160 * 90 * show.stats["frames_drawn"]
    assert_as_by_gl(show, *turn, "--set", "art.caption=Silk", at=1, within=0)
    assert show.stats["status"]["planes"][0]["source"] == [320, 180]


def test_screenshots_the_live_view_and_a_new_decoder_all_find_the_clip_on_its_plane(show):
    encode(show.folder / "a.mp4", numbered(200), *H264)
    show.write("show.ini", "[scene clip]\ntype = video\nvideo = a.mp4\n" + AFTER)

    def frames_held():
        folder = f"/proc/{player.process.pid}/fd"
        return sum("vitrine-frame" in os.path.realpath(f"{folder}/{fd}")
                   for fd in os.listdir(folder))

    def plays_on_its_plane():
        shown = player.status()["video"]["frames_shown"]
        wait_for(lambda: player.status()["video"]["frames_shown"] > shown + 15)
        return player.status()["video"]["path"] == "plane"

    with Player(show.scratch, show.folder, *PI3, size=(128, 64)) as player:
        assert plays_on_its_plane()
        first, before = number_of(player.screenshot()), player.status()
        wait_for(lambda: number_of(player.screenshot()) != first)
        decoder = subprocess.check_output(["pgrep", "-P", str(player.process.pid), "vitrine-video"])
        os.kill(int(decoder), signal.SIGKILL)
        number_of(player.screenshot())
        assert plays_on_its_plane() and frames_held() == 6
        after = player.status()
        assert after["frames_drawn"] == before["frames_drawn"]
        assert after["frames_shown"] > before["frames_shown"]
        player.ctl("goto", "after")
        wait_for(lambda: frames_held() == 0)


def test_the_bars_beside_a_clip_follow_a_live_change_of_background(show):
    clip(show, "fit = contain")
    with Player(show.scratch, show.folder, *PI3, size=(400, 180)) as player:
        for colour, count in ("#804020", 3), ("#000000", 1):
            player.ctl("set", f"clip.background={colour}")
            assert len(player.status()["planes"]) == count
