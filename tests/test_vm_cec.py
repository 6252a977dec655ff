"""HDMI-CEC on a real kernel. The TV is cec-follower on vivid's input, /dev/cec0; vivid's two
outputs are /dev/cec1 and /dev/cec2. What takes time, such as giving up, is in unit/cec.c."""
import json
import re

import pytest
from harness import Show
from vm.machine import HERE, Machine, wait_for
from vm.player import PLAYER, SETTINGS, GuestPlayer, compiled_shaders, needs_vm

pytestmark = [needs_vm, pytest.mark.xdist_group("vm-cec")]

SIZE = 400, 240
VIVID = " ".join(f"vivid.{option}" for option in (
    "n_devs=1", "node_types=0x101", "num_inputs=1", "input_types=3", "num_outputs=2",
    "output_types=3"))
AS_NOBODY = "setpriv --reuid nobody --regid nogroup --clear-groups"
WAKES = "IMAGE_VIEW_ON", "Changing state to on", "New active source: 1.0.0.0"


class Tv:
    """All that it tells comes from the TV's side of the bus."""

    def __init__(self, vm):
        self.vm, self.job, self.read = vm, None, 0

    def start(self, *options):
        self.stop()
        self.job = self.vm.start("exec stdbuf -oL cec-follower -d0 -s -m " + " ".join(options))
        self.read = 0
        self.sees("Initial Event")

    def stop(self):
        if self.job:
            print(self.job.log)
            self.job.stop()
        self.job = None

    def sees(self, *patterns):
        """Waits for each in turn, and returns all that was logged up to the last."""
        start = self.read
        for pattern in patterns:
            self.read += wait_for(lambda: re.search(pattern, self.job.log[self.read:])).end()
        return self.job.log[start:self.read]

    def skip(self):
        self.read = len(self.job.log)

    def says(self, *messages):
        return self.vm.run("cec-ctl -s -d0 --to 4 " + " ".join(messages))

    def plug(self, output):
        """vivid's first or second output, or None."""
        choice = 1 if output is None else 2 + output
        control = "hdmi_000_0_is_connected_to"
        # Now and then vivid resets the control just after it was set.
        wait_for(lambda: f": {choice}" in self.vm.run(
            f"v4l2-ctl -d0 -c {control}={choice}; sleep 0.1; v4l2-ctl -d0 -C {control}"))


@pytest.fixture(scope="module")
def vm(tmp_path_factory):
    with Machine(tmp_path_factory.mktemp("vm"), SIZE, heads=2, drivers="virtio_gpu vivid",
                 kernel=VIVID) as machine:
        Show(machine.share).write("show.ini", "[show]\ntransition = none\nidle = 0\n" + "".join(
            f"[scene {name}]\ntype = picture\n" for name in ("one", "two", "three")))
        machine.monitor(SIZE)
        machine.run("cec-ctl -s -d0 --tv")
        with compiled_shaders(machine, "cec"):
            yield machine


@pytest.fixture
def tv(vm):
    vm.run("rm -rf /run/player/vitrine /run/player/control*")  # a forced screen is remembered
    television = Tv(vm)
    television.plug(0)
    yield television
    television.stop()


def play(vm, cec, *arguments, **options):
    return GuestPlayer(vm, "--set", f"display.cec={cec}",
                       "--set", "unit.name=Café in the west wing", *arguments, **options)


def wait_for_tv(player, power, device="/dev/cec1"):
    return player.wait_for_status(lambda status: status["tv"] == dict(device=device, power=power))


def keys_of(vm):
    return re.findall(r" key (\w+)", (vm.share / "keys.txt").read_text())


def ask_doctor(vm, cec, through=""):
    (vm.share / "unit.ini").write_text(f"[display]\ncec = {cec}\n")
    vm.run(f"{SETTINGS} {through} {PLAYER} doctor --json --unit /share/unit.ini"
           " --socket /run/no-player >/share/doctor.json", None)
    return json.loads((vm.share / "doctor.json").read_text())["facts"]["tv"]


def is_free(vm, adapter):
    return re.search(r"^\tLogical Addresses *: 0", vm.run(f"cec-ctl -d {adapter}"), re.M)


def press(button, times=1):
    return f"--user-control-pressed ui-cmd={button} " * times


