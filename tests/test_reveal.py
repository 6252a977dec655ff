"""The reveal scene, against its formulas worked out afresh for every pixel."""
import random
import subprocess

import numpy as np
import pytest
from harness import SHARED, Player, needs_shared, read_png, wait_for

SIZE = 640, 360
GREY, YELLOW = (40, 40, 40), (250, 200, 30)
HOLD = "0 down 0 0.5 0.5\n"


def flat(colour, size=SIZE):
    return np.full((size[1], size[0], len(colour)), colour)


def stage(show, image=None, base=None, **keys):
    show.write("image.png", flat(YELLOW) if image is None else image)
    show.write("base.png", flat(GREY) if base is None else base)
    show.write("show.ini", "[scene it]\ntype = reveal\nimage = image.png\nbase = base.png\n"
               + "".join(f"{key} = {value}\n" for key, value in keys.items()))


def painted(show, gestures, at, *arguments, size=SIZE):
    return (show.render(*arguments, size=size, at=at, gestures=gestures) != GREY).any(2)


def half_painted(show, gestures, at, *arguments, size=SIZE):
    return coverage(show.render(*arguments, size=size, at=at, gestures=gestures), YELLOW)[0] > 0.5


def coverage(screen, image, base=GREY):
    """How much of `image` each pixel has, and how far it is from being such a mixture."""
    way = np.asarray(image, float) - base
    share = ((screen - np.asarray(base)) * way).sum(-1) / np.maximum((way * way).sum(-1), 1)
    return share, abs(screen - (base + share[..., None] * way)).max()


def distances(size, start, end=None):
    """From each pixel's centre to a point or a line between fractions, in heights."""
    y, x = np.mgrid[:size[1], :size[0]] + 0.5
    here = (x + 1j * y) / size[1]
    a, b = (complex(u * size[0] / size[1], v) for u, v in (start, end or start))
    along = np.clip(((here - a) / (b - a)).real, 0, 1) if a != b else 0
    return abs(here - a - along * (b - a))


def noise(size):
    y, x = np.mgrid[:41, :41]
    p = np.dstack([x, y, 0 * x]) * (0.1031, 0.1030, 0.0973) % 1
    p += (p * (p[..., ::-1] + 19.19)).sum(-1, keepdims=True)
    lattice = (p[..., 0] + p[..., 1]) * p[..., 2] % 1

    def weights(pixels, cells):
        near = np.clip(1 - abs((np.arange(pixels)[:, None] + 0.5) / pixels * cells - x[0]), 0, 1)
        return near * near * (3 - 2 * near)

    return sum(0.6 ** octave * weights(size[1], 10 << octave)[::-1] @ lattice
               @ weights(size[0], 10 << octave).T for octave in range(3)) / 1.96


def rough(image, distance, radius=0.2295):
    light = 1 - (distance * 0.2295 / radius - 0.0135) / 0.216
    shape = image[..., 1] / 255 * (0.4 * image[..., 2] / 255 + 0.6) * 2
    uptake = np.maximum(0, (noise(image.shape[1::-1]) - 0.1) * 4)
    return light * (shape + 0.4) * uptake + np.maximum(0, (light - 0.3) * 0.7) > 0.5


def overlap(a, b):
    return (a & b).sum() / (a | b).sum()


