"""Cards, screens, modes and the console, on a real kernel whose card0 has no KMS."""
import json
import shlex

import numpy as np
import pytest
from harness import Show
from vm.inputs import Buttons, Touchscreen
from vm.machine import HERE, Machine, wait_for
from vm.player import PLAYER, SETTINGS, SOCKET, GuestPlayer, compiled_shaders, near, needs_vm, pixel

pytestmark = [needs_vm, pytest.mark.xdist_group("vm-screens")]

SIZE = 400, 240
BLUE, GREEN, RED = (20, 40, 200), (20, 180, 60), (220, 30, 30)
KDGETMODE, KDGKBMODE, K_OFF = 0x4b3b, 0x4b44, 4
DRM_SET_MASTER, DRM_DROP_MASTER = 0x641e, 0x641f
CONNECTOR = "/sys/class/drm/card1-Virtual-1"
AS_NOBODY = "setpriv --reuid nobody --regid nogroup"


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    with Machine(tmp_path_factory.mktemp("vm"), SIZE, heads=2, drivers="vgem virtio_gpu") as vm:
        show = Show(vm.share)
        show.write("red.png", np.full((24, 40, 3), RED))
        show.write("green.png", np.full((24, 40, 3), GREEN))
        show.write("show.ini", """
            [show]
            transition = none
            idle = 0
            fit = cover
            [scene blue]
            type = picture
            background = #1428c8
            [scene green]
            type = picture
            background = #14b43c
            [scene paint]
            type = reveal
            image = red.png
            base = green.png
            edge = soft
            """)
        with compiled_shaders(vm, "screens"):
            yield vm


@pytest.fixture
def vm(booted):
    booted.monitor(None, head=1)
    booted.monitor(SIZE)
    return booted


def play(vm, *arguments, **options):
    return GuestPlayer(vm, "--set", "display.quality=full", *arguments, **options)


def filled(colour, size=SIZE):
    """Banners may lie over the middle of the top or the bottom."""
    def condition(picture):
        return picture.shape[1::-1] == size and near(picture, colour).mean() > 0.7 and all(
            near(picture[y, x], colour) for x in (0, -1) for y in (0, -1))
    return condition


def test_the_show_follows_a_television_through_its_day(vm):
    vm.monitor(None)
    with play(vm, "--scene", "paint") as player, Touchscreen(vm) as screen:
        assert player.wait_for_problem("no screen on Virtual-1, Virtual-2")["state"] == "waiting"
        vm.monitor((1024, 768))
        player.wait_for_scanout(filled(GREEN, (1024, 768)))
        vm.monitor(SIZE)
        player.wait_for_scanout(filled(GREEN))
        assert "Virtual-1 of /dev/dri/card1" in player.job.log

        screen.tap(0.5, 0.5)
        player.wait_for_scanout(lambda picture: near(pixel(picture, 0.5, 0.5), RED))
        vm.monitor(None)
        player.wait_for_problem("no screen")
        vm.monitor(SIZE)
        status = player.wait_for_status(lambda status: status["state"] == "playing")
        assert status["problems"] == []
        screen.tap(0.1, 0.5)
        picture = player.wait_for_scanout(lambda picture: near(pixel(picture, 0.1, 0.5), RED))
        assert near(pixel(picture, 0.5, 0.5), RED), "the paint did not last through standby"
        assert near(pixel(picture, 0.9, 0.5), GREEN)

        # Another screen stands in, and gives the show back.
        vm.monitor(None)
        vm.monitor((320, 200), head=1)
        player.wait_for_scanout(lambda picture: picture.shape[:2] == (200, 320)
                                and near(picture[0, -1], GREEN), head=1)
        vm.monitor(SIZE)
        player.wait_for_status(lambda status: status["output"] == "Virtual-1")


def test_a_screen_without_modes_a_refused_mode_and_busy_flips(vm):
    vm.monitor((800, 600), head=1)
    with vm.faults("no-modes", "first-mode", "busy") as strikes, play(vm, faulty=True) as player:
        player.wait_for_scanout(filled(BLUE, (800, 600)), head=1)
        assert "Virtual-2 refused 800x600" in player.job.log
        assert player.status()["mode"] == "800x600@60"  # the preferred one is at 75 Hz
        player.go_to("green")
        player.wait_for_scanout(filled(GREEN, (800, 600)), head=1)
        assert player.job.log.count("showing") == 1 and strikes("busy")


