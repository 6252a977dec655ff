"""What is particular to the photo-frame, colouring and shader-art templates."""
import zipfile

import numpy as np
import pytest
from harness import Player, read_png, vitrine


def start(show, template):
    vitrine("new", "--template", template, show.folder)


def tap(time, x, y):
    return f"{time} down 0 {x} {y}\n{time + 0.05} up 0\n"


def test_the_frame_plays_its_owners_photos_of_any_shape_and_ripples(show):
    start(show, "photo-frame")
    photos = show.folder / "photos"
    assert {path.stem for path in photos.glob("*.svg")} == {
        path.stem for path in photos.glob("*.txt")}
    for path in list(photos.iterdir()):
        path.unlink()
    for name, shape in {"Tall.JPG": (160, 90), "trip/wide.png": (40, 200)}.items():
        stripes = np.indices(shape).sum(axis=0) // 6 % 2 * 200
        show.write(f"photos/{name}", np.dstack([stripes] * 3))
    show.write("photos/tall.txt", "\ufeffAt the gate\r\nIn May\r\n")
    seen = {}
    for at in 15, 1:
        still = show.render("--fps", 10, at=at)
        slide = show.stats["status"]["slides"]
        seen[slide["file"].split("/")[-1]] = slide.get("caption")
    assert seen == {"Tall.JPG": "At the gate\nIn May", "wide.png": None}
    stirred = show.render("--fps", 10, at=1, gestures=tap(0.3, 0.5, 0.45))
    assert show.stats["status"]["slides"] == slide and show.stats["status"]["problems"] == []
    assert abs(stirred - still).max() > 60


def test_each_sheets_drawing_reaches_the_curator(show):
    start(show, "colouring")
    first_colours = {"dinosaur": (0x5c, 0xb9, 0x47), "rocket": (0xe8, 0x40, 0x3a),
                     "snail": (0xff, 0x8c, 0x2e)}
    zipped = show.scratch / "drawings.zip"
    for sheet, tile in zip(first_colours, (0.06, 0.16, 0.26)):
        show.render("--fps", 20, size=(960, 540), at=2.6, gestures=(
            tap(0.1, 0.93, tile) + "1.5 down 0 0.3 0.5\n1.9 move 0 0.7 0.5\n2 up 0\n"
            + tap(2.1, 0.5, 0.925)))
        status = show.stats["status"]
        assert (status["scene"], status["draw"]["undoable"], status["problems"]) == (sheet, 0, [])
    with Player(show.scratch, show.folder) as player:
        player.ctl("download", "--saved", zipped)
    with zipfile.ZipFile(zipped) as drawings:
        names = sorted(drawings.namelist())
        assert [name.split("/")[-3:-1] for name in names] == [
            ["Colouring", sheet] for sheet in first_colours]
        for name, colour in zip(names, first_colours.values()):
            picture = read_png(drawings.open(name))
            assert (abs(picture[270, 300:660] - colour).max(axis=1) < 20).mean() > 0.5
            assert (picture.max(axis=2) < 100).mean() > 0.02  # the line art


def warmth(picture):
    """The share of it that is red, in each of ten parts."""
    red = picture[..., 0] > 2 * picture[..., 1] + 10
    return red.reshape(2, 45, 5, 32).mean(axis=(1, 3))


def assert_in_full_range(picture):
    dark, light = np.percentile(picture[..., 2], (5, 95))
    assert dark < 90 and light > 140 and warmth(picture).max() == 0


@pytest.mark.parametrize("like", ["pi3", "mali400"])
def test_the_marbling_starts_whole_answers_ten_fingers_and_settles(show, like):
    start(show, "shader-art")
    options, size = ("--like", like, "--set", "marbling.scale=1", "--fps", 20), (160, 90)
    assert_in_full_range(show.render(*options, size=size))
    assert show.stats["status"]["problems"] == []
    fingers = "".join(f"0.1 down {i} {0.1 + i % 5 / 5} {0.25 + i // 5 / 2}\n" for i in range(10))
    fingers += "".join(f"1.5 up {i}\n" for i in range(10))
    assert warmth(show.render(*options, size=size, at=1.4, gestures=fingers)).min() > 0.05
    # At four times the speed, this is past the point at which an fp16 clock starts again.
    assert_in_full_range(show.render(*options, "--set", "marbling.speed=4", size=size, at=12,
                                     gestures=fingers))
