"""Tiles, hot spots and pins, and the focus that moves among them."""
import random

import numpy as np
import pytest
from widgets import SIZE, Script, bounds, coloured, contrast

GREY, BLUE, DARK, ACCENT = (128, 128, 128), (0, 0, 128), (19, 21, 26), (255, 199, 87)
PIN, ELSEWHERE = (200, 120), (700, 300)


def write(show, zones, scene="", head="", others=6):
    show.write("grey.png", np.full((48, 80, 3), 128))
    show.write("show.ini", f"[show]\ntransition = none\n{head}\n"
                           f"[scene menu]\ntype = picture\nimage = grey.png\n{scene}\n{zones}\n" +
               "".join(f"[scene s{i}]\ntype = picture\n" for i in range(others)))


def tiles(count, keys="", columns=3):
    """Each is 160 by 120 pixels, with no gap between them."""
    return "".join(f"[zone t{i}]\nat = {i % columns * 20}%, {i // columns * 25}%, 20%, 25%\n"
                   f"type = picture\nbackground = #000080\ngo = s{i}\n{keys}\n"
                   for i in range(count))


def middle(tile, columns=3):
    return tile % columns * 160 + 80, tile // columns * 120 + 60


def pin(keys="caption = Signed in 1874", on="0.25, 0.25", name="pin"):
    return f"[zone {name}]\non = {on}\n{keys}\n"


def scene_after(show, script, *arguments):
    script.play(show, *arguments, settle=0.05)
    return show.stats["status"]["scene"]


def card_in(picture):
    """Its bounds, or None."""
    plate = coloured(picture, DARK, 0)
    rows = plate.sum(axis=1) > 40
    rows &= np.cumsum(rows & ~np.roll(rows, 1)) == 1  # not those of a button's label further down
    plate &= rows[:, None] & (plate.sum(axis=0) > 14)
    return bounds(plate) if plate.any() else None


@pytest.mark.parametrize("script, scene", [
    (Script().tap(middle(4)), "s4"),
    (Script().hover(middle(1)).add("press").add("release"), "s1"),
    (Script().touch("down", (10, 10), 1).tap(middle(0)), "s0"),
    (Script().drag(middle(0), middle(3)), "menu"),
    (Script().touch("down", middle(0)).add("cancel 0"), "menu"),
    (Script().keys("Tab", "Tab", "space"), "s1"),
    (Script().keys("Left", "Return"), "s0"),
    (Script().keys("Right", "Right", "Right", "Right", "Down", "Left", "Return"), "s4"),
    (Script().keys("Down", "Down", "Tab", "Up", "Return"), "s1"),
    (Script().keys("Down", "Down", "Down", "Return"), "s5"),
    (Script().keys("Down", "Down", "Down", "Up", "Up", "Return"), "s2"),
    (Script().keys("Down").tap(ELSEWHERE).keys("Return"), "menu"),
], ids=["tap", "click", "stuck-finger", "stroke", "cancel", "tab", "first-arrow", "along-rows",
        "arrows-and-tab", "to-a-button", "from-a-button", "a-touch-drops-the-focus"])
def test_what_presses_a_tile(show, script, scene):
    write(show, tiles(6), "button = Last -> s5")
    assert scene_after(show, script) == scene


def test_outside_a_menu_only_up_and_down_bring_the_focus(show):
    write(show, tiles(1).replace("s0", "s3"),
          head="[zone all]\nat = 80%, 0, 20%, 20%\ntype = picture\nbackground = #fff\ngo = s4")
    assert scene_after(show, Script().keys("Right")) == "s0"
    assert scene_after(show, Script().keys("Up", "Return")) == "s3"
    assert scene_after(show, Script().keys("Down", "Right", "Return")) == "s4"


def test_a_remote_works_the_panel(show):
    write(show, tiles(2), "panel = yes\neffects = ghost")
    by_touch = Script().tap((763, 37), (700, 269), (763, 37), (763, 37)).play(show)
    keys = Script().keys("Right", "Right", "Right", "Return", *["Down"] * 4, "Return")
    assert (keys.tap((600, 37)).play(show) == by_touch).all()


def test_ten_fingers_light_ten_tiles_in_the_next_frame_and_all_comes_to_rest(show):
    write(show, tiles(12, columns=4), others=12)
    rest, script = Script().play(show), Script().wait(0.1)
    for finger in range(10):
        script.touch("down", middle(finger, 4), finger).wait(-0.02)
    pressed = script.play(show, settle=0.017)
    assert not show.stats["unwarmed"]
    lit = [(pressed[y, x] - rest[y, x]).min() > 25 for x, y in (middle(i, 4) for i in range(12))]
    assert lit == [True] * 10 + [False] * 2
    for finger in range(10):
        script.add(f"cancel {finger}")
    assert (script.play(show, settle=0.3) == rest).all()
    drawn = show.stats["frames_drawn"]
    script.play(show, settle=5)
    assert show.stats["frames_drawn"] == drawn


