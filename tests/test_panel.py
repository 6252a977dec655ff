"""The control panel. What a finger sets must look exactly like the same value from the show."""
import colorsys
import random

import numpy as np
import pytest
from harness import Player, wait_for
from widgets import SIZE, Script, bounds, coloured

DARK, ACCENT, GREY = (19, 21, 26), (255, 199, 87), (128, 128, 128)
TOGGLE, NEXT_PAGE, BACK = (763, 37), (715, 37), (504, 37)
TRACK_LEFT, TRACK_RIGHT = 510.7, 756.3
GHOST_SIZE, GHOST_RIM, GHOST_FLAT = 130, (700, 221), (700, 269)
CARD = np.s_[30:350, 482:785]


@pytest.fixture
def ghost(show):
    show.write("show.ini", "[show]\nidle = 2s\n[scene a]\ntype = picture\nbackground = #808080\n"
                           "effects = ghost\npanel = yes\n")
    return show


@pytest.fixture
def plain(show):
    show.write("show.ini", "[scene a]\ntype = picture\nbackground = #808080\npanel = yes\n")
    return show


def opened():
    return Script().tap(TOGGLE)


def along(fraction, y):
    return TRACK_LEFT + fraction * (TRACK_RIGHT - TRACK_LEFT), y


def card_with(show, *assignments):
    return opened().play(show, *(f"--set=a.{text}" for text in assignments))[CARD]


def test_it_starts_as_a_button_and_needs_no_font(plain):
    picture = Script().play(plain, settle=1)
    assert bounds(~coloured(picture, GREY, 0)) == (739, 13, 787, 61)
    assert plain.stats["frames_drawn"] == 1
    assert "label" not in {each["shader"] for each in plain.stats["passes"]}
    assert (opened().tap(TOGGLE).play(plain) == picture).all()
    assert coloured(opened().play(plain, "--set", "a.panel=no"), GREY, 0).all()


def test_an_open_panel_comes_to_rest(plain):
    opened().play(plain, settle=0.3)
    drawn = plain.stats["frames_drawn"]
    opened().play(plain, settle=3)
    assert plain.stats["frames_drawn"] == drawn


@pytest.mark.parametrize("script, assignment", [
    (opened().drag(along(0.1, GHOST_SIZE), along(0.5, 400)), "ghost.size=0.16"),
    (opened().drag(along(0.1, GHOST_SIZE), (5, 400)), "ghost.size=0.02"),
    (opened().tap(GHOST_FLAT), "ghost.flat=yes"),
    (opened().tap(GHOST_FLAT, GHOST_RIM), "ghost.flat=yes"),
    (opened().tap(GHOST_RIM, (560, 85), BACK), "ghost.border=#ffd43b"),
    (Script().keys("Tab", "Return", "Down", "Right", "Right").tap((600, 37)), "ghost.size=0.128"),
], ids=["slider", "past-the-end", "check-box", "greyed", "swatch", "keyboard"])
def test_a_control_sets_its_key(ghost, script, assignment):
    card = script.play(ghost)[CARD]
    assert (card == card_with(ghost, assignment)).all()
    assert (card != card_with(ghost)).any()


def test_a_choice_steps_both_ways(show):
    show.write("a.png", np.full((48, 80, 3), 200))
    show.write("show.ini", "[scene a]\ntype = reveal\nimage = a.png\nbase = a.png\npanel = yes\n")
    assert (opened().tap((750, 85)).play(show)[CARD] == card_with(show, "paint=fade")).all()
    assert (opened().tap((615, 85)).play(show)[CARD] == card_with(show, "paint=spotlight")).all()


def test_the_colour_sliders_follow_the_formula(plain):
    script = opened().tap((700, 85), along(0.6, 200), along(0.5, 261), along(0.8, 322))
    expected = np.multiply(colorsys.hsv_to_rgb(0.6, 0.5, 0.8), 255)
    assert abs(script.play(plain)[400, 100] - expected).max() <= 1.5


def test_a_held_pointer_reaches_nothing_below(show):
    show.write("base.png", np.zeros((48, 80, 3)))
    show.write("paint.png", np.full((48, 80, 3), 255))
    show.write("show.ini", "[scene a]\ntype = reveal\nimage = paint.png\nbase = base.png\n"
                           "panel = yes\n")
    assert not opened().drag((600, 37), (100, 300)).play(show)[:, :470].any()
    assert opened().drag((200, 37), (100, 300)).play(show)[:, :470].any()


def test_changes_last_until_the_idle_reset(plain):
    script = opened().tap((700, 85), (512, 85))
    before = (plain.folder / "show.ini").read_bytes()
    assert (script.play(plain, "--set", "show.idle=1s")[400, 100] == 255).all()
    after = script.play(plain, "--set", "show.idle=1s", settle=2.5)
    assert bounds(~coloured(after, GREY, 0)) == (739, 13, 787, 61)
    assert (plain.folder / "show.ini").read_bytes() == before


