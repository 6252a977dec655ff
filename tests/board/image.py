"""`make test-image`: the real arm64 image, in QEMU, with 512 MB."""
import hashlib
import json
import random
import re
import shutil
import socket
import ssl
import subprocess
import time

import numpy as np
import pytest
from editing import Editor, put
from harness import DEMO, RELEASE, ROOT, Show, read_png
from looks import measures
from machine import SIZE, Cable, Card, Fat, Machine, run, until
from PIL import Image

KEY = "heron by the east stair"
SCRIPTS = "/usr/lib/vitrine-card"
IMPORT = f"unshare --mount sh -c '{SCRIPTS}/import-drive && {SCRIPTS}/write-status'"
IMPORTED = "systemctl -q is-active vitrine-drive"
REPORTED = "systemctl -q is-active vitrine-status"


@pytest.fixture
def card(tmp_path):
    card = Card(tmp_path)
    yield card
    card.path.unlink()


def colours(number):
    return [40 + 9 * number, 200, 30], [30, 40 + 9 * number, 200]


def make_show(scratch, number, ballast=0):
    """A square on a background. The picture gives one colour and show.ini the other, and the
    square's top left quarter is white."""
    show, (square, background) = Show(scratch / f"show-{number}"), colours(number)
    picture = np.full((64, 64, 3), square)
    picture[:32, :32] = 255
    show.write("square.png", picture)
    show.write("show.ini", "[show]\nattract = none\n[scene one]\ntype = picture\nfit = contain\n"
               "image = square.png\nbackground = #%02x%02x%02x\n" % tuple(background))
    for index in range(ballast):
        show.write(f"{index}.bin", random.Random(f"{number} {index}").randbytes(500_000))
    show.write("sums", "".join(f"{hashlib.md5(path.read_bytes()).hexdigest()}  {path.name}\n"
                               for path in sorted(show.folder.iterdir())))
    return show.folder


def playing(machine, numbers, turned=False):
    """Which of these shows is on the screen, or None."""
    screen = machine.screen()
    if screen.shape[1::-1] != SIZE:
        return None
    white, square = (520, 280) if turned else (280, 520)
    seen = np.array([screen[200, white], screen[200, square], screen[240, 20]])
    return next((number for number in numbers
                 if np.abs(seen - [[255] * 3, *colours(number)]).max() <= 4), None)


def has_banner(machine, number):
    """Whether anything but the show's three flat colours is on the screen."""
    distances = np.abs(machine.screen()[:, :, None] - [[255] * 3, *colours(number)]).max(axis=3)
    return (distances.min(axis=2) > 30).mean() > 0.03


def is_same_drawing(screen, sketch):
    """In tone and in grain. Another release of librsvg shades the painting a few levels apart,
    which is enough to put each stroke beside its place."""
    return all(np.abs(ours - theirs).mean() < 4 for ours, theirs in zip(
        *(measures(Image.fromarray(rows.astype(np.uint8))) for rows in (screen, sketch))))


def make_stick(scratch, name, key, show):
    path = scratch / f"{name}.img"
    run("mkfs.vfat", "-C", path, 16384)
    Fat(path).put(show)
    Fat(path).write("update-key.txt", key)
    return path


def open_ports(machine):
    """Apart from the DHCP clients', and the time client's while it waits for its answer."""
    listening = machine.shell("ss -Hltunp | grep -v -e systemd-network -e systemd-timesyn", False)
    return set(re.findall(r":(\d+) ", listening))


@pytest.mark.parametrize("seed", [1, 2])
def test_ten_power_cuts(card, tmp_path, seed):
    """Each start has a new show on the drive. Its import is begun by hand, once the screen has been
    checked, and is cut at a random point; every third cut comes later, in play."""
    whole = "(cd $(vitrine ctl status | sed -n 's/^show  *//p') && md5sum --quiet -c sums)"
    chance, possible, duration = random.Random(seed), [], 0
    for number in range(1, 12):
        card.drive.replace_show(make_show(tmp_path, number, ballast=20))
        with Machine(card, "systemd.mask=vitrine-drive.service") as machine:
            if possible:
                shown = until(lambda: playing(machine, range(1, 12)), pause=3)
                assert shown in possible
                machine.shell(whole)
            else:
                machine.wait_until("systemctl -q is-active vitrine")
            if number == 11:
                break
            if number % 3 == 1:
                duration = float(machine.shell(f"TIMEFORMAT=%R; time {IMPORT}").split()[-1])
                possible = [number]
                machine.shell(f"sleep {chance.uniform(0, 3):.2f}")
            else:
                delay = chance.uniform(0.02, 1) * duration
                machine.shell(f"{IMPORT} & sleep {delay:.2f}")
                possible = [shown, number]
                print(f"cut {delay:.1f} s into an import of {duration:.1f} s, from show {shown}")