def test_a_named_output_and_mode(vm):
    vm.monitor((320, 200), head=1)
    with play(vm, "--set", "display.output=virtual-2", "--set", "display.mode=640x480") as player:
        player.wait_for_scanout(filled(BLUE, (640, 480)), head=1)
        assert player.status()["output"] == "Virtual-2"
        assert vm.agent("read", f"{CONNECTOR}/enabled") == "disabled"
    with play(vm, "--set", "display.output=HDMI-A-1") as player:
        player.wait_for_problem('no output "HDMI-A-1"; this unit has Virtual-1, Virtual-2')


def test_a_panel_beyond_the_gpu_gets_the_best_mode_that_fits(vm):
    vm.monitor((2560, 1600))
    with play(vm, "--like", "pi3", "--set", "display.mode=123x456") as player:
        player.wait_for_scanout(filled(BLUE, (1680, 1050)))
        player.wait_for_problem("no such mode of 123x456")


def test_a_large_screen_gets_1080p_from_a_pi_in_8_bits_and_the_range_that_is_set(vm):
    vm.monitor((2560, 1440))
    with vm.faults("deep-colour"), play(vm, "--like", "pi4", "--set", "display.range=limited",
                                        faulty=True) as player:
        player.wait_for_scanout(filled(BLUE, (1920, 1080)))
        assert player.status()["mode"] == "1920x1080@60"
        assert vm.agent("read", "/run/faults/deep-colour") == "max bpc=8;Broadcast RGB=2;"


def doctors_choice(vm):
    """What it says of the mode, with no player to ask."""
    vm.run(f"{SETTINGS} LD_PRELOAD={vm.compile(HERE / 'faults.c', '-shared')} {PLAYER} doctor"
           f" --json --socket {SOCKET} --unit /dev/null >/share/report.json", status=None)
    checks = json.loads((vm.share / "report.json").read_text())["checks"]
    return next(check["finding"] for check in checks if check["name"] == "mode")


def test_composite_video_is_used_only_when_named(vm):
    vm.monitor((320, 200), head=1)
    with vm.faults("composite"):
        with play(vm, faulty=True) as player:
            player.wait_for_scanout(filled(BLUE, (320, 200)), head=1)
            vm.monitor(None, head=1)
            assert player.wait_for_problem("no screen")["state"] == "waiting"
            assert player.job.log.count("showing") == 1
        assert "no screen" in doctors_choice(vm)
        with play(vm, "--set", "display.output=Composite-1", faulty=True) as player:
            player.wait_for_scanout(filled(BLUE))


def test_a_phantom_with_fallback_modes_gives_way_to_a_real_screen_for_good(vm):
    with vm.faults("phantom"):
        with play(vm, faulty=True) as player:
            player.wait_for_scanout(filled(BLUE, (1024, 768)))
            for _ in range(2):
                vm.monitor((320, 200), head=1)
                player.wait_for_scanout(filled(BLUE, (320, 200)), head=1)
                vm.monitor(None, head=1)
                player.wait_for_problem("no screen")
            assert player.job.log.count("on Virtual-1 of") == 1
        vm.monitor((320, 200), head=1)
        with play(vm, faulty=True) as player:
            player.wait_for_scanout(filled(BLUE, (320, 200)), head=1)
            assert "on Virtual-1 of" not in player.job.log
        assert "on Virtual-2" in doctors_choice(vm)


def test_drawing_in_software_is_a_problem_until_a_gpu_comes(vm):
    vm.run("mkdir /dev/away; mv /dev/dri/renderD* /dev/away")
    try:
        with play(vm, through="env -u GBM_ALWAYS_SOFTWARE") as player:
            status = player.wait_for_problem("drawing in software, which is slow: no GPU")
            assert status["software"]
            player.wait_for_scanout(filled(BLUE))
            vm.run("mv /dev/away/* /dev/dri; udevadm trigger /sys/class/drm/renderD*")
            wait_for(lambda: "starting again" in player.job.log)
            # QEMU's has no 3D, so that Mesa looks again is all that can be seen.
            player.wait_for_problem("Mesa has no driver for /dev/dri/renderD")
            player.wait_for_scanout(filled(BLUE))
            vm.run("udevadm trigger --settle /sys/class/drm/renderD*")
            player.go_to("green")
            assert player.job.log.count("starting again") == 1
    finally:
        vm.run("mv /dev/away/* /dev/dri; rmdir /dev/away", status=None)


