"""The ways in which the picture below reaches an effect: see src/compose/below.h."""
import numpy as np
import pytest
from clips import encode, turn_by_metadata

SIZE = WIDTH, HEIGHT = 320, 180
LIGHT = "--like", "pi3", "--set", "display.quality=light"
ACROSS = "0 down 0 0.1 0.8\n0.3 move 0 0.9 0.2\n"
HELD = ACROSS + "0.45 move 0 0.6 0.4\n"
CLEAR_WATER = "ripple.displacement = 0", "ripple.light = 0", "ripple.shadow = 0"
SCENES = {
    "picture": ("type = picture", "image = art.png"),
    "cut-out": ("type = picture", "image = art.png", "mask = circle"),
    "page": ("type = site", "page = page.md", "background = #f3e9d2"),
    "reveal": ("type = reveal", "image = art.png", "paint = spotlight"),
    "model": ("type = hatch", "outline = yes"),
    "shader": ("type = shader", "shader = swirl.frag", "scale = 0.5"),
    "video": ("type = video", "video = clip.mp4"),
}


def swells(width=WIDTH, height=HEIGHT):
    """Smooth, and steep enough that a bend of a pixel shows."""
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    return np.round(128 + 100 * np.sin(np.dstack([x, y, x + y]) / 9))


def play(show, name, *keys):
    show.write("art.png", swells())
    show.write("page.md", "# A heading\n\n![](art.png)\n\nSome words of a paragraph.\n\n" * 4)
    show.write("swirl.frag", "precision highp float;\nuniform float u_time;\n"
               "varying vec2 v_texcoord;\nvoid main() {\n"
               "gl_FragColor = vec4(0.5 + 0.4 * sin(v_texcoord.xyx * 25.0 + u_time), 1.0); }\n")
    if name == "video":
        frames = np.array([swells(), swells()[::-1]])
        encode(show.folder / "clip.mp4", frames, "-pix_fmt", "yuv420p")
    show.write("show.ini", "\n".join(["[scene s]", *SCENES[name], *keys, ""]))


def last_frame(show, *arguments, at, gestures=HELD, **more):
    """The picture, and the shaders that drew it."""
    picture = show.render(*arguments, "--stats-from", at - 0.01, at=at, gestures=gestures, **more)
    return picture, {each["shader"].removesuffix(".frag") for each in show.stats["passes"]}


@pytest.mark.parametrize("scene, effect, moving, still", [
    ("picture", "ripple", "ripple-on-copy", "ripple-on-unpack"),
    ("picture", "fluid", "fluid-on-copy", "fluid-on-unpack"),
    ("cut-out", "ripple", "ripple-on-unpack", "ripple-on-unpack"),
    ("page", "ripple", "dither-on-copy", "ripple-on-unpack"),
    ("page", "hatch", "hatch-mapped", None),
    ("reveal", "ripple", "dither-on-copy", None),
    ("reveal", "fluid", "oil", None),
    ("reveal", "hatch", "hatch-mapped", None),
    ("model", "ripple", "ripple-on-hatch-traced", None),
    ("model", "fluid", "fluid-on-hatch-traced", None),
    ("shader", "fluid", "fluid-on-copy", None),
    ("video", "ripple", "ripple-on-video-pairs", None),
    ("video", "fluid", "fluid-on-video-pairs", None),
    ("page", "fluid, hatch, ripple", "ripple-on-unpack", None),
])
def test_each_form_equals_a_full_redraw(show, scene, effect, moving, still):
    play(show, scene, f"effects = {effect}")
    # A model is traced only where its shading is smaller than the view.
    size = (720, 720) if scene == "model" else (321, 181)
    for at, shader in (0.25, moving), (2.6, still):
        if not shader:
            continue
        at = 0.1 if scene == "model" else at
        damaged, used = last_frame(show, *LIGHT, "--buffers", 3, at=at, size=size)
        full, _ = last_frame(show, *LIGHT, "--full-redraw", at=at, size=size)
        assert shader in used
        assert (damaged == full).all()