def test_a_new_card_plays_the_demo_as_an_appliance(card):
    def render(scene):
        run(RELEASE / "vitrine", "render", DEMO, "--scene", scene, "--size", "%dx%d" % SIZE,
            "-o", card.folder / "a.png")
        return read_png(card.folder / "a.png")

    menu, sketch = render("menu"), render("paint")
    with Machine(card):
        until(lambda: card.partition(4)[0], pause=0.01)
        assert card.partition(4)[0] == 0xda  # the power fails while the card is being divided

    with Machine(card, devices=["-device", "usb-tablet", "-device", "usb-kbd"]) as machine:
        def shows(picture):
            screen = machine.screen()
            return screen.shape == picture.shape and np.abs(screen - picture).mean() < 4
        until(lambda: shows(menu))
        machine.shell("systemctl is-system-running --wait")
        machine.shell("vitrine ctl goto paint")
        until(lambda: is_same_drawing(machine.screen(), sketch))
        unpainted = machine.screen()

        def painted():
            machine.point(0.3, 0.5)
            machine.send("btn", button="left", down=True)
            machine.point(0.7, 0.5)
            machine.send("btn", button="left", down=False)
            machine.point(0.99, 0.01)
            return np.abs(machine.screen() - unpainted)[220:260, 300:500].mean() > 20
        until(painted)

        machine.press("ctrl", "alt", "f2")
        for _ in range(10):
            machine.press("ctrl", "alt", "delete")
        time.sleep(5)
        assert machine.shell("cat /sys/class/tty/tty0/active") == "tty1"
        assert machine.shell("systemctl is-system-running") == "running"
        assert machine.shell("cat /sys/class/vtconsole/*/name") == "(S) dummy device"  # no text
        assert not machine.shell("grep -l getty /proc/*/comm", check=False)
        assert machine.shell("findmnt -no OPTIONS /").startswith("ro")
        assert machine.shell("findmnt -no FSTYPE /var") == "ext4"
        assert not machine.shell("find /var/log -type f -size +0; grep '^[^:]*:[^!*]' /etc/shadow",
                                 check=False)
        assert open_ports(machine) == set()
        player = machine.shell("systemctl show -P MainPID vitrine")
        status = machine.shell(f"stat -c %U /proc/{player}; cat /proc/{player}/status")
        assert status.startswith("vitrine\n")
        assert re.search(r"CapBnd:\s+0+\n.*NoNewPrivs:\s+1\nSeccomp:\s+2", status, re.S)

        print(machine.shell("systemd-analyze critical-chain vitrine.service | cat; free -m;"
                            f" grep -w Pss /proc/{player}/smaps_rollup; df -m / /var"))
        memory = machine.shell("cat /proc/meminfo")
        assert int(re.search(r"MemAvailable:\s+(\d+)", memory)[1]) > 200_000

        machine.shell(f"kill -STOP {player}")
        machine.wait_until("[ $(systemctl show -P NRestarts vitrine) = 1 ]")
        until(lambda: shows(menu))

    _, start, size = card.partition(3)
    assert card.partition(4) == (0x83, start + size, (4 << 30) - start - size)
    free = re.search(r"([\d ]+) bytes free", run("mdir", "-i", card.drive.where))[1]
    assert int(free.replace(" ", "")) > 1.5e9
    run("dd", f"if={card.path}", f"of={card.folder}/drive", "bs=4M", f"skip={start >> 22}",
        f"count={size >> 22}", "conv=sparse", "status=none")
    run("fsck.vfat", "-n", card.folder / "drive")
    assert "no mistakes" in card.drive.read("STATUS.txt")
    print(status := card.drive.read("STATUS.txt"))
    assert re.search(r"^mode +ok .*Virtual-1", status, re.M) and "Wi-Fi: off" in status


