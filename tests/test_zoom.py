"""The zoom scene, against what libvips itself makes of the same picture."""
import fcntl
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import VITRINE, Player, read_png, vitrine, wait_for
from PIL import Image
from remote import children, generations, installer, needs_namespaces, private_disk

SIZE = (400, 300)
WIDTH, HEIGHT = 1600, 1200
BARE = "overview = no\ncontrols = no\n"
PLAIN = "--set", "display.reduce-motion=yes"


def scan(width=WIDTH, height=HEIGHT):
    """Waves of every length, so that a slip of one pixel shows at any depth."""
    y, x = np.mgrid[:height, :width].astype(np.float32)
    fine = 45 * np.sin(x / 2.3) * np.sin(y / 2.9)
    return np.dstack([128 + fine + 70 * np.sin(x / 17 + y / 61), 128 + fine + 70 * np.sin(y / 13),
                      60 + fine + 140 * x / width]).astype(np.uint8)


def scene(show, keys=BARE, image="a.tif", picture=None):
    if not (show.folder / image).exists():
        show.write(image, scan() if picture is None else picture)
    show.write("show.ini", f"[scene z]\ntype = zoom\nimage = {image}\n{keys}")


def by_vips(show, image, *steps):
    source = show.folder / image
    for number, (operation, *arguments) in enumerate(steps):
        target = show.scratch / (f"{number}.v" if number + 1 < len(steps) else "vips.png")
        subprocess.run(["vips", operation, source, target, *map(str, arguments)], check=True)
        source = target
    return read_png(source)


def place(show):
    zoom = show.stats["status"]["zoom"]
    return zoom["scale"], zoom["x"], zoom["y"]


def assert_alike(picture, expected, mean=1.6):
    """As a whole, and along every row and column, so that no seam hides in the average."""
    error = abs(picture - expected)
    assert error.mean() < mean
    assert max(error.mean((0, 2)).max(), error.mean((1, 2)).max()) < 2.5 * mean


def wheel(factor, at=(0.5, 0.5)):
    return f"0 hover {at[0]} {at[1]}\n0 wheel {-np.log(factor) / np.log(1.3):.9f}\n"


def taps(x, y, *times):
    return "".join(f"{at} down 0 {x} {y}\n{at + 0.05:.2f} up 0\n" for at in times)


def pinch(start, end, lift=""):
    return (f"0 down 0 {0.5 - start} 0.5\n0 down 1 {0.5 + start} 0.5\n"
            f"0.1 move 0 {0.5 - end} 0.5\n0.1 move 1 {0.5 + end} 0.5\n{lift}")


def pyramids():
    return sorted(Path(os.environ["XDG_CACHE_HOME"], "vitrine/pyramids").glob("*"))


