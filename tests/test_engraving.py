"""Engraved lines, and the levels that they take from a picture or a model."""
import models
import numpy as np
import pytest
from clips import encode

SIZE = WIDTH, HEIGHT = 384, 216
LIGHT = "--like", "pi3", "--set", "display.quality=light"
STEPS = np.linspace(0, 1, 8).repeat(WIDTH // 8) * np.ones((HEIGHT, 1))


def grey(values):
    return np.round(np.stack([values] * 3, -1))


def wedge(black, white):
    return grey(black + (white - black) * STEPS)


def tones(picture):
    """The share of paper in the middle of each of a wedge's steps."""
    return picture[48:168, :, 0].reshape(120, 8, -1)[..., 18:30].mean(axis=(0, 2)) / 255


def hatched(show, *keys):
    show.write("show.ini", "\n".join(["[scene a]", "effects = hatch", *keys, ""]))


def side_by_side(show, *zones, arguments=()):
    """Each zone is a picture and its keys, and is drawn at SIZE."""
    text = "[scene a]\n"
    for i, (picture, *keys) in enumerate(zones):
        show.write(f"{i}.png", picture)
        text += "\n".join([f"[zone z{i}]", f"at = {i / len(zones)} 0 {1 / len(zones)} 1",
                           "type = picture", f"image = {i}.png", "effects = hatch", *keys, ""])
    show.write("show.ini", text)
    return np.hsplit(show.render(*arguments, size=(WIDTH * len(zones), HEIGHT), at=1), len(zones))


@pytest.mark.parametrize("arguments", [(), LIGHT, ("--like", "mali400")])
def test_any_range_runs_from_ink_to_paper(show, arguments):
    ranges = (0, 255), (4, 90), (160, 250), (80, 170)
    drawn = side_by_side(show, *([wedge(*each)] for each in ranges), arguments=arguments)
    assert show.stats["frames_drawn"] == 1 and not show.stats["unwarmed"]
    for steps in map(tones, drawn):
        assert steps[0] < 0.01 and steps[-1] > 0.99 and np.diff(steps[:-1]).min() > 0.02
    middle = drawn[0][48:168, 160:176]
    assert (middle == 0).mean() > 0.2 and (middle == 255).mean() > 0.2, "grey is made of lines"


def test_paper_is_clean_flat_colours_stay_and_bars_do_not_count(show):
    strokes = (np.arange(WIDTH) % 12 < 3) & (np.arange(HEIGHT)[:, None] // 54 == 1)
    grain = np.random.default_rng(1).normal(0, 2, strokes.shape)
    flats = np.hstack([np.full((HEIGHT, WIDTH // 2), value) for value in (0, 255)])
    scan, flat, halves, barred = side_by_side(
        show, [grey(np.where(strokes, 95, 185) + grain)], [wedge(128, 128)], [grey(flats)],
        [wedge(160, 250)[:144], "fit = contain", "background = #000000"])
    assert scan[strokes].mean() < 10 and scan[120:].mean() > 254
    assert 0.45 < flat.mean() / 255 < 0.7
    assert np.array_equal(halves, grey(flats))
    assert tones(barred)[0] < 0.01 and tones(barred)[-1] > 0.99


def test_brightness_sets_the_levels_by_hand_and_solid_holds(show):
    dark = wedge(0, 126)
    fixed, doubled, twice, solid, auto, dimmed, _, even = map(tones, side_by_side(
        show, [dark, "hatch.levels = fixed"], [dark, "hatch.brightness = 2"],
        [2 * dark, "hatch.levels = fixed"], [2 * dark, "hatch.solid = 0.3"], [dark],
        [dark, "hatch.levels = auto", "hatch.brightness = 0.5"], [dark, "hatch.outline = yes"],
        [dark, "hatch.lines = even"]))
    assert fixed[-1] < 0.7 and np.abs(doubled - twice).max() < 0.02
    assert solid[:3].max() == 0 and solid[3] > 0.05
    assert auto[-1] > 0.99 and 0.5 < dimmed[-1] < 0.75
    assert even[0] > 0.3 and not show.stats["unwarmed"]


@pytest.mark.parametrize("in_another_zone", [False, True])
def test_each_slide_comes_to_its_own_levels_and_then_sleeps(show, in_another_zone):
    show.write("slides/1.png", wedge(160, 250))
    show.write("slides/2.png", wedge(4, 90))
    slides = "type = slides\nslides = slides\n"
    show.write("show.ini", "[scene a]\n" + slides + "[zone b]\nat = 0 0 1 1\n" * in_another_zone
               + "effects = hatch\n")
    after = show.render(*LIGHT, "--fps", 20, "--stats-from", 2, size=SIZE, at=3,
                        gestures="0.1 key right\n")
    assert show.stats["frames_drawn"] == 0
    hatched(show, "type = picture", "image = slides/2.png")
    assert np.abs(tones(after) - tones(show.render(size=SIZE))).max() < 0.01


def test_a_blinking_lamp_does_not_pump_a_clip_but_a_cut_is_followed(show):
    night = np.array([wedge(4, 90)] * 30)
    night[np.arange(30) % 6 >= 3, :24, :24] = 255
    encode(show.folder / "clip.mp4", np.concatenate([night, [wedge(120, 250)] * 45]),
           "-pix_fmt", "yuv420p")
    hatched(show, "type = video", "video = clip.mp4")
    unlit, lit, day = (tones(show.render(*LIGHT, "--fps", 30, size=SIZE, at=at))
                       for at in (0.88, 0.98, 2))
    assert np.abs(lit - unlit).max() < 0.05
    assert day[0] < 0.2 and day[4] < 0.85 and day[-1] > 0.95


@pytest.mark.parametrize("rate", [2, 30])
def test_a_window_that_lights_up_does_not_pump_a_fast_or_a_slow_clip(show, rate):
    night = np.array([wedge(4, 90)] * 2 * rate)
    night[np.arange(2 * rate) * 2 // rate % 2 == 1, :40, :80] = 255
    encode(show.folder / "clip.mp4", night, "-pix_fmt", "yuv420p", rate=rate)
    hatched(show, "type = video", "video = clip.mp4")
    unlit, lit = (tones(show.render("--fps", 30, size=SIZE, at=at)) for at in (1.45, 1.95))
    assert np.abs(lit - unlit).mean() < 0.08


def test_a_moving_picture_keeps_its_tones_on_two_passes_a_frame(show):
    ripples = 12 * np.sin(np.arange(HEIGHT) / 2)[:, None, None]
    encode(show.folder / "clip.mp4", np.array([wedge(40, 150) + ripples] * 60),
           "-pix_fmt", "yuv420p", rate=60)
    hatched(show, "type = video", "video = clip.mp4")
    exact = show.render(size=SIZE)
    moving = show.render(*LIGHT, "--stats-from", 0.2, size=SIZE, at=0.6)
    draws = {each["shader"]: each["draws"] for each in show.stats["passes"]}
    frames = show.stats["frames_drawn"]
    assert sum(count for name, count in draws.items() if name.startswith("levels-")) <= 2 * frames
    assert draws["levels-follow.frag"] >= frames // 4 > 4 and not show.stats["unwarmed"]
    assert np.abs(tones(moving) - tones(exact)).max() < 0.03


def test_a_change_that_takes_one_frame_is_followed_too(show):
    encode(show.folder / "clip.mp4", np.array([wedge(160, 250)] + [wedge(4, 90)] * 2),
           "-pix_fmt", "yuv420p", rate=0.5)
    hatched(show, "type = video", "video = clip.mp4")
    assert tones(show.render("--fps", 10, size=SIZE, at=3))[-1] > 0.99


def test_a_small_change_repaints_only_its_neighbourhood(show):
    show.write("a.png", wedge(0, 255))
    hatched(show, "type = reveal", "image = a.png", "paint = spotlight", "radius = 0.06")
    show.render("--stats-from", 0.1, size=(640, 360), at=1,
                gestures="0 down 0 0.5 0.5\n0.4 move 0 0.52 0.5\n")
    pixels = {each["shader"]: each["pixels"] for each in show.stats["passes"]}
    assert 0 < pixels["hatch-mapped.frag"] < 0.15 * 640 * 360 * show.stats["frames_drawn"]


def test_a_model_has_true_darks_and_shows_its_texture_however_dark(show):
    vertices, triangles = models.torus()
    show.write("plain.stl", models.stl(vertices, triangles))
    mapped = ("".join("v %g %g %g\nvt %g 0.5\n" % (*at, 0.25 + 0.5 * (at[0] > 0))
                      for at in vertices)
              + "usemtl skin\n"
              + "".join("f %d/%d %d/%d %d/%d\n" % tuple(face.repeat(2) + 1) for face in triangles))
    for name, halves in ("pale", (240, 240)), ("dark", (64, 64)), ("pied", (240, 0)):
        show.write(f"{name}.png", grey(np.repeat(halves, 32) * np.ones((64, 1))))
        show.write(f"{name}.mtl", f"newmtl skin\nmap_Kd {name}.png\nbump lost.png\n")
        show.write(f"{name}.obj", f"mtllib {name}.mtl\n" + mapped)
    keys = "plain.stl\nlines = even", "plain.stl", "pale.obj", "dark.obj", "pied.obj"
    show.write("show.ini", "[scene a]\n" + "".join(
        f"[zone z{i}]\nat = {i / 5} 0 0.2 1\ntype = hatch\nbackground = #ffffff\nspin = 0\n"
        f"up = y\noutline = no\nmodel = {each}\n" for i, each in enumerate(keys)))
    even, plain, pale, dark, pied = np.hsplit(255 - show.render(*LIGHT, size=(1500, 300)), 5)
    assert not show.stats["unwarmed"] and not show.stats["status"]["problems"]

    def darkest(ink):
        return ink.reshape(50, 6, 50, 6, 3).mean(axis=(1, 3, 4)).max() / 255

    assert darkest(even) < 0.7 and darkest(plain) > 0.9
    assert dark.mean() == pytest.approx(pale.mean(), rel=0.1)
    assert pied.mean() > 1.5 * pale.mean() > 0


def test_an_engraving_names_the_lost_materials_that_even_lines_would_not_use(show):
    show.write("a.obj", "mtllib lost.mtl\nusemtl clay\n" + models.obj(*models.torus(12, 8)))
    show.write("show.ini", "[scene a]\ntype = hatch\nmodel = a.obj\n")
    [said] = show.check().splitlines()
    assert '"a.obj" is shown without its materials' in said and "lost.mtl" in said
    show.check("--set", "a.lines=even", status=0)
