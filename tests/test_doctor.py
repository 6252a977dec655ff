"""`vitrine doctor`, on copies of the files that each kernel gives a Raspberry Pi."""
import ctypes
import json
import os
import socket
import subprocess
import time

import pytest
from harness import BUILD, ROOT, Player, compile_c, vitrine, wait_for
from remote import free_port
from test_card import SSH_KEY
from test_service import BAD, GOOD, menu, page
from widgets import coloured

LINES = ("board player mode renderer clocks throttling planes decoder sound cec touch clock "
         "network").split()
BOARDS = {  # the model, its chip, and its clocks: CPU, GPU and core
    "pi3": ("Raspberry Pi 3 Model B Rev 1.2", "bcm2837", 1200, 300, 400),
    "pi4": ("Raspberry Pi 4 Model B Rev 1.4", "bcm2711", 1500, 500, 500),
    "pi5": ("Raspberry Pi 5 Model B Rev 1.0", "bcm2712", 2400, 910, 910)}
CPU = "sys/devices/system/cpu/cpu0/cpufreq"
HEAT = "sys/class/thermal/thermal_zone0/temp"
ALARM = "sys/class/hwmon/hwmon1/in0_lcrit_alarm"
TV = {"name": "HDMI-A-1", "connected": True, "modes": ["3840x2160@30", "1920x1080@60"],
      "choice": "1920x1080@60", "planes": 4, "plane_takes_video": True, "free": False,
      "rank": 7}
FINGERS = {"name": "ILITEK Multi-Touch", "kind": "touchscreen", "fingers": 10}
PLAYING = {"state": "playing", "output": "HDMI-A-1", "mode": "1920x1080@60", "quality": "full",
           "touch_devices": [FINGERS["name"]], "problems": []}


def devices(*outputs, inputs=(FINGERS,), problems=()):
    return {"cards": [{"outputs": outputs}] if outputs else [], "inputs": inputs,
            "problems": problems}


def playing(**changes):
    return {"status": {**PLAYING, **changes}}


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    return compile_c(ROOT / "tests/tools/mock-firmware.c", tmp_path_factory.mktemp("mock"),
                     "-shared")