def test_each_depth_matches_vips_across_its_seams(show):
    scene(show)
    for zoom in 1, 2, 4:
        picture = show.render(*PLAIN, size=SIZE, at=0.4,
                              gestures=wheel(zoom, (0.4, 0.7)))
        scale, x, y = place(show)
        assert scale == pytest.approx(zoom / 4)
        assert (x, y) == (-160 * (zoom - 1), -210 * (zoom - 1))
        assert_alike(picture, by_vips(show, "a.tif", ("shrink", 4 // zoom, 4 // zoom),
                                      ("crop", int(-x), int(-y), *SIZE)),
                     mean=2.2 if zoom == 1 else 1.6)  # JPEG's toll on waves two pixels long
    assert len(pyramids()) == 1


@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_turned_picture_is_upright(show, orientation):
    """Odd sides, so that halving from the wrong end would show."""
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(scan(601, 523)).save(show.folder / "a.jpg", quality=97, exif=exif)
    scene(show, image="a.jpg")
    upright = by_vips(show, "a.jpg", ("autorot",))
    height, width = upright.shape[:2]
    if orientation % 2:
        assert_alike(show.render(size=(width, height)), upright)
    else:
        upright = np.pad(upright, ((0, 1), (0, 1), (0, 0)), "edge")
        halved = upright.reshape(-1, 2, (width + 1) // 2, 2, 3).mean((1, 3))
        assert_alike(show.render("--set", "z.magnify=0.5", *PLAIN,
                                 size=(120, 120), at=0.3, gestures=wheel(9, (0, 0))),
                     halved[:120, :120], mean=2)


def test_a_16_bit_bigtiff_with_a_profile_is_in_srgb(show):
    show.write("a.png", scan(*SIZE))
    subprocess.run(["vips", "icc_transform", show.folder / "a.png",
                    f"{show.folder}/a.tif[bigtiff,tile]", "p3", "--input-profile", "srgb",
                    "--depth", "16"], check=True)
    scene(show)
    assert_alike(show.render(size=SIZE), scan(*SIZE), mean=2)


def test_a_see_through_picture_stands_on_what_is_behind_its_zone(show):
    alpha = np.tile(np.linspace(0, 255, 400), (150, 1)).round()[..., None]
    show.write("a.png", np.dstack([scan(400, 150), alpha]))
    show.write("show.ini", "[scene s]\nbackground = #2040c0\n[zone z]\nat = 0, 0, 1, 1\n"
               f"type = zoom\nimage = a.png\n{BARE}")
    expected = np.full((300, 400, 3), (32., 64, 192))
    expected[75:225] += (scan(400, 150) - expected[75:225]) * alpha / 255
    assert_alike(show.render(size=SIZE), expected)


def test_a_drawing_is_sharp_at_any_depth_and_needs_no_pyramid(show):
    rings = "".join(f'<circle cx="200" cy="150" r="{radius:.3f}" stroke-width="{radius / 25:.3f}"/>'
                    for radius in 1.12 ** np.arange(48))
    show.write("a.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 512 384">'
               f'<path d="M0 0h512v384H0z" fill="#fec"/><g fill="none" stroke="#136">{rings}</g>'
               '<g opacity=".5"><path d="M190 140l30 8-25 9z" fill="#d20"/></g></svg>')
    scene(show, image="a.svg")
    for zoom in 1, 16:
        picture = show.render(*PLAIN, size=(512, 384), at=0.8,
                              gestures=wheel(zoom, (200 / 512, 150 / 384)))
        _, x, y = place(show)
        assert_alike(picture, by_vips(show, f"a.svg[scale={zoom}]",
                                      ("crop", int(-x), int(-y), 512, 384)), mean=1)
    assert not pyramids()


@pytest.mark.parametrize("gestures, at, expected", [
    (pinch(0.1, 0.3), 0.15, (0.75, -200, -150)),
    (pinch(0.3, 0.1, "0.2 up 0\n0.2 up 1\n"), 1.2, (0.25, 0, 0)),
    (pinch(0.05, 0.45, "0.2 up 0\n0.2 up 1\n"), 1.2, (1, -300, -225)),
    (taps(0.25, 0.5, 0, 0.15), 1.2, (0.625, -75, -112)),
    (taps(0.25, 0.5, 0, 0.15, 0.3, 0.45, 0.6, 0.75), 1.8, (0.25, 0, 0)),
    ("0 key plus\n" * 2 + "0 key Right\n0 key Up\n", 1, (0.5625, -155, -64)),
    ("0 key Return\n0.1 key Escape\n", 1.1, (0.25, 0, 0)),
], ids="pinch too-wide too-close double-tap taps-out keys escape".split())
def test_gestures(show, gestures, at, expected):
    scene(show, picture=np.zeros((HEIGHT // 2, WIDTH // 2, 3)))
    show.render(size=(200, 150), at=at, gestures=gestures)
    scale, x, y = place(show)
    assert scale == pytest.approx(expected[0], rel=0.01)
    assert (x, y) == pytest.approx(expected[1:], abs=2)


def test_a_fling_coasts_and_an_edge_gives(show):
    scene(show, picture=np.zeros((600, 800, 3)))

    def x_after(drag, at):
        show.render(size=(200, 150), at=at, gestures=wheel(4) + "0.9 down 0 0.3 0.5\n" + drag)
        return place(show)[1]

    assert x_after("1 move 0 0.5 0.5\n1.3 up 0\n", 1.5) == -260
    assert -200 < x_after("1 move 0 0.5 0.5\n1 up 0\n", 1.5) < -100
    show.render(size=(200, 150), at=0.2, gestures="0 down 0 0.3 0.5\n0.1 move 0 0.8 0.5\n")
    assert 20 < place(show)[1] < 50
    picture = show.render(size=(200, 150), at=1,
                          gestures="0 down 0 0.3 0.5\n0.1 move 0 0.8 0.5\n0.2 up 0\n")
    assert place(show)[1] == 0 and picture.max() == 0


def test_a_swipe_from_the_edge_changes_the_scene_only_when_it_cannot_pan(show):
    scene(show, "[scene other]\ntype = picture\n", picture=np.zeros((300, 400, 3)))
    for zoom, name in (1, "other"), (2, "z"):
        show.render(*PLAIN, size=(200, 150), at=1, gestures=wheel(zoom)
                    + "0.1 down 0 0.99 0.3\n0.3 move 0 0.5 0.3\n0.3 up 0\n")
        assert show.stats["status"]["scene"] == name


def test_no_tile_is_blank_and_a_finer_one_fades_in(show):
    """Stripes that only the picture's own pixels show, on a grey that every level has."""
    stripes = np.tile(np.array([88, 168])[:, None], (HEIGHT, WIDTH // 2, 3))
    scene(show, picture=stripes)
    contrasts = []
    for frames in 0, 5, 9, 30:
        picture = show.render(*PLAIN, size=SIZE, at=frames / 60,
                              gestures=wheel(4))
        assert place(show)[0] == 1 and picture.min() > 80 and picture.max() < 176
        contrasts.append(np.ptp(picture[150, 190:210]))
    assert contrasts[0] < 4 and contrasts[-1] > 76 and contrasts == sorted(contrasts)
    assert any(15 < contrast < 65 for contrast in contrasts)


def test_pins_follow_in_the_same_frame_and_back_returns_to_the_place(show):
    picture = np.zeros((600, 800, 3))
    picture[236:244, 316:324] = 255
    scene(show, BARE + "[zone spot]\non = 0.395, 0.3933, 0.01, 0.0133\ngo = other\n"
          "[scene other]\ntype = picture\n", picture=picture)
    rows, columns = np.nonzero(show.render(size=(200, 150), at=0.1,
                                           gestures=wheel(4))[..., 0] > 128)
    x, y, width, height = show.stats["status"]["zones"][0]["place"]
    assert 0.3 < place(show)[0] < 0.9
    assert (x, y, x + width, y + height) == pytest.approx(
        (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1), abs=1)
    there_and_back = wheel(4) + taps(0.1, 0.1, 0.3) + "1 key BackSpace\n"
    for at, name in (0.9, "other"), (1.6, "z"):
        show.render(*PLAIN, size=(200, 150), at=at, gestures=there_and_back)
        assert show.stats["status"]["scene"] == name
    assert place(show) == (1, -300, -225)


def test_the_overview_shows_the_whole_and_leads_anywhere(show):
    quarters = np.array([[(200, 0, 0), (0, 200, 0)], [(0, 0, 200), (200, 0, 200)]])
    scene(show, "", picture=quarters.repeat(600, 0).repeat(800, 1))
    options = {"size": (400, 300), "at": 0.3}
    plus = taps(377 / 400, 247 / 300, 0, 0.1)
    show.render(*PLAIN, gestures=plus, **options)
    assert place(show) == (1, -600, -450)
    picture = show.render(*PLAIN, gestures=wheel(4, (0, 0)), **options)
    rows, columns = np.nonzero((abs(picture - quarters[0, 1]) < 30).all(-1))
    assert np.ptp(columns) == pytest.approx(45, abs=3) and np.ptp(rows) == pytest.approx(34, abs=3)
    x, y = columns.mean() / 400, rows.mean() / 300
    picture = show.render(*PLAIN, **options, gestures=wheel(4, (0, 0))
                          + f"0.1 down 0 {x - 0.1} {y + 0.1}\n0.2 move 0 {x} {y}\n")
    assert place(show)[1:] == pytest.approx((-1000, -150), abs=30)
    assert abs(picture[:100] - quarters[0, 1]).max() < 4


def test_the_overview_lies_above_pins_and_their_cards_keep_off_it(show):
    options = {"size": SIZE, "at": 0.6}
    overview = np.s_[225:285, 275:350]
    scene(show, "", picture=np.full((600, 800, 3), 90))
    bare = show.render(*PLAIN, gestures=wheel(2, (0, 0)), **options)
    scene(show, "[zone under]\non = 0.39, 0.425\n[zone beside]\non = 0.27, 0.42\ncaption = Look\n")
    pinned = show.render(*PLAIN, gestures=wheel(2, (0, 0)) + taps(0.54, 0.84, 0.2), **options)
    assert (pinned != bare).any(-1).sum() > 1500 and np.ptp(bare[overview]) > 50
    assert (pinned[overview] == bare[overview]).all()
    assert (pinned[262:288, 248:256] == 90).all()


def test_a_spot_that_takes_zooming_or_panning_to_reach_is_no_fault(show):
    scene(show, "fit = cover\n[zone far]\non = 0.01, 0.5\ncaption = Far\n[zone tiny]\n"
          "on = .5, .5, .001, .001\ncaption = Tiny\n", picture=np.zeros((150, 800, 3)))
    assert "all fine" in show.check(status=0)


def test_cover_opens_filling_the_view_and_leaves_the_arrows_to_the_show(show):
    scene(show, "[scene other]\ntype = picture\n", picture=np.zeros((150, 400, 3)))

    def after(gestures):
        show.render(*PLAIN, "--set", "show.fit=cover", size=(100, 150), at=0.2, gestures=gestures)
        return show.stats["status"]["scene"] == "z" and place(show)

    assert after("0 key plus\n0.1 key Escape\n") == (1, -150, 0)
    assert after(wheel(0.1)) == (0.25, 0, 56)
    assert not after("0 key Right\n")


def test_a_picture_too_thin_to_show_whole_opens_a_pixel_thick(show):
    scene(show, picture=np.full((4, 2000, 3), 200))
    assert (show.render(size=(100, 50)) > 190).all(-1).sum() == 100


def test_under_ripples_a_small_gpu_drafts_it_at_half_size_and_in_its_place(show):
    y, x = np.mgrid[:600, :800]
    scene(show, BARE + "effects = ripple\nripple.displacement = 0.01\nripple.light = 0\n"
          "ripple.shadow = 0\n", picture=128 + 100 * np.dstack(np.sin([x / 12, y / 12, x / 90])))
    picture = show.render(*PLAIN, "--like", "pi3", "--set", "display.quality=light", "--stats-from",
                          0.49, size=(401, 301), at=0.5, gestures=wheel(9, (0, 0))
                          + "0.1 down 0 0.8 0.8\n0.5 move 0 0.4 0.4\n")
    pixels = {each["shader"]: each["pixels"] for each in show.stats["passes"]}
    assert pixels["ripple-on-copy.frag"] > 3.9 * pixels["copy.frag"]
    scale, left, top = place(show)
    y, x = (np.mgrid[:301, :401] + 0.5 - np.array([top, left])[:, None, None]) / scale - 0.5
    assert_alike(picture, 128 + 100 * np.dstack(np.sin([x / 12, y / 12, x / 90])), mean=3.5)


def test_the_idle_reset_returns_to_the_whole_picture_and_rest_costs_nothing(show):
    scene(show, picture=np.zeros((600, 800, 3)))
    drawn = []
    for at in 2, 4, 8:
        show.render("--set", "show.idle=5s", size=(200, 150), at=at,
                    gestures=taps(0.5, 0.5, 0, 0.15))
        assert place(show)[0] == (0.625 if at < 5 else 0.25)
        drawn.append(show.stats["frames_drawn"])
    assert drawn[0] == drawn[1]


@pytest.mark.parametrize("effect", ["fluid", "ripple"])
def test_an_effect_sees_one_picture_and_not_its_tiles(show, effect):
    scene(show, BARE + f"effects = {effect}\n", picture=scan(*SIZE))
    stroke = "0 hover 0.5 0.7\n0.3 hover 0.7 0.9\n" if effect == "fluid" else (
        "0 down 0 0.64 0.85\n0.05 up 0\n")
    picture = show.render(size=SIZE, at=0.3, gestures=stroke)
    show.write("show.ini", f"[scene z]\ntype = picture\nimage = a.tif\neffects = {effect}\n")
    expected = show.render(size=SIZE, at=0.3, gestures=stroke)
    assert abs(expected - scan(*SIZE)).max() > 30
    assert_alike(picture, expected, mean=2)


def test_a_pyramid_is_made_once_for_any_copy_and_again_if_damaged(show):
    scene(show, picture=scan(*SIZE))
    show.check(status=0)
    [pyramid] = pyramids()
    made, whole = pyramid.stat().st_ino, pyramid.read_bytes()
    with open(pyramid, "rb"):  # so that another could not get its number
        os.replace(shutil.copy(show.folder / "a.tif", show.scratch), show.folder / "a.tif")
        expected = show.render(size=SIZE)
        assert [each.stat().st_ino for each in pyramids()] == [made]
    for damaged in whole[:-1], whole[:2000] + b"?" * 9 + whole[2009:]:
        pyramid.write_bytes(damaged)
        assert (show.render(size=SIZE) == expected).all()
        assert pyramids() == [pyramid] and pyramid.read_bytes() == whole
    show.write("a.tif", 255 - scan(*SIZE))
    assert_alike(show.render(size=SIZE), 255 - scan(*SIZE))


def test_the_folder_may_be_deleted_while_a_pyramid_is_made(show):
    scene(show)
    with subprocess.Popen([VITRINE, "check", show.folder, "--size", "64x36"], text=True,
                          stdout=subprocess.PIPE) as check:
        while not (found := pyramids()) and check.poll() is None:
            time.sleep(0.005)
        for draft in (each for each in found if each.suffix == ".draft"):
            draft.unlink(missing_ok=True)
        assert "all fine" in check.communicate()[0]
    assert [each.suffix for each in pyramids()] == [""]


def test_bad_pictures_are_named_and_leave_nothing_behind(show):
    whole = show.write("cut.png", scan(*SIZE)).read_bytes()
    files = {"cut.png": whole[:len(whole) // 2], "words.tif": "words", "open.svg": "<svg><g>"}
    for name, content in files.items():
        show.write(name, content)
    show.write("show.ini", "".join(f"[scene {name[:-4]}]\ntype = zoom\nimage = {name}\n"
                                   for name in files))
    found = show.check()
    assert 'show.ini:3: cannot show "cut.png": the PNG file is cut short' in found
    assert 'show.ini:6: cannot show "words.tif": it is not a picture' in found
    assert 'show.ini:9: cannot show "open.svg": the SVG file is cut short' in found
    assert not pyramids()


def test_a_decoder_that_dies_is_replaced(show):
    scene(show, picture=scan(800, 600))
    with Player(show.scratch, show.folder, size=(200, 150)) as player:
        def decoders():
            return children(player.process.pid, "vitrine-tile")

        wait_for(lambda: player.status()["zoom"]["sharp"])
        [first] = decoders()
        os.kill(first, signal.SIGKILL)
        wait_for(lambda: decoders() not in ([], [first]))
        player.request(verb="input", events=[{"type": "key", "key": "Return"}] * 2)
        wait_for(lambda: (zoom := player.status()["zoom"])["sharp"] and zoom["scale"] == 1)
        x, y = (int(-player.status()["zoom"][axis]) for axis in "xy")
        assert_alike(player.screenshot(), scan(800, 600)[y:y + 150, x:x + 200])


def test_a_long_preparation_shows_its_progress_and_outlasts_its_scene(show):
    """The draft's lock stands for another process that is at work on the same picture."""
    scene(show, "[scene other]\ntype = picture\n", picture=scan(*SIZE))
    show.check(status=0)
    [pyramid] = pyramids()
    draft = pyramid.rename(pyramid.with_suffix(".draft"))
    with open(draft) as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with Player(show.scratch, show.folder) as player:
            wait_for(lambda: player.status().get("zoom", {}).get("prepared_percent") == 0)
            wait_for(lambda: np.ptp(player.screenshot()[90]) > 40)
            player.ctl("goto", "other")
            held.close()
            wait_for(lambda: pyramids() == [pyramid])


def test_an_install_leaves_the_pyramid_ready(show):
    scene(show, picture=scan(*SIZE))
    installer("install", show.folder)
    [pyramid] = pyramids()
    made = pyramid.stat().st_mtime_ns
    vitrine("render", next(filter(None, generations())), "--size", "64x36", "--stats")
    assert [each.stat().st_mtime_ns for each in pyramids()] == [made]


@needs_namespaces
def test_pyramids_leave_half_of_the_disk_and_old_ones_make_way(show):
    noise = np.random.default_rng(1).integers(0, 256, (700, 700, 3))
    scene(show, picture=noise)
    with private_disk(os.environ["XDG_CACHE_HOME"], 68) as inside:
        def check():
            return subprocess.run([*inside, VITRINE, "check", show.folder, "--size", "64x36"],
                                  capture_output=True, text=True).stdout

        folder = Path(f"/proc/{inside[2]}/root{os.environ['XDG_CACHE_HOME']}/vitrine/pyramids")
        assert "all fine" in check()
        [first] = folder.iterdir()
        show.write("a.tif", 255 - noise)
        assert 'show.ini:3: cannot show "a.tif": its tiles need more than' in check()
        assert list(folder.iterdir()) == [first]
        os.utime(first, (0, time.time() - 2 * 86400))
        assert "all fine" in check()
        assert len(list(folder.iterdir())) == 1 and not first.exists()
