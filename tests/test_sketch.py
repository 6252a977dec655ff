"""The reveal's sketch, on pictures whose drawing can be measured."""
import contextlib
import json
import os
import signal

import numpy as np
import pytest
from harness import Player, wait_for
from loader import Loader
from PIL import Image
from test_changes import SlowPlayer
from test_video import helpers_of

SIZE = 960, 540
Y, X = np.mgrid[:SIZE[1], :SIZE[0]]
PAPER = 244, 238, 224
SKIN = np.array([226, 178, 150])


@pytest.fixture(scope="module")
def sketch(tmp_path_factory):
    """Gives each pixel's share of ink."""
    path = tmp_path_factory.mktemp("sketch") / "picture.png"

    def draw(rows, size=SIZE, paper=255, task="cover", **options):
        Image.fromarray(np.clip(rows, 0, 255).round().astype(np.uint8)).save(path, compress_level=0)
        pixels = loader.pixels(path, task, size, onto=(paper,) * 3, ink=(255 - paper,) * 3,
                               **options)
        assert (pixels[..., 3] == 255).all()
        return abs(pixels[..., 0] - paper) / 255

    with Loader() as loader:
        yield draw


def means(ink, side):
    rows, columns = ink.shape[0] // side, ink.shape[1] // side
    return ink[:rows * side, :columns * side].reshape(rows, side, columns, side).mean((1, 3))


def cached(scratch):
    """Each picture at the screen's size is one entry."""
    return {path: path.stat().st_ino for path in scratch.glob("**/vitrine/decoded/*")
            if not path.suffix and path.stat().st_size > 320 * 180 * 4}


def agreement(ink, angle, where):
    """1 if all the strokes run at this angle, and -1 if all run across it."""
    # Differences between neighbours would misjudge strokes that are only 3 pixels apart.
    waves = 1j * np.fft.fft2(ink)
    across = np.fft.ifft2(waves * np.fft.fftfreq(SIZE[0])).real
    down = np.fft.ifft2(waves * np.fft.fftfreq(SIZE[1])[:, None]).real
    doubled = -(across + 1j * down) ** 2
    return (doubled * np.exp(-2j * angle)).real[where].sum() / abs(doubled)[where].sum()


def ball():
    """Lit from the upper left, before a sky that pales towards a dark shore."""
    inside = np.hypot(X - 300, Y - 250) < 110
    sky = np.where(Y > 470, 20, 130 + Y / 5)
    return np.where(inside, 250 - np.hypot(X - 260, Y - 210) * 1.3, sky)


@pytest.mark.parametrize("paper", [255, 0])
def test_tone_runs_from_paper_to_ink_in_strokes(sketch, paper):
    steps = X // 120 * 255 / 7
    ink = sketch(steps if paper == 0 else 255 - steps, paper=paper)
    bands = [ink[20:-20, left + 20:left + 100] for left in range(0, 960, 120)]
    assert bands[0].max() == 0 and bands[-1].min() == 1
    assert np.diff([band.mean() for band in bands]).min() > 0.01
    for band in bands[3:6]:
        assert band.std() > 0.2 and np.ptp(means(band, 36)) < 0.08


def test_a_lamp_and_a_star_stay_paper_in_the_dark(sketch):
    night = np.full(X.shape, 6.0)
    night[100:300, 150:280], night[400:404, 700:704] = 225, 255
    ink = sketch(night)
    assert ink[103:297, 153:277].max() == 0 and ink[401:403, 701:703].max() < 0.2
    assert ink[:, 300:690].min() == 1


def test_strokes_follow_a_grain_and_lie_level_in_a_sky(sketch):
    radius, bearing = np.hypot(X - 300, Y - 270), np.arctan2(Y - 270, X - 300)
    ink = sketch(np.where(radius < 220, 110 + 8 * np.sin(radius / 2.5), 140))
    assert agreement(ink, bearing + np.pi / 2, (radius > 50) & (radius < 200)) > 0.8
    sky = ink[:, 620:]
    assert np.ptp(sky, axis=1).max() < 0.02 < 0.2 < np.ptp(sky)
    assert abs(sky[12:-9] - sky[15:-6]).max() < 0.02


