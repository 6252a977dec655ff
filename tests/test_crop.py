"""The crop scene. Its geometry also has a property test in unit/crop_hands.c."""
import os
import random
from pathlib import Path

import numpy as np
import pytest
from harness import Player, read_png, wait_for
from remote import needs_namespaces, private_disk, state_folder
from widgets import bounds, coloured

SIZE = (640, 360)
GREY = 150
CONFIRM = "0.1 key Return\n"


def scene(show, *keys, picture=None):
    show.write("a.png", np.full((360, 640, 3), GREY) if picture is None else picture)
    show.write("show.ini", "\n".join(["[scene c]", "type = crop", "image = a.png", *keys, ""]))


def frame_in(picture):
    """Left, top, right and bottom, from the white border."""
    white = (picture == 255).all(axis=-1)
    rows, columns = np.nonzero(white.sum(1) > 60)[0], np.nonzero(white.sum(0) > 60)[0]
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def drag(*path, finger=0):
    lines = [f"{0.05 * i:.2f} {'move' if i else 'down'} {finger} {x / 640} {y / 360}\n"
             for i, (x, y) in enumerate(path)]
    return "".join(lines)


def together(*scripts):
    return "".join(sorted("".join(scripts).splitlines(True)))


@pytest.mark.parametrize("aspect, gestures, expected", [
    ("free", "", (128, 72, 512, 288)),
    ("free", drag((130, 70), (62, 30)), (60, 32, 512, 288)),
    ("free", drag((512, 180), (562, 100)), (128, 72, 562, 288)),
    ("free", drag((320, 180), (350, 160)), (158, 52, 542, 268)),
    ("free", drag((320, 180), (0, 360)), (0, 144, 384, 360)),
    ("free", drag((512, 288), (0, 0)), (128, 72, 198, 142)),
    ("free", drag((512, 288), (0, 0), (500, 300)), (128, 72, 500, 300)),
    ("free", together(drag((240, 180), (280, 180)), drag((400, 180), (360, 180), finger=1)),
     (224, 126, 416, 234)),
    ("free", "0 key Right\n" * 5 + "0 key Shift+Down\n" * 10, (160, 72, 544, 324)),
    ("1:1", "", (212, 72, 428, 288)),
    ("1:1", drag((428, 288), (640, 360)), (212, 72, 500, 360)),
    ("1:1", drag((428, 180), (388, 180)), (212, 92, 388, 268)),
])
def test_gestures(show, aspect, gestures, expected):
    scene(show, f"aspect = {aspect}")
    assert frame_in(show.render(size=SIZE, at=0.15, gestures=gestures)) == expected


