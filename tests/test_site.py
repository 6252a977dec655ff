"""The site scene as visitors meet it: scrolling, links, the keyboard, tiers and `check`."""
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from clips import ffmpeg
from harness import DEMO, Player, vitrine, wait_for
from PIL import Image

SIZE = WIDTH, HEIGHT = 480, 270
GREEN, BLUE, ACCENT, WHITE, BLACK = (0, 255, 0), (0, 0, 255), (255, 0, 0), (255,) * 3, (0,) * 3
PROSE = "A paragraph of plain words that runs on over more than one line of the screen.\n\n"
STILL = "--set", "display.reduce-motion=yes"


class Site:
    def __init__(self, show):
        self.show = show
        self.configure()
        show.write("green.png", np.full((60, 120, 3), GREEN))
        show.write("index.md", "[![](green.png)](second.md)\n\n" + PROSE * 30)
        show.write("second.md", "# Second\n\n" + PROSE * 9 + "## Far down\n\n" + PROSE * 9)

    def configure(self, more=""):
        self.show.write("show.ini", "[show]\ntitle = Museum\n[scene s]\ntype = site\n"
                        "page = index.md\nbackground = #ffffff\ntext = #000000\n"
                        f"accent = #ff0000\n{more}")

    def play(self, gestures="", at=0, *arguments, size=SIZE):
        picture = self.show.render(*arguments, size=size, at=at, gestures=gestures)
        self.status = self.show.stats["status"]
        return picture

    def scroll_after(self, gestures, at, *arguments):
        self.play(gestures, at, *arguments)
        return self.status["scroll"]

    def page_after(self, gestures, at=0.5):
        self.play(gestures, at, *STILL)
        return self.status["page"]

    def centre_of(self, colour):
        x, y, right, bottom = box_of(self.play("", 0, *STILL), colour)
        return (x + right) / 2 / WIDTH, (y + bottom) / 2 / HEIGHT


@pytest.fixture
def site(show):
    return Site(show)


def where(picture, colour):
    return np.abs(picture - colour).max(axis=2) < 40


def box_of(picture, colour):
    rows, columns = np.nonzero(where(picture, colour))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def tap(x, y, at=0.1):
    return f"{at} down 0 {x} {y}\n{at + 0.05} up 0\n"


def drag(start, end, lasting=0.3, rest=0.0):
    return (f"0.1 down 0 0.9 {start}\n{0.1 + lasting} move 0 0.9 {end}\n"
            f"{0.1 + lasting + rest} up 0\n")


def keys(*names, start=0.1):
    return "".join(f"{start + 0.1 * index:.2f} key {name}\n" for index, name in enumerate(names))


def test_a_drag_follows_the_finger_and_a_fling_runs_on(site):
    assert site.scroll_after(drag(0.9, 0.4, rest=0.3), 1.5) == HEIGHT // 2
    soon, later, last = (site.scroll_after(drag(0.9, 0.4), at) for at in (0.6, 0.8, 3))
    assert HEIGHT // 2 < soon < later < last and later - soon < soon - HEIGHT // 2
    assert site.status["site"]["settled"] and site.show.stats["frames_drawn"] < 160


def test_the_ends_give_and_spring_back(site):
    assert -HEIGHT * 0.3 < site.scroll_after(drag(0.3, 0.9, rest=0.3), 0.5) < -10
    assert np.array_equal(site.play(drag(0.3, 0.9), 2.5), site.play())
    site.show.write("index.md", PROSE * 6)
    assert site.scroll_after(drag(0.9, 0.3, 0.1), 0.3) > site.status["site"]["scroll_end"] > 0
    assert site.scroll_after(drag(0.9, 0.3, 0.1), 1.5) == site.status["site"]["scroll_end"]


def test_wheel_and_keys_scroll_smoothly(site):
    assert 0 < site.scroll_after("0.1 wheel 3\n", 0.2) < site.scroll_after("0.1 wheel 3\n", 1)
    line, page = (site.scroll_after(keys(key), 1, *STILL) for key in ("Down", "Page_Down"))
    assert 0 < line < page < HEIGHT
    assert site.scroll_after(keys("End"), 1, *STILL) == site.status["site"]["scroll_end"] > page
    assert site.scroll_after(keys("End", "Page_Up", "Up", "Home"), 1.3, *STILL) == 0