def test_a_day_with_a_tv(vm, tv):
    # As a technician leaves it: under another name, and with the remote going to the kernel's own
    # input device.
    assert "Allow RC Passthrough" in vm.run("cec-ctl -d1 --playback")
    assert "vivid-000-vid-out0" in vm.agent("read", "/proc/bus/input/devices")
    tv.start("--standby")
    with play(vm, "/dev/cec1", "--record", "/share/keys.txt") as player:
        tv.sees(*WAKES)
        player.wait_for_scene("one")
        tv.says(*(press(button) + "--user-control-released"
                  for button in ("right", "select", "left", "up", "back")))
        tv.says(press("down", 10))  # held, and never released
        tv.says(press("f2-red"))
        tv.sees(r"GIVE_DEVICE_POWER_STATUS.*\n.*ACTIVE_SOURCE")  # once more, when it has started
        wait_for_tv(player, "on")

        def sleeps_for_a_while():
            switches = f"grep -h ^voluntary_ctxt /proc/{player.job.pid}/task/*/status"
            before, after = vm.run(f"{switches}; echo; sleep 3; {switches}").strip().split("\n\n")
            return before == after
        wait_for(sleeps_for_a_while)

        assert ask_doctor(vm, "/dev/cec1") == {"device": "/dev/cec1", "power": "on"}
        answers = tv.says("--give-osd-name --give-device-power-status --give-audio-status",
                          "--menu-request menu-req=query --give-deck-status status-req=once",
                          "--request-active-source")
        for answer in ("name: Cafe in the we\n", "pwr-state: on", "reason: unrecognized-op",
                       "menu-state: activated", "deck-info: play", "phys-addr: 1.0.0.0"):
            assert answer in answers

        answers = tv.says("--routing-change orig-phys-addr=1.0.0.0,new-phys-addr=2.0.0.0",
                          "--request-active-source")
        assert "Rx, Timeout" in answers
        tv.skip()
        player.ctl("screen", "on")
        tv.sees("IMAGE_VIEW_ON", "New active source: 1.0.0.0")

        player.ctl("screen", "off")
        tv.sees(r"\(4 to 0\): STANDBY", "Changing state to standby")
        assert "pwr-state: standby" in tv.says("--give-device-power-status")
        tv.plug(None)
        wait_for_tv(player, "no cable")
        player.ctl("screen", "on")
        assert player.go_to("three")["problems"] == []
        tv.plug(0)
        tv.sees(*WAKES)

        tv.start("--ignore 4,all")
        player.ctl("screen", "on")
        wait_for_tv(player, "no answer")
        assert player.go_to("two")["problems"] == []
    keys = keys_of(vm)
    assert keys[:5] + keys[-1:] == ["Right", "Return", "Left", "Up", "BackSpace", "F2"]
    assert set(keys[5:-1]) == {"Down"} and 2 <= keys.count("Down") <= 10
    assert is_free(vm, "/dev/cec1")


def test_a_named_adapter_is_awaited_and_a_closed_unit_puts_the_tv_to_sleep(vm, tv):
    tv.start()
    vm.run("chmod -R o+rX /share/show; chmod 666 /dev/dri/card* /dev/input/event*")
    with play(vm, "/dev/tv", "--set", "hours.closed=01-01..12-31", through=AS_NOBODY) as player:
        assert player.wait_for_problem("cannot open /dev/tv")["tv"] is None
        vm.run("ln -s null /dev/tv")
        player.wait_for_problem("/dev/tv is not a CEC adapter")
        vm.run("chgrp video /dev/cec1; chmod 660 /dev/cec1; ln -sf cec1 /dev/tv")
        player.wait_for_problem('/dev/tv: join the group "video"')
        vm.run("chmod 666 /dev/cec1")
        assert "IMAGE_VIEW_ON" not in tv.sees("Changing state to standby")
        status = wait_for_tv(player, "standby", "/dev/tv")
        assert (status["state"], status["problems"]) == ("closed", [])


def test_auto_finds_the_port_of_a_tv_that_looks_unplugged(vm, tv):
    # The ports are crossed, so that taking the first adapter is wrong.
    vm.run("""mkdir /run/ports; cd /sys/class/drm
        echo 0 $(cat card0-Virtual-2/connector_id) >/run/ports/1
        echo 0 $(cat card0-Virtual-1/connector_id) >/run/ports/2""")
    ports = "env LD_PRELOAD=" + vm.compile(HERE / "cec-ports.c", "-shared")
    tv.plug(1)
    vm.monitor(None)
    vm.run("v4l2-ctl -d0 --get-edid file=/run/edid; v4l2-ctl -d0 --clear-edid")
    bus = vm.start("exec stdbuf -oL cec-ctl -s -d0 --monitor-all")
    wait_for(lambda: "Initial Event" in bus.log)
    with play(vm, "auto", through=ports) as player:
        player.wait_for_problem("no screen")
        wait_for(lambda: "(15 to 0): IMAGE_VIEW_ON" in bus.log)
        bus.stop()
        tv.start()
        vm.run("v4l2-ctl -d0 --set-edid file=/run/edid")
        vm.monitor(SIZE)
        tv.sees("New active source: 1.0.0.0")
        wait_for_tv(player, "on", "/dev/cec2")
        wait_for(lambda: "/dev/cec1" not in vm.run(f"ls -l /proc/{player.job.pid}/fd/", None))
    tv.start("--standby")
    assert ask_doctor(vm, "auto", ports) == {"device": "/dev/cec2", "power": "standby"}
    assert is_free(vm, "/dev/cec2") and "Changing state" not in tv.job.log


@pytest.mark.parametrize("cec, backend", [("no", "kms"), ("/dev/cec1", "headless")])
def test_the_tv_is_left_alone(vm, tv, cec, backend):
    tv.start()
    with play(vm, cec, "--backend", backend, "--size", "64x48") as player:
        player.ctl("screen", "off")
        assert player.status()["tv"] is None
        assert "/dev/cec" not in vm.run(f"ls -l /proc/{player.job.pid}/fd/", None)
    assert "Playback Device" not in tv.job.log