def test_a_packed_picture_is_close_and_its_flat_colours_exact(show):
    dice = np.random.default_rng(2)
    flat = dice.integers(0, 256, (18, 16, 3)).repeat(10, 0).repeat(10, 1)
    picture = np.hstack([flat, dice.integers(0, 256, (180, 80, 3)),
                         np.linspace(20, 60, 180)[:, None, None] * np.ones((180, 80, 3)) // 1])
    play(show, "picture", "effects = ripple", "ripple.damping = 0.9", *CLEAR_WATER)
    show.write("art.png", picture)
    packed, used = last_frame(show, *LIGHT, at=1)
    assert "ripple-on-unpack" in used
    error = np.abs(packed - picture)
    assert error[:, :160].max() == 0 and error[:, 160:240].max() <= 5 and error[:, 240:].max() <= 1
    assert (show.render(*LIGHT, "--fps", 20, at=6, gestures=ACROSS) == picture).all()


def test_a_scrolling_page_keeps_its_colours_and_is_exact_once_at_rest(show):
    play(show, "page")
    show.write("art.png", np.linspace(40, 70, 320)[None, :, None] * np.ones((120, 320, 3)))
    moving, at_rest = (show.render(*LIGHT, "--fps", fps, at=at, gestures=HELD)
                       for fps, at in ((60, 0.2), (20, 6)))
    water = [word for key in ("effects = ripple", "ripple.damping = 0.9", *CLEAR_WATER)
             for word in ("--set", "s." + key.replace(" ", ""))]
    draft, used = last_frame(show, *LIGHT, *water, at=0.2)
    assert "dither-on-copy" in used
    paper = (moving == (0xf3, 0xe9, 0xd2)).all(axis=2)
    assert paper.mean() > 0.2 and np.percentile(np.abs(draft - moving)[paper], 90) == 0
    # Bands would show as an error that does not average out.
    blocks = (draft - moving).reshape(18, 10, 32, 10, 3).mean(axis=(1, 3))
    assert np.percentile(np.abs(blocks), 99) < 1.5
    assert (show.render(*LIGHT, *water, "--fps", 20, at=6, gestures=HELD) == at_rest).all()


@pytest.mark.parametrize("scene, turn", [("shader", 0), ("video", 0), ("video", 90)])
def test_water_bends_a_scene_drawn_through_it_as_it_does_a_copy(show, scene, turn):
    # With waves this short, both tiers have the same grid.
    play(show, scene, "effects = ripple", "ripple.size = 0.5", "ripple.displacement = 5")
    if turn:
        turn_by_metadata(encode(show.folder / "clip.mp4", swells(HEIGHT, WIDTH)[None].repeat(2, 0),
                                "-pix_fmt", "yuv420p"), -turn)
    direct, used = last_frame(show, *LIGHT, at=0.4)
    assert used.isdisjoint({"copy", "video-pairs"})
    copied, used = last_frame(show, "--set", "display.quality=full", at=0.4)
    assert not used.isdisjoint({"copy", "video-pairs"})
    unbent, _ = last_frame(show, *LIGHT, "--set", "s.ripple.displacement=0", at=0.4)
    assert np.percentile(np.abs(direct - copied), 99) <= 3
    assert np.percentile(np.abs(direct - unbent), 99) > 20


def test_water_carries_a_model_past_its_own_edge(show):
    show.write("show.ini", "[scene s]\ntype = hatch\nmodel = sphere\neffects = ripple\n"
               "ripple.size = 0.5\nripple.displacement = 5\nripple.light = 0\nripple.shadow = 0\n")
    rim = "0 down 0 0.25 0.6\n0.3 move 0 0.4 0.97\n"
    x, y = np.meshgrid(np.arange(WIDTH) + 0.5 - WIDTH / 2, np.arange(HEIGHT) + 0.5 - HEIGHT / 2)
    direct, used = last_frame(show, *LIGHT, at=0.4, gestures=rim)
    assert "ripple-on-hatch" in used
    assert np.hypot(x, y)[direct[..., 0] == 0].max() > 0.8536 * HEIGHT / 2 + 5


def test_a_page_in_pen_is_close_while_it_moves_and_exact_at_rest(show):
    play(show, "page", "effects = hatch")

    def in_both_tiers(at):
        return (show.render("--set", f"display.quality={tier}", at=at, gestures=HELD)
                for tier in ("light", "full"))

    assert np.array_equal(*in_both_tiers(3))
    light, full = in_both_tiers(0.2)
    assert (full == 0).mean() > 0.02
    assert 0 < np.abs(light - full).mean() < 0.2 * (255 - full).mean()