def test_the_screen_is_switched_off_and_taken_away(vm):
    with play(vm) as player:
        player.wait_for_scanout(filled(BLUE))
        player.ctl("screen", "off")
        wait_for(lambda: vm.agent("read", f"{CONNECTOR}/enabled") == "disabled")
        player.ctl("screen", "on")
        wait_for(lambda: vm.agent("read", f"{CONNECTOR}/enabled") == "enabled")
        player.wait_for_scanout(filled(BLUE))

        vm.agent("card_ioctl", player.job.pid, DRM_DROP_MASTER)
        rival = vm.start("exec python3 -ISc 'card = open(\"/dev/dri/card1\", \"rb\");"
                         "print(\"open\", flush=True); import signal; signal.pause()'")
        wait_for(lambda: "open" in rival.log)
        player.ask("goto", "green")
        player.wait_for_problem("another program is using /dev/dri/card1")
        rival.stop()
        player.wait_for_scanout(filled(GREEN))

        def switches():
            status = vm.agent("read", f"/proc/{player.job.pid}/status")
            return [line for line in status.splitlines() if line.startswith("voluntary_ctxt")]

        def sleeps_for_a_while():
            before = switches()
            vm.run("sleep 3")
            return switches() == before
        wait_for(sleeps_for_a_while)


def test_the_console_hears_nothing_and_comes_back(vm):
    def console():
        return [vm.agent("read_ioctl", "/dev/tty1", mode) for mode in (KDGETMODE, KDGKBMODE)]

    vm.run(": > /dev/tty2; echo 1 > /proc/sys/kernel/sysrq")
    listener = vm.start("exec cat /dev/tty1")
    before = console()
    with play(vm) as player:
        player.wait_for_scanout(filled(BLUE))
        assert console() == [1, K_OFF]
        for chord in "x", "ret", "ctrl-c", "ctrl-alt-f2", "ctrl-alt-delete", "alt-sysrq-b", "right":
            vm.key(chord)
        player.wait_for_scanout(filled(GREEN))
        assert vm.agent("read", "/sys/class/tty/tty0/active") == "tty1"
    assert console() == before
    wait_for(lambda: not near(vm.scanout(), GREEN).any())
    for key in "o", "k", "ret":
        vm.key(key)
    assert wait_for(lambda: listener.log) == "ok\n"
    listener.stop()


def test_ctrl_c_ends_a_player_started_at_the_console(vm):
    with play(vm, through="</dev/tty1") as player:
        player.wait_for_scanout(filled(BLUE))
        vm.key("ctrl-c")
        assert player.job.wait() == 0


def test_missing_permissions_name_the_device_and_the_group(vm):
    # The checkout may lie in a home that others cannot enter; this changes only the guest's view.
    vm.run(shlex.join(["chmod", "o+rx", *map(str, (PLAYER, *PLAYER.parents))]))
    vm.run("chown -R nobody /run/player", status=None)
    # A host with no udev has no such group.
    vm.run("grep -q ^input: /etc/group || echo input:x:499: >>/etc/group")
    vm.run("chmod -R o+rX /share/show; chmod 660 /dev/dri/card* /dev/input/event*;"
           "chgrp video /dev/dri/card*; chgrp input /dev/input/event*")
    with play(vm, through=f"{AS_NOBODY} --clear-groups") as player:
        problem, = player.wait_for_problem("no permission")["problems"]
        assert '/dev/dri/card1: join the group "video"' in problem
        assert '/dev/input/event0: join the group "input"' in problem
        assert problem in player.job.log
    with play(vm, through=f"{AS_NOBODY} --groups video,input") as player:
        player.wait_for_scanout(filled(BLUE))
        vm.key("right")
        player.wait_for_scanout(filled(GREEN))
        assert player.status()["problems"] == []