def test_the_indicator_shows_the_place(site):
    def thumb(gestures):
        return np.nonzero(site.play(gestures, 1, *STILL)[50:, -8, 0] < 200)[0]
    assert thumb("").max() < HEIGHT / 3 and thumb(keys("End")).min() > HEIGHT / 2


def test_the_content_stretches_and_the_header_does_not(site):
    site.show.write("index.md", PROSE * 2 + "![](green.png)\n\n" + PROSE * 9)
    moving = site.play(drag(0.9, 0.4, 0.2), 0.3)
    rigid = site.play(drag(0.9, 0.4, 0.2), 0.3, "--set", "s.stretch=0")
    (_, top, _, bottom), plain = box_of(moving, GREEN), box_of(rigid, GREEN)
    assert bottom - top > 1.2 * (plain[3] - plain[1])
    assert where(moving, GREEN)[bottom - 2].sum() < plain[2] - plain[0] - 2, "it narrows too"
    assert np.array_equal(moving[:42], site.play()[:42]) and where(moving[:42], BLACK).any()
    for calm in STILL, ("--set", "display.quality=plain"):
        _, top, _, bottom = box_of(site.play(drag(0.9, 0.4, 0.2), 0.3, *calm), GREEN)
        assert bottom - top == plain[3] - plain[1]


def test_pictures_have_parallax(site):
    stripe = np.full((200, 960, 3), GREEN)
    stripe[95:105] = BLUE
    site.show.write("stripe.png", stripe)
    site.show.write("index.md", PROSE + '![](stripe.png "full")\n\n' + PROSE * 9)

    def depth_of_stripe(gestures, *arguments):
        picture = site.play(gestures, 2, *arguments)
        assert box_of(picture, GREEN)[::2] == (0, WIDTH), "it bleeds to both edges"
        return box_of(picture, BLUE)[1] - box_of(picture, GREEN)[1]
    assert depth_of_stripe("0.1 wheel 3\n") > depth_of_stripe("") + 3
    assert depth_of_stripe("0.1 wheel 3\n", *STILL) == depth_of_stripe("", *STILL)


def test_elements_animate_into_view(site):
    site.show.write("index.md", PROSE * 5 + "![](green.png)\n\n" + PROSE * 9)
    pull = drag(0.95, 0.25, 0.05, rest=5)
    early, late = (site.play(pull, at, "--set", "s.stretch=0") for at in (0.2, 1))
    assert not where(early, GREEN).any() and (early[..., 1] - early[..., 0] > 30).any()
    assert where(late, GREEN).any() and where(site.play(pull, 0.2, *STILL), GREEN).any()


def test_buttons_answer_hover_and_press(site):
    site.show.write("index.md", '[A long enough label](second.md "button")')
    x, y = 0.15, 0.32
    assert not where(site.play(), ACCENT).any()
    hovered = where(site.play(f"0.1 hover {x} {y}\n", 0.5), ACCENT).sum()
    pressed = where(site.play(f"0.1 down 0 {x} {y}\n", 0.5), ACCENT).sum()
    assert hovered > pressed > 1000
    assert np.array_equal(site.play(f"0.1 hover {x} {y}\n0.4 hover 0.9 0.9\n", 1), site.play())


def test_only_a_tap_follows_a_link(site):
    x, y = site.centre_of(GREEN)
    down = f"0.1 down 0 {x} {y}\n"
    assert site.page_after(tap(x, y)) == "second.md"
    assert site.page_after(down + f"0.2 move 0 {x + 0.005} {y}\n0.3 up 0\n") == "second.md"
    for there in f"{x + 0.1} {y}", f"{x} {y - 0.1}":
        there_and_back = down + f"0.2 move 0 {there}\n0.3 move 0 {x} {y}\n0.35 up 0\n"
        assert site.page_after(there_and_back) == "index.md"
    assert site.page_after(down + "0.2 cancel 0\n") == "index.md"
    assert site.page_after("0.05 down 3 0.9 0.9\n" + tap(x, y)) == "second.md", "a resting hand"


def test_a_touch_that_catches_a_fling_only_stops_it(site):
    site.show.write("index.md", "[" + PROSE.strip() * 40 + "](second.md)")
    assert site.page_after(drag(0.9, 0.3, 0.2) + tap(0.4, 0.5, 0.4), 1) == "index.md"
    assert site.status["scroll"] < site.scroll_after(drag(0.9, 0.3, 0.2), 1, *STILL) - 50
    assert site.page_after(tap(0.4, 0.5)) == "second.md"