class Pi:
    """A healthy board's files, and the facts that only a device could give."""

    def __init__(self, scratch, firmware, family, kernel):
        self.scratch, self.root = scratch, scratch / "root"
        self.env = {**os.environ, "LD_PRELOAD": str(firmware),
                    "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}
        model, chip, *self.clocks = BOARDS[family]
        self.files = {
            "proc/device-tree/model": model + "\0",
            "proc/device-tree/compatible": f"raspberrypi,{family[2]}-model-b\0brcm,{chip}\0",
            "proc/meminfo": "MemTotal:         927744 kB\nCmaTotal:         262144 kB\n",
            "proc/sys/kernel/osrelease": "6.12.47\n",
            "etc/os-release": 'PRETTY_NAME="Debian GNU/Linux 13 (trixie)"\nNAME="Debian"\n',
            **{f"{CPU}/{name}_freq": f"{self.clocks[0]}000\n"
               for name in ("scaling_cur", "scaling_max", "cpuinfo_max")},
            f"{CPU}/scaling_governor": "schedutil\n",
            "sys/kernel/debug/clk/fw-clk-v3d/clk_rate": f"{self.clocks[1]}000000\n",
            "sys/class/net/lo/carrier": "1\n", "sys/class/net/eth0/carrier": "1\n",
            "sys/class/net/eth0/device/uevent": "", HEAT: "51540\n"}
        self.door = "dev/vcio" if kernel == "pios" else None if family == "pi5" else "dev/vchiq"
        if kernel == "pios":
            self.files[ALARM] = "0\n"
            names = ["bcm2835-codec-decode", "bcm2835-codec-encode", "bcm2835-isp-output0"]
            for number, name in enumerate({"pi3": names, "pi4": names + ["rpivid"],
                                           "pi5": ["pispbe-input", "rpi-hevc-dec"]}[family]):
                self.files[f"sys/class/video4linux/video{10 + number}/name"] = name + "\n"
        elif family == "pi5":
            del self.files[HEAT]
        self.answer()
        self.facts = {
            "player": playing(), "devices": devices(TV), "renderer": {"gpu": "V3D 4.2"},
            "sound": {"card": "vc4hdmi0", "reason": "the screen's own"},
            "tv": {"device": "/dev/cec0", "power": "on"},
            "clock": {"time": "2027-01-02 12:00 GMT", "synchronised": True}}

    def answer(self, throttled="throttled=0x0", gpu=None):
        cpu, full, core = self.clocks
        if self.door:
            self.files[self.door] = (
                f"get_throttled:{throttled}\nmeasure_clock arm:frequency(48)={cpu}345728\n"
                f"measure_clock v3d:frequency(46)={gpu or full}000992\n"
                f"measure_clock core:frequency(1)={core - 1}987808\n")

    def write(self):
        for name, text in self.files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def run(self, *arguments, unit="", status=None, **options):
        self.write()
        (self.scratch / "facts.json").write_text(json.dumps({"facts": self.facts}))
        (self.scratch / "unit.ini").write_text(unit)
        return vitrine("doctor", "--root", self.root, "--facts", self.scratch / "facts.json",
                       "--unit", self.scratch / "unit.ini", *arguments, status=status,
                       env=self.env, **options)

    def checks(self, *arguments, **options):
        done = self.run("--json", *arguments, **options)
        self.report = json.loads(done.stdout)
        assert done.returncode == {"ok": 0, "fault": 1, "warning": 3}[self.report["verdict"]]
        return lines_of(self.report)


def lines_of(report):
    return {check["name"]: f"{check['verdict']}: {check['finding']} -> {check['advice']}"
            for check in report["checks"]}


def says(line, verdict, *phrases):
    return line.startswith(verdict + ":") and all(phrase in line for phrase in phrases)


@pytest.fixture
def pi(tmp_path, firmware):
    return lambda family="pi4", kernel="debian": Pi(tmp_path, firmware, family, kernel)


@pytest.mark.parametrize("family, kernel, decoders", [
    ("pi3", "debian", "no V4L2"), ("pi4", "debian", "no V4L2"),
    ("pi3", "pios", ": bcm2835-codec-decode ->"),
    ("pi4", "pios", ": bcm2835-codec-decode, rpivid ->"), ("pi5", "pios", ": rpi-hevc-dec ->")])
def test_a_healthy_board(pi, family, kernel, decoders):
    lines = pi(family, kernel).checks(status=0)
    model, _, cpu, gpu, core = BOARDS[family]
    assert list(lines) == LINES
    assert says(lines["board"], "ok", f"{model}, 906 MB, CMA 256 MB", "(trixie), Linux 6.12.47")
    assert says(lines["clocks"], "ok",
                f"CPU {cpu} MHz, GPU {gpu} MHz, core {core} MHz, as measured")
    assert says(lines["throttling"], "ok", "52 °C, the power supply is good")
    assert says(lines["decoder"], "ok", decoders)
    assert says(lines["network"], "ok", ": eth0 is up ->")


def test_debians_kernel_tells_little_of_a_pi_5(pi):
    lines = pi("pi5").checks(status=0)
    assert says(lines["clocks"], "ok", "GPU 910 MHz, as requested")
    assert says(lines["throttling"], "unknown", "no thermometer, undervoltage cannot be seen")


@pytest.mark.parametrize("bits, verdict, finding, advice", [
    (0x50005, "fault", "undervoltage now, slowed down now", "official power supply"),
    (0x50000, "warning", "undervoltage since the boot", "official power supply"),
    (0x20002, "fault", "the power supply is good, slowed down now", "too hot"),
    (0x60000, "warning", "slowed down since the boot", "has been too hot"),
    (0x80008, "ok", "soft limit", "")])
def test_the_firmwares_flags(pi, bits, verdict, finding, advice):
    board = pi("pi3")
    board.answer(f"throttled={bits:#x}")
    line = board.checks()["throttling"]
    assert says(line, verdict, finding, advice, f"{bits:#x}")
    assert ("hot" in line) == ("hot" in advice)


@pytest.mark.parametrize("answer", ["silence", 'error=2 error_msg="Invalid arguments"'])
def test_a_firmware_that_does_not_answer_is_not_taken_for_good_news(pi, answer):
    board = pi()
    board.answer(answer)
    assert says(board.checks()["throttling"], "unknown", "undervoltage cannot be seen")


def test_a_user_is_told_that_root_could_ask(pi):
    def obey_permissions():
        for capability in 1, 2:  # dropped for good, since they let root open any file
            ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)
    board = pi()
    board.write()
    board.files.clear()
    (board.root / "dev/vchiq").chmod(0)
    lines = board.checks(preexec_fn=obey_permissions, status=0)
    assert says(lines["throttling"], "unknown", "52 °C", "sudo vitrine doctor")