def test_devices_lists_what_an_installer_needs(vm):
    with Touchscreen(vm), Buttons(vm, 0x100, 0x101):
        found = json.loads(vm.run(shlex.join([str(PLAYER), "devices", "--json"])))
        text = vm.run(shlex.join([str(PLAYER), "devices"]))
    card, = found["cards"]
    assert found["has_display"] and card["path"] == "/dev/dri/card1"
    assert [output["connected"] for output in card["outputs"]] == [True, False]
    assert card["outputs"][0]["modes"][0].startswith("400x240@")
    inputs = {device["kind"]: device for device in found["inputs"]}
    assert set(inputs) == {"keyboard", "absolute mouse", "touchscreen", "buttons"}
    assert inputs["touchscreen"]["fingers"] == 10
    assert inputs["buttons"]["keys"] == ["BTN_0", "BTN_1"]
    assert "Virtual-2: no screen" in text and "10 fingers, 4096x4096 steps" in text


def test_the_doctor_looks_beside_a_player_and_benches_on_a_free_screen(vm):
    def doctor(*arguments):
        vm.run(f"{SETTINGS} {PLAYER} doctor --json --socket {SOCKET} --unit /dev/null "
               f"{' '.join(arguments)} >/share/report.json", status=None)
        report = json.loads((vm.share / "report.json").read_text())
        return report["facts"], {check["name"]: check["finding"] for check in report["checks"]}

    with Touchscreen(vm), play(vm) as player:
        player.wait_for_scanout(filled(BLUE))
        before = player.status()["frames_drawn"]
        vm.run("mkdir -p /run/vitrine-firmware; cd /run/vitrine-firmware;"
               """echo '{"throttled": 5}' >readings.json""")
        _, found = doctor()
        weak = player.status()["undervoltage"]
        vm.run("rm -r /run/vitrine-firmware")
        assert weak and "undervoltage now" in found["throttling"]
        assert found["mode"].startswith("400x240@") and "on Virtual-1" in found["mode"]
        assert "1 in use" in found["planes"] and "10-finger" in found["touch"]
        assert player.status()["frames_drawn"] == before and filled(BLUE)(vm.scanout())
        assert player.job.log.count("showing") == 1
    bare = (f"--set fluid.{key}" for key in ("effects=", "caption=", "panel=no"))
    facts, found = doctor("--bench --scene fluid --seconds 0.5", *bare)
    assert found["mode"].startswith("would be 400x240@") and "on the CPU" in found["renderer"]
    assert found["speed"].startswith("1 of the demo's scenes at 400x240, on the screen")
    assert facts["bench"]["output"] == "Virtual-1"


def test_a_show_is_checked_beside_the_playing_one_installed_and_rolled_back(vm):
    new = Show(vm.share / "new")
    new.write("show.ini", "[scene new]\ntype = shader\nshader = new.frag\n")
    shader = "void mainImage(out vec4 c, vec2 at) { c = vec4(%s, 30., 30., 255.) / 255.; }\n"
    with play(vm) as player:
        player.wait_for_scanout(filled(BLUE))
        # Only a GL driver can find this fault.
        new.write("new.frag", shader % "crimson")
        assert "crimson" in player.command("install", "/share/new/show", status=1)
        assert filled(BLUE)(vm.scanout())

        new.write("new.frag", shader % "220.")
        player.command("install", "/share/new/show")
        player.wait_for_scanout(filled(RED))
        assert {"scene": "new", "source": "installed"}.items() <= player.status().items()
        player.command("rollback")
        player.wait_for_scanout(filled(BLUE))
        status = player.status()
        assert (status["scene"], status["source"], status["problems"]) == ("blue", "named", [])
        assert player.job.log.count("showing") == 1, "the player lost the card meanwhile"


def test_a_card_that_comes_late_is_used_and_one_that_goes_is_waited_for(vm):
    driver = "/sys/bus/virtio/drivers/virtio_gpu"
    name = vm.run(f"basename {driver}/virtio*").strip()
    vm.agent("write", f"{driver}/unbind", name)
    with play(vm) as player:
        player.wait_for_problem("no graphics card")
        vm.agent("write", f"{driver}/bind", name)
        player.wait_for_scanout(filled(BLUE))
        vm.agent("write", f"{driver}/unbind", name)
        wait_for(lambda: "starting again" in player.job.log)
        vm.agent("write", f"{driver}/bind", name)
        player.wait_for_scanout(filled(BLUE))