def test_four_sheets_hide_the_change_of_page(site):
    gesture = tap(*site.centre_of(GREEN))
    coming = site.play(gesture, 0.5)
    colours, counts = np.unique(coming.reshape(-1, 3), axis=0, return_counts=True)
    reds = [c for c, n in zip(colours, counts) if n > 2000 and c[0] > 50 and not c[1:].any()]
    assert len(reds) == 4 and site.status["page"] == "index.md"
    reach = (coming[..., 1:] == 0).all(axis=2).argmin(axis=0)
    assert np.ptp(reach[:-12]) > HEIGHT / 20, "the edge is wavy"
    assert where(site.play(gesture, 0.7), ACCENT).all()
    after = site.play(gesture, 2)
    assert site.status["page"] == "second.md"
    assert np.array_equal(after, site.play(gesture, 2, *STILL))
    assert site.show.stats["frames_drawn"] < 12, "with motion reduced there are no sheets"


def test_back_returns_to_the_same_place_and_home_to_the_top(site):
    site.show.write("index.md", PROSE * 9 + "[On](second.md#far-down)")
    there = keys("Tab", "Tab") + keys("Return", start=1)
    assert site.page_after(there, 1.2) == "second.md" and site.status["scroll"] > 2 * HEIGHT
    for back in keys("BackSpace", start=1.2), tap(0.09, 0.08, 1.2):
        assert site.page_after(there + back, 1.5) == "index.md"
        assert site.status["scroll"] == site.status["site"]["scroll_end"] > 0
    assert site.page_after(there + tap(0.22, 0.08, 1.2), 1.5) == "index.md"
    assert site.status["scroll"] == site.status["site"]["history"] == 0


@pytest.mark.parametrize("address, page", [
    ("sub/My%20Page.html?x=1", "sub/My Page.html"), ("<SUB\\my page.HTML>", "sub/My Page.html"),
    ("sub/", "sub/index.md"), ("/second.html", "second.md"), ("green.png", "green.png")])
def test_addresses_as_people_write_them(site, address, page):
    site.show.write("sub/My Page.html", "<p>Here")
    site.show.write("sub/index.md", "There")
    site.show.write("index.md", f"[Go]({address})")
    assert site.page_after(keys("Tab", "Tab", "Return")) == page


def test_a_link_leads_to_a_scene(site):
    site.configure("[scene other]\ntype = picture\nbackground = #0000ff\n")
    site.show.write("index.md", "[Go](scene:other)")
    assert where(site.play(keys("Tab", "Tab", "Return"), 2), BLUE).mean() > 0.9


def test_back_from_another_scene_returns_to_the_same_place(site):
    site.configure("[scene other]\ntype = picture\nkey = F2\n")
    away = tap(*site.centre_of(GREEN)) + keys("End", start=0.4) + keys("F2", start=1.5)
    plain = *STILL, "--set", "show.transition=none"
    site.play(away + keys("BackSpace", start=1.7), 2, *plain)
    assert site.status["page"] == "second.md"
    assert site.status["scroll"] == site.status["site"]["scroll_end"] > 0
    site.play(away + keys("BackSpace", "BackSpace", start=1.7), 2.2, *plain)
    assert site.status["page"] == "index.md"
    site.play(away + keys("Left", start=1.7), 2, *plain)
    assert site.status["page"] == "index.md", "any other way in starts afresh"


def test_an_outside_link_is_a_qr_code(site):
    address = "https://example.org/tickets?day=1&name=%C3%A9"
    site.show.write("index.md", f"<{address}>")
    opening = keys("Tab", "Tab", "Return")
    Image.fromarray(site.play(opening, 0.5, size=(800, 480)).astype(np.uint8)).save(
        picture := site.show.scratch / "card.png")
    read = subprocess.run(["zbarimg", "--quiet", "--raw", "--nodbus", picture], check=True,
                          capture_output=True, text=True)
    assert read.stdout.strip() == address
    assert np.array_equal(site.play(opening + tap(0.05, 0.9, 0.5), 1), site.play())