def test_the_mouse_and_the_focus_ring_one_tile(show):
    write(show, tiles(6))
    focused = Script().keys("Right", "Right").play(show)
    left, top, right, bottom = bounds(coloured(focused, ACCENT))
    assert 160 <= left < 170 and top < 10 and 310 < right <= 320 and 110 < bottom <= 120
    hovered = Script().hover(middle(0)).hover(middle(5)).play(show)
    left, top, right, bottom = bounds((hovered != Script().play(show)).any(axis=2))
    assert 320 <= left < 330 and 120 <= top < 130 and 470 < right <= 480 and 230 < bottom <= 240


@pytest.mark.parametrize("background", ["#ffffff", "#000000"])
def test_a_label_lies_in_its_tile_and_reads(show, background):
    write(show, tiles(1, "caption = Impressionists and their Mediterranean").replace("#000080",
                                                                                     background))
    picture = Script().play(show)
    assert not show.stats["status"]["problems"]
    assert bounds(~coloured(picture, GREY, 0)) == (0, 0, 160, 120)
    left, top, right, bottom = bounds((picture[:120, :160] != picture[0, 0]).any(axis=2))
    assert left > 4 and right < 156 and top > 40 and bottom < 116
    words = picture[top + 4:bottom - 4, left + 6:right - 6].reshape(-1, 3)
    assert contrast(words.max(axis=0), words.min(axis=0)) > 7


def test_a_plain_tile_has_its_words_in_the_middle_and_no_plate(show):
    write(show, "[zone shop]\nat = 0, 0, 20%, 25%\nbackground = #ffffff\ncaption = Shop\ngo = s1")
    tile = Script().play(show)[:120, :160]
    left, top, right, bottom = bounds(coloured(tile, DARK))
    assert abs(left + right - 160) < 4 and abs(top + bottom - 120) < 12
    assert (tile[top:bottom, left:right] == 255).mean() > 0.3


def test_a_hot_spot_is_unseen_until_pressed_and_lets_a_stroke_paint(show):
    show.write("black.png", np.zeros((48, 80, 3)))
    show.write("white.png", np.full((48, 80, 3), 255))
    show.write("show.ini", "[scene a]\ntype = reveal\nimage = white.png\nbase = black.png\n"
                           "[zone door]\nat = 10%, 10%, 30%, 30%\ngo = b\n"
                           "[scene b]\ntype = picture\n")
    assert not Script().play(show).any() and show.stats["frames_drawn"] == 1
    assert "label" not in {each["shader"] for each in show.stats["passes"]}
    assert 10 < Script().touch("down", (100, 60)).play(show)[170, 300].max() < 60
    assert Script().drag((200, 120), (600, 120)).play(show)[120, 400].min() > 200
    assert show.stats["status"]["scene"] == "a"


@pytest.mark.parametrize("script, is_open", [
    (Script(), False),
    (Script().tap((221, 141)), True),
    (Script().tap(PIN, PIN), True),
    (Script().tap(PIN).wait(0.5).tap(PIN), False),
    (Script().tap(PIN).wait(0.1).tap(ELSEWHERE), False),
    (Script().tap(PIN).wait(0.1).drag(ELSEWHERE, (700, 200)), True),
    (Script().keys("Down", "Return"), True),
    (Script().keys("Down", "Return", "Escape"), False),
    (Script().tap(PIN).keys("Right"), False),
], ids=["rest", "corner", "double", "again", "elsewhere", "stroke", "keys", "escape", "arrow"])
def test_what_opens_a_card(show, script, is_open):
    write(show, pin())
    picture = script.play(show, settle=0.3)
    assert bool(card_in(picture)) == is_open
    assert coloured(picture[105:135, 185:215], ACCENT).sum() > 200


@pytest.mark.parametrize("on, at", [("0.99, 0.02", (792, 10)), ("0.2, 0.9", (160, 432)),
                                    ("0, 0, 1, 0.8", (400, 200))])
def test_a_card_is_whole_and_clear_of_the_finger_and_the_buttons(show, on, at):
    write(show, pin("caption = " + "Signed and dated. " * 8, on), "button = A wide button -> s0")
    left, top, right, bottom = card_in(Script().tap(at).play(show, settle=0.3))
    assert left > 5 and top > 5 and right < 795 and bottom < 475 and right - left > 250
    assert not (left - 20 < at[0] < right + 20 and top - 20 < at[1] < bottom + 20)
    assert bottom < 405 or right < 310