def test_a_user_gets_what_root_has_lately_left(pi):
    board = pi()
    board.answer("throttled=0x50005", gpu=250)
    board.write()
    relay = board.root / "run/vitrine-firmware/readings.json"
    relay.parent.mkdir(parents=True)
    with subprocess.Popen([BUILD / "vitrine-firmware", board.root], env=board.env) as root:
        try:
            wait_for(relay.exists)
        finally:
            root.kill()
    assert relay.stat().st_mode & 0o004
    del board.files["dev/vchiq"]
    (board.root / "dev/vchiq").unlink()
    lines = board.checks()
    assert says(lines["throttling"], "fault", "undervoltage now")
    assert says(lines["clocks"], "unknown", "GPU 250 MHz", "--bench")
    os.utime(relay, (0, time.time() - 600))
    assert says(board.checks()["throttling"], "unknown")


@pytest.mark.parametrize("family, files, unit, name, verdict, phrase", [
    ("pi4", {ALARM: "1\n"}, "", "throttling", "fault", "undervoltage now"),
    ("pi4", {HEAT: "82100\n"}, "", "throttling", "fault", "heatsink"),
    ("pi4", {HEAT: "warm"}, "", "throttling", "ok", "no thermometer"),
    ("pi4", {f"{CPU}/scaling_governor": "powersave\n"}, "", "clocks", "warning", "powersave"),
    ("pi4", {f"{CPU}/scaling_max_freq": "600000\n"}, "", "clocks", "warning", "600 of its 1500"),
    ("pi3", {"proc/meminfo": "CmaTotal:  65536 kB\n"}, "", "board", "warning", "cma="),
    ("pi3", {}, "[system]\nwifi-name = Staff", "network", "warning", "firmware is missing"),
    ("pi3", {"sys/class/net/wlan0/device/x": "", "sys/class/net/wlan0/phy80211/x": "",
             "sys/class/net/eth0/carrier": "0\n"},
     "[system]\nwifi-name = Staff", "network", "fault", "wifi-country"),
    ("pi3", {"sys/class/net/eth0/carrier": "0\n"}, "", "network", "ok", "has no cable"),
    ("pi3", {"sys/class/net/eth0/carrier": "0\n"}, "[remote]\nlisten = 8080", "network", "fault",
     "Plug in a cable")])
def test_faults_in_the_kernels_files(pi, family, files, unit, name, verdict, phrase):
    board = pi(family)
    board.files.update(files)
    assert says(board.checks(unit=unit)[name], verdict, phrase)


ABSENT = {"absent": "no player is running at /run/vitrine/control"}
CLIP = {"path": "gl", "decoder": "h264", "width": 1920, "height": 1080, "frames_shown": 200}
HOURS = "[hours]\nopen = 9:00-17:00\n"