def test_a_double_tap_on_an_outside_link_leaves_its_card_open(site):
    site.show.write("index.md", "[![](green.png)](https://example.org/)")
    x, y = site.centre_of(GREEN)

    def is_open(gestures):
        site.play(gestures, 2.2, *STILL)
        return site.status["site"]["qr"] == "https://example.org/"
    edge = 0.07, y
    assert is_open(tap(*edge) + tap(*edge, 0.6)), "a slow double click"
    assert is_open(tap(*edge) + tap(*edge, 0.3) + tap(*edge, 0.5))
    assert is_open(tap(x, y) + tap(0.5, 0.5, 1.5)), "a tap on the code itself"
    assert not is_open(tap(*edge) + tap(*edge, 1.5) + tap(*edge, 1.7)), "nor does it open again"

    rows, columns = np.nonzero(where(site.play(tap(x, y), 1, *STILL)[:60, 360:], BLACK))
    assert len(rows) > 400, "the close mark"
    assert not is_open(tap(x, y) + tap((355 + columns.mean()) / WIDTH,
                                       (rows.mean() + 5) / HEIGHT, 1.5))


def test_the_focus_ring_is_seen_and_scrolls_into_view(site):
    site.show.write("index.md", PROSE * 9 + "[![](green.png)](second.md)\n\n" + PROSE * 9)
    picture = site.play(keys("Tab", "Tab"), 1.2, *STILL)
    ring, inside = box_of(picture, ACCENT), box_of(picture, GREEN)
    assert ring[0] < inside[0] and 45 < ring[1] < inside[1] and inside[3] < ring[3] < HEIGHT
    for presses, focus in ((["Shift+Tab"], "second.md"), (["Tab"] * 3, "site:home"),
                           (["Right", "Right", "Left"], "site:home")):
        site.play(keys(*presses), 0.5, *STILL)
        assert site.status["site"]["focus"] == focus


@pytest.fixture
def studio(site):
    shutil.copytree(DEMO / "site", site.show.folder, dirs_exist_ok=True)
    site.configure("header = menu.md\n")
    return site


def test_the_demo_is_whole_and_the_keyboard_reaches_every_page(studio):
    assert "broken" not in studio.show.check(status=0)
    reached = {studio.page_after(keys(*["Tab"] * tabs, "Return"), 0.7) for tabs in range(1, 5)}
    assert reached == {page.name for page in DEMO.glob("site/*.md")} - {"menu.md"}


@pytest.mark.parametrize("at", [0.5, 1.6, 2.5])
def test_damage_misses_nothing(studio, at):
    gestures = ("0.05 hover 0.7 0.08\n0.2 hover 0.9 0.08\n" + keys("Tab", "Tab", start=0.3)
                + "0.6 key Return\n1.9 wheel 4\n")
    assert np.array_equal(studio.play(gestures, at), studio.play(gestures, at, "--full-redraw"))


def mischief(seed, seconds):
    """Taps, drags, hovers and keys, with no pause for the page to catch up."""
    chance, lines = random.Random(seed), []
    for step in range(seconds * 10):
        at, place = step / 10, f"{chance.random():.2f} {chance.random() ** 2:.2f}"
        key = chance.choice("Tab Tab Shift+Tab Return Return BackSpace End Page_Up".split())
        down, up = f"{at} down 0 {place}\n", f"{at + 0.06} up 0\n"
        lines.append(chance.choice([down + up, down + f"{at + 0.05} move 0 0.5 0.5\n" + up,
                                    f"{at} hover {place}\n", *[f"{at} key {key}\n"] * 3]))
    return "".join(lines)


def test_random_input_leaves_the_picture_right(studio):
    gestures = mischief(3, 6)
    assert np.array_equal(studio.play(gestures, 6), studio.play(gestures, 6, "--full-redraw"))


def test_text_is_sharp_above_the_fluid(site):
    site.show.write("index.md", "# Big black letters\n\n" + PROSE * 2)
    stroke = "0.1 down 0 0.1 0.35\n0.5 move 0 0.9 0.35\n"
    plain, fluid = site.play(stroke, 0.5), site.play(stroke, 0.5, "--set", "s.effects=fluid")
    ink, paper = (plain == 0).all(axis=2), (plain == 255).all(axis=2)
    assert ink.sum() > 500 and not fluid[ink].any() and (fluid[paper] < 200).any()


def test_fp16_looks_the_same(site):
    site.show.write("index.md", '# Title\n\n[Button](second.md "button")\n\n' + PROSE * 9)
    exact = site.play(keys("Tab", "Tab"), 0.3, size=(1920, 1080))
    halved = site.play(keys("Tab", "Tab"), 0.3, "--like", "mali400", size=(1920, 1080))
    assert site.show.stats["precision_bits"] == 10
    assert np.abs(exact - halved).max() <= 8


