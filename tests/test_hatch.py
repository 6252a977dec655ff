"""The hatch scene on its built-in models, and the hatch effect."""
import numpy as np
import pytest

HD = (1920, 1080)
LIMITS = 1.0, 0.75, 0.5, 0.3465


def scene(show, *keys):
    show.write("show.ini", "\n".join(["[scene pen]", *keys, ""]))


def rule(length, spacing=10):
    """Which pixels the four layers ink, given the length of each one's colour."""
    height, width = length.shape
    x, y = np.meshgrid(np.arange(width) + 0.5, height - np.arange(height) - 0.5)
    lines = x + y, x - y, x + y - spacing / 2, x - y - spacing / 2
    return np.any([(length < limit) & (line % spacing == 0)
                   for limit, line in zip(LIMITS, lines)], axis=0)


def sphere_light(width, height):
    """Ray-traced: radius 2, 6 away, 45 degrees. The cosine to the light, and the rim's pixels."""
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - np.arange(height) - 0.5)
    focal = min(width, height) / 2 / np.tan(np.pi / 8)
    ray = np.stack([x, y, np.full_like(x, -focal)], -1)
    ray /= np.linalg.norm(ray, axis=-1, keepdims=True)
    square = (6 * ray[..., 2]) ** 2 - 32
    normal = (ray * (-6 * ray[..., 2] - np.sqrt(np.abs(square)))[..., None] + [0, 0, 6]) / 2
    return (np.where(square > 0, normal.sum(-1) / np.sqrt(3), 1),
            np.abs(np.hypot(x, y) - focal / np.sqrt(8)))


def inked(picture):
    assert set(np.unique(picture)) <= {0, 255}, "lines must be crisp"
    return picture[..., 0] == 0


def ink_box(picture):
    rows, columns = np.nonzero(picture[..., 0] < 128)
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()])


@pytest.mark.parametrize("arguments, bits, turns, slack", [
    ((), 23, 0, 1),
    (("--like", "mali400"), 10, 0, 1),
    (("--set", "display.rotate=90", "--like", "mali400"), 10, 1, 1),
    (("--like", "pi3", "--set", "display.quality=light"), 23, 0, 3),
])
def test_sphere_follows_the_rule(show, arguments, bits, turns, slack):
    scene(show, "type = hatch", "model = sphere")
    ink = np.rot90(inked(show.render(*arguments, size=HD)), turns)
    assert show.stats["precision_bits"] == bits
    cosine, from_rim = sphere_light(*ink.shape[::-1])

    def reference(lift):
        return rule(np.sqrt(3) * (0.2 + 0.8 * np.maximum(cosine + lift, 0)))

    # Only where the light is within one 8-bit step of a threshold may the two differ.
    step = slack / 255 / 0.8
    sure = (reference(-step) == reference(step)) & (from_rim > slack)
    assert sure.mean() > 1 - 0.005 * slack
    assert reference(0).sum() > 50000
    assert np.array_equal(ink[sure], reference(0)[sure])
    assert (ink != reference(0)).sum() < 0.01 * slack * ink.sum()


@pytest.mark.parametrize("size, spacing, period, stroke", [
    ((3840, 2160), 10, 20, 2), ((1280, 720), 10, 6, 1), ((800, 480), 10, 6, 1), (HD, 16, 16, 1)])