def test_it_follows_ctl_set(ghost, tmp_path):
    expected = card_with(ghost, "ghost.size=0.25")
    (tmp_path / "open.txt").write_text(opened().text)
    with Player(tmp_path, ghost.folder, "--input", tmp_path / "open.txt", "--set", "show.idle=0",
                size=SIZE) as player:
        wait_for(lambda: coloured(player.screenshot()[CARD], DARK).mean() > 0.5)
        player.ctl("set", "a.ghost.size=0.25")
        wait_for(lambda: abs(player.screenshot()[CARD] - expected).max() <= 1)


def test_too_many_controls_come_in_pages(ghost):
    effects = "--set", "a.effects=ripple, fluid, ghost"
    first = opened().play(ghost, *effects)
    assert bounds(coloured(first, DARK, 0))[3] < SIZE[1]
    second = opened().tap(NEXT_PAGE).play(ghost, *effects)
    assert (first[CARD] != second[CARD]).any()
    by_key = Script().keys("Tab", "Return", "Page_Down").tap((600, 37)).play(ghost, *effects)
    assert (by_key[CARD] == second[CARD]).all()


def test_the_caption_steps_aside_only_while_it_must(show):
    show.write("show.ini", "[scene a]\ntype = picture\neffects = ripple\npanel = yes\n"
                           "caption = A caption that is nearly as wide as the whole screen\n")
    closed = Script().play(show)
    assert closed[400:, 490:].any()
    assert not opened().play(show)[:, 462:479].any()
    assert (opened().tap(TOGGLE).play(show) == closed).all()


@pytest.mark.parametrize("seed", range(3))
def test_damage_is_complete_under_random_use(show, seed):
    show.write("show.ini", "[scene a]\ntype = picture\nbackground = #406080\neffects = ghost\n"
                           "panel = yes\ncaption = Lead the ghost\nbutton = Stay -> back\n")
    chance, script = random.Random(seed), opened()
    for _ in range(12):
        places = [(chance.uniform(480, 790), chance.uniform(65, 440)) for _ in range(2)]
        script.drag(*places[:chance.randint(1, 2)]).hover(places[1])
        script.keys(chance.choice(["Tab", "Shift+Tab", "Up", "Down"]))
    assert (script.play(show, settle=0) == script.play(show, "--full-redraw", settle=0)).all()


@pytest.mark.parametrize("reach", [0.5, 0.2])
def test_every_control_is_within_reach(ghost, reach):
    """Page by page, down to the last slider of a colour."""
    row = round(SIZE[1] * (1 - reach))
    key = "--set", f"show.reach={reach}", "--set", "a.effects=", "--set", "show.idle=0"
    toggle, following = ((x, y + row) for x, y in (TOGGLE, NEXT_PAGE))
    colour = 600, row + (85 if reach == 0.5 else 48)
    script = Script()
    for places in (toggle, colour), (following,) * (2 if reach == 0.5 else 4):
        picture = script.tap(*places).play(ghost, *key)
        _, top, _, bottom = bounds(~coloured(picture, GREY, 0))
        assert row <= top and bottom < SIZE[1]
    brightest = (770, row + 104) if reach == 0.5 else (630, row + 60)
    assert (script.tap(brightest).play(ghost, *key)[0, 0] == 255).all()


def test_buttons_leave_room_for_an_opener_that_has_come_down(plain):
    plain.write("show.ini", "[show]\nreach = 20%\n[scene a]\ntype = picture\npanel = yes\n"
                            f"button = {'Wide ' * 14}-> a\n")
    assert bounds(coloured(Script().play(plain)[445:], (250, 247, 242)))[2] < 739


def test_a_narrow_zone_holds_its_whole_panel_and_its_button(show):
    show.write("show.ini", "[scene a]\ntype = picture\n[zone z]\nat = 0, 0, 20%, 100%\n"
                           "type = picture\nbackground = #808080\npanel = yes\n"
                           "button = Read on -> a\n")
    assert 0 < bounds(coloured(Script().tap((142, 18)).play(show), DARK, 0)[:300])[0] < 20
    assert not show.stats["status"]["problems"]


def test_dark_text_gets_a_light_card(ghost):
    card = opened().play(ghost, "--set", "show.text=#14284b", "--set", "show.accent=#a3123a")[CARD]
    assert coloured(card, (250, 247, 242)).mean() > 0.6
    assert coloured(card, (20, 40, 75)).sum() > 300 and coloured(card, (163, 18, 58)).sum() > 200
    assert not coloured(card, ACCENT).any()


def test_the_ghost_waits_for_its_colour_and_takes_it(ghost):
    keys = "--set", "a.ghost.linger=0.5s", "--set", "show.idle=0"
    script = Script().tap((200, 200), TOGGLE).wait(1.5).tap((700, 173), (608, 85))
    assert coloured(script.play(ghost, *keys)[:, :470], (255, 146, 43), 1).sum() > 1000
    assert coloured(script.tap(TOGGLE).play(ghost, *keys, settle=1.5)[:, :470], GREY, 0).all()