def test_surround_thirds_and_handles_of_a_fixed_size(show):
    scene(show, picture=np.full((1080, 1920, 3), GREY))
    corners = []
    for crop, (left, top, width) in (("0.2,0.2,0.6,0.6", (384, 216, 1152)),
                                     ("0.5,0.5,0.2,0.3", (960, 540, 384))):
        picture = show.render("--set", f"c.crop={crop}", size=(1920, 1080))[..., 0]
        assert picture[top - 1, left - 1] == pytest.approx(0.4 * GREY, abs=1)
        row = picture[top + 90, left + 2:left + width - 2]
        assert list(np.nonzero(row > GREY)[0] + 2) == [width // 3, width * 2 // 3]
        corners += [picture[top:top + 80, left:left + 80],
                    picture[top:top + 80, left + width - 80:left + width][:, ::-1]]
    assert all(np.abs(corner - corners[0]).max() <= 1 for corner in corners)
    x, y = np.meshgrid(*[(np.arange(80) + 0.5) / 400] * 2)
    pointed = (np.minimum(x, y) < 0.025) & (np.hypot(x - 0.5, y - 0.5) > 0.6)
    assert (corners[0][pointed] > GREY).all() and (corners[0] > 240).sum() > 1000
    assert not (corners[0] > (255 + GREY) / 2)[2:, 2:][~pointed[2:, 2:]].any()


def random_gestures(seed):
    chance, down, lines = random.Random(seed), set(), []
    for step in range(50):
        finger = chance.choice([0, 0, 0, 0, 1, 2, 3])
        where = f"{chance.random():.3f} {chance.random():.3f}"
        if finger not in down:
            lines.append(f"{step / 50} down {finger} {where}\n")
            down.add(finger)
        else:
            lines.append(f"{step / 50} move {finger} {where}\n")
            if finger or chance.random() < 0.3:
                lines.append(f"{step / 50} {chance.choice(['up', 'cancel'])} {finger}\n")
                down.remove(finger)
    return "".join(lines)


@pytest.mark.parametrize("seed", range(3))
def test_random_fingers_leave_no_trace(show, seed):
    scene(show, picture=np.random.default_rng(seed).integers(0, 250, (360, 500, 3)))
    damaged, full = (show.render(*more, size=SIZE, at=1, gestures=random_gestures(seed))
                     for more in ((), ("--full-redraw",)))
    assert np.array_equal(damaged, full)
    left, top, right, bottom = frame_in(damaged)
    assert 70 <= left <= right - 70 and right <= 570 and 0 <= top <= bottom - 70


def test_slow_drags_leave_no_trace(show):
    scene(show, picture=np.random.default_rng(0).integers(0, 250, (360, 640, 3)))
    gestures = ("0 down 0 0.8 0.8\n0.3 move 0 0.75 0.9\n0.3 up 0\n"
                "0.4 down 0 0.5 0.5\n0.7 move 0 0.56 0.44\n0.7 up 0\n")
    assert np.array_equal(*(show.render(*more, size=SIZE, at=0.8, gestures=gestures)
                            for more in ((), ("--full-redraw",))))


def fine_picture():
    """Four times the screen's size, with detail that only a fresh decode can show."""
    return np.random.default_rng(1).integers(0, 2, (1440, 2560, 1)).repeat(3, 2) * 255


@pytest.mark.parametrize("gestures", [
    CONFIRM,
    "0.1 down 0 0.375 0.59\n0.15 up 0\n",
    "0.05 down 0 0.35 0.4\n0.1 up 0\n0.15 down 0 0.35 0.4\n0.2 up 0\n",
], ids=["key", "button", "double tap"])
def test_confirming_shows_the_originals_detail(show, gestures):
    scene(show, "crop = 0.25, 0.25, 0.25, 0.25", picture=fine_picture())
    zoomed = show.render(size=SIZE, at=0.9, gestures=gestures)
    assert np.abs(zoomed - fine_picture()[360:720, 640:1280])[80:].max() <= 1


@pytest.mark.parametrize("setting", ["display.quality=full", "display.quality=plain"])
def test_a_tap_goes_back_and_then_it_sleeps(show, setting):
    scene(show)
    before = show.render(size=SIZE)
    gestures = CONFIRM + "1 down 0 0.5 0.5\n1.05 up 0\n"
    assert np.array_equal(before, show.render("--set", setting, size=SIZE, at=4, gestures=gestures))
    assert show.stats["frames_drawn"] < (6 if "plain" in setting else 70)


def test_the_same_in_fp16(show):
    scene(show, picture=np.random.default_rng(2).integers(0, 256, (1080, 1920, 3)))
    exact = show.render(size=(1920, 1080))
    half = show.render("--like", "mali400", size=(1920, 1080))
    assert show.stats["precision_bits"] == 10
    assert np.abs(exact - half).max() < 128, "no edge moves by half a pixel"
    assert (np.abs(exact - half) > 2).sum() < 3000


def saved_crops():
    return sorted(Path(os.environ["XDG_STATE_HOME"]).glob("vitrine/crops/*/*/*"))


def test_status_gives_a_line_to_paste(show, tmp_path):
    scene(show, "crop = 0.1, 0.2, 0.5, 0.6")
    with Player(tmp_path, show.folder, size=SIZE) as player:
        assert "crop = 0.1000, 0.2000, 0.5000, 0.6000\n" in player.ctl("status").stdout


def test_saving_is_opt_in_and_at_full_resolution(show):
    scene(show, "crop = 0.25, 0.25, 0.5, 0.5", picture=fine_picture())
    show.render(size=SIZE, at=0.2, gestures=CONFIRM)
    assert not saved_crops()
    show.render("--set", "c.save=yes", size=SIZE, at=0.2, gestures=CONFIRM)
    [saved] = saved_crops()
    assert np.array_equal(read_png(saved), fine_picture()[360:1080, 640:1920])


NOISE = np.random.default_rng(3).integers(0, 256, (360, 360, 3))  # 380 KiB as a PNG
OWN = "a.png (untitled)/c"


def plant(crops, *names, size=300 << 10):
    """Each seems older than the one before, as if the clock had run backwards."""
    for number, name in enumerate(names):
        (crops / name).parent.mkdir(parents=True, exist_ok=True)
        with open(crops / name, "wb") as file:
            file.truncate(size)
        os.utime(crops / name, (4e9 - number * 1e5,) * 2)
    return {crops / name for name in names}


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_a_quota_deletes_only_that_scenes_earliest_crops(show):
    crops = state_folder() / "crops"
    others = plant(crops, "2025-01-02_10-00-00-000001.jpg", "a.png (untitled)/d/000001_x.png",
                   "Fair/c/000001_x.png", f"{OWN}/notes.txt", f"{OWN}/favourite.png")
    plant(crops, f"{OWN}/999997_2090.png", f"{OWN}/999998_2080.png", f"{OWN}/999999_1970.png")
    scene(show, "crop = 0, 0, 1, 1", "save = yes", "quota = 1", picture=NOISE)
    for expected in [999998, 999999, 1000000], [1000000, 1000001]:
        show.render(size=SIZE, at=0.2, gestures=CONFIRM)
        assert files_in(crops) > others
        assert sorted(int(path.name.split("_")[0]) for path in files_in(crops) - others) == expected


def test_without_a_quota_nothing_is_deleted(show):
    earlier = plant(state_folder() / "crops", f"{OWN}/000001_x.png", size=300 << 20)
    scene(show, "save = yes")
    show.render(size=SIZE, at=0.2, gestures=CONFIRM)
    assert len(saved_crops()) == 2 and set(saved_crops()) > earlier


@pytest.mark.parametrize("title, folder", [("../Bob's 1/2", "%2E.%2FBob's 1%2F2"), ("..", "%2E.")])
def test_crops_go_under_the_shows_title_whatever_it_is(show, title, folder):
    scene(show, "save = yes", "[show]", f"title = {title}")
    show.render(size=SIZE, at=0.2, gestures=CONFIRM)
    assert [path.parent for path in saved_crops()] == [state_folder() / "crops" / folder / "c"]


@needs_namespaces
def test_a_low_disk_refuses_the_crop_and_deletes_nothing(show):
    scene(show, "crop = 0, 0, 1, 1", "save = yes", "quota = 1", picture=NOISE)
    (show.scratch / "confirm").write_text("1 key Return\n")
    with private_disk(os.environ["XDG_STATE_HOME"], 60) as inside:
        crops = Path(f"/proc/{inside[2]}/root{state_folder()}/crops")
        earlier = plant(crops, *(f"{OWN}/00000{number}_x.png" for number in (1, 2, 3)))
        player = Player(show.scratch, show.folder, "--input", show.scratch / "confirm")
        player.command[:0] = inside
        with player:
            wait_for(lambda: any(problem.startswith("show.ini:5: cannot save") and "not enough room"
                                 in problem for problem in player.status()["problems"]))
        assert files_in(crops) == earlier


def test_the_phantom_finger_zooms_but_saves_nothing(show):
    scene(show, "save = yes")
    show.write("show.ini", "[show]\nidle = 1s\nattract = demo\n"
               + (show.folder / "show.ini").read_text())
    picture = show.render(size=SIZE, at=8)
    assert (picture == GREY).mean() > 0.8, "zoomed in, with nothing dimmed"
    assert not saved_crops()


def test_a_broken_picture_is_named(show):
    scene(show)
    show.write("a.png", b"not a picture")
    assert 'show.ini:3: cannot show "a.png"' in show.check()


@pytest.mark.parametrize("keys, reach", [
    (["crop = 0.2, 0.3, 0.6, 0.7", "caption = A caption", "button = Stay -> back"], 1),
    (["crop = 0.3, 0, 0.4, 0.3"], 0.4),
    (["crop = 0.2, 0.3, 0.6, 0.7", "button = Stay -> back"], 0.25),
    (["crop = 0.88, 0.5, 0.12, 0.2", "panel = yes"], 0.25)])
def test_the_tick_and_the_way_back_are_uncovered_and_within_reach(show, keys, reach):
    def press_button(gestures, at):
        picture = show.render("--set", f"show.reach={reach}", size=SIZE, at=at, gestures=gestures)
        left, top, right, bottom = bounds(coloured(picture, (20, 20, 26), 0))
        x, y = (left + right) // 2, (top + bottom) // 2
        rows, columns = np.ogrid[:360, :640]
        around_sign = abs(np.hypot(columns - x, rows - y) - 15) < 2
        assert coloured(picture, (0, 255, 0))[around_sign].all() and y - 20 >= (1 - reach) * 360
        place = f"{x / 640} {y / 360}"
        return picture, gestures + f"{at + 0.1} down 0 {place}\n{at + 0.15} up 0\n"
    scene(show, "color = #00ff00", *keys)
    framing, gestures = press_button("", 0)
    zoomed, gestures = press_button(gestures, 0.8)
    assert (zoomed != framing).any()
    assert (press_button(gestures, 1.6)[0] == framing).all()


def test_the_shows_accent_dresses_a_frame_with_no_colour_of_its_own(show):
    scene(show)
    gold = ("--set", "show.accent=#c9a227")
    assert bounds(coloured(show.render(*gold, size=SIZE), (201, 162, 39))) == (128, 72, 512, 288)
    own = show.render(*gold, "--set", "c.color=#ffffff", size=SIZE)
    assert (own == show.render(size=SIZE)).all()


def test_a_frame_is_where_its_visitor_left_it(show):
    scene(show, "[scene other]", "type = picture")
    gestures = drag((320, 180), (350, 160)) + "0.1 up 0\n0.2 key Page_Down\n0.4 key BackSpace\n"
    picture = show.render("--set", "show.transition=none", size=SIZE, at=0.6, gestures=gestures)
    assert frame_in(picture) == (158, 52, 542, 268)
