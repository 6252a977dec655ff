"""Fingers, mice, keys and buttons through evdev, and what they do to the scanout."""
import numpy as np
import pytest
from clips import encode, number_of, numbered
from harness import Show
from vm.inputs import Buttons, Mouse, Touchscreen
from vm.machine import Machine, wait_for
from vm.player import GuestPlayer, compiled_shaders, near, needs_vm, pixel

pytestmark = [needs_vm, pytest.mark.xdist_group("vm-visitors")]

SIZE = 400, 240
GREY, BLUE, GREEN, MAGENTA = (128, 128, 128), (20, 40, 200), (20, 180, 60), (255, 0, 255)
QUARTERS = np.array([[(220, 40, 40), (40, 200, 60)], [(40, 60, 220), (230, 220, 50)]])
STRIPES = np.tile(np.arange(400)[:, None] // 8 % 2 * 160 + 40, (240, 1, 3))
KEY_F1, BTN_0, BTN_TRIGGER = 59, 0x100, 0x120
PAINTINGS = "turn0", "turn90", "turn180", "turn270", "digitiser", "fingers", "replugged"

SCENES = """
    [show]
    transition = none
    idle = 0
    fit = cover
    [scene door]
    type = picture
    background = #1428c8
    button = Enter -> room
    key = F1
    [scene room]
    type = picture
    background = #14b43c
    key = BTN_0
    [scene pond]
    type = picture
    image = stripes.png
    effects = ripple
    key = BTN_TRIGGER
    [scene haunt]
    type = picture
    background = #1428c8
    effects = ghost
    ghost.flat = yes
    ghost.color = #ff00ff
    ghost.linger = 1h
    panel = yes
    [scene site]
    type = site
    page = index.md
    [scene clip]
    type = video
    video = clip.mp4
    fit = contain
    """
PAINTING = """
    [scene %s]
    type = reveal
    image = quarters.png
    base = grey.png
    edge = soft
    radius = 0.15
    """


@pytest.fixture(scope="module")
def vm(tmp_path_factory):
    with Machine(tmp_path_factory.mktemp("vm"), SIZE) as machine:
        show = Show(machine.share)
        show.write("quarters.png", QUARTERS.repeat(100, axis=0).repeat(100, axis=1))
        show.write("grey.png", np.full((200, 200, 3), GREY))
        show.write("stripes.png", STRIPES)
        show.write("magenta.png", np.full((60, 400, 3), MAGENTA))
        show.write("index.md", "[![Second](magenta.png)](second.md)\n\n"
                   + "A paragraph to scroll past.\n\n" * 40 + "[Third](third.md)\n")
        show.write("second.md", "# Second\n\n[Fourth](fourth.md)\n")
        show.write("third.md", "# Third\n\n[Home](index.md)\n")
        show.write("fourth.md", "# Fourth\n\n[Home](index.md)\n")
        encode(show.folder / "clip.mp4", numbered(200), "-f", "lavfi", "-i", "sine=d=6",
               "-pix_fmt", "yuv420p")
        show.write("show.ini", SCENES + "".join(PAINTING % name for name in PAINTINGS))
        (machine.share / "unit.ini").touch()
        with compiled_shaders(machine, "visitors"):
            yield machine


@pytest.fixture(scope="class")
def player(vm, request):
    with GuestPlayer(vm, "--set", "display.quality=full", *request.cls.arguments) as playing:
        playing.wait_for_scanout(lambda picture: near(picture[0, 0], BLUE))
        yield playing


@pytest.fixture
def screen(vm, player):
    with Touchscreen(vm) as device:
        player.wait_for_status(lambda status: status["touch_devices"] == [device.name])
        yield device


@pytest.fixture
def upright(player):
    yield
    player.ctl("set", "display.rotate=0")
    player.ctl("set", "touch.rotate=0")


def centre_of(mask):
    """In fractions of the screen."""
    rows, columns = np.nonzero(mask)
    return (columns.mean() + 0.5) / SIZE[0], (rows.mean() + 0.5) / SIZE[1]


def door_button(player):
    player.go_to("door")
    return centre_of(~near(player.wait_for_scanout(
        lambda picture: 0.7 < near(picture, BLUE).mean() < 0.99), BLUE, 40))


def page_at_rest(player, page):
    return player.wait_for_status(lambda status: status.get("page") == page
                                  and status["site"]["settled"])


class TestPlaying:
    arguments = "--unit", "/share/unit.ini"  # with /dev/null, `configure` is refused

    @pytest.mark.parametrize("degrees", [0, 90, 180, 270])
    def test_a_finger_paints_under_itself_at_every_rotation(self, player, screen, upright, degrees):
        player.ctl("set", f"display.rotate={degrees}")
        player.go_to(f"turn{degrees}")
        player.wait_for_scanout(lambda picture: near(picture, GREY).all())
        screen.drag((0.15, 0.25), (0.85, 0.25))
        left, right = np.rot90(QUARTERS, -degrees // 90)[0]
        picture = player.wait_for_scanout(lambda picture: near(pixel(picture, 0.85, 0.25), right))
        assert near(picture[60, 60:190], left).all() and near(picture[60, 210:340], right).all()
        assert near(picture[150:], GREY).all()

    def test_a_touchscreen_replugged_while_rotated_still_turns(self, vm, player, upright):
        player.command("configure", "display.rotate=90")
        player.go_to("replugged")
        turned = np.rot90(QUARTERS, -1)
        for x, y in (0.2, 0.25), (0.8, 0.75):
            with Touchscreen(vm) as screen:
                player.wait_for_status(lambda status: status["touch_devices"] == [screen.name])
                screen.tap(x, y)
                player.wait_for_scanout(
                    lambda picture: near(pixel(picture, x, y), turned[int(2 * y), int(2 * x)]))
            player.wait_for_status(lambda status: status["touch_devices"] == [])
        picture = vm.scanout()
        assert near(pixel(picture, 0.8, 0.25), GREY) and near(pixel(picture, 0.2, 0.75), GREY)
        player.command("configure", "reset", "display.rotate")

    def test_a_digitiser_mounted_across_its_panel(self, player, screen, upright):
        player.ctl("set", "touch.rotate=90")
        player.go_to("digitiser")
        player.wait_for_scanout(lambda picture: near(picture, GREY).all())
        screen.tap(0.25, 0.2)
        picture = player.wait_for_scanout(
            lambda picture: near(pixel(picture, 0.8, 0.25), QUARTERS[0, 1]))
        assert centre_of(~near(picture, GREY)) == pytest.approx((0.8, 0.25), abs=0.02)

    def test_ten_fingers_paint_at_once(self, player, screen):
        player.go_to("fingers")
        places = [(x, y) for x in (0.08, 0.27, 0.46, 0.7, 0.92) for y in (0.2, 0.8)]
        screen.touch(dict(enumerate(places)))
        picture = player.wait_for_scanout(lambda picture: all(
            near(pixel(picture, x, y), QUARTERS[int(2 * y), int(2 * x)]) for x, y in places))
        assert near(picture[120], GREY).all()
        screen.touch(dict.fromkeys(range(10)))

    def test_a_touchscreen_pulled_mid_stroke_clicks_nothing(self, vm, player, screen):
        x, y = door_button(player)
        before = player.status()["touches_today"]
        screen.drag((x, y), (x + 0.002, y), steps=1, lift=False)
        player.wait_for_status(lambda status: status["touches_today"] > before)
        screen.unplug()
        assert player.wait_for_problem("the touchscreen is missing")["touch_devices"] == []
        player.ctl("set", "touch.rotate=0")  # answered once any change of scene is over
        assert player.status()["scene"] == "door"
        with Touchscreen(vm, "Another name") as other:
            status = player.wait_for_status(lambda status: status["touch_devices"])
            assert status["touch_devices"] == ["Another name"] and status["problems"] == []
            other.tap(x, y)
            player.wait_for_scanout(lambda picture: near(picture, GREEN).all())

    def test_a_mouse_reaches_every_corner_of_a_turned_screen(self, vm, player, upright):
        player.ctl("set", "display.rotate=90")
        player.go_to("room")
        with Mouse(vm) as mouse:
            # Turned clockwise, the visitor's top left is the panel's top right.
            for x, y, corner in (-1, -1, (1, 0)), (1, -1, (1, 1)), (1, 1, (0, 1)), (-1, 1, (0, 0)):
                def cursor_is_there(picture):
                    mouse.move(-x * 3, -y * 3)
                    mouse.move(x * 400, y * 400)
                    mouse.move(-x * 3, -y * 3)
                    cursor = ~near(picture, GREEN)
                    return cursor.any() and centre_of(cursor) == pytest.approx(corner, abs=0.08)
                player.wait_for_scanout(cursor_is_there)
        player.wait_for_scanout(lambda picture: near(picture, GREEN).all())

    def test_a_tablet_clicks_where_it_points(self, vm, player):
        vm.point(*door_button(player))
        vm.button(True)
        vm.button(False)
        player.wait_for_scene("room")

    def test_keys_and_wired_buttons_call_their_scenes(self, vm, player):
        player.go_to("room")
        for code, scene in (KEY_F1, "door"), (BTN_0, "room"), (BTN_TRIGGER, "pond"):
            with Buttons(vm, code) as buttons:
                wait_for(lambda: buttons.press(code) or player.status()["scene"] == scene)

    def test_a_touch_ripples_the_scanout(self, player, screen):
        player.go_to("pond")
        # Not a scanout, which may hold a cursor that the touch then takes away.
        player.wait_for_scanout(lambda picture: near(picture, STRIPES, 30)[:, :160].all())
        screen.drag((0.2, 0.4), (0.3, 0.6), steps=3)
        picture = player.wait_for_scanout(
            lambda picture: not near(picture, STRIPES, 30)[:, :160].all())
        assert centre_of(~near(picture, STRIPES, 30))[0] < 0.5

    def test_dragging_a_slider_changes_the_ghost(self, player, screen):
        def size():
            scene, = (scene for scene in player.ctl("scenes") if scene["current"])
            return float(next(control["value"] for control in scene["controls"]
                              if control["key"] == "haunt.ghost.size"))

        def area(picture):
            return near(picture[:, :200], MAGENTA).sum()

        player.go_to("haunt")
        toggle = centre_of(~near(player.wait_for_scanout(
            lambda picture: 0.9 < near(picture, BLUE).mean() < 0.999), BLUE, 40))
        screen.tap(0.25, 0.6)
        player.wait_for_scanout(lambda picture: area(picture) > 1000)
        screen.tap(*toggle)
        picture = player.wait_for_scanout(lambda picture: near(picture[:80, 260], BLUE).mean() < .3)
        small, usual = area(picture), size()
        # Only a slider answers a drag, so try each height of the panel.
        for y in np.arange(0.2, 0.9, 0.06):
            screen.drag((0.75, y), (0.95, y), steps=2)
            player.ctl("set", "touch.rotate=0")
            if size() != usual:
                break
        assert size() > 2 * usual
        player.wait_for_scanout(lambda picture: area(picture) > 3 * small)

    def test_a_swipe_scrolls_and_a_tap_follows_a_link(self, player, screen):
        player.go_to("site")
        page_at_rest(player, "index.md")
        link = centre_of(near(player.wait_for_scanout(
            lambda picture: near(picture, MAGENTA).sum() > 5000), MAGENTA))
        screen.drag((0.5, 0.9), (0.5, 0.1))
        player.wait_for_scanout(lambda picture: not near(picture, MAGENTA).any())
        assert page_at_rest(player, "index.md")["scroll"] > 100
        wait_for(lambda: screen.drag(link, (0.5, 0.98), steps=3)
                 or page_at_rest(player, "index.md")["scroll"] == 0)
        player.wait_for_scanout(lambda picture: near(pixel(picture, *link), MAGENTA))
        screen.tap(*link)
        page_at_rest(player, "second.md")
        player.wait_for_scanout(lambda picture: not near(picture, MAGENTA).any())

    def test_the_keyboard_alone_reaches_every_page(self, vm, player):
        def follow(page, key="tab"):
            while (focus := player.status()["site"]["focus"]) != page:
                vm.key(key)
                player.wait_for_status(lambda status: status["site"]["focus"] != focus)
            vm.key("ret")
            page_at_rest(player, page)

        player.go_to("room")
        player.go_to("site")
        player.wait_for_status(lambda status: "page" in status and status["site"]["settled"])
        if player.status()["page"] != "index.md":
            follow("fourth.md")
            follow("index.md")
        for page in "second.md", "fourth.md", "index.md":
            follow(page)
        follow("third.md", "shift-tab")
        vm.key("backspace")
        page_at_rest(player, "index.md")

    def test_a_held_key_repeats_and_a_wheel_scrolls(self, vm, player):
        player.go_to("site")
        vm.key("home")
        player.wait_for_status(lambda status: status.get("scroll") == 0)
        vm.key("down", down=[True])
        # Beyond where any single press of an arrow would scroll.
        player.wait_for_status(lambda status: status["scroll"] > SIZE[1])
        vm.key("down", down=[False])
        far = page_at_rest(player, "index.md")["scroll"]
        with Mouse(vm) as mouse:
            player.wait_for_status(lambda status: mouse.wheel(-1) or status["scroll"] < far)

    def test_a_clip_plays_and_holds_the_sound_card_until_the_screen_is_off(self, vm, player):
        def card():
            return vm.agent("read", "/proc/asound/card0/pcm0p/sub0/hw_params")

        vm.run("modprobe snd_dummy")
        player.go_to("clip")
        player.wait_for_scanout(lambda picture: picture[:10].max() == 0 and picture[120].min() > 90
                                and number_of(picture) > 5)
        wait_for(lambda: "rate: 48000" in card())
        video = player.status()["video"]
        assert (video["decoder"], video["sound"]) == ("h264", "on")
        player.go_to("room")
        assert "rate: 48000" in card()
        player.ctl("screen", "off")
        wait_for(lambda: card() == "closed")
        player.ctl("screen", "on")

    def test_the_governor_steps_down_when_frames_come_late(self, vm, player, screen):
        tiers = ["full", "light", "plain"]
        player.go_to("room")
        player.ctl("set", "display.quality=auto")
        first = tiers.index(player.go_to("pond")["quality"])
        # However fast the host, this leaves the player a few frames a second.
        brake = vm.start("trap 'kill -CONT {0}; exit' TERM; while :; do kill -STOP {0}; sleep 0.1;"
                         "kill -CONT {0}; sleep 0.01; done".format(player.job.pid))
        try:
            player.wait_for_status(lambda status: screen.drag((0.3, 0.5), (0.7, 0.5), steps=2)
                                   or tiers.index(status["quality"]) > first)
        finally:
            brake.stop()


class TestIdle:
    arguments = "--set", "show.idle=3s", "--set", "show.attract=door"

    def test_the_waking_tap_counts_where_the_scene_stays(self, player, screen):
        button = door_button(player)
        offsets = iter(np.random.default_rng(1).uniform(-0.02, 0.02, (10000, 2)))

        def enters_at_one_tap():
            before = player.wait_for_status(lambda status: status["state"] == "attract")
            screen.tap(*(button + next(offsets)))
            player.wait_for_status(lambda status: status["touches_today"] > before["touches_today"])
            return player.wait_for_status(lambda status: status["scene"] == "room"
                                          or status["state"] == "attract")["scene"] == "room"

        wait_for(enters_at_one_tap)

    def test_a_stuck_finger_does_not_hold_off_the_reset(self, player, screen):
        screen.touch({0: (0.2, 0.2)})
        player.wait_for_problem("a touch is stuck")
        player.go_to("room")
        player.wait_for_status(lambda status: (status["state"], status["scene"])
                               == ("attract", "door"))
        screen.touch({0: None})

    def test_nor_does_a_false_tap(self, player, screen):
        def while_tapping(condition):
            player.wait_for_status(lambda status: screen.tap(0.8, 0.2) or condition(status))

        while_tapping(lambda status: any("false tap" in line for line in status["problems"]))
        player.go_to("room")
        while_tapping(lambda status: (status["state"], status["scene"]) == ("attract", "door"))