def test_lines_scale_and_stay_even(show, size, spacing, period, stroke):
    scene(show, "type = hatch", "model = sphere", f"spacing = {spacing}")
    ink = inked(show.render("--like", "mali400", size=size))
    side, (x, y) = size[1] // 20, (size[0] // 2 - size[1] * 28 // 100, size[1] * 73 // 100)
    dark = ink[y:y + side // period * period, x:x + side // period * period]
    half = period // 2
    assert np.array_equal(dark, np.tile(dark[:half, :half], np.array(dark.shape) // half))
    assert dark[:half, :half].sum(axis=1).max() == 2 * stroke


def test_a_sphere_sleeps_and_a_teapot_spins(show):
    scene(show, "type = hatch", "model = sphere")
    show.render(at=1)
    assert show.stats["frames_drawn"] == 1
    scene(show, "type = hatch", "spin = 360")
    start, half, whole = (show.render(at=at) for at in (0, 0.5, 1))
    assert (start != half).mean() > 0.005
    assert (start != whole).mean() < 0.0005


@pytest.mark.parametrize("setting", ["display.reduce-motion=yes", "display.quality=plain"])
def test_without_ambient_motion_it_turns_only_by_hand(show, setting):
    scene(show, "type = hatch")
    still = show.render("--set", setting, at=1)
    assert show.stats["frames_drawn"] == 1
    drag = "0 down 0 0.4 0.5\n0.3 move 0 0.6 0.5\n"
    assert (show.render("--set", setting, at=0.4, gestures=drag) != still).any()


def test_a_fling_coasts_to_rest_and_a_held_or_cancelled_drag_does_not(show):
    scene(show, "type = hatch", "spin = 0")
    drag = "0 down 0 0.4 0.5\n0.3 move 0 0.5 0.5\n"

    def frames_drawn(ending, at):
        show.render(gestures=drag + ending, at=at, size=(160, 90))
        return show.stats["frames_drawn"]

    assert frames_drawn("0.8 move 0 0.5 0.5\n0.8 up 0\n", 2) < 24
    assert frames_drawn("0.3 cancel 0\n", 2) < 24
    assert 100 < frames_drawn("0.3 up 0\n", 8) < 6 * 60


@pytest.mark.parametrize("gestures, factor", [
    ("0 down 0 0.4 0.5\n0 down 1 0.6 0.5\n0.2 move 0 0.44 0.5\n0.2 move 1 0.56 0.5\n", 0.6),
    ("0 hover 0.5 0.5\n0.1 wheel 2\n", 1.15 ** -2),
    ("0.1 wheel 99\n", 0.5),
    ("0.1 key plus\n", 1.15),
])
def test_zoom(show, gestures, factor):
    scene(show, "type = hatch", "model = sphere", "outline = yes")
    left, _, right, _ = ink_box(show.render(gestures=gestures, at=0.8))
    assert right - left == pytest.approx(0.8536 * 180 * factor, abs=3)


def test_outline_ink_and_paper(show):
    scene(show, "type = hatch", "model = sphere", "ink = #203080", "background = #f0e0c0")
    plain = show.render(size=(480, 270))
    assert {*map(tuple, plain.reshape(-1, 3))} == {(0x20, 0x30, 0x80), (0xf0, 0xe0, 0xc0)}
    added = show.render("--set", "pen.outline=yes", size=(480, 270))[..., 0] < plain[..., 0] - 100
    cosine, from_rim = sphere_light(480, 270)
    lit_rim = (from_rim < 0.5) & (np.arange(480) - 240 > np.arange(270)[:, None] - 135 + 80)
    assert (plain[lit_rim] == (0xf0, 0xe0, 0xc0)).all(axis=-1).mean() > 0.9
    assert added[lit_rim].mean() > 0.9
    assert not added[(from_rim > 4) & (cosine > 0.6)].any()


@pytest.mark.parametrize("size", [(320, 180), (180, 320)])
def test_the_teapot_fits_through_a_whole_turn(show, size):
    scene(show, "type = hatch", "outline = yes", "spin = 360")
    boxes = np.array([ink_box(show.render(size=size, at=at / 7)) for at in range(3)])
    assert (boxes[:, :2] > 4).all() and (boxes[:, 2:] < np.array(size) - 4).all()
    assert (boxes[:, 2] - boxes[:, 0]).max() > 0.75 * 180


@pytest.mark.parametrize("keys", [("type = hatch", "outline = yes"),
                                  ("type = hatch", "effects = hatch", "hatch.outline = yes")])
@pytest.mark.parametrize("quality", ["full", "light"])
def test_damage_equals_full_redraw(show, keys, quality):
    scene(show, *keys)
    gestures = "0 down 0 0.4 0.4\n0.2 move 0 0.6 0.7\n0.2 up 0\n0.3 wheel 4\n"
    pictures = [show.render("--set", f"display.quality={quality}", *more, at=0.5,
                            gestures=gestures) for more in ((), ("--full-redraw",))]
    assert np.array_equal(*pictures)


def test_the_outlined_teapot_is_the_same_in_fp16(show):
    scene(show, "type = hatch", "outline = yes")
    exact, half = show.render(size=HD), show.render("--like", "mali400", size=HD)
    assert show.stats["precision_bits"] == 10
    assert (np.abs(exact - half) > 24).sum() < 0.01 * (exact < 128).sum()


def test_the_counted_pixels_are_those_shaded(show):
    scene(show, "type = hatch", "model = sphere")
    show.render(size=(640, 360))
    pixels = {each["shader"]: each["pixels"] for each in show.stats["passes"]}
    assert pixels["surface.frag"] == pytest.approx(np.pi * (0.8536 * 180) ** 2, rel=0.01)


@pytest.mark.parametrize("arguments, bits", [((), 23), (("--like", "mali400"), 10)])
def test_the_effect_follows_the_rule_by_brightness(show, arguments, bits):
    greys = np.repeat([0, 45, 58, 68, 80, 104, 116, 141, 153, 255], 192) * np.ones((1080, 1))
    show.write("greys.png", np.dstack([greys] * 3))
    scene(show, "type = picture", "image = greys.png", "effects = hatch", "hatch.lines = even")
    ink = inked(show.render(*arguments, size=HD, at=0.5))
    assert show.stats["precision_bits"] == bits
    assert show.stats["frames_drawn"] == 1
    assert np.array_equal(ink, rule(np.sqrt(3) * greys / 255))


def test_solid_ink_keeps_dark_marks_whole(show):
    greys = np.repeat([0, 40, 60, 255], 80) * np.ones((180, 1))
    show.write("greys.png", np.dstack([greys] * 3))
    scene(show, "type = picture", "image = greys.png", "effects = hatch", "hatch.lines = even",
          "hatch.solid = 0.2")
    assert np.array_equal(inked(show.render()), (greys < 51) | rule(np.sqrt(3) * greys / 255, 6))