def test_strokes_go_round_a_smooth_form(sketch):
    radius, bearing = np.hypot(X - 480, Y - 270), np.arctan2(Y - 270, X - 480)
    ink = sketch(np.where(abs(radius - 170) < 30, 140, 255))
    assert agreement(ink, bearing + np.pi / 2, abs(radius - 170) < 22) > 0.8


def test_the_darks_are_crossed(sketch):
    ink = sketch(np.select([X < 400, X < 800, X < 880], [140, 55, 0], 255))
    assert agreement(ink, 0, X < 300) > 0.99
    assert agreement(ink, 0, abs(X - 600) < 100) < 0.8


def test_noise_and_wrinkles_leave_no_marks_but_an_eye_does(sketch):
    face = np.where((X < 100)[..., None], 255 * (Y < 270)[..., None], SKIN).astype(float)
    aged = face + np.random.default_rng(1).normal(0, 5, X.shape)[..., None]
    aged[100:200:20, 300:420] *= 0.9
    aged[400:402, 300:340] = 50, 35, 30
    smooth, ink = sketch(face)[:, 200:], sketch(aged)[:, 200:]
    assert means(ink[:380], 3).max() < 0.25 and ink[400:402, 105:135].mean() > 0.9
    assert abs(means(ink[:380], 20) - smooth.mean()).max() < 0.03


def test_teeth_are_not_outlined_but_flat_colours_are(sketch):
    picture = np.full((*X.shape, 3), 255.0)
    picture[:, 700:] = 255, 240, 170
    picture[240:270, 200:400] = 90, 30, 30
    picture[250:260, 210:390] = 250
    picture[250:260, 220:390:10] = 215
    ink = sketch(picture)
    assert ink[252:258, 215:385].mean(0).max() < 0.2
    assert ink[20:-20, 697:703].sum(1).min() > 0.4 and ink[:, 710:].max() < 0.1


def test_detail_brings_finer_strokes_and_fainter_marks(sketch):
    picture = np.where(Y < 540, 150.0, 0)
    picture[:, :60], picture[200:340, 400:402] = 255, 132
    bold, fine = (sketch(picture, (1920, 1080), detail=detail) for detail in (0, 1))
    for ink, pitch in (bold, 6), (fine, 3):
        assert abs(np.fft.rfft(ink[:, 1500]))[1:].argmax() + 1 == 1080 // pitch
    assert abs(bold.mean() - fine.mean()) < 0.02
    assert fine[450:630, 800:804].mean() > bold[450:630, 800:804].mean() + 0.03


def test_it_is_the_same_drawing_at_any_size_and_every_time(sketch):
    usual = sketch(ball())
    assert (sketch(ball()) == usual).all()
    for size, side in ((480, 270), 15), ((2560, 1440), 80):
        difference = abs(means(sketch(ball(), size), side) - means(usual, 30))
        assert difference.mean() < 0.02 and difference.max() < 0.12


def test_any_shape_is_drawn_and_its_margins_are_left_bare(sketch):
    for size in (1, 1), (2, 300), (300, 1), (7, 5):
        assert sketch(np.zeros((9, 9)), size).min() == 1
    for shape in (1, 4000), (4000, 1), (300, 100):
        ink = sketch(np.zeros(shape), (2000, 1200), task="contain", pad=True)
        assert ink[590:610, 990:1010].max() == 1 and ink[:500, :700].max() == 0


def test_an_upright_picture_stands_on_paper_painted_or_not(show):
    show.write("a.png", np.full((90, 60, 3), (160, 20, 20)))
    show.write("show.ini", "[scene a]\ntype = reveal\nimage = a.png\n")
    seen = show.render(gestures="0 down 0 0.3 0.5\n0.2 move 0 0.4 0.5\n", at=0.5)
    assert (seen[:, :99] == PAPER).all() and (seen[:, 221:] == PAPER).all()
    assert tuple(seen[90, 120]) == (160, 20, 20)


