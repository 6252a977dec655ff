"""fit = auto: cover while that loses little, else the whole picture on a blur or the background."""
import numpy as np
import pytest
from clips import encode, turn_by_metadata
from harness import Player
from loader import Loader, load
from PIL import Image

H264 = "-c:v", "libx264", "-pix_fmt", "yuv420p", "-threads", 1, "-qp", 4
WIDTH, HEIGHT = 320, 180
RED, BLUE = (240, 40, 20), (20, 60, 240)


def halves(width, height):
    """Red beside blue, with a white line along the top."""
    rows = np.empty((height, width, 3))
    rows[:, :width // 2], rows[:, width // 2:], rows[:height // 20] = RED, BLUE, 255
    return rows


def with_alpha(rows, hole=False):
    alpha = np.full(rows.shape[:2], 255)
    alpha[len(rows) // 2 - 5:len(rows) // 2 + 5, 20:30] = 0 if hole else 255
    return np.dstack([rows, alpha])


def picture(show, rows, keys="", above=""):
    show.write("a.png", rows)
    show.write("show.ini", f"[show]\n{above}\n[scene a]\ntype = picture\nimage = a.png\n{keys}\n")


def expected_blur(rows, width, height):
    """Enlarged to cover, blurred in squared values by a 24th of the longer side, and dimmed."""
    def weights(out, source, scale):
        at = (np.arange(out) + 0.5 - out / 2) / scale + source / 2
        seen = np.abs(np.arange(source) + 0.5 - source / 2) <= out / scale / 2
        apart = (at[:, None] - np.arange(source) - 0.5) * scale / (max(width, height) / 24)
        kernel = np.exp(-apart ** 2 / 2) * seen
        return kernel / kernel.sum(1, keepdims=True)

    scale = max(width / rows.shape[1], height / rows.shape[0])
    light = np.einsum("yj,jic,xi->yxc", weights(height, rows.shape[0], scale), rows ** 2.0,
                      weights(width, rows.shape[1], scale), optimize=True)
    return 0.55 * np.sqrt(light)


@pytest.mark.parametrize("alpha", [False, True])
def test_it_covers_until_more_than_a_sixth_would_be_lost(show, alpha):
    with Loader() as loader:
        for size, covers in [((320, 216), True), ((320, 218), False), ((384, 180), True),
                             ((386, 180), False), ((300, 200), True), ((240, 180), False)]:
            rows = halves(*size)
            path = show.write("a.png", with_alpha(rows) if alpha else rows)
            plain = loader.pixels(path, "cover" if covers else "contain", (WIDTH, HEIGHT))
            assert np.array_equal(loader.pixels(path, "auto", (WIDTH, HEIGHT)), plain), size


def test_a_portrait_stands_whole_on_a_dim_blur_of_itself(show):
    rows = halves(120, 180)
    picture(show, rows)
    seen = show.render()
    assert np.array_equal(seen[:, 100:220], rows)
    error = np.abs(seen - expected_blur(rows, WIDTH, HEIGHT))
    assert error[:, :100].max() < 4 and error[:, 220:].max() < 4
    drawn = show.stats
    show.render("--set", "a.fit=cover")
    assert drawn == show.stats, "it costs what a covering picture does"


def test_the_blur_follows_the_picture_and_a_white_one_is_dim_too(show):
    rows = np.random.default_rng(1).integers(0, 200, (3, 12, 3)).repeat(40, 0).repeat(40, 1)
    seen = load(show.write("a.png", rows), "auto", (480, 640), blur=True)
    assert np.array_equal(seen[260:380, :, :3], rows) and seen[..., 3].min() == 255
    error = np.abs(seen[..., :3] - expected_blur(rows, 480, 640))
    assert error[:260].max() < 6 and error[380:].max() < 6
    seen = load(show.write("a.png", np.full((90, 30, 3), 255)), "auto", (160, 90), blur=True)
    assert 60 < seen[:, :65, :3].min() and seen[:, :65, :3].max() < 90


def test_a_slow_slope_has_no_bands(show):
    rows = np.linspace(20, 36, 400).round()[None, :, None] * np.ones((800, 1, 3))
    seen = load(show.write("a.png", rows), "auto", (1920, 1080), blur=True)
    columns = seen[:, 100:690, 0].mean(0)
    assert columns[-1] - columns[0] > 2 and np.abs(np.diff(columns)).max() < 0.05


@pytest.mark.parametrize("size", [(1, 3000), (3000, 1), (1, 1)])
def test_a_sliver_is_blurred_too(show, size):
    path = show.write("a.png", np.full((*size, 3), 100))
    seen = load(path, "auto", (WIDTH, HEIGHT), blur=True, limit=256)
    assert seen.shape == (144, 256, 4) and np.abs(seen[0, 0] - (55, 55, 55, 255)).max() <= 1


def test_a_background_takes_the_place_of_the_blur(show):
    rows = halves(120, 180)
    expected = np.full((HEIGHT, WIDTH, 3), (0x20, 0x80, 0x40))
    expected[:, 100:220] = rows
    picture(show, rows, "background = #208040")
    assert np.array_equal(show.render(), expected)
    picture(show, rows)
    with Player(show.scratch, show.folder) as playing:
        playing.ctl("set", "a.background=#208040")
        assert np.array_equal(playing.screenshot(), expected)


@pytest.mark.parametrize("width", [120, 300])
def test_a_see_through_picture_is_neither_cropped_nor_blurred(show, width):
    rows = with_alpha(halves(width, 180), hole=True)
    path = show.write("a.png", rows)
    seen = load(path, "auto", (WIDTH, HEIGHT), blur=True)
    assert np.array_equal(seen, rows * (rows[..., 3:] > 0))


def test_a_mask_shows_all_of_its_picture(show):
    picture(show, halves(300, 180), "mask = rounded")
    assert np.array_equal(show.render(), show.render("--set", "a.fit=contain"))


def test_an_opaque_drawing_is_blurred_wherever_its_edges_fall(show):
    path = show.write("a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="33.3" height="70.7">'
                               '<path d="M0 0H33.3V31.3H0z"/><path d="M0 31.3H33.3V70.7H0z"/>'
                               '</svg>')
    seen = load(path, "auto", (WIDTH, HEIGHT), blur=True)
    assert seen.shape == (HEIGHT, WIDTH, 4) and seen[..., 3].min() == 255


def test_the_show_gives_a_fit_and_a_scene_overrules_it(show):
    picture(show, halves(120, 180), above="fit = contain")
    assert show.render()[:, :100].max() == 0
    picture(show, halves(120, 180), "fit = cover", above="fit = contain")
    assert tuple(show.render()[90, 0]) == RED


def test_the_artwork_is_where_the_whole_original_would_lie(show):
    path = show.write("a.png", halves(400, 400))
    with Loader() as loader:
        for task, options, box in [
                ("cover", {}, (0, -70, 320, 320)),
                ("auto", {"blur": True}, (70, 0, 180, 180)),
                ("auto", {"blur": True, "crop": (0.5, 0.25, 0.25, 0.5)}, (-65, -90, 360, 360)),
                ("contain", {"pad": True, "zoom": 2, "shift": 0.1}, (-20, -126, 360, 360))]:
            loader.pixels(path, task, (WIDTH, HEIGHT), **options)
            assert np.allclose(np.multiply(loader.artwork, (WIDTH, HEIGHT) * 2), box, atol=0.5)


@pytest.mark.parametrize("base, image, width", [
    (halves(60, 90), halves(640, 360), 120),
    (halves(300, 180), with_alpha(halves(300, 180), hole=True), 320),
    (with_alpha(halves(300, 180), hole=True), halves(300, 180), 300)])
def test_a_reveal_keeps_its_pair_in_register(show, base, image, width):
    def marked(rows, color):
        rows = rows.copy()
        rows[..., :3] = 60
        rows[:, rows.shape[1] * 2 // 10:rows.shape[1] * 3 // 10, :3] = color
        return rows

    show.write("base.png", marked(base, (255, 0, 0)))
    show.write("image.png", marked(image, (0, 255, 0)))
    show.write("show.ini", "[scene a]\ntype = reveal\nbase = base.png\nimage = image.png\n"
                           "edge = soft\nradius = 1\n")
    bare = show.render()[40, :, 0] > 157
    painted = show.render(gestures="0 down 0 0.3 0.2\n0.1 up 0", at=0.2)[40, :, 1] > 157
    left = (WIDTH - width) / 2
    for row in bare, painted:
        found = np.flatnonzero(row[int(left):int(left + width)])
        assert np.allclose((found[0], found[-1] + 1), (0.2 * width, 0.3 * width), atol=1)


def clip(show, name="a.mp4", keys=""):
    show.write("show.ini", f"[scene a]\ntype = video\nvideo = {name}\n{keys}\n")


def assert_blur_of(rows, seen):
    error = np.abs(seen - expected_blur(rows, WIDTH, HEIGHT))
    assert error[:, :100].max() < 8 and error[:, 220:].max() < 8


@pytest.mark.parametrize("group", [10, 250], ids=["key frames", "one group"])
def test_a_clip_that_opens_on_black_stands_on_a_blur_of_the_rest(show, group):
    rows = halves(120, 180)
    encode(show.folder / "a.mp4", np.array([rows * (frame >= 20) for frame in range(70)]), *H264,
           "-g", group, "-sc_threshold", 0)
    clip(show)
    seen = show.render()
    assert_blur_of(rows, seen)
    assert seen[:, 100:220].max() < 3


def test_the_blur_of_a_turned_clip_is_upright(show):
    rows = halves(120, 180)
    side = encode(show.folder / "a.mp4", np.rot90(rows, -1)[None].repeat(3, 0), *H264)
    turn_by_metadata(side, 270)
    clip(show)
    seen = show.render()
    assert np.abs(seen[90, 110] - RED).max() < 8
    assert_blur_of(rows, seen)


def test_a_clip_covers_or_stands_on_the_background_as_a_picture_does(show):
    encode(show.folder / "a.mp4", halves(300, 200)[None], *H264)
    clip(show)
    assert np.abs(show.render()[90, 0] - RED).max() < 8
    clip(show, keys="background = #208040")
    assert (show.render(size=(400, 180))[:, :65] == (0x20, 0x80, 0x40)).all()


@pytest.mark.parametrize("width, hole, edge", [
    (120, False, np.multiply(RED, 0.55)), (300, False, RED), (120, True, 0), (300, True, 0)])
def test_an_animation_is_judged_by_its_pixels(show, width, hole, edge):
    first, second = (Image.fromarray(with_alpha(halves(width, 180) - step, hole).astype(np.uint8))
                     for step in (0, 9))
    first.save(show.folder / "a.gif", save_all=True, append_images=[second], disposal=2)
    clip(show, "a.gif")
    assert np.abs(show.render()[90, 2] - edge).max() < 10