@pytest.mark.parametrize("facts, unit, name, verdict, phrase", [
    ({"player": playing(state="empty")}, "", "player", "fault", "vitrine check"),
    ({"player": playing(mode="3840x2160@30")}, "", "mode", "warning", "Below 50 Hz"),
    ({"player": playing(mode="3840x2160@60")}, "", "mode", "warning", "mode = 1920x1080"),
    ({}, "[display]\nmode = 1280x720", "mode", "warning", "lacks display.mode's 1280x720"),
    ({"player": playing(state="waiting")}, "", "mode", "fault", "has not got this screen"),
    ({"player": ABSENT}, "", "mode", "ok", "would be 1920x1080@60 on HDMI-A-1"),
    ({"player": ABSENT}, "[display]\noutput = HDMI-A-2", "mode", "fault", "no screen on HDMI-A-2"),
    ({"player": ABSENT, "devices": devices({**TV, "rank": 0})}, "", "mode", "fault",
     "no screen"),
    ({"devices": devices({**TV, "phantom": True})}, "", "mode", "warning", "a guess"),
    ({"player": ABSENT, "devices": devices({**TV, "name": "VGA-1", "rank": 3}, TV)}, "",
     "mode", "ok", "on HDMI-A-1"),
    ({"player": ABSENT, "devices": devices()}, "", "mode", "fault", "vc4"),
    ({"player": ABSENT, "devices": devices(problems=["no permission to open /dev/dri/card0"])}, "",
     "mode", "unknown", "no permission"),
    ({"renderer": {"gpu": "llvmpipe", "software": True}}, "", "renderer", "fault", "render group"),
    ({"devices": devices({**TV, "plane_takes_video": False})}, "", "planes", "warning", "vc4"),
    ({"player": playing(video={**CLIP, "frames_dropped": 90})}, "", "decoder", "warning",
     "90 of 290"),
    ({"player": playing(video={**CLIP, "frames_dropped": 3})}, "", "decoder", "ok", "in software"),
    ({"sound": {"problem": "no such sound card"}}, "", "sound", "fault", "[sound]"),
    ({"player": playing(touch_devices=[])}, "", "touch", "fault", "input group"),
    ({"player": ABSENT, "devices": devices(TV, inputs=[])}, "[touch]\nexpected = yes", "touch",
     "fault", "USB cable"),
    ({}, "", "cec", "ok", "/dev/cec0, the TV is on"),
    ({}, "[display]\ncec = no", "cec", "ok", "turned off"),
    ({"tv": {"device": "/dev/cec0", "power": "standby"}}, "", "cec", "warning", "screen on"),
    ({"tv": {"device": "/dev/cec0", "power": "no answer"}}, HOURS, "cec", "warning", "its menu"),
    ({"tv": {"problem": "cannot open /dev/cec1"}}, "[display]\ncec = /dev/cec1", "cec", "fault",
     "cannot open"),
    ({"clock": {}}, HOURS, "clock", "fault", "The screen stays on"),
    ({"clock": {}}, "", "clock", "warning", "not set"),
    ({"clock": {"time": "12:00 UTC", "synchronised": True}}, HOURS, "clock", "warning", "timezone"),
    ({"network": {"links": [{"name": "eth0", "up": True}], "addresses": []}}, "", "network",
     "warning", "DHCP")])
def test_faults_that_devices_and_the_player_tell(pi, facts, unit, name, verdict, phrase):
    board = pi()
    board.facts.update(facts)
    assert says(board.checks(unit=unit)[name], verdict, phrase)


def test_the_text_pastes_well_and_says_what_the_json_does(pi):
    board = pi()
    board.answer("throttled=0x50005")
    board.facts["devices"] = devices(TV, inputs=[{**FINGERS, "name": "Touch\x1b[2J\nscreen"}])
    text = board.run(status=1).stdout
    assert max(map(len, text.splitlines())) <= 78 and "\x1b" not in text
    assert "throttling  FAULT" in text
    line = board.checks()["throttling"]
    assert line.removeprefix("fault: ") in " ".join(text.split())


def test_a_saved_report_is_judged_the_same_elsewhere(pi, tmp_path):
    board = pi()
    board.answer("throttled=0x50000")
    lines = board.checks()
    (tmp_path / "saved.json").write_text(json.dumps(board.report))
    again = vitrine("doctor", "--json", "--facts", tmp_path / "saved.json", status=3)
    assert lines_of(json.loads(again.stdout)) == lines


@pytest.mark.parametrize("nonsense",
                         [7, "text", [None, 7], {"status": {"mode": "@", "output": "x"}}])
def test_facts_of_any_shape_are_survived(pi, nonsense):
    board = pi()
    board.facts = dict.fromkeys("player unit board sensors devices decoders clock network sound "
                                "renderer tv bench".split(), nonsense)
    assert list(board.checks()) == LINES + ["speed"]


def test_bad_arguments(tmp_path):
    (tmp_path / "bad.json").write_text("{\n]")
    assert "bad.json:2" in vitrine("doctor", "--facts", tmp_path / "bad.json", status=2).stderr
    assert "not a folder" in vitrine("doctor", "--root", tmp_path / "none", status=2).stderr


def ask(*arguments):
    return lines_of(json.loads(vitrine("doctor", "--json", *arguments, status=None).stdout))