def test_a_sketch_drawn_ahead_gives_up_the_only_decoder_to_the_screen(show, tmp_path):
    """Its decoder is stopped, to stand for a slow board."""
    for grey in range(10, 90, 10):
        show.write(f"slides/{grey}.png", np.full((9, 16, 3), grey))
    show.write("a.png", np.full((9, 16, 3), 100))
    show.write("show.ini", "[scene first]\ntype = slides\nslides = slides\neach = 0\nfade = 0\n"
                           "[scene next]\n[scene later]\ntype = reveal\nimage = a.png\n")
    with Player(tmp_path, show.folder, size=(1280, 720), env={"VITRINE_MEMORY": "900"}) as player:
        # The picture is decoded just before its sketch.
        wait_for(lambda: any(np.fromfile(path, np.uint8, 1, offset=4096) == 100
                             for path in cached(tmp_path)))
        for pid in helpers_of(player, "vitrine-load"):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGSTOP)
        player.request(verb="input", events=[{"type": "key", "key": "Right"}] * 3)
        wait_for(lambda: player.screenshot()[0, 0, 0] == 40)
        assert "hung" not in player.log


def test_sketches_are_drawn_ahead_and_kept(show, tmp_path):
    """The two differ only in `detail`."""
    show.write("a.png", np.dstack([ball()] * 3))
    show.write("b.png", np.zeros((9, 16, 3)))
    show.write("show.ini", "[scene first]\ntype = picture\nimage = b.png\n"
                           "[scene next]\ntype = picture\nimage = b.png\n"
                           "[scene based]\ntype = reveal\nimage = b.png\nbase = a.png\n"
                           "[scene usual]\ntype = reveal\nimage = a.png\n"
                           "[scene bold]\ntype = reveal\nimage = a.png\ndetail = 0\n")
    with Player(tmp_path, show.folder) as player:
        wait_for(lambda: len(cached(tmp_path)) == 4)
        ahead = cached(tmp_path)
        player.ctl("goto", "bold")
        wait_for(lambda: player.screenshot().max() > 200)
    assert cached(tmp_path) == ahead


class ColdPlayer(SlowPlayer):
    """It is entered as soon as it has put anything on the screen."""

    def _has_drawn(self):
        done = self.ctl("status", "--json", status=None)
        return done.returncode == 0 and json.loads(done.stdout)["frames_shown"] > 0


def cold_start(show, text):
    show.write("a.png", np.dstack([ball()] * 3))
    show.write("show.ini", text)
    player = ColdPlayer(show)
    player.command[player.command.index("--size") + 1] = "320x180"
    player.hold()
    return player


def test_a_first_start_shows_paper_and_caption_until_the_sketch_fades_in(show):
    cold = cold_start(show, "[scene a]\ntype = reveal\nimage = a.png\ncaption = Paint here\n")
    with cold as player:
        waiting = wait_for(lambda: (seen := player.screenshot())[120:].min() < 100 and [seen])[0]
        assert (waiting[:120] == PAPER).all() and player.status()["state"] == "starting"
        before = player.status()["frames_shown"]
        player.release()
        wait_for(lambda: player.status()["state"] == "playing")
        assert player.status()["frames_shown"] > before + 1
        finished = player.screenshot()
    assert finished[:120].min() < 100 and np.array_equal(finished, show.render(size=(320, 180)))

    cold.hold()
    with cold as player:
        assert player.status()["state"] == "playing", "a warm start waits for no fade"
        assert np.array_equal(player.screenshot(), finished)


def test_a_first_scene_may_fail_while_its_caption_is_up(show):
    show.write("bad.png", "no picture")
    with cold_start(show, "[scene a]\ntype = reveal\nimage = bad.png\ncaption = Paint here\n"
                          "[scene b]\ntype = reveal\nimage = a.png\n") as player:
        wait_for(lambda: player.screenshot().min() < 100)
        player.release()
        wait_for(lambda: player.status()["state"] == "playing")
        assert np.array_equal(player.screenshot(), show.render("--scene", "b", size=(320, 180)))
