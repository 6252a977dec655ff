"""The draw scene, against plain geometry and vips."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import Player, read_png, wait_for
from PIL import Image

SIZE = WIDTH, HEIGHT = 640, 360  # at which a design unit is half a pixel
FINE, MEDIUM, BROAD, ERASER = 3, 8, 17, 13  # radii
RED, BLUE, GREEN, PAPER = (200, 40, 40), (40, 60, 200), (40, 160, 60), (250, 245, 235)
GRAIN = 18  # the most by which bristles and paper move a channel
SCENE = ("[scene a]\ntype = draw\npalette = #c82828, #283CC8\u00a028a03c\nbackground = #faf5eb\n")
Y, X = np.mgrid[:HEIGHT, :WIDTH] + 0.5
TABLE = X > 60  # clear of the tools


def tool(name):
    """Its centre: they stand in one column at the left, 36 pixels each."""
    names = "red blue green fine medium broad eraser undo".split()
    return 29, HEIGHT / 2 + 36 * (names.index(name) - 3.5)


def stroke(start, end, *points, finger=0, lift=True):
    times = np.linspace(start, end, len(points))
    return [(time, f"{'move' if step else 'down'} {finger} {x / WIDTH:.5f} {y / HEIGHT:.5f}")
            for step, (time, (x, y)) in enumerate(zip(times, points))
            ] + [(end, f"up {finger}")] * lift


def tap(time, at, finger=9):
    return stroke(time, time + 0.02, at, at, finger=finger)


def keys(time, names):
    return [(time, f"key {name}") for name in names.split()]


def script(*parts):
    lines = sorted((line for part in parts for line in part), key=lambda line: round(line[0], 4))
    return "".join(f"{time:.4f} {words}\n" for time, words in lines)


def paint(show, *parts, at=1, ini=SCENE, options=()):
    show.write("show.ini", ini)
    return show.render(*options, size=SIZE, at=at, gestures=script(*parts))


def state(show):
    return show.stats["status"]["draw"]


def distance(start, end):
    """Of each pixel from a segment."""
    (x, y), (across, down) = start, np.subtract(end, start)
    share = np.clip(((X - x) * across + (Y - y) * down) / max(across ** 2 + down ** 2, 1), 0, 1)
    return np.hypot(X - x - share * across, Y - y - share * down)


def is_paper(picture):
    return (picture == PAPER).all(axis=-1)


def is_all(pixels, color):
    return pixels.size > 0 and abs(pixels - color).max() <= GRAIN


def saved():
    return sorted(Path(os.environ["XDG_STATE_HOME"]).glob("vitrine/drawings/*/*/*"))


def test_a_stroke_covers_its_path_and_looks_like_paint(show):
    slow, fast, dab = ((100, 60.3), (400, 60.3)), ((100, 160), (600, 160)), (520, 60)
    picture = paint(show, keys(0, "plus"), stroke(0.05, 1.55, *slow), tap(0.1, dab),
                    stroke(0.1, 0.3, *fast, finger=1), at=1.6)
    nearest = np.minimum.reduce([distance(*slow), distance(*fast), distance(dab, dab)])
    assert is_paper(picture)[TABLE & (nearest > BROAD + 1)].all()
    assert not is_paper(picture)[(nearest < 4) | (distance(dab, dab) < BROAD - 1)].any()

    # The radius is the brush's, less half of it times speed / (speed + 1500).
    widths = (~is_paper(picture[:110])).sum(axis=0)
    assert abs(widths[200:370] - 1 - 2 * BROAD * (1 - 0.5 * 200 / 1700)).max() < 2  # no beads
    assert abs((~is_paper(picture[110:, 480])).sum() - 1 - 2 * BROAD * (1 - 0.5 * 2500 / 4000)) < 3
    assert widths[100] < 0.6 * widths[250] and widths[400] < 0.85 * widths[250]

    body = picture[50:71, 200:370]
    assert is_all(body, RED) and abs(body.mean(axis=(0, 1)) - RED).max() < 2
    assert body.std(axis=(0, 1)).min() > 2 and body.mean(axis=0).std(axis=0).max() < 2  # no joints
    assert picture[46, 200:370, 0].mean() < RED[0] - 15  # the wet edge
    green = picture[42:46, 200:370, 1]
    assert ((green > 70) & (green < 220)).any(axis=0).mean() > 0.5  # anti-aliased


def test_few_samples_make_a_curve_that_reaches_the_finger_at_once(show):
    turns = np.radians(np.arange(0, 331, 30))
    circle = np.stack([350 + 150 * np.cos(turns), 180 + 150 * np.sin(turns)], axis=1)
    picture = paint(show, keys(0, "minus"), stroke(0.1, 0.1 + 11 / 60, *circle, lift=False),
                    at=0.1 + 11 / 60)
    angle = np.degrees(np.arctan2(Y - 180, X - 350)) % 360
    stray = abs(np.hypot(X - 350, Y - 180) - 150)  # a chord's would be 5
    arc = TABLE & (angle > 60) & (angle < 330)
    assert is_paper(picture)[arc & (stray > FINE + 1)].all()
    assert not is_paper(picture)[arc & (stray < 0.4)].any()
    assert not is_paper(picture)[int(circle[-1][1]), int(circle[-1][0])]


def test_each_stroke_keeps_the_tool_that_it_began_with_and_the_latest_lies_on_top(show):
    across, down, rub = ((100, 100), (500, 100)), ((450, 40), (450, 200)), ((200, 40), (200, 200))
    back = (500, 100), (500, 150), (400, 150)
    picture = paint(show, stroke(0.05, 0.8, *across, lift=False), stroke(0.8, 1.2, *back)[1:],
                    tap(0.1, tool("blue")), stroke(0.2, 0.4, *down, finger=1),
                    tap(0.45, tool("eraser")), stroke(0.5, 0.7, *rub, finger=2), at=1.3)
    assert is_all(picture[98:102, 220:490], RED) and is_all(picture[148:152, 440:460], RED)
    assert is_all(picture[115:135, 448:452], BLUE)
    assert is_paper(picture)[distance(*rub) < ERASER - 1].all()
    assert not is_paper(picture)[(distance(*across) < 2) & (distance(*rub) > ERASER + 1)].any()
    assert state(show)["erasing"] and state(show)["undoable"] == 3


def test_undo_gives_back_the_very_pixels_while_another_paints_on(show):
    kept = (stroke(0.05, 0.2, (100, 60), (500, 300)),
            stroke(0.25, 1.2, (100, 180), (600, 180), finger=1))
    undone = [keys(0.3, "2 plus"), stroke(0.32, 0.5, (150, 40), (420, 330), (420, 40), finger=2),
              keys(0.52, "e"), stroke(0.55, 0.7, (80, 170), (600, 200), finger=3), keys(0.72, "e")]
    undone += [tap(0.73 + step / 200, (300 + step, 180), finger=4 + step % 5) for step in range(20)]
    wanted = paint(show, *kept, at=1.3, options=["--full-redraw"])
    picture = paint(show, *kept, *undone, keys(0.9, "u " * 21), tap(1, tool("undo")), at=1.3,
                    options=("--buffers", 3))
    assert (picture == wanted)[TABLE].all() and not is_paper(picture)[TABLE].all()
    assert state(show)["undoable"] == 2


def test_tools_are_pressed_by_a_tap_and_never_by_a_stroke(show):
    picture = paint(show, stroke(0.05, 0.25, (0, tool("blue")[1]), (300, 100)),
                    stroke(0.3, 0.5, (300, 300), tool("undo"), tool("eraser")),
                    stroke(0.55, 0.75, tool("green"), (300, 200)), tap(0.8, tool("broad")),
                    ini=SCENE + "[scene b]\ntype = picture\n")
    assert state(show) == {"color": "#c82828", "size": "broad", "erasing": False, "undoable": 3,
                           "tools": [7, 32, 44, 296]}
    assert not is_paper(picture)[int(tool("blue")[1]), 1] and is_all(picture[197, 290], RED)


def test_mouse_and_keys_paint_and_work_the_tools(show):
    mouse = [(0.05, "hover 0.5 0.1"), (0.1, "hover 0.2 0.1"), (0.1, "wheel -1"), (0.15, "press"),
             (0.35, "hover 0.45 0.1"), (0.4, "release"), (0.45, "hover 0.9 0.1")]
    picture = paint(show, mouse, keys(0.5, "c space" + " Right" * 12 + " space"),
                    keys(0.6, "Left " * 36 + "Up Up Up Up Return"), at=0.7)
    assert is_all(picture[30:42, 190:260], RED) and is_all(picture[178:182, 370:410], BLUE)
    assert is_paper(picture)[:60, 320:540].all()
    assert state(show)["color"] == "#28a03c" and state(show)["size"] == "broad"


LINES = ('<svg xmlns="http://www.w3.org/2000/svg" width="640" height="360">{}<g stroke-width="7"'
         ' fill="none"><circle cx="300" cy="180" r="90" stroke="#000"/>'
         '<path d="M100 30L600 330" stroke="{}"/></g></svg>')
WASH = keys(0, "2 plus"), stroke(0.05, 0.4, (90, 180), (600, 180))


def vips(*arguments):
    subprocess.run(["vips", *map(str, arguments)], check=True)


def test_line_art_stays_on_top_whether_it_is_transparent_or_scanned(show):
    under, wanted = show.scratch / "under.png", show.scratch / "wanted.png"
    Image.fromarray(paint(show, *WASH, at=0.5).astype(np.uint8)).save(under)

    def difference(name, art, blend):
        vips("composite2", under, art, wanted, blend)
        picture = paint(show, *WASH, at=0.5, ini=SCENE + f"image = {name}\n")
        return abs(picture - read_png(wanted))[TABLE]

    clear = show.write("clear.svg", LINES.format("", "#d8a070"))
    assert difference("clear.svg", clear, "over").max() <= 2
    white = show.write("white.svg", LINES.format('<path d="M0 0H640V360H0" fill="#fff"/>', "#555"))
    assert difference("white.svg", white, "multiply").max() <= 2

    # A scanner's grey and noisy paper must not dull the paint.
    vips("copy", white, wanted)
    scan = read_png(wanted) * 0.88 + np.random.default_rng(1).normal(0, 2, (HEIGHT, WIDTH, 1))
    show.write("scan.png", scan.clip(0, 255))
    assert np.percentile(difference("scan.png", white, "multiply"), 99) <= 3


@pytest.mark.parametrize("size, shape", [((640, 360), (17, 10)), ((360, 640), (10, 17))])
def test_line_art_that_does_not_fill_the_paper_leaves_room_for_the_tools(show, size, shape):
    show.write("a.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d">'
               '<path d="M0 0H17V17H0" fill="#f0f" opacity=".9"/></svg>' % shape)
    show.write("show.ini", SCENE + "image = a.svg\nfit = contain\nbutton = Clear -> reset\n")
    red, green, _ = show.render(size=size).transpose(2, 0, 1)
    rows, columns = np.nonzero((red > 240) & (green < 40))
    x, y, width, _ = state(show)["tools"]
    gap = columns.min() - x - width if size[0] > size[1] else y - rows.max()
    assert 0 < gap < 30


def test_a_zone_with_no_background_has_no_paper(show):
    picture = paint(show, stroke(0.05, 0.3, (420, 180), (700, 180)), at=0.4, ini=(
        "[scene a]\nbackground = #faf5eb\n[zone b]\nat = 0.25, 0, 0.6, 1\ntype = draw\n"
        "palette = #c82828\n"))
    assert is_all(picture[179:181, 460:544], RED)
    assert is_paper(picture)[(X > 544) | (X > 220) & (abs(Y - 180) > MEDIUM + 1)].all()


def test_the_tools_keep_clear_of_a_zones_caption(show):
    ini = "[scene a]\n[zone b]\nat = 0, 0, 0.5, 1\ntype = draw\nbackground = #faf5eb\n"
    bare = paint(show, ini=ini, at=0.1)
    captioned = paint(show, ini=ini + "caption = Paint\n", at=0.1)

    def rows_of_red(picture):
        return np.nonzero((picture == (0xe2, 0x3d, 0x3d)).all(axis=-1))[0]

    assert rows_of_red(captioned).max() < rows_of_red(bare).max() - 20


SAVING = ("[show]\ntitle = Fair\nidle = {}\nattract = {}\ntransition = none\nlanguages = en, fr\n"
          + SCENE + "save = yes\nimage = lines.svg\n")


def test_a_drawing_outlasts_a_visit_elsewhere_and_is_saved_once_at_the_idle_reset(show):
    show.write("lines.svg", LINES.format("", "#d8a070"))
    ini = SAVING.format("1s", "none") + "[scene b]\ntype = picture\n"
    seen = paint(show, *WASH, keys(0.5, "Page_Down"), keys(0.6, "Page_Up"), at=0.7, ini=ini)
    assert is_all(seen[178:182, 240:280], BLUE) and len(saved()) == 1  # since the player stopped
    first = read_png(*saved())
    saved()[0].write_bytes(bytes(1 << 20))  # which is then over the quota
    paint(show, *WASH, keys(0.5, "Page_Down"), tap(1.7, (300, 300)), keys(1.75, "Home"),
          tap(1.9, (500, 60)), at=2, ini=ini, options=("--set", "a.quota=1"))
    at_reset, afterwards = saved()
    assert [path.name[:7] for path in saved()] == ["000002_", "000003_"]
    assert at_reset.parts[-3:-1] == ("Fair", "a") and first.shape == seen.shape
    assert abs(first - seen)[TABLE].max() <= 1 and is_paper(first)[~TABLE].all()
    assert (read_png(at_reset) == first).all()
    assert is_paper(read_png(afterwards))[180, 260] and is_all(read_png(afterwards)[60, 500], RED)


def test_a_small_board_keeps_fewer_sheets_and_saves_the_rest(show, monkeypatch):
    """Each holds about 8 MiB, of the 21 that such a board can spare."""
    show.write("lines.svg", LINES.format("", "#000"))
    show.write("show.ini", "[show]\ntransition = none\n" + "".join(
        f"[scene {name}]\ntype = draw\nsave = yes\nimage = lines.svg\n" for name in "abcd"))
    monkeypatch.setenv("VITRINE_MEMORY", "100")
    visits = [tap(step, (300, 180)) + keys(step + 0.5, "Page_Down") for step in range(4)]
    show.render("--fps", 4, size=(960, 540), at=4, gestures=script(*visits[:3], keys(3.5, "Home")))
    assert show.stats["status"]["scene"] == "a" and state(show)["undoable"] == 0
    assert [path.parent.name for path in saved()] == ["a", "b", "c"]


def test_a_drawing_is_saved_when_the_show_is_replaced(show):
    show.write("show.ini", SCENE + "save = yes\n")
    (show.scratch / "input").write_text(script(*WASH))
    with Player(show.scratch, show.folder, "--input", show.scratch / "input", size=SIZE) as player:
        wait_for(lambda: player.status().get("draw", {}).get("undoable"))
        show.write("next.tmp", "[scene other]\ntype = picture\n").rename(show.folder / "show.ini")
        picture, = wait_for(lambda: [path for path in saved() if path.suffix == ".png"])
        assert is_all(read_png(picture)[178:182, 240:280], BLUE)
    assert len(saved()) == 1


def test_neither_a_blank_sheet_nor_the_phantoms_is_saved(show):
    show.write("lines.svg", LINES.format("", "#d8a070"))
    ini, slowly = SAVING.format("0.5s", "demo"), ("--fps", 10)
    nothing = (tap(0.1, (500, 60)), keys(0.2, "e plus"), tap(0.3, (500, 60)), keys(0.4, "e"),
               tap(0.5, (500, 100)), keys(0.6, "u"))
    blank = paint(show, *nothing, at=0.7, ini=ini, options=slowly)
    shown = paint(show, *nothing, at=4.8, ini=ini, options=slowly)
    assert (shown != blank)[TABLE].any() and state(show)["undoable"] == 1
    show.check("--like", "pi3", status=0)
    assert saved() == []
    woken = paint(show, tap(4, (600, 60)), at=4.4, ini=ini.replace("0.5s", "1s"), options=slowly)
    dab = distance((600, 60), (600, 60))
    assert (woken == blank)[TABLE & (dab > MEDIUM + 1)].all() and is_all(woken[dab < 3], RED)
    assert abs(read_png(*saved()) - woken)[TABLE].max() <= 1


def test_paint_lasts_through_changes_until_it_is_cleared_and_a_failure_to_save_is_named(show):
    show.write("lines.svg", LINES.format("", "#d8a070"))
    show.write("lignes.svg", LINES.format("", "#000"))
    show.write("show.ini", SAVING.format("never", "none") + "image[fr] = lignes.svg\n")
    (show.scratch / "input").write_text(script(*WASH))
    state_folder = Path(os.environ["XDG_STATE_HOME"]) / "vitrine"
    state_folder.mkdir()
    (state_folder / "drawings").write_text("in the way")
    with Player(show.scratch, show.folder, "--input", show.scratch / "input", size=SIZE) as player:
        wait_for(lambda: player.status()["draw"]["undoable"] == 1)
        player.ctl("goto", "language")
        wait_for(lambda: player.screenshot()[60, 150].max() == 0)
        player.ctl("set", "display.quality=plain")
        assert is_all(player.screenshot()[178:182, 240:280], BLUE)
        player.ctl("set", "display.rotate=90")

        def slice_of_art():
            """The art is stretched, until it comes at 360 by 202 in the middle of 360 by 640."""
            return np.rot90(player.screenshot())[300:340, 140:150]

        wait_for(lambda: is_paper(slice_of_art())[30:].all())
        assert is_all(slice_of_art()[18:22], BLUE)
        player.ctl("goto", "reset")
        lost, = wait_for(lambda: [text for text in player.status()["problems"] if "save" in text])
        assert lost.startswith("show.ini:11: cannot save a drawing: ") and "Not a directory" in lost
        assert is_paper(slice_of_art())[18:22].all()


@pytest.mark.parametrize("line, problem", [
    ("palette = #fff, teal", 'palette must be colours such as #ffaa00, not "teal"'),
    ("palette = " + "#123 " * 25, "palette has room for 24 colours"),
    ("image = cut.png", 'cannot show "cut.png"'),
])
def test_mistakes_are_named(show, line, problem):
    show.write("cut.png", b"\x89PNG\r\n\x1a\n")
    show.write("show.ini", f"[scene a]\ntype = draw\n{line}\n")
    assert f"show.ini:3: {problem}" in show.check()