def test_with_no_player_and_with_one_that_does_not_answer(tmp_path):
    lines = ask("--socket", tmp_path / "none")
    assert list(lines) == LINES and says(lines["player"], "unknown", "no player is running")
    assert "cannot" not in lines["renderer"] and not lines["renderer"].startswith("unknown")
    with socket.socket(socket.AF_UNIX) as deaf:
        deaf.bind(str(tmp_path / "deaf"))
        deaf.listen()
        assert says(ask("--socket", tmp_path / "deaf")["player"], "fault", "does not answer")


def test_beside_a_player_it_tells_no_secret_and_draws_no_frame(show, tmp_path):
    show.write("show.ini", "[scene a]\ntype = picture\n")
    (tmp_path / "screen.conf").write_text(f"""
        [unit]
        pin = 73915582
        [remote]
        listen = {free_port()}
        password = hush and more
        mqtt = mqtt://127.0.0.1:{free_port()}
        mqtt-user = hushuser
        mqtt-password = hush broker
        hush:typed alone
        [system]
        wifi-name = hushnet
        wifi-password = hush wireless
        update-key = hush update phrase
        ssh-key = {SSH_KEY}
        """.replace("    ", ""))
    with Player(tmp_path, show.folder, "--unit", tmp_path / "screen.conf") as player:
        wait_for(lambda: "no connection" in str(player.status()["problems"]))
        assert "hush" in str(player.status()["problems"])
        player.ctl("notify", "")
        before = player.status()["frames_drawn"]
        lines = ask("--socket", player.socket)
        runs = [vitrine("doctor", "--socket", player.socket, *form, status=None)
                for form in ([], ["--json"])]
        assert player.status()["frames_drawn"] == before
    runs.append(vitrine("doctor", "--json", "--unit", tmp_path / "screen.conf", "--socket",
                        player.socket, status=None))
    for secret in "hush", "73915582", SSH_KEY.split()[1]:
        assert not any(secret in done.stdout + done.stderr for done in runs)
    assert says(lines["player"], "warning", "playing", "screen.conf:10 has a mistake",
                "no connection")
    assert says(lines["mode"], "ok", "320x180@60, headless") and "Wi-Fi" in lines["network"]
    assert "unit.ini has mistakes" in runs[-1].stdout


def test_the_bench_puts_the_model_beside_the_measure_and_reads_the_clocks(pi):
    board = pi()
    board.answer(gpu=250)
    board.facts["player"] = playing(mode="320x180@60")
    lines = board.checks("--bench", "--scene", "pond", "--seconds", 2)
    scene, = board.report["facts"]["bench"]["scenes"]
    assert (scene["name"], scene["quality"], scene["modelled_fps"]) == ("pond", "full", 60)
    assert scene["fps"] > 0 and 0 < scene["modelled_gpu_ms"] < 2
    assert says(lines["clocks"], "warning", "GPU 250 MHz", "under load", "v3d_freq_min=500")
    assert "320x180, off-screen" in lines["speed"] and "systemctl stop" in lines["speed"]

    board.facts["bench"] = {"paced": True, "scenes": [{**scene, "fps": 24}]}
    text = board.run(status=3).stdout
    assert text.splitlines()[-1].split()[:3] == ["pond", "24.0", "60.0"]
    assert "model is wrong" in text


def test_a_bench_that_fails_is_a_fault(pi):
    assert says(pi().checks("--bench", "--scene", "none")["speed"], "fault", "did not finish")


def test_the_service_menu_shows_the_report_worst_first(show):
    show.write("show.ini", "[scene a]\ntype = picture\nbackground = #0000c8\n")
    (show.scratch / "unit.ini").write_text(
        "[unit]\npin = 4821\n[sound]\noutput = absent\n[touch]\nexpected = yes\n"
        "[system]\nwifi-name = Staff\n")
    unit, report, back = ("--unit", show.scratch / "unit.ini"), (625, 45), (730, 45)
    first = menu().tap(report).play(show, *unit)
    verdicts = first[:, 105:185]
    assert page(first) == "menu" and coloured(verdicts[78:105], BAD, 30).any()
    more = menu().tap(report, report).play(show, *unit)[:, 105:185]
    assert coloured(more, GOOD, 30).any() and not coloured(more, BAD, 30).any()
    assert page(menu().tap(report, back, back).play(show, *unit)) == "show"
