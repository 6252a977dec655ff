"""Video on planes, read back from the display of a real kernel.

Most clips repeat one picture, so that a CRC of every frame finds any that is black, half written
or handed back too soon.
"""
import contextlib
import itertools
import signal

import numpy as np
import pytest
from clips import decode, encode, mock_decoder, number_of, numbered
from harness import Show
from vm.inputs import Touchscreen
from vm.machine import wait_for
from vm.player import GuestPlayer, compiled_shaders, near, needs_vm
from vm.vkms import VkmsMachine

pytestmark = [needs_vm, pytest.mark.xdist_group("vm-planes")]

SIZE = WIDTH, HEIGHT = 192, 128
SCREEN = 0, 0, WIDTH, HEIGHT
WIDE, NARROW, SMALL = (WIDTH + 64, HEIGHT), (WIDTH - 64, HEIGHT), (WIDTH // 2, HEIGHT // 2)
BLACK, BLUE, BROWN = (0, 0, 0), (20, 40, 200), (128, 64, 32)
BLOCK = 16
MIDDLES = np.s_[BLOCK // 2::BLOCK, BLOCK // 2::BLOCK]
H264 = "-c:v", "libx264", "-qp", 0, "-threads", 1
COLOURS = [(matrix, levels) for matrix in ("smpte170m", "bt709") for levels in ("tv", "pc")]
SCENES = {
    **{f"{matrix}-{levels}": f"video = {matrix}-{levels}.mp4" for matrix, levels in COLOURS},
    "clip": "video = bt709-tv.mp4",
    "numbers": "video = numbers.mp4",
    "wide": "video = wide.mp4\nfit = cover",
    "narrow": "video = narrow.mp4\nfit = contain\nbackground = #804020",
    "small": "video = small.mp4",
    "caption": "video = bt709-tv.mp4\ncaption = Harbour",
    "pond": "video = bt709-tv.mp4\neffects = ripple\nripple.damping = 0.9\nripple.size = 2.5",
    "vp9": "video = vp9.mkv",
    "hevc": "video = hevc.mkv",
}


def blocks(path, *options, size=SIZE, matrix="bt709", levels="tv"):
    colours = np.random.default_rng(1).integers(0, 256, (1, size[1] // BLOCK, size[0] // BLOCK, 3))
    # Without setparams, FFmpeg 7 calls the 601 matrix bt470bg, and converts again with a blur.
    encode(path, colours.repeat(8, axis=0).repeat(BLOCK, axis=1).repeat(BLOCK, axis=2),
           *(options or H264), "-pix_fmt", "yuv420p", "-colorspace", matrix, "-color_range", levels,
           "-vf", f"scale=flags=neighbor:out_color_matrix={matrix}:out_range={levels},"
           f"format=yuv420p,setparams=colorspace={matrix}", rate=10)


@pytest.fixture(scope="module")
def vm(tmp_path_factory):
    # On a busy host's clock, vkms would still be composing a frame after it had been replaced.
    with VkmsMachine(tmp_path_factory.mktemp("vm"), SIZE, 30, counting=True) as machine:
        folder = Show(machine.share).write("blue.png", np.full((HEIGHT, WIDTH, 3), BLUE)).parent
        for matrix, levels in COLOURS:
            blocks(folder / f"{matrix}-{levels}.mp4", matrix=matrix, levels=levels)
        for name, size in ("wide", WIDE), ("narrow", NARROW), ("small", SMALL):
            blocks(folder / f"{name}.mp4", size=size)
        blocks(folder / "vp9.mkv", "-c:v", "libvpx-vp9", "-lossless", 1)
        blocks(folder / "hevc.mkv", "-c:v", "libx265", "-x265-params", "lossless=1:log-level=none")
        encode(folder / "numbers.mp4", numbered(100, SIZE), *H264, "-pix_fmt", "yuv420p", rate=10)
        (folder / "show.ini").write_text(
            "[show]\ntransition = none\nidle = 0\n"
            "[scene blue]\ntype = picture\nimage = blue.png\n"
            "[scene black]\ntype = picture\nbackground = #000000\n"
            + "".join(f"[scene {name}]\ntype = video\n{keys}\n" for name, keys in SCENES.items()))
        with compiled_shaders(machine, "planes"):
            yield machine


def play(vm, **options):
    return GuestPlayer(vm, "--set", "display.quality=light", "--set", f"display.mode={vm.mode}",
                       **options)


def frames_held(vm):
    """Framebuffers of video, and dma-bufs."""
    return sum(not kind.endswith("24") for kind in vm.framebuffers()), vm.dma_bufs()


@pytest.fixture
def player(vm, running):
    """After each test, the kernel must have none of its clips' buffers left. Mesa holds on to the
    last texture that it read, so the scene that follows has one of its own."""
    running.wait_for_status(lambda status: status["state"] == "playing")
    yield running
    running.go_to("blue")
    wait_for(lambda: frames_held(vm) == (0, 0))


def plays(player, path, frames=3):
    """Waits for so many more frames by that path, and returns the status."""
    def video(status):
        return status.get("video", {})
    first = video(player.wait_for_status(lambda status: video(status).get("path") == path))
    return player.wait_for_status(lambda status: video(status)["path"] == path and
                                  video(status)["frames_shown"] >= first["frames_shown"] + frames)


def show(player, scene, path="plane"):
    player.go_to(scene)
    return plays(player, path)


def by_ffmpeg(vm, name="bt709-tv.mp4", size=SIZE):
    return decode(vm.share / "show" / name, size, "-frames:v", 1)[0, ..., :3]


def assert_blocks(picture, expected):
    """Only the edges of blocks depend on how chroma is interpolated."""
    for y in 2, BLOCK - 3:
        for x in 2, BLOCK - 3:
            assert np.abs(picture - expected)[y::BLOCK, x::BLOCK].max() <= 2


@contextlib.contextmanager
def unbroken(vm, most_pictures):
    """Meanwhile the display shows no more pictures than this, none black, and ends as it began.
    GL and the plane each make a picture of their own, as they round differently."""
    with vm.watching() as crcs:
        yield
        seen = len(crcs())
        wait_for(lambda: len(crcs()) > seen + 4)
        runs = [(crc, len(list(frames))) for crc, frames in itertools.groupby(crcs())]
    assert runs[-1][0] == runs[0][0] and len(dict(runs)) <= most_pictures, runs
    assert vm.crc_of(BLACK) not in dict(runs)


class TestSoftware:
    @pytest.fixture(scope="class")
    def running(self, vm):
        with play(vm, faulty=True) as player:
            yield player

    def test_a_black_frame_would_be_seen(self, vm, player):
        player.wait_for_scanout(lambda picture: near(picture, BLUE, 0).all())
        assert [plane[:4] for plane in vm.planes()] == [("XR24", SCREEN, SCREEN, 0)]
        with vm.watching() as crcs:
            assert set(crcs()) == {vm.crc_of(BLUE)}
            player.go_to("black")
            wait_for(lambda: vm.crc_of(BLACK) in crcs())

    def test_colours_are_ffmpegs(self, vm, player):
        for matrix, levels in COLOURS:
            show(player, f"{matrix}-{levels}")
            assert [plane[:4] for plane in vm.planes()] == [("NV12", SCREEN, SCREEN, 0)]
            assert_blocks(vm.scanout(), by_ffmpeg(vm, f"{matrix}-{levels}.mp4"))

    def test_a_playing_clip_draws_no_gl_frames(self, vm, player):
        before, first = show(player, "numbers"), number_of(vm.scanout())
        assert plays(player, "plane", 10)["frames_drawn"] == before["frames_drawn"]
        wait_for(lambda: number_of(vm.scanout()) != first)
        wait_for(lambda: frames_held(vm) == (6, 6))

    def test_it_is_cropped_or_framed(self, vm, player):
        show(player, "wide")
        assert [plane[:3] for plane in vm.planes()] == [("NV12", (32, 0, *SIZE), SCREEN)]
        assert_blocks(vm.scanout(), by_ffmpeg(vm, "wide.mp4", WIDE)[:, 32:-32])

        show(player, "narrow")
        assert sorted(plane.place for plane in vm.planes()) == [
            (0, 0, 32, HEIGHT), (32, 0, *NARROW), (WIDTH - 32, 0, 32, HEIGHT)]
        picture = vm.scanout()
        assert_blocks(picture[:, 32:-32], by_ffmpeg(vm, "narrow.mp4", NARROW))
        assert (picture[:, :32] == BROWN).all() and (picture[:, -32:] == BROWN).all()

    def test_gl_scales_what_the_plane_cannot(self, vm, player):
        show(player, "small", "gl")
        assert near(vm.scanout()[BLOCK::2 * BLOCK, BLOCK::2 * BLOCK],
                    by_ffmpeg(vm, "small.mp4", SMALL)[MIDDLES], 2).all()

    def test_a_caption_has_an_overlay_no_larger_than_it_needs(self, vm, player):
        show(player, "clip")
        bare = vm.scanout()
        show(player, "caption")
        wait_for(lambda: player.status()["frames_drawn"] == plays(player, "plane")["frames_drawn"])
        video, overlay = vm.planes()
        assert (video.format, overlay.format, overlay.source) == ("NV12", "AR24", overlay.place)
        picture = vm.scanout()
        rows, columns = np.nonzero((picture != bare).any(axis=2))
        x, y, width, height = overlay.place
        margins = (columns.min() - x, x + width - 1 - columns.max(),
                   rows.min() - y, y + height - 1 - rows.max())
        assert 0 <= min(margins) and max(margins) <= 2
        player.go_to("blue")
        wait_for(lambda: frames_held(vm) == (0, 0))
        with vm.faults("yuv-test"):
            show(player, "caption", "gl")
            player.wait_for_scanout(lambda by_gl: near(by_gl, picture, 4)[MIDDLES].all())

    def test_a_half_turn_stays_on_the_plane_and_a_quarter_turn_does_not(self, vm, player):
        show(player, "clip")
        player.ctl("set", "display.rotate=180")
        wait_for(lambda: [(plane.format, plane.turn) for plane in vm.planes()] == [("NV12", 180)])
        assert_blocks(vm.scanout(), by_ffmpeg(vm)[::-1, ::-1])
        player.ctl("set", "display.rotate=90")
        plays(player, "gl")
        player.ctl("set", "display.rotate=0")
        plays(player, "plane")

    def test_a_ripple_takes_it_to_gl_and_back(self, vm, player):
        with Touchscreen(vm) as screen:
            before = show(player, "pond")
            with unbroken(vm, most_pictures=float("inf")):
                screen.touch({0: (0.5, 0.5)})
                plays(player, "gl", 1)
                assert [plane.format for plane in vm.planes()] == ["XR24"]
                screen.touch({0: None})
                assert plays(player, "plane")["frames_drawn"] > before["frames_drawn"]

    def test_a_plane_that_fails_its_test_is_not_committed(self, vm, player):
        with vm.faults("yuv-test") as strikes:
            show(player, "clip", "gl")
            assert strikes("yuv-test") and "refused" not in player.job.log
            assert_blocks(vm.scanout(), by_ffmpeg(vm))
        plays(player, "plane")

    def test_a_killed_decoder_leaves_its_last_frame_up(self, vm, player):
        before = show(player, "clip")
        victim = int(vm.run("pgrep -x vitrine-video"))
        with unbroken(vm, most_pictures=1):
            vm.agent("kill", victim, signal.SIGKILL)
            wait_for(lambda: "starting it again" in player.job.log)
            assert plays(player, "plane", 10)["frames_drawn"] == before["frames_drawn"]
        wait_for(lambda: frames_held(vm) == (6, 6))

    def test_the_clip_returns_to_its_plane_with_the_screen(self, vm, player):
        show(player, "clip")
        with unbroken(vm, most_pictures=2):
            vm.monitor(False)
            player.wait_for_problem("no screen")
            vm.monitor(True)
            plays(player, "plane", 10)
        wait_for(lambda: frames_held(vm) == (6, 6))
        player.ctl("screen", "off")
        wait_for(lambda: vm.planes() == [])
        player.ctl("screen", "on")
        plays(player, "plane")
        assert_blocks(vm.scanout(), by_ffmpeg(vm))

    def test_gl_takes_over_from_a_refused_commit_for_a_while(self, vm, player):
        show(player, "clip")
        with unbroken(vm, most_pictures=2):
            with vm.faults("yuv-commit") as strikes:
                plays(player, "gl")
                assert strikes("yuv-commit") and "refused planes" in player.job.log
            plays(player, "plane")


class TestHardware:
    @pytest.fixture(scope="class")
    def running(self, vm):
        with play(vm, through=f"env LD_PRELOAD=/share/{mock_decoder(vm.share).name} MOCK_h264=nv12"
                              " MOCK_vp9=yuv420 MOCK_hevc=sand MOCK_CARD=/dev/dri/card0") as player:
            yield player

    @pytest.mark.parametrize("scene, name, kind", [("clip", "bt709-tv.mp4", "NV12"),
                                                   ("vp9", "vp9.mkv", "YU12")])
    def test_the_decoders_own_buffers_are_on_the_plane(self, vm, player, scene, name, kind):
        before = show(player, scene)
        assert before["video"]["hardware"] and before["video"]["zero_copy"]
        assert [plane[:3] for plane in vm.planes()] == [(kind, SCREEN, SCREEN)]
        assert_blocks(vm.scanout(), by_ffmpeg(vm, name))
        with unbroken(vm, most_pictures=1):
            assert plays(player, "plane", 24)["frames_drawn"] == before["frames_drawn"]
        # The stand-in's pool, and no buffer of the player's to copy into.
        wait_for(lambda: frames_held(vm) == (20, 20))

    def test_gl_reads_a_layout_that_the_plane_refuses(self, vm, player):
        assert show(player, "hevc", "gl")["video"]["zero_copy"]
        assert_blocks(vm.scanout(), by_ffmpeg(vm, "hevc.mkv"))


@pytest.mark.parametrize("fourcc, within", [("AR24", 0), ("RG16", 8)])
def test_a_primary_plane_without_xrgb8888(vm, fourcc, within):
    with vm.faults(f"only-{fourcc}"), play(vm, faulty=True) as player:
        player.wait_for_scanout(lambda picture: near(picture, BLUE, within).all())
        assert [plane.format for plane in vm.planes()] == [fourcc]