def patchwork(size):
    colours = np.random.default_rng(2).integers(0, 256, (size[1] // 5, size[0] // 5, 3))
    return colours.repeat(5, 0).repeat(5, 1) | (1, 0, 0)


@pytest.mark.parametrize("size, like, bits", [(SIZE, "pi4", 23), ((360, 640), "pi3", 23),
                                              ((1920, 1080), "pi3", 23),
                                              ((1920, 1080), "mali400", 10)])
def test_the_rough_spotlight(show, size, like, bits):
    image = patchwork(size)
    stage(show, image, flat(GREY, size), paint="spotlight")
    screen = show.render("--like", like, size=size, at=0.05, gestures="0 down 0 0.6 0.4\n")
    assert show.stats["precision_bits"] == bits
    share, stray = coverage(screen, image)
    shown = share > 0.5
    assert stray < 2 and ((share > 0) & (share < 1)).sum() < 0.1 * shown.sum()
    assert overlap(shown, rough(image, distances(size, (0.6, 0.4)) * size[1] / min(size))) > 0.99


@pytest.mark.parametrize("keys, radius, like", [({}, 0.1, "pi4"), ({"radius": 0.3}, 0.3, "pi3"),
                                                ({}, 0.1, "mali400")])
def test_the_soft_circle(show, keys, radius, like):
    stage(show, edge="soft", **keys)
    t = np.clip((radius - distances(SIZE, (0.3, 0.5))) / (0.8 * radius), 0, 1)[..., None]
    expected = flat(GREY) + (flat(YELLOW) - flat(GREY)) * t * t * (3 - 2 * t)
    screen = show.render("--like", like, size=SIZE, at=0.05, gestures="0 hover 0.3 0.5\n")
    assert abs(screen - expected).max() < 4


@pytest.mark.parametrize("edge, radius", [("rough", 0.01), ("rough", 0.06), ("crisp", 0.01)])
def test_a_small_brush_shows_neither_grid_nor_pixels(show, edge, radius):
    """Over black and over white, which take paint at the two ends of the levels."""
    size, start, end = (1080, 1080), (0.1, 0.45), (0.9, 0.6)
    image = flat((0, 0, 0), size)
    image[:, 540:] = 255
    stage(show, image, flat((128, 128, 128), size), edge=edge, radius=radius)
    screen = show.render("--like", "pi3", size=size, at=0.05,
                         gestures="0 down 0 %g %g\n0.02 move 0 %g %g\n" % (*start, *end))
    share, distance = coverage(screen, image, (128, 128, 128))[0], distances(size, start, end)
    wanted = rough(image, distance, radius) if edge == "rough" else distance < radius
    for columns in slice(180, 530), slice(550, 900):
        assert share[:, columns].sum() == pytest.approx(wanted[:, columns].sum(), rel=0.03)
        x = np.arange(1080)[columns]
        above = np.arange(1080)[:, None] < 1080 * 0.45 + (x - 108) * 0.15 / 0.8
        top = (1 - share[:, columns]).sum(0, where=above)
        wobble = top[4:-4] - np.convolve(top, np.ones(9) / 9, "valid")
        assert wobble.std() < 0.15


@pytest.mark.parametrize("radius, feather, within", [(0.4, 0.25, 0.02), (0.1, 0.1, 0.12)])
def test_feather_leaves_the_rest_of_a_soft_circle_solid(show, radius, feather, within):
    """A feather of a few pixels is a straight ramp, which is within 0.1 of the curve."""
    stage(show, edge="soft", radius=radius, feather=feather)
    t = np.clip((radius - distances(SIZE, (0.5, 0.5))) / (radius * feather), 0, 1)
    share, _ = coverage(show.render(size=SIZE, at=0.05, gestures=HOLD), YELLOW)
    assert abs(share - t * t * (3 - 2 * t)).max() < within


@pytest.mark.parametrize("size, like", [((1920, 1080), "pi3"), ((360, 640), "pi4")])
def test_a_lens_waits_in_the_middle_with_a_rim_and_a_shadow(show, size, like):
    stage(show, flat(YELLOW, size), flat(GREY, size), edge="crisp", paint="spotlight", rim="#00f")
    screen = show.render("--like", like, size=size, at=2)
    assert show.stats["frames_drawn"] == 1
    scale = min(size) / 1080
    outside = distances(size, (0.5, 0.5)) * size[1] - 0.16 * min(size)
    rim = np.clip((max(3 * scale, 1.3) / 2 - abs(outside)) / 1.3 + 0.5, 0, 1)
    assert abs((screen[..., 2] - 30) / 225 - rim).max() < 0.15
    assert (screen[outside < -3] == YELLOW).all() and (screen[outside > 15 * scale] == GREY).all()
    assert (screen[abs(outside - 5 * scale) < 0.3] < 37).all()


def test_lenses_are_round_until_they_meet_and_then_flow_together(show):
    stage(show, edge="crisp", paint="spotlight", radius=0.15, **{"rim-width": 0})
    places = (0.2, 0.3), (0.6, 0.6), (0.76, 0.6)
    touches = "".join(f"0 down {finger} {x} {y}\n" for finger, (x, y) in enumerate(places))
    share, stray = coverage(show.render(size=SIZE, at=0.05, gestures=touches), YELLOW)
    outside = (np.min([distances(SIZE, place) for place in places], 0) - 0.15) * 360
    extra = share - np.clip(0.5 - outside / 1.3, 0, 1)
    assert stray < 2 and extra.min() > -0.05 and extra[:, 415:455].sum() > 50
    assert extra[:, :415].max() < 0.05 and extra[:, 455:].max() < 0.05


def test_a_given_radius_is_a_fraction_of_the_height_in_portrait_too(show):
    stage(show, edge="soft", radius=0.2)
    assert painted(show, HOLD, 0.05, size=(360, 640))[320].sum() == pytest.approx(256, abs=12)


def test_nothing_shows_or_is_drawn_before_the_first_input(show):
    stage(show, paint="spotlight")
    assert not painted(show, "", 2).any()
    assert show.stats["frames_drawn"] == 1


def test_a_flick_leaves_an_unbroken_stroke_that_stays(show):
    stage(show)
    shown = half_painted(show, "0 down 0 0.1 0.2\n0.02 move 0 0.9 0.8\n0.021 up 0\n", 30)
    assert overlap(shown, rough(flat(YELLOW), distances(SIZE, (0.1, 0.2), (0.9, 0.8)))) > 0.99
    assert show.stats["frames_drawn"] < 5


def test_ten_fingers_paint_ten_strokes_and_no_lines_between(show):
    stage(show, radius=0.06)
    places = [(0.05 + 0.1 * finger, finger) for finger in range(10)]
    shown = painted(show, "".join(f"0 down {finger} {x} 0.2\n" for x, finger in places)
                    + "".join(f"0.1 move {finger} {x} 0.8\n" for x, finger in places), 0.2)
    assert shown[72:288, 32::64].all() and not shown[:, ::64].any()


def test_a_new_touch_is_not_joined_to_the_last(show):
    stage(show, radius=0.1)
    shown = painted(show, "0.001 down 0 0.2 0.5\n0.002 up 0\n0.003 down 0 0.8 0.5\n", 0.1)
    assert shown[180, 128] and shown[180, 512] and not shown[:, 200:440].any()


def test_fading_paint_narrows_and_goes_and_then_nothing_is_drawn(show):
    stage(show, paint="fade", fade="1s")
    stroke = "0 down 0 0.2 0.5\n0.1 move 0 0.8 0.5\n0.11 up 0\n"
    fresh, drying = painted(show, stroke, 0.15), painted(show, stroke, 0.5)
    assert drying[180, 128:512].all() and drying.sum() < 0.6 * fresh.sum()
    assert not painted(show, stroke, 10).any()
    assert show.stats["frames_drawn"] < 45
    assert painted(show, HOLD, 2)[180, 320]


def test_a_thin_crisp_stroke_lasts_as_long_as_any_other(show):
    stage(show, paint="fade", fade="1s", edge="crisp", radius=0.02)
    stroke = "0 down 0 0.2 0.5\n0.1 move 0 0.8 0.5\n0.11 up 0\n"
    assert half_painted(show, stroke, 0.8)[180, 128:512].all()
    assert not painted(show, stroke, 10).any() and show.stats["frames_drawn"] < 45


def test_a_spotlight_leaves_no_trail_and_rests_where_it_was_left(show):
    stage(show, paint="spotlight", radius=0.1)
    sweep = "0 down 0 0.2 0.5\n0.2 move 0 0.8 0.5\n"
    shown = painted(show, sweep + "0.3 up 0\n", 10)
    assert shown[180, 512] and not shown[:, :470].any()
    assert show.stats["frames_drawn"] < 20
    assert not painted(show, sweep + "0.3 up 0\n0.4 down 1 0.2 0.5\n", 0.5)[:, 320:].any()
    assert not painted(show, sweep + "0.3 cancel 0\n", 0.5).any()


def test_the_edge_drifts_slowly_and_only_while_in_use(show):
    stage(show, paint="spotlight")
    first = painted(show, HOLD, 0.05)
    assert 0.97 < overlap(first, painted(show, HOLD, 0.5))
    assert 0.8 < overlap(first, painted(show, HOLD, 6)) < 0.97
    assert (first == painted(show, HOLD, 6, "--set", "display.reduce-motion=yes")).all()
    assert overlap(first, painted(show, "0 hover 0.5 0.5\n", 20)) > 0.97
    assert show.stats["frames_drawn"] < 12


def test_a_later_touch_does_not_notch_an_old_edge(show):
    stage(show, radius=0.12)
    stroke = "0 down 0 0.2 0.4\n0.1 move 0 0.8 0.4\n0.11 up 0\n"
    later = "0.3 down 0 0.5 0.95\n8 up 0\n8.1 down 0 0.4 0.19\n8.2 up 0\n"
    changed = painted(show, stroke, 0.2) != painted(show, stroke + later, 8.3)
    assert changed[68, 256] and not changed[:250][distances(SIZE, (0.4, 0.19))[:250] > 0.12].any()


@pytest.mark.parametrize("edge", ["rough", "soft", "crisp"])
def test_the_base_shows_through_a_transparent_image(show, edge):
    image = flat((0, 240, 0, 128))
    image[:, :320, 3] = 0
    stage(show, image, edge=edge, radius=0.5)
    screen = show.render(size=SIZE, at=0.05, gestures=HOLD)
    assert (screen[:, :320] == GREY).all()
    assert abs(screen[180, 330] - (20, 140, 20)).max() <= 1


def test_the_image_is_laid_over_the_base_whatever_its_shape(show):
    def quartered(size):
        picture = flat(GREY, size)
        picture[size[1] // 4:size[1] // 2, size[0] // 4:size[0] // 2] = YELLOW
        return picture

    stage(show, quartered((1600, 400)), quartered((800, 800)), fit="contain", radius=1,
          background="#000080")
    before, after = (show.render(size=SIZE, at=0.05, gestures=touch) for touch in ("", HOLD))
    assert (before[:, :140] == (0, 0, 128)).all() and (before[95:175, 235:315] == YELLOW).all()
    assert abs(after - before).mean() < 0.2


def test_zoom_and_shift_never_smear(show):
    rows = np.linspace(0, 255, 360)[:, None, None] * np.ones((360, 640, 3))
    stage(show, base=rows, zoom=1.2, shift=0.1, background="#ff0000")
    screen = show.render(size=SIZE)
    expected = 255 * (((np.arange(350) + 0.5) / 360 - 0.5) / 1.2 + 0.6)
    assert abs(screen[:350, 320, 1] - expected).max() < 2
    assert (screen[354:] == (255, 0, 0)).all()


@pytest.mark.parametrize("paper, ink", [("#ffffff", 0), ("#000000", 255)])
def test_with_no_base_the_image_is_sketched(show, paper, ink):
    image = flat((255 - ink,) * 3)
    image[100:260, 200:440] = 20, 160, 90
    show.write("image.png", image)
    show.write("show.ini", f"[scene it]\ntype = reveal\nimage = image.png\nbackground = {paper}\n")
    screen = show.render(size=SIZE)
    assert (screen[:90] == 255 - ink).all() and np.ptp(screen, axis=2).max() < 15
    assert abs(screen[110:250, 198:202, 0] - ink).min(1).mean() < 128
    assert (show.render(size=SIZE, at=0.05, gestures=HOLD)[180, 320] == (20, 160, 90)).all()


@pytest.mark.parametrize("quality", ["light", "plain"])
def test_a_screen_larger_than_the_gpus_textures_still_paints(show, quality):
    stage(show, fit="cover")
    shown = half_painted(show, HOLD, 0.02, "--like", "pi3", "--set", f"display.quality={quality}",
                         size=(2560, 720))
    assert overlap(shown, rough(flat(YELLOW, (2560, 720)), distances((2560, 720), (.5, .5)))) > .98


def test_live_keys_keep_the_paint(show, tmp_path):
    stage(show)
    (tmp_path / "tap.txt").write_text("0.2 down 0 0.5 0.5\n0.3 up 0\n")
    with Player(tmp_path, show.folder, "--input", tmp_path / "tap.txt") as player:
        wait_for(lambda: (player.screenshot()[90, 160] == YELLOW).all())
        for change in "it.radius=0.05", "it.edge=soft", "it.edge=crisp", "display.quality=plain":
            player.ctl("set", change)
            assert (player.screenshot()[90, 160] == YELLOW).all(), change


def test_turning_the_screen_keeps_the_paint(show, tmp_path):
    stage(show, radius=0.2)
    (tmp_path / "tap.txt").write_text("0.2 down 0 0.25 0.25\n0.3 up 0\n")
    with Player(tmp_path, show.folder, "--input", tmp_path / "tap.txt") as player:
        wait_for(lambda: (player.screenshot()[45, 80] == YELLOW).all())
        player.ctl("set", "display.rotate=90")
        wait_for(lambda: (player.screenshot()[45, 240] == YELLOW).all())
        assert (player.screenshot()[:, :160] == GREY).all()


@needs_shared
def test_the_spotlight_looks_like_the_articles(show, tmp_path):
    baseline = SHARED / "baseline"
    subprocess.run(["cc", "-o", tmp_path / "fragbench", SHARED / "tools/fragbench.c", "-lEGL",
                    "-lGLESv2", "-lstb", "-lm"], check=True)
    subprocess.run([tmp_path / "fragbench", "-s", "960x540", "-n", "1", "-o", tmp_path / "it.png",
                    baseline / "reveal.frag", show.write("base.png", flat((255, 0, 255))),
                    baseline / "reveal.jpg"], check=True, capture_output=True)
    show.write("image.jpg", (baseline / "reveal.jpg").read_bytes())
    show.write("show.ini", "[scene it]\ntype = reveal\nimage = image.jpg\nbase = base.png\n"
               "paint = spotlight\nzoom = 1.2\nshift = 0.1\n")
    theirs = read_png(tmp_path / "it.png")[:520]
    ours = show.render(size=(960, 540), at=0.05, gestures=HOLD)[:520]
    whole = show.render("--set", "it.edge=crisp", "--set", "it.radius=1", size=(960, 540))[:520]
    spots = [coverage(screen, whole, (255, 0, 255))[0] > 0.5 for screen in (theirs, ours)]
    assert overlap(*spots) > 0.98
    assert abs(ours - theirs)[spots[0] & spots[1]].mean() < 3


def test_a_broken_picture_is_blamed_on_its_own_line(show):
    stage(show)
    show.write("base.png", b"")
    assert 'show.ini:4: cannot show "base.png": the file is empty' in show.check()


def random_gestures(chance, seconds):
    def place():
        return f"{chance.uniform(0, 1):.4f} {chance.uniform(0, 1):.4f}"

    events = []
    for finger in chance.sample(range(10), chance.choice([1, 1, 2, 4, 10])):
        times = sorted(chance.uniform(0, seconds * 1.2) for _ in range(chance.randint(3, 6)))
        events.append((times[0] / 2, f"down {finger} {place()}"))
        events += [(time, f"move {finger} {place()}") for time in times[1:-1]]
        events.append((times[-1], f"{chance.choice(['up', 'cancel'])} {finger}"))
    events += [(chance.uniform(0, seconds), f"hover {place()}") for _ in range(chance.randrange(3))]
    return "".join(f"{time:.4f} {event}\n" for time, event in sorted(events))


@pytest.mark.parametrize("seed", range(12))
def test_damaged_drawing_equals_a_full_redraw(show, seed):
    chance = random.Random(seed)
    size, seconds = (chance.randint(150, 700), chance.randint(150, 600)), chance.uniform(0.3, 0.9)
    image = np.dstack([patchwork((200, 150)), flat((chance.choice([255, 255, 200]),), (200, 150))])
    stage(show, image, 255 - patchwork((200, 150)), paint=["stay", "fade", "spotlight"][seed % 3],
          edge=["rough", "crisp", "rough", "soft"][seed // 3],
          radius=round(0.25 * 0.1 ** chance.random(), 3),
          fade="0.5s", fit=chance.choice(["cover", "contain"]))
    arguments = ["--set", f"display.rotate={90 * (seed % 4)}", "--buffers", chance.randint(1, 4)]
    options = {"size": size, "at": round(seconds, 2), "gestures": random_gestures(chance, seconds)}
    damaged = show.render(*arguments, **options)
    assert show.stats["frames_drawn"] > 3
    assert (damaged == show.render(*arguments, "--full-redraw", **options)).all()


def two_circling(seconds):
    return "".join(f"{step / 30:.3f} {'move' if step else 'down'} {finger}"
                   f" {0.3 + 0.4 * finger + 0.15 * np.sin(step / 5):.3f}"
                   f" {0.6 + 0.3 * np.cos(step / 7 + finger):.3f}\n"
                   for step in range(int(seconds * 30) + 1) for finger in range(2))


@pytest.mark.parametrize("above, buffers, like", [
    ({"caption": "Paint me", "button": "Next -> next"}, 3, ()),
    ({"caption": "Paint me"}, 2, ("--like", "pi3")),
    ({"effects": "ripple"}, 3, ("--like", "pi3")),
    ({"effects": "ghost"}, 2, ()),
    ({}, 3, ("--like", "pi3"))])
def test_what_lies_above_is_blended_just_once(show, above, buffers, like):
    stage(show, patchwork(SIZE), 255 - patchwork(SIZE), paint="spotlight", **above)
    options = {"size": SIZE, "at": 0.6, "gestures": two_circling(0.6)}
    assert (show.render("--buffers", buffers, *like, **options)
            == show.render("--full-redraw", *like, **options)).all()


def test_the_phantom_finger_paints_and_leaves_no_trace(show):
    stage(show, paint="fade")
    show.write("show.ini", "[show]\nidle = 0.2s\nattract = demo\n"
               + (show.folder / "show.ini").read_text())
    screen = show.render(at=2)
    assert (screen == YELLOW).all(2).any()
    assert (screen > 150).all(2).any(), "a pale hand"
    assert (screen == show.render("--full-redraw", at=2)).all()


def test_a_creeping_spotlight_redraws_only_its_rim_even_beside_a_caption(show):
    stage(show, paint="spotlight", radius=0.4, caption="Paint me")
    shown = show.render("--stats-from", 0.2, size=SIZE, at=0.5,
                        gestures="0 down 0 0.5 0.4\n1 move 0 0.55 0.4\n") == YELLOW
    drawn = sum(each["pixels"] for each in show.stats["passes"]) / show.stats["frames_drawn"]
    assert 0 < drawn < 0.4 * shown.all(2).sum()