def test_text_crosses_tiles_without_a_seam(site):
    """Lines that are all alike must look alike, wherever a texture's edge cuts them."""
    site.show.write("index.md", ("Wave " * 12 + "<br>") * 30)
    picture = site.play("", 0, size=(2560, 1440))[200:, :-60]
    inked = (picture < 255).any(axis=(1, 2))
    tops = np.nonzero(inked[1:] & ~inked[:-1])[0][1:-1]
    assert len(tops) > 12 and len({picture[top:top + 50].tobytes() for top in tops}) == 1


def test_a_long_page_costs_no_more_than_a_short_one(site):
    def costs(repeats):
        site.show.write("index.md", (PROSE * 3 + "![](green.png)\n\n") * repeats)
        site.play(drag(0.9, 0.3, 0.1), 1)
        drawn = {p["shader"]: (p["draws"], p["pixels"]) for p in site.show.stats["passes"]
                 if p["shader"] != "plate.frag"}
        return drawn, [site.status["site"][f"{kind}_texture_bytes"] for kind in ("text", "picture")]
    assert costs(20) == costs(200)


def test_a_clip_plays_only_in_sight_and_when_wanted(site):
    shutil.copy(DEMO / "site/art/swell.mp4", site.show.folder)
    site.show.write("index.md", "![](swell.mp4)\n\n" + PROSE * 9)

    def position(gestures, at, *arguments):
        site.play(gestures, at, *arguments)
        return site.status["site"]["clips"][0]["position"]
    assert position("", 0.5) == pytest.approx(0.5, abs=0.1)
    assert position("0.05 wheel 9\n", 1) < 0.4
    assert position(tap(0.3, 0.5), 0.5) < 0.25
    assert position("", 0.5, *STILL) == 0 < position(tap(0.3, 0.5), 0.5, *STILL)
    assert position("", 0.5, "--set", "display.quality=plain") == pytest.approx(0.5, abs=0.1)


def green_clip(site, seconds):
    ffmpeg("-f", "lavfi", "-i", f"color=0x00ff00:size=90x160:rate=10:duration={seconds}",
           "-pix_fmt", "yuv420p", site.show.folder / "clip.mp4")
    site.show.write("index.md", "![](clip.mp4)\n\n" + PROSE * 9)


def test_a_portrait_clip_gets_a_frame_of_its_own_shape(site):
    green_clip(site, 1)
    for _ in "measured", "cached":
        picture = site.play()
        x, y, right, bottom = box_of(picture, GREEN)
        assert (right - x) / (bottom - y) == pytest.approx(9 / 16, abs=0.02)
        assert bottom - y > HEIGHT * 0.7 and (picture[y + 9, right + 2:WIDTH - 20] == 255).all()


def test_a_clip_in_sight_holds_off_the_reset_until_it_ends(site):
    green_clip(site, 2)

    def scroll(notches, at):
        return site.scroll_after(f"0.1 wheel {notches}\n", at, "--set", "show.idle=0.8s",
                                 "--set", "show.transition=none")
    assert scroll(1, 2.4) > 0
    assert scroll(1, 3.4) == 0
    assert scroll(20, 1.8) == 0, "out of sight, it holds nothing"


def test_check_names_a_broken_clip_and_explains_a_model(site):
    site.show.write("clip.mp4", "not a film")
    site.show.write("vase.stl", "solid")
    site.show.write("index.md", PROSE * 30 + "![](clip.mp4)\n\n![](vase.stl)\n\n[a](vase.stl)")
    listed = site.show.check(status=None)
    assert 'index.md:61: cannot play "clip.mp4"' in listed and listed.count("type hatch") == 2


def test_pictures_in_a_row_are_equally_high(site):
    site.show.write("green.png", np.full((600, 1200, 3), GREEN))
    site.show.write("blue.png", np.full((900, 600, 3), BLUE))
    site.show.write("index.md", "![](green.png) ![](blue.png)")
    picture = site.play("", 0, *STILL, size=(960, 540))
    assert box_of(picture, GREEN)[1::2] == pytest.approx(box_of(picture, BLUE)[1::2], abs=2)


