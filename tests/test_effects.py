"""The ripple, the fluid and the ghost, through the real player. The simulation and the springs
have tests of their own in tests/unit."""
import itertools
import subprocess

import numpy as np
import pytest
from harness import BUILD, Player, wait_for
from PIL import Image, ImageDraw

SIZE = 320, 180
YEAR = 365 * 86400
TAP = "0 down 0 0.5 0.5\n0.1 up 0\n"
STROKE = "0 down 0 0.2 0.6\n0.5 move 0 0.7 0.5\n0.5 up 0\n"
HOLD = "0 down 0 0.5 0.5\n"
EFFECTS = "ripple", "fluid", "ghost"
NIGHT = 0x2C, 0x3E, 0x50


def plain(show, effects, *keys, background="#808080"):
    show.write("show.ini", "\n".join(["[scene s]", "type = picture", f"effects = {effects}",
                                      f"background = {background}", *keys, ""]))


def pictured(show, effects, *keys, size=SIZE, grain=1):
    """Over noise, in which the least shift or tint shows."""
    noise = np.random.default_rng(1).integers(0, 256, (size[1] // grain, size[0] // grain, 3))
    picture = noise.repeat(grain, 0).repeat(grain, 1)
    show.write("picture.png", picture)
    plain(show, effects, "image = picture.png", *keys)
    return picture


def night(show, *keys):
    plain(show, "ghost", *keys, background="#2c3e50")


def differs(picture, color, by=0):
    return np.abs(picture - np.asarray(color)).max(axis=2) > by


def extent(mask):
    """Left, top, right and bottom."""
    rows, columns = np.nonzero(mask)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


def runs(line):
    """How many stretches of a line are true."""
    return int(np.diff(line.astype(int), prepend=0).clip(0).sum())


def ring_radius(picture):
    """Across and down, in shorter sides."""
    left, top, right, bottom = extent(differs(picture, 128, by=6))
    return np.array([right - left, bottom - top]) / 2 / min(picture.shape[:2])


@pytest.mark.parametrize("like, bits", [("pi3", 23), ("mali400", 10)])
def test_waves_match_the_reference_on_small_gpus(like, bits):
    done = subprocess.run([BUILD / "tests/unit/waves", like], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"precision_bits: {bits}\n" in done.stdout


def test_a_tap_spreads_in_rings_at_the_stated_speed(show):
    plain(show, "ripple")
    early, late = (show.render(gestures=TAP, at=at) for at in (1.3, 2.3))
    assert runs(early[90, 160:, 0] > 133) >= 3
    early_middle, late_middle = (np.average(np.arange(160), weights=abs(each[90, 160:, 0] - 128))
                                 for each in (early, late))
    assert (late_middle - early_middle) / 180 == pytest.approx(1 / 5.4, rel=0.1)
    assert not differs(late[75:105, 145:175], 128, by=6).any(), "the middle is calm again"
    faster = show.render("--set", "s.ripple.speed=10", gestures=TAP, at=1.15)
    assert ring_radius(faster) == pytest.approx(ring_radius(late), rel=0.1)


@pytest.mark.parametrize("size, arguments", [
    ((180, 320), ()), ((640, 180), ()), ((960, 540), ()), (SIZE, ("--fps", 30)),
    (SIZE, ("--set", "display.quality=light"))])
def test_rings_are_round_and_as_fast_on_any_screen(show, size, arguments):
    plain(show, "ripple")
    expected = ring_radius(show.render(gestures=TAP, at=1))[0]
    found = ring_radius(show.render(*arguments, gestures=TAP, at=1, size=size))
    assert found == pytest.approx([expected, expected], rel=0.04)


def test_a_flick_leaves_a_line_and_not_dots(show):
    plain(show, "ripple", "ripple.look = grey")
    flick = "0 down 0 0.05 0.5\n0.1 move 0 0.95 0.5\n"
    along = show.render(gestures=flick, at=0.15, size=(640, 360))[180, 130:560, 0]
    assert np.abs(np.diff(along)).max() < 40 and runs(along > 160) == 1


@pytest.mark.parametrize("effect", EFFECTS)
def test_ten_fingers_each_leave_a_mark(show, effect):
    plain(show, effect)
    places = [(0.1 + 0.2 * (i % 5), 0.25 + 0.5 * (i // 5)) for i in range(10)]
    picture = show.render(at=0.3, gestures="".join(
        f"0 down {i} {x} {y}\n" for i, (x, y) in enumerate(places)))
    marked = differs(picture, 128, by=6)
    assert runs(marked[:90].any(axis=0)) == runs(marked[90:].any(axis=0)) == 5


def test_water_bends_the_picture_and_each_key_does_its_part(show):
    edge = np.full((180, 320, 3), 60)
    edge[:, 170:] = 190
    show.write("picture.png", edge)

    def render(**keys):
        keys = {"displacement": 0, "light": 0, "shadow": 0, **keys}
        plain(show, "ripple", "image = picture.png", *(f"ripple.{k} = {keys[k]}" for k in keys))
        return show.render(gestures=TAP, at=0.6) - edge

    assert not render().any()
    bent = render(displacement=5)
    assert bent[:, :170].max() == 130 and bent[:, 170:].min() == -130 and not bent[:, :155].any()
    lit, shaded = render(light=5), render(shadow=5)
    assert lit.min() == 0 and lit.max() > 60 and shaded.max() == 0 and shaded.min() < -30


def test_the_grey_and_raw_looks(show):
    plain(show, "ripple", "ripple.look = grey")
    grey = show.render(gestures=TAP, at=0.4)
    assert np.ptp(grey, axis=2).max() == 0 and grey.min() < 60 and grey.max() > 200
    raw = show.render("--set", "s.ripple.look=raw", gestures=TAP, at=0.4).reshape(-1, 3)
    assert ((raw[:, :2].min(axis=1) > 200) & (raw[:, 2] == 0)).any(), "crests are yellow"


def test_the_fluid_has_seven_light_and_seven_shadow_bands(show):
    plain(show, "fluid", "fluid.hue = 0", "fluid.saturation = 1", "fluid.strength = 15",
          background="#ffffff")
    bands = np.array([(247, 182, 26), (218, 155, 7), (189, 136, 4), (127, 91, 3), (68, 50, 2),
                      (247, 186, 35), (249, 196, 79)])
    shadows = 255 * (1 - 0.4375) + bands * 0.875 * 0.4375
    picture = show.render(gestures="0 down 0 0.1 0.5\n1 move 0 0.9 0.5\n", at=1, size=(640, 360))
    for color in [*bands, *shadows]:
        assert (~differs(picture, color, by=1)).sum() > 20, color


def test_hue_and_saturation(show):
    plain(show, "fluid", background="#ffffff")
    assert (show.render(gestures=STROKE, at=0.4) == (253, 0, 255)).all(axis=2).any()
    grey = show.render("--set", "s.fluid.saturation=0", gestures=STROKE, at=0.4)
    assert np.ptp(grey, axis=2).max() == 0 and grey.min() < 100


def test_the_fluid_lies_behind_a_cut_out_unless_it_is_put_on_top(show):
    plain(show, "fluid", background="#ffffff")
    alone = show.render(gestures=STROKE, at=0.4)
    stripes = np.zeros((180, 320, 4))
    stripes[:, ::2] = 0, 90, 0, 255
    show.write("picture.png", stripes)
    plain(show, "fluid", "image = picture.png", background="#ffffff")
    behind = show.render(gestures=STROKE, at=0.4)
    assert (behind[:, ::2] == (0, 90, 0)).all() and (behind[:, 1::2] == alone[:, 1::2]).all()
    assert differs(alone, 255).sum() > 1000
    blended = show.render("--set", "s.fluid.on-top=yes", gestures=STROKE, at=0.4)
    show.write("picture.png", np.where(stripes[..., 3:], stripes[..., :3], 255))
    fused = show.render(gestures=STROKE, at=0.4)
    assert np.abs(fused - blended).max() <= 2 and differs(fused[:, ::2], (0, 90, 0), 30).sum() > 500


@pytest.mark.parametrize("arguments", [(), ("--like", "mali400", "--set", "display.quality=light")])
def test_over_a_picture_the_fluid_is_a_luminous_film_of_many_colours(show, arguments):
    """The picture's rows are black, grey and white in turn, and it has a bar on each side."""
    show.write("picture.png", np.tile(np.array([0, 128, 255])[:, None, None], (120, 320, 3)))
    plain(show, "fluid", "image = picture.png", "fit = contain", background="#000000")
    picture = show.render(*arguments, gestures=STROKE, at=0.5, size=(640, 360))
    black, grey, white = (picture[row::3, 160:480] for row in range(3))
    film = black.max(axis=2) > 60
    assert film.sum() > 2000 and np.percentile(black.max(axis=2)[film], 90) > 130, "it glows"
    assert np.percentile((white - black).mean(axis=2)[film], 1) > 70, "the picture shows through"
    assert np.median((grey - 128).mean(axis=2)[film]) > 0, "and is not dulled"
    assert np.median(np.ptp(white, axis=2)[film]) > 25, "it shows on white"
    assert np.bincount(black[film].argmax(axis=1), minlength=3)[::2].min() > 0.15 * film.sum()
    assert differs(picture[:, :160], 0, by=60).sum() > 500, "it runs on over the bar"
    lit = differs(black, 0)
    assert black[:, 1:][lit[:, 1:] & ~lit[:, :-1]].max() < 20, "it fades to nothing at its rim"


@pytest.mark.parametrize("effect, like", [("ripple", "pi3"), ("ripple", "mali400"),
                                          ("fluid", "mali400"), ("ghost", "pi3")])
def test_the_picture_comes_back_exactly_and_the_player_sleeps(show, effect, like):
    picture = pictured(show, effect)
    last = show.render("--like", like, "--stats-from", 14.5, "--fps", 20, gestures=STROKE, at=15)
    assert (last == picture).all()
    assert show.stats["frames_drawn"] == 0 and show.stats["passes"] == []


def test_waves_have_faded_before_they_are_put_to_sleep(show):
    plain(show, "ripple", "ripple.damping = 0.95", "ripple.strength = 15")
    show.render(gestures=STROKE, at=8)
    last_drawn = (show.stats["frames_drawn"] - 3) / 60
    assert 2 < last_drawn < 7
    assert not differs(show.render(gestures=STROKE, at=last_drawn), 128, by=2).any()


@pytest.mark.parametrize("speed, size", [(1, 0.5), (5, 0.5), (15, 2.5)])
def test_the_wildest_settings_calm_down(show, speed, size):
    plain(show, "ripple", "ripple.strength = 15", "ripple.damping = 0.9", "ripple.look = grey",
          f"ripple.speed = {speed}", f"ripple.size = {size}")
    scribble = "".join(f"0 down {finger} 0.5 0.5\n" for finger in range(10)) + "".join(
        f"{step / 20} move {finger} {0.3 + 0.4 * (step % 2)} {0.45 + finger / 100}\n"
        for step in range(1, 9) for finger in range(10))
    assert differs(show.render(gestures=scribble, at=0.4), 128, by=100).any()
    later = show.render("--fps", 20, "--stats-from", 3, gestures=scribble, at=3.2)
    assert show.stats["frames_drawn"] > 0, "still awake"
    assert np.abs(np.diff(later, axis=1)).max() < 12


@pytest.mark.parametrize("key, message", [
    ("ripple.speed = 40", "1 to 15"), ("fluid.hue = -1", "0 to 6.28"),
    ("ghost.size = 3", "0.02 to 0.3"), ("ripple.look = gold", "water")])
def test_a_value_out_of_range_is_named_with_its_line_and_range(show, key, message):
    plain(show, "ripple, fluid, ghost", key)
    problem = show.check()
    assert problem.startswith("show.ini:5:") and message in problem


def test_an_unknown_effect_is_named_with_its_line(show):
    plain(show, "ripple, gost")
    problem = show.check()
    assert problem.startswith("show.ini:3:") and '"ghost"' in problem


@pytest.mark.parametrize("effects", [*EFFECTS, *map(", ".join, itertools.permutations(EFFECTS, 2)),
                                     "fluid, ghost, ripple", "ghost, hatch, ripple"])
def test_damaged_drawing_equals_a_full_redraw(show, effects):
    pictured(show, effects)
    gestures = "0.05 down 0 0.1 0.3\n0.2 down 1 0.3 0.4\n0.3 up 1\n0.5 move 0 0.35 0.5\n"
    for arguments in ("--buffers", 3), ("--like", "mali400", "--set", "display.rotate=180"):
        damaged, full = (show.render(*arguments, *extra, gestures=gestures, at=0.55)
                         for extra in ((), ("--full-redraw",)))
        assert (damaged == full).all()


@pytest.mark.parametrize("effect", EFFECTS)
def test_a_tap_repaints_only_its_neighbourhood(show, effect):
    plain(show, effect)
    show.render("--stats-from", 0.1, gestures=TAP, at=0.5, size=(640, 360))
    pixels, = (each["pixels"] for each in show.stats["passes"]
               if each["shader"] in (f"{effect}.frag", f"{effect}-on-copy.frag"))
    assert 0 < pixels / show.stats["frames_drawn"] < 0.15 * 640 * 360


@pytest.mark.parametrize("effect", EFFECTS)
def test_half_precision_looks_the_same_at_1080p(show, effect):
    size = 1920, 1080
    across, down = np.meshgrid(np.arange(size[0]), np.arange(size[1]))
    show.write("picture.png", 128 + 100 * np.sin(np.dstack([across, down, across + down]) / 30))
    plain(show, effect, "image = picture.png")
    gestures = "0 down 0 0.7 0.8\n0.4 move 0 0.93 0.75\n"
    full = show.render("--fps", 10, gestures=gestures, at=0.5, size=size)
    half = show.render("--fps", 10, "--like", "mali400", gestures=gestures, at=0.5, size=size)
    assert show.stats["precision_bits"] == 10
    error = np.abs(full - half).max(axis=2)[650:, 1150:]
    assert error.mean() < 1 and np.percentile(error, 99.9) <= 12


def test_a_year_on_and_at_half_the_frame_rate_the_picture_is_the_same(show):
    plain(show, "fluid, ripple, ghost")
    expected = show.render(gestures=STROKE, at=1.2)
    assert np.abs(show.render("--start", YEAR, gestures=STROKE, at=1.2) - expected).max() <= 1
    assert np.abs(show.render("--fps", 30, gestures=STROKE, at=1.2) - expected).mean() < 0.05


def test_a_change_of_tier_keeps_the_waves(show, tmp_path):
    plain(show, "ripple", "ripple.damping = 0.998", "ripple.strength = 15")
    (tmp_path / "tap.txt").write_text(TAP)
    with Player(tmp_path, show.folder, "--input", tmp_path / "tap.txt",
                "--set", "display.quality=full") as player:
        wait_for(lambda: player.status()["frames_drawn"] > 30)
        for change in "display.quality=light", "s.ripple.speed=9", "display.quality=full":
            player.ctl("set", change)
            drawn = player.status()["frames_drawn"]
            wait_for(lambda: player.status()["frames_drawn"] > drawn + 2)
            assert differs(player.screenshot(), 128, by=3).sum() > 200, change


def face(picture):
    """Of a flat white ghost: how much lower its right eye is, and its mouth's width over height."""
    body = Image.fromarray(np.uint8(picture.min(axis=2) > 160)).copy()
    ImageDraw.floodfill(body, (0, 0), 1)
    holes = []
    while len(open_pixels := np.argwhere(np.asarray(body) == 0)):
        ImageDraw.floodfill(body, tuple(open_pixels[0][::-1]), 2 + len(holes))
        holes.append(np.argwhere(np.asarray(body) == 2 + len(holes)))
    holes = sorted((hole for hole in holes if len(hole) > 10), key=lambda hole: hole[:, 0].mean())
    assert [(picture[tuple(hole.T)] == NIGHT).all(axis=1).any() for hole in holes] == [True] * 3
    left, right = sorted(holes[:2], key=lambda eye: eye[:, 1].mean())
    height, width = np.ptp(holes[2], axis=0)
    return right[:, 0].mean() - left[:, 0].mean(), width / height


def test_the_ghost_is_startled_and_tilted_then_smiles_and_sags(show):
    night(show, "ghost.flat = yes", "ghost.size = 0.2")
    gestures = "0 down 0 0.2 0.5\n0.6 move 0 0.6 0.5\n"
    moving, idle = (show.render(gestures=gestures, at=at, size=(640, 360)) for at in (0.6, 3))
    tilt, mouth = face(moving)
    assert tilt > 5 and mouth < 1
    tilt, mouth = face(idle)
    assert abs(tilt) < 2, "level"
    assert mouth > 2
    left, top, right, bottom = extent(differs(moving, NIGHT))
    assert right - left > bottom - top
    left, top, right, bottom = extent(differs(idle, NIGHT))
    assert right - left < bottom - top and top < 180 - 72


def hem(picture):
    """Of a flat white ghost: how far down each of its columns reaches."""
    body = picture.min(axis=2) > 160
    return (body * np.arange(len(body))[:, None]).max(axis=0)[body.any(axis=0)]


def scallops(picture):
    """One more than the notches between them."""
    depths = hem(picture)
    return 1 + runs(depths[12:-12] < np.minimum(depths[:-24], depths[24:]) - 5)


def test_a_ghost_has_a_round_head_and_a_scalloped_hem_that_drifts_or_a_tail(show):
    night(show, "ghost.flat = yes", "ghost.size = 0.25")
    less = "--set", "display.quality=plain"
    first, later, calm = (show.render("--fps", 10, *more, gestures=HOLD, at=at, size=(360, 360))
                          for at, more in ((2, ()), (3, ()), (3, less)))
    for picture in first, later, calm:
        body = picture.min(axis=2) > 160
        left, top, right, bottom = extent(body)
        widths = np.array([np.ptp(np.nonzero(row)) for row in body[top:bottom - 40]])
        rows = np.arange(10, 63)
        assert widths[rows] == pytest.approx(2 * np.sqrt(63 ** 2 - (63 - rows) ** 2), abs=5)
        assert widths[-1] > widths[63] + 8, "the sheet widens as it falls"
        assert scallops(picture) == 4
    shapes = [hem(each)[:135] - hem(each)[:135].mean() for each in (first, later)]
    assert np.abs(shapes[0] - shapes[1]).mean() > 2
    flying = show.render("--fps", 10, gestures="0 down 0 0.5 1\n0.3 move 0 0.5 0.1\n", at=0.3,
                         size=(360, 900))
    widths = (flying.min(axis=2) > 160).sum(axis=1)
    assert scallops(flying) == 1 and widths[widths > 0][-30] < 0.3 * widths.max()


def test_a_glowing_ghost_shows_on_white_and_the_scene_shows_through_its_hem(show):
    plain(show, "ghost", "ghost.size = 0.25", background="#ffffff")
    white, black = (show.render("--fps", 10, "--set", f"s.background={color}", gestures=HOLD, at=2)
                    for color in ("#ffffff", "#000000"))
    through = (white - black).mean(axis=2)
    assert through[40, 160] == 0 and 20 < through[112, 140:180].min() < 128
    face = white[40:95, 135:185].max(axis=2) < 128
    assert runs(face.any(axis=1)) == 2 and through[40:95, 135:185][face].min() > 30
    assert runs(differs(white, 255, by=30)[45]) >= 2, "its rim outlines it"


def test_the_rim_is_translucent_and_pulses_unless_the_ghost_is_flat(show):
    night(show)
    tints = []
    for at in 2.83, 3.46:
        picture = show.render(gestures=HOLD, at=at)
        rim = differs(picture, NIGHT, by=30) & differs(picture, 255, by=60)
        assert rim.sum() > 100 and (picture == 255).all(axis=2).sum() > 100
        tints.append((picture[rim, 1] - picture[rim, 2]).mean())
    assert tints[0] > tints[1] + 15
    night(show, "ghost.flat = yes", "ghost.color = #ff8000")
    flat = show.render(gestures=HOLD, at=3, size=(640, 360))
    assert (flat == (255, 128, 0)).all(axis=2).sum() > 0.8 * differs(flat, NIGHT).sum() > 0


def test_a_touch_passes_through_the_effects(show):
    show.write("base.png", np.zeros((180, 320, 3)))
    show.write("top.png", np.full((180, 320, 3), 255))
    scene = "[scene s]\ntype = reveal\nbase = base.png\nimage = top.png\n"
    show.write("show.ini", scene)
    painted = show.render("--fps", 10, gestures=STROKE, at=6)
    show.write("show.ini", scene + "effects = ripple, fluid, ghost\nghost.linger = 1s\n"
               "ripple.damping = 0.9\nfluid.damping = 0.9\n")
    assert (show.render("--fps", 10, gestures=STROKE, at=6) == painted).all() and painted.any()


@pytest.mark.parametrize("setting", ["display.reduce-motion=yes", "display.quality=plain"])
def test_with_less_motion_all_is_still_soon_after_the_finger(show, setting):
    plain(show, "ripple, fluid, ghost")
    still = show.render("--set", setting, "--fps", 20, "--stats-from", 5.5, gestures=HOLD, at=7)
    assert show.stats["frames_drawn"] == 0 and (still == 255).all(axis=2).sum() > 100
    gone = show.render("--set", setting, "--fps", 20, gestures=TAP, at=7.5)
    assert not differs(gone, 128).any()