def test_the_image_has_no_identity(card):
    root = f"{card.path}?offset={card.partition(2)[1]}"
    assert run("debugfs", "-R", "cat /etc/machine-id", root) == ""
    names = "".join(run("debugfs", "-R", f"ls {folder}", root) for folder in ("/etc", "/etc/ssh"))
    assert "sshd_config" in names and not re.search(r"\b(ssh_host|apt\b|hostname)", names)
    assert run("debugfs", "-R", "ls -p /var", root).count("/\n") == 2  # "." and ".."


def test_the_drive_and_sticks_change_the_show(card, tmp_path):
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "id")
    card.drive.replace_show(make_show(tmp_path, 1))
    card.drive.write("unit.ini", f"""\ufeff[unit]
        name = Salle Émile 7
        [display]
        rotate = 90
        [hours]
        timezone = Asia/Tokyo
        [system]
        update-key = {KEY}
        ssh-key = {(tmp_path / "id.pub").read_text()}""".replace("\n", "\r\n"))
    cable = Cable(tmp_path, "tcp", 22)
    with Machine(card, devices=cable.devices) as machine:
        until(lambda: playing(machine, [1], turned=True))
        machine.shell("systemctl is-system-running --wait")
        machine.wait_until("ip -4 address | grep -q dynamic")
        assert open_ports(machine) == {"22"}
        assert run("ssh", "-F", "none", "-i", tmp_path / "id", "-p", cable.port,
                   "-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=no",
                   "-o", "UserKnownHostsFile=/dev/null",
                   "root@127.0.0.1", "uname -n; date +%Z") == "salle-emile-7\nJST\n"

        stick = make_stick(tmp_path, "strange", "another museum's key", make_show(tmp_path, 2))
        untouched = stick.read_bytes()
        machine.plug(stick)
        machine.wait_until("journalctl -t import-stick | grep -q 'is ignored'")
        machine.unplug(stick)
        assert playing(machine, [1], turned=True) and not has_banner(machine, 1)
        assert stick.read_bytes() == untouched

        stick = make_stick(tmp_path, "keyed", f"\ufeff{KEY}\r\n", make_show(tmp_path, 3))
        machine.plug(stick)
        machine.wait_until("systemctl -q is-active vitrine-banner.timer")
        machine.unplug(stick)
        assert "new show is installed" in Fat(stick).read("STATUS-salle-emile-7.txt")
        until(lambda: has_banner(machine, 3))
        until(lambda: playing(machine, [3], turned=True) and not has_banner(machine, 3))

        stick = tmp_path / "windows.img"
        run("truncate", "-s", "16M", stick)
        run("/sbin/mkntfs", "--quiet", "--fast", "--force", stick)
        (tmp_path / "key").write_text(KEY)
        run("/sbin/ntfscp", stick, tmp_path / "key", "update-key.txt")
        zipped = shutil.make_archive(tmp_path / "four", "zip", make_show(tmp_path, 4))
        run("/sbin/ntfscp", stick, zipped, "show.zip")
        machine.plug(stick)
        machine.wait_until("systemctl -q is-active vitrine-banner.timer")
        machine.unplug(stick)
        assert "is installed" in run("ntfscat", "--force", stick, "STATUS-salle-emile-7.txt")
        until(lambda: playing(machine, [4], turned=True))
    assert b"salle-emile-7" in cable.record.read_bytes()  # to the DHCP server
    assert b"\x05local\0" not in cable.record.read_bytes()

    # The drive's show has not changed, so the stick's stays.
    with Machine(card, devices=cable.devices) as machine:
        machine.wait_until(REPORTED)
        until(lambda: playing(machine, [4], turned=True))
        assert machine.shell("awk '{print $7}' /sys/block/vda/vda3/stat") == "0"  # sectors written

    card.drive.write("unit.ini", "[display]\nrotate = 45\n")
    card.drive.write("show/show.ini", "[scene one]\ntype = picture\nimage = sqare.png\n")
    with Machine(card) as machine:
        machine.wait_until(IMPORTED)
        until(lambda: playing(machine, [4]) and has_banner(machine, 4))
        machine.wait_until(REPORTED)
        assert open_ports(machine) == set()
    status = card.drive.read("STATUS.txt")
    assert "unit.ini:2" in status and "NOT INSTALLED" in status and "show.ini:3" in status