def test_emoji_keep_their_colours_and_their_order(site):
    site.show.write("index.md", "# \U0001f499 and \U0001f9e1")
    red, _, blue = np.moveaxis(site.play(), 2, 0)
    blues, reds = np.nonzero(blue > red + 100)[1], np.nonzero(red > blue + 100)[1]
    assert min(len(blues), len(reds)) > 400 and blues.max() < reds.min()


def test_a_green_circle_is_green(site):
    site.show.write("index.md", "# \U0001f7e2")
    red, green, blue = np.moveaxis(site.play(), 2, 0)
    assert ((green > red + 30) & (green > blue + 30)).sum() > 1000


def test_an_animated_gif_plays(site):
    frames = [Image.new("RGB", (64, 64), colour) for colour in (GREEN, BLUE)]
    frames[0].save(site.show.folder / "a.gif", save_all=True, append_images=frames[1:],
                   duration=300, loop=0)
    site.show.write("index.md", "![](a.gif)")
    assert where(site.play("", 0.1), GREEN).any() and where(site.play("", 0.45), BLUE).any()


def test_the_look_changes_live_and_keeps_the_place(site, tmp_path):
    site.show.write("index.md", PROSE * 30)
    (tmp_path / "end.txt").write_text(keys("End"))
    with Player(tmp_path, site.show.folder, "--input", tmp_path / "end.txt", size=SIZE) as player:
        end = wait_for(lambda: (status := player.status())["site"]["settled"] and status["scroll"])
        player.ctl("set", "s.text=#0000ff")
        wait_for(lambda: where(player.screenshot(), BLUE).any())
        before = player.screenshot()
        player.ctl("set", "s.font=monospace")
        wait_for(lambda: not np.array_equal(player.screenshot(), before))
        player.ctl("set", "s.text-size=1.5")
        wait_for(lambda: player.status()["scroll"] > 1.3 * end)
        status = player.status()
        assert status["scroll"] == status["site"]["scroll_end"]


def test_the_font_can_come_from_the_show(site):
    """An installed face under a new name must look as it does under its own."""
    face = Path(subprocess.check_output(["fc-match", "-f", "%{file}", "Noto Serif"], text=True))
    renamed = face.read_bytes()
    for encoding in "ascii", "utf-16-be":
        renamed = renamed.replace("Noto Serif".encode(encoding), "Show Serif".encode(encoding))
    site.show.write("fonts/own.ttf", renamed)
    own, installed = (site.play("", 0, "--set", f"s.font={name} Serif")[50:]
                      for name in ("Show", "Noto"))
    assert np.array_equal(own, installed) and not np.array_equal(own, site.play()[50:])


def test_text_turns_light_on_a_dark_background(show):
    show.write("show.ini", "[scene s]\ntype = site\npage = a.md\nbackground = #000000\n")
    show.write("a.md", "# Title")
    assert where(show.render(size=SIZE), WHITE).sum() > 100


def test_check_lists_all_that_is_broken_with_its_page(site, tmp_path):
    (tmp_path / "secret.md").write_text("Secret")
    (site.show.folder / "way-out.md").symlink_to(tmp_path / "secret.md")
    site.show.write("index.md", "---\ntitle: x\n---\n[a](secnd.md)\n\n[b](second.md#nowhere) "
                    "[c](second.md#far-down)\n[d](deep/third.html) ![e](gone.png)\n"
                    "[f](scene:lost)\n[g](../secret.md)\n[h](way-out.md)\n[i](#absent)\n")
    site.show.write("deep/third.html", '<a href="../index.md">a</a>\n<img src="empty.png">\n'
                    '<video src="../../x.mp4"></video>\n<img src="https://example.org/a.png">\n'
                    '<a href="deep.html">b</a> <a href="empty.md">c</a>')
    site.show.write("deep/empty.md", "")
    site.show.write("deep/empty.png", b"")
    site.show.write("deep/deep.html", "<div>" * 300)
    site.configure("font = No Such Face\n")
    lines = site.show.check(status=None).splitlines()
    expected = {"index.md:4:": 'did you mean "second.md"', "index.md:6:": '"nowhere" in second.md',
                "index.md:7:": "gone.png", "index.md:8:": 'no scene "lost"',
                "index.md:9:": "outside the show", "index.md:10:": "outside the show",
                "index.md:11:": "absent", "deep/third.html:2:": "empty.png",
                "deep/third.html:3:": "outside the show", "deep/third.html:4:": "is fetched",
                "deep/empty.md:": "nothing to show",
                "deep/deep.html:": "nested", "show.ini:9:": "No Such Face"}
    for place, cause in expected.items():
        assert [cause in line for line in lines if place in line] == [True], (place, lines)
    assert site.page_after("", 0) == "index.md", "these are only warnings"