def test_a_card_lies_over_later_pins_and_leads_on(show):
    write(show, pin("caption = Signed in 1874\ngo = s2") + pin("go = s3", "0.375, 0.25", "under") +
          pin("caption = Another", "0.875, 0.625", "other"))
    picture = Script().tap(PIN).play(show, settle=0.3)
    assert show.stats["status"]["scene"] == "menu"
    assert not coloured(picture[100:140, 280:320], ACCENT).any()
    assert scene_after(show, Script().tap((300, 120))) == "s3"
    assert scene_after(show, Script().tap(PIN).wait(0.5).tap((300, 120))) == "s2"
    assert card_in(Script().tap(PIN, ELSEWHERE).play(show, settle=0.3))[1] > 250


def test_the_next_visitor_finds_no_card_and_no_focus(show):
    write(show, pin(), head="idle = 1s\n[zone all]\nat = 80%, 0, 20%, 20%\ncaption = Everywhere",
          others=0)
    rest = Script().play(show)
    for script in Script().tap(PIN), Script().tap((720, 40)), Script().keys("Tab", "Tab"):
        assert (script.play(show) != rest).any()
        assert (script.play(show, settle=2.5) == rest).all()


def test_a_pin_follows_the_crops_zoom(show):
    show.write("grey.png", np.full((48, 80, 3), 128))
    show.write("show.ini", "[scene a]\ntype = crop\nimage = grey.png\ncrop = 0, 0, 0.25, 0.5\n" +
               pin("caption = In", "0.125, 0.25") + pin("caption = Out", "0.3, 0.25", "out"))
    left, top, right, bottom = bounds(coloured(
        Script().keys("Return").play(show, settle=0.7), ACCENT))
    assert (left + right, top + bottom) == SIZE


def test_check_reads_a_card_that_nobody_has_opened(show):
    write(show, pin("caption = " + "word " * 900), others=0)
    assert "show.ini:10: a caption is too long" in show.check(status=None)


@pytest.mark.parametrize("script, scene", [
    (Script().tap((400, 429)).wait(0.15).tap((405, 425)), "s0"),
    (Script().tap((400, 429)).wait(0.35).tap((400, 429)), "s1"),
    (Script().tap((80, 60)).wait(0.15).tap((80, 60)), "s0"),
    (Script().tap((80, 60)).wait(0.1).tap((400, 429)), "s1"),
    (Script().keys("Page_Down").wait(0.05).keys("Page_Down"), "s1"),
], ids=["double", "deliberate", "tile", "elsewhere", "keys"])
def test_a_double_tap_is_one_step(show, script, scene):
    write(show, "", head="button = Next -> next\n[zone on]\nat = 0, 0, 20%, 25%\ngo = next")
    assert scene_after(show, script) == scene


def test_another_language_changes_words_and_targets_with_no_blank_frame(show):
    write(show, pin("caption = Signed\ncaption[fr] = Signé et daté en 1874"),
          "button = Français -> language\nbutton[fr] = Un -> s1\nbutton[fr] = Deux -> s2",
          "languages = en, fr")
    french = Script().tap(PIN).play(show, "--set", "show.language=fr", settle=0.5)
    script = Script().tap(PIN).wait(0.5).tap((400, 429))
    for settle in 0, 0.017, 0.034:
        assert coloured(script.play(show, settle=settle)[405:], (250, 247, 242)).sum() > 3000
    assert (script.play(show, settle=0.5) == french).all()
    assert scene_after(show, script.wait(0.5).tap((440, 429))) == "s2"


@pytest.mark.parametrize("seed", range(2))
def test_damage_is_complete_under_random_use(show, seed):
    write(show, tiles(3, "caption = A tile").replace("go = s", "go = menu\n;") +
          pin(on="0.3, 0.4") + pin(on="0.4, 0.45", name="near") +
          pin(on="0.5, 0.3, 0.3, 0.4", name="area"), "caption = Below")
    chance, script = random.Random(seed), Script()
    for _ in range(10):
        place = chance.choice([(240, 192), (320, 216), (500, 200), ELSEWHERE])
        script.tap(place).hover(middle(chance.randrange(3))).wait(chance.choice([0, 0.1]))
        script.keys(chance.choice(["Tab", "Up", "Down"]))
    assert (script.play(show, settle=0) == script.play(show, "--full-redraw", settle=0)).all()