def test_the_sandbox_admits_every_helper_and_the_watchdog_resets_a_hung_system(card):
    card.drive.write("unit.ini", "[remote]\nlisten = 0.0.0.0:8443\npassword = lantern and moth\n"
                     '[system]\nwifi-name = Café\nwifi-password = a"b#c d e\nwifi-country = fr\n')
    with Machine(card, devices=["-device", "i6300esb"]) as machine:
        machine.wait_until(IMPORTED)
        until(lambda: open_ports(machine) == {"8443", "5353"})
        # The player has each scene checked, so every decoder runs under its restrictions.
        assert "warning" not in machine.shell("vitrine ctl install /usr/share/vitrine/demo")
        machine.shell("timeout 1 wpa_supplicant -D none -i lo -c /run/card/wpa_supplicant.conf;"
                      " [ $? = 124 ]")
        machine.serial.sendall(b"echo 0 >/proc/sys/kernel/panic; echo c >/proc/sysrq-trigger\n")
        machine.expect("Kernel panic")
        while machine.serial.recv(65536):
            pass  # QEMU ends when the machine is reset
        assert machine.process.wait() == 0


def test_a_unit_answers_to_its_name_and_may_use_usb_sound_and_cec(card, tmp_path):
    card.drive.write("unit.ini", "[unit]\nname = Salle Émile 7\n"
                     "[remote]\nlisten = 0.0.0.0:8443\npassword = lantern and moth\n")
    card.drive.replace_show(make_show(tmp_path, 1))
    card.carry_modules("vivid")
    cable = Cable(tmp_path, "udp", 5353)
    speaker = ["-audiodev", "none,id=air", "-device", "usb-audio,audiodev=air"]
    with Machine(card, devices=cable.devices + speaker) as machine:
        machine.wait_until(REPORTED)
        question = b"\x0dsalle-emile-7\x05local\0" + b"\0\1\0\1"  # for its IPv4 address
        answer = b"Vi\x84\0.{8}" + re.escape(question) + b".{12}" + bytes([10, 0, 2, 15])

        def answered():
            with socket.socket(type=socket.SOCK_DGRAM) as asker:
                asker.sendto(b"Vi\0\0\0\1" + bytes(6) + question, ("127.0.0.1", cable.port))
            return re.search(answer, cable.record.read_bytes(), re.S)
        until(answered)

        # Opened by the service itself, so as its user and inside its sandbox.
        machine.load_module("vivid", "num_inputs=1 input_types=3 num_outputs=0")
        assert "USB-Audio" in machine.shell("cat /proc/asound/cards")
        machine.shell("systemctl edit --runtime --stdin vitrine <<<$'[Service]\\nRestart=no\\n"
                      "ExecStartPre=sh -c \"true 3<>/dev/cec0 4<>/dev/snd/controlC0"
                      " 5<>/dev/snd/pcmC0D0p\"' && systemctl restart vitrine")
    print(status := card.drive.read("STATUS.txt"))
    assert "Admin page: https://salle-emile-7.local:8443" in status and "lantern" not in status
    assert re.search(r"^sound +\S+ +Audio", status, re.M)  # the name of QEMU's speaker


def test_the_state_of_wifi_is_the_real_one(card, tmp_path):
    """Of two simulated radios, the second is the access point."""
    card.drive.write("unit.ini", "[system]\nwifi-name = Staff\nwifi-password = lantern and moth\n")
    card.drive.replace_show(make_show(tmp_path, 1))
    card.carry_modules("mac80211_hwsim")
    masked = "systemd.mask=vitrine-wifi@wlan1.service", "systemd.mask=vitrine-status.service"
    with Machine(card, *masked) as machine:
        def becomes(words):
            until(lambda: words in machine.shell(f"{SCRIPTS}/wifi-state", check=False), pause=3)

        def serve(password):
            machine.shell("systemctl stop access-point", check=False)
            machine.shell("printf '%s\\n' network={ 'ssid=\"Staff\"' mode=2 frequency=2412"
                          f" key_mgmt=WPA-PSK proto=RSN 'psk=\"{password}\"' }} >/run/ap.conf;"
                          " systemd-run -u access-point wpa_supplicant -i wlan1 -c /run/ap.conf;"
                          " systemctl restart vitrine-wifi@wlan0")

        machine.wait_until(IMPORTED)
        becomes("No Wi-Fi adapter")
        machine.load_module("mac80211_hwsim")
        becomes("in range")
        serve("another password")
        becomes("refused the password")
        serve("lantern and moth")
        becomes("NO ADDRESS")
        machine.shell(f"ip address add 192.0.2.7/24 dev wlan0; {IMPORT}")
        assert "Wi-Fi: joined\n" in card.drive.read("STATUS.txt")

        found = "echo 'brcmfmac: brcmf_fw_alloc_request: using brcm/%s-sdio for chip %s' >/dev/kmsg"
        machine.shell(found % ("brcmfmac43430", "BCM43430/1"))
        assert machine.shell(f"{SCRIPTS}/wifi-state; dmesg -C") == "Wi-Fi: joined"
        machine.shell(found % ("brcmfmac43430b0", "BCM43430/2") + f"; {IMPORT}")
    assert "BCM43430/2 chip needs brcm/brcmfmac43430b0-sdio.bin" in card.drive.read("STATUS.txt")