def test_check_reaches_the_end_of_a_site_of_many_pages_and_pictures(site):
    for number in range(40):
        site.show.write(f"{number}.md", f"[on]({number + 1}.md) [home](index.md#end)")
    site.show.write("bad.png", "not a picture")
    site.show.write("index.md", "".join(f"[a]({number}.md)" for number in range(30)) + "\n\n"
                    + "![](green.png)\n\n" * 300 + "![](bad.png)\n\n# End")
    lines = site.show.check(status=None).splitlines()
    assert [line.split(": ")[0] for line in lines if ".md" in line] == ["index.md:603", "39.md:1"]


def test_a_refused_page_leaves_the_last_one_up(site):
    site.show.write("second.md", "<div>" * 300)
    before = site.play()
    assert np.array_equal(site.play(tap(*site.centre_of(GREEN)), 2), before)
    assert any("second.md" in problem for problem in site.status["problems"])
    done = vitrine("render", site.show.folder, "--set", "s.page=second.md", "--size", "64x64",
                   "-o", site.show.scratch / "a.png", status=1)
    assert "second.md: elements are nested" in done.stderr


@pytest.mark.parametrize("more", ["", "scroll = no\n"])
def test_the_last_line_stays_clear_of_the_caption_and_buttons(site, more):
    site.configure(f"button = On -> other\ncaption = Words\n{more}[scene other]\ntype = picture\n")
    site.show.write("index.md", "")
    covered_from = 50 + np.nonzero((site.play()[50:] < 250).any(axis=(1, 2)))[0].min()
    site.show.write("index.md", PROSE * 5 + "![](green.png)")
    picture = site.play("" if more else keys("End"), 0 if more else 1, *STILL)
    x, y, right, bottom = box_of(picture, GREEN)
    assert bottom <= covered_from and (right - x) / (bottom - y) == pytest.approx(2, abs=0.1)


def test_the_menu_and_back_come_down_within_reach(site):
    site.show.write("menu.md", "[![](green.png)](second.md)")
    site.show.write("index.md", PROSE * 9)
    site.configure("header = menu.md\n")
    low = *STILL, "--set", "show.reach=40%"
    assert box_of(site.play(), GREEN)[3] < HEIGHT * 0.2
    x, y, right, bottom = box_of(site.play("", 0, *low), GREEN)
    assert y > HEIGHT * 0.6 and bottom < HEIGHT
    on = tap((x + right) / 2 / WIDTH, (y + bottom) / 2 / HEIGHT)
    for gestures, page in (on, "second.md"), (on + tap(0.09, y / HEIGHT + 0.04, 0.4), "index.md"):
        site.play(gestures, 0.8, *low)
        assert site.status["page"] == page
    gestures = on + drag(0.6, 0.2).replace("0.1 down", "0.2 down")
    assert np.array_equal(site.play(gestures, 0.6, *low),
                          site.play(gestures, 0.6, *low, "--full-redraw"))


def test_links_that_no_scrolling_brings_within_reach_are_named(site):
    low = "--set", "show.reach=50%"
    high = "[One](second.md) [Two](scene:s) [Three](https://example.org)\n\n" + PROSE * 30
    site.show.write("index.md", high + "[Two again](scene:s)")
    assert site.show.check(*low).splitlines() == [
        'index.md:1: the link to "second.md" is out of reach, as is 1 more:'
        ' move it further down the page (a warning: the show still plays)']
    site.show.check(status=0)


def test_links_out_of_reach_count_once_each_however_many(site):
    low = "--set", "show.reach=20%", "--size", "1920x1080"
    for count, more in (3, 2), (700, 699):
        links = " ".join(f"[i](https://example.org/{number})" for number in range(count))
        site.show.write("index.md", f"[i](https://example.org/0) {links}\n\n" + PROSE * 30)
        assert f'example.org/0" is out of reach, as are {more} more' in site.show.check(*low)


def test_a_title_alone_makes_no_bar_at_the_bottom(site):
    site.show.write("index.md", PROSE * 30)
    low = site.play("", 0, *STILL, "--set", "show.reach=50%")
    assert np.array_equal(low, site.play("", 0, *STILL, "--set", "show.title="))