def test_configured_settings_last_and_bad_wifi_undoes_itself(card, tmp_path):
    card.drive.write("unit.ini", "[unit]\nname = gallery-07\n[remote]\nlisten = 0.0.0.0:8443\n"
                     "password = lantern and moth\n[system]\nwifi-name = Gone\n")
    card.drive.replace_show(make_show(tmp_path, 1))
    card.carry_modules("mac80211_hwsim")
    staff, lost = (f"grep -qx ssid={name.hex()} /run/card/wpa_supplicant.conf"
                   for name in (b"Staff", b"Lost"))

    def status_of(machine):
        """The player starts again if it found the card before the card's render node."""
        return json.loads(machine.shell(
            "until vitrine ctl --json status 2>/dev/null; do sleep 2; done"))

    def outcome(machine):
        def ended():
            change = status_of(machine)["wifi_change"]
            return change["state"] != "trying" and change
        return until(ended, pause=5)

    with Machine(card, "systemd.mask=vitrine-wifi@wlan1.service") as machine:
        machine.wait_until(IMPORTED)
        # In the place of DHCP, an address that holds only while the first radio is joined.
        machine.shell("mkdir -p /run/systemd/network; printf '%s\\n' '[Match]' Name=wlan0"
                      " '[Network]' Address=192.0.2.7/24 >/run/systemd/network/00-air.network;"
                      " chmod -R a+rX /run/systemd/network; systemctl restart systemd-networkd")
        machine.load_module("mac80211_hwsim")
        machine.shell("printf '%s\\n' network={ 'ssid=\"Staff\"' mode=2 frequency=2412"
                      " key_mgmt=WPA-PSK proto=RSN 'psk=\"heron on stairs\"' } >/run/ap.conf;"
                      " systemd-run -u access-point wpa_supplicant -i wlan1 -c /run/ap.conf")

        until(lambda: playing(machine, [1]), pause=3)
        machine.shell("vitrine ctl configure 'unit.name=East Wing' display.rotate=90"
                      " hours.timezone=Asia/Tokyo system.wifi-name=Staff"
                      " 'system.wifi-password=heron on stairs'")
        assert outcome(machine)["state"] == "kept"
        assert machine.shell("uname -n; date +%Z") == "east-wing\nJST"
        machine.wait_until("journalctl -u vitrine-name | grep -q east-wing.local")
        assert machine.shell("stat -c '%U %a' /var/lib/vitrine/settings.json") == "vitrine 600"
        until(lambda: playing(machine, [1], turned=True))

        machine.shell("vitrine ctl configure 'system.wifi-password=heron on chairs'")
        assert "refused the password" in outcome(machine)["cause"]
        machine.wait_until(f"[ \"$({SCRIPTS}/wifi-state)\" = 'Wi-Fi: joined' ]")
        until(lambda: re.search("was undone.*Wi-Fi: joined\n", card.drive.read("STATUS.txt"), re.S))
        assert "heron" not in machine.shell("journalctl -b -o cat -u 'vitrine*' | cat")

        machine.shell("vitrine ctl configure system.wifi-name=Lost")
        machine.wait_until(lost)  # and the power fails

    with Machine(card) as machine:
        machine.wait_until(IMPORTED)
        machine.shell(staff)
        assert "restarted" in outcome(machine)["cause"]
        assert machine.shell("uname -n") == "east-wing"
        until(lambda: playing(machine, [1], turned=True))
        assert "ctl configure" in machine.shell("vitrine hours")  # as root, it finds the service's
        machine.wait_until(REPORTED)
        status = card.drive.read("STATUS.txt")

        # Left out, the zone is UTC, though the system started in Tokyo's.
        machine.shell("vitrine ctl configure"
                      " hours.open=$(date -ud -1hour +%R)-$(date -ud 1hour +%R)")
        assert not status_of(machine)["screen_on"]
        machine.shell("vitrine ctl configure reset hours.timezone")
        until(lambda: status_of(machine)["screen_on"], pause=3)
    assert "system.wifi-name = Staff" in status and "heron" not in status


def test_the_editor_gives_stills_and_its_draft_outlasts_a_power_cut(card, tmp_path):
    password = "lantern and moth"
    card.drive.write("unit.ini", f"[remote]\nlisten = 0.0.0.0:8443\npassword = {password}\n")
    card.drive.replace_show(make_show(tmp_path, 1))
    cable, tls = Cable(tmp_path, "tcp", 8443), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    square, background = colours(2)
    picture = np.full((64, 64, 3), square)
    picture[:32, :32] = 255
    Show(tmp_path).write("new.png", picture)

    def open_editor(machine):
        machine.wait_until(IMPORTED)
        until(lambda: playing(machine, [1]), pause=3)
        machine.wait_until("ss -Hltn | grep -q :8443 && ip -4 -o address | grep -q 10.0.2")
        return Editor(cable.port, password, tls)

    with Machine(card, devices=cable.devices) as machine:
        editor = open_editor(machine)
        upload = editor.upload((tmp_path / "show/new.png").read_bytes())
        editor.edit({"op": "put", "path": "square.png", "upload": upload},
                    put("background", "#%02x%02x%02x" % tuple(background), section="one"))

    with Machine(card, devices=cable.devices) as machine:
        editor = open_editor(machine)
        assert editor.draft["changed"] and not editor.draft["conflict"]
        until(lambda: not editor.look()["preview"]["behind"], pause=3)
        assert editor.draft["preview"]["mode"] == "stills", editor.draft
        assert editor.sees(background) and editor.sees(square, (0.6, 0.6))
        assert playing(machine, [1, 2]) == 1
        editor.do("publish")
        until(lambda: playing(machine, [2]), pause=3)
        editor.do("rollback")
        until(lambda: playing(machine, [1]), pause=3)


def test_the_build_s_check_misses_nothing_that_is_taken_away(card, tmp_path):
    libraries, boot = tmp_path / "root/usr/lib", tmp_path / "boot"
    libraries.mkdir(parents=True)
    run("debugfs", "-R", f"rdump /usr/lib/modules /usr/lib/firmware {libraries}",
        f"{card.path}?offset={card.partition(2)[1]}")
    run("mcopy", "-s", "-i", card.firmware.where, "::", boot)

    def check():
        done = subprocess.run([ROOT / "board/image/check-boards", tmp_path / "root", boot],
                              capture_output=True, text=True)
        return done.returncode, sorted(done.stderr.splitlines())

    assert check() == (0, [])
    losses = {
        "mc.ko.xz": "snd_usb_audio depends on the module mc,",
        "macb.ko.xz": "bcm2712-d-rpi-5-b: the module file macb ",
        "sdhci-brcmstb.ko.xz": "the module file sdhci_brcmstb ",
        "bcm2837-rpi-zero-2-w.dtb": "bcm2837-rpi-zero-2-w: the boot file bcm2837-rpi-zero-2-w.dtb",
        "bcm2712d0.dtbo": "bcm2712-d-rpi-5-b: the boot file overlays/bcm2712d0.dtbo",
        "start4.elf": "bcm2711-rpi-400: the boot file start4.elf",
        "cyfmac43430-sdio.bin": "bcm2837-rpi-3-b: the firmware file brcmfmac43430-sdio.bin"}
    for name in losses:
        next(tmp_path.rglob(name)).unlink()
    status, faults = check()
    assert status == 1
    for message in losses.values():
        assert any(message in fault for fault in faults), faults


def test_a_pi_3_reaches_the_service_from_its_sd_card(card):
    # QEMU's Pi has no GPU, and its watchdog resets the board as soon as it is started. Nor
    # has it the firmware's end of vchiq, whose driver then frees memory under its own threads.
    with Machine(card, "module_blacklist=bcm2835_wdt,vc4,vchiq", board="raspi3b") as machine:
        machine.wait_until("systemctl -q is-active vitrine")
        assert machine.shell("findmnt -no SOURCE /var") == "/dev/mmcblk0p4"
        assert machine.shell("cat /var/lib/card/serial") == machine.shell(
            "cat /sys/block/mmcblk0/device/cid")
        assert "CmaTotal:         262144 kB" in machine.shell("cat /proc/meminfo")
        assert "state" in machine.shell("vitrine ctl status")