def test_the_label_under_a_linked_picture_follows_the_link(site):
    site.show.write("index.md", '[![](green.png "The label")](second.md)')
    picture = site.play()
    below = box_of(picture, GREEN)[3] + 2
    rows, columns = np.nonzero(picture[below:].max(axis=2) < 150)
    gesture = tap(columns.mean() / WIDTH, (below + rows.max()) / HEIGHT)
    assert site.page_after(gesture) == "second.md"


def test_pages_wear_the_shows_brand_and_stay_readable(show):
    show.write("a.md", "###### Label\n\n# Title\n\n<https://example.org/>")

    def play(brand, own="", gestures=""):
        show.write("show.ini", f"[show]\n{brand}\n[scene s]\ntype = site\npage = a.md\n{own}")
        return show.render(*STILL, size=SIZE, at=0.4, gestures=gestures)
    brand = "font = monospace\ntext = #0000ff\naccent = #ff0000"
    card = play(brand, "", keys("Tab", "Return"))
    assert where(card, BLUE).sum() > 200
    assert np.array_equal(card, play("", brand, keys("Tab", "Return")))

    light = play("text = #f4efe4")
    assert (light == (0xf4, 0xef, 0xe4)).all(axis=2).sum() > 200 and light[-1, 0].max() < 40
    assert play("text = #f4efe4", "text = #000000")[-1, 0].min() > 200
    assert play("text = #f4efe4", "background = #ffffff").min() < 40
    assert "show.ini:6: the show's text colour cannot be read" in show.check()
    assert "the text cannot be read" in show.check("--set", "s.text=#cccccc")


def test_in_a_zone_a_page_stands_on_what_is_beneath(site):
    site.show.write("blue.png", np.full((HEIGHT, WIDTH, 3), BLUE))
    site.show.write("menu.md", "[On](second.md)")
    site.show.write("index.md", PROSE * 9)
    site.show.write("show.ini", "[show]\ntitle = Museum\n[scene s]\ntype = picture\n"
                    "image = blue.png\n[zone z]\nat = 0.5 0.2 0.4 0.6\ntype = site\n"
                    "page = index.md\ntext = #00ffff\naccent = #ff0000\n")
    menu = "--set", "z.header=menu.md"
    for arguments in (), menu:
        picture = site.play(drag(0.7, 0.5).replace("0.9", "0.7"), 0.3, *arguments)
        assert (picture[..., 0] == 0).all() and (picture[..., 2] > 250).all(), "only ink is added"
        x, y, right, bottom = box_of(picture, (0, 255, 255))
        assert x > 240 and y >= 54 and right <= 432 and bottom <= 216
    gesture = keys("Tab", "Tab", "Return")
    assert box_of(site.play(gesture, 0.85, *menu), ACCENT) == (240, 54, 432, 216)
    assert np.array_equal(site.play(gesture, 1.2, *menu),
                          site.play(gesture, 1.2, *menu, "--full-redraw"))
    site.play("", 20)
    assert site.show.stats["frames_drawn"] <= 2


@pytest.mark.parametrize("homes, second, twin, page", [
    (("index.md", "fr/index.md"), "a/b.md", "fr/a/b.md", "fr/a/b.md"),
    (("index.md", "index.fr.md"), "b.md", "b.fr.md", "b.fr.md"),
    (("home-en.md", "home-es.md"), "b-en.html", "b-es.md", "b-es.md"),
    (("en/index.md", "fr/index.md"), "en/b.md", "fr/other.md", "fr/index.md")])
def test_another_language_opens_the_same_page_at_the_same_place(site, homes, second, twin, page):
    site.show.write("show.ini", "[show]\nlanguages = en, fr\ntransition = none\n[scene s]\n"
                    f"type = site\npage = {homes[0]}\npage[fr] = {homes[1]}\n"
                    "[zone flag]\nat = 0.8 0 0.2 0.2\ngo = language\n")
    for name, text in zip((*homes, second, twin),
                          (f"[On](/{second})", "Accueil", PROSE * 9, PROSE * 14)):
        site.show.write(name, text)
    site.play(tap(0.08, 0.13) + keys("End", start=0.3) + tap(0.9, 0.1, 1.2), 1.5, *STILL)
    assert (site.status["language"], site.status["page"]) == ("fr", page)
    assert site.status["scroll"] == site.status["site"]["scroll_end"]
    assert site.status["site"]["history"] == (page == twin) == (site.status["scroll"] > 0)
