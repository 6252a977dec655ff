"""The parts of the card image that need no emulator. The rest is `make test-image`."""
import hashlib
import re
import subprocess

import pytest
from harness import BUILD, ROOT, assert_no_sanitizer_report
from mock_card import MockCard

SSH_KEY = "ssh-ed25519 AAAA" + "C" * 64 + " me@laptop"


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert_no_sanitizer_report(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def configure(scratch, text):
    """The problems, and the files written."""
    (scratch / "unit.ini").write_bytes(text.encode())
    (scratch / "run").mkdir()
    problems = run(BUILD / "vitrine-system", "configure", scratch / "unit.ini", scratch / "run")
    return problems, {path.name: path.read_text() for path in (scratch / "run").iterdir()}


def shipped():
    return "".join((ROOT / "board" / name).read_text() for name in ("unit.ini", "image/system.ini"))


def test_the_shipped_settings_turn_nothing_on(tmp_path):
    assert configure(tmp_path, shipped()) == ("", {})


def test_the_shipped_examples_are_right(tmp_path):
    text = re.sub(r"(?m)^;(\S+ = )", r"\1", shipped()).replace(";password =", "password = 12 moths")
    problems, files = configure(tmp_path, text)
    assert (problems, files["hostname"], files["timezone"]) == (
        "", "gallery-07\n", "Europe/London\n")
    assert "key_mgmt=NONE" in files["wpa_supplicant.conf"]


def test_the_manual_s_example_and_a_stick_with_its_key(tmp_path):
    example = re.search(r"```ini\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.S)[1]
    problems, files = configure(tmp_path, example + f"ssh-key = {SSH_KEY}\n" * 2)
    assert problems == ""
    key = hashlib.pbkdf2_hmac("sha1", b"correct horse battery", b"Museum Staff", 4096, 32)
    assert files["wpa_supplicant.conf"] == ("country=GB\nnetwork={\nscan_ssid=1\n"
                                            f"ssid={b'Museum Staff'.hex()}\n"
                                            f"psk={key.hex()}\n}}\n")
    assert (tmp_path / "run/wpa_supplicant.conf").stat().st_mode & 0o077 == 0
    assert files["authorized_keys"] == f"{SSH_KEY}\n" * 2
    for key, fits in ("\ufeffheron by the east stair \r\n", True), ("heron by the east", False):
        (tmp_path / "key").write_bytes(key.encode())
        digest = run(BUILD / "vitrine-system", "digest", tmp_path / "key")
        assert (digest == files["update-key.sha256"]) == fits


@pytest.mark.parametrize("name, hostname", [
    ("Salle Émile 7", "salle-emile-7\n"), ("../a/b", "a-b\n"), ("展示", None), ("展示 2", None),
    ("x" * 62 + " y", "x" * 62 + "\n")])
def test_a_host_name_is_made_from_the_unit_s(tmp_path, name, hostname):
    assert configure(tmp_path, f"[unit]\nname = {name}\n")[1].get("hostname") == hostname


@pytest.mark.parametrize("listen, port", [
    ("0.0.0.0:8443", "8443\n"), ("[::]:9000", "9000\n"), ("8443", None), ("127.0.0.1:80", None),
    ("", None), ("everywhere", None)])
def test_only_a_page_that_others_can_reach_is_announced(tmp_path, listen, port):
    text = f"[remote]\nlisten = {listen}\npassword = lantern and moth\n"
    assert configure(tmp_path, text)[1].get("admin-port") == port


@pytest.mark.parametrize("line", [
    "hostname = two words", "wifi-name = " + "é" * 17, "wifi-password = hush", "wifi-country = GBR",
    "time-server = a b", 'ssh-key = command="hush" ' + SSH_KEY, "update-key = hush"])
def test_a_bad_line_is_named_and_sets_up_nothing(tmp_path, line):
    problems, files = configure(tmp_path, f"[system]\n{line}\n")
    assert "unit.ini:2:" in problems and "hush" not in problems
    assert files == {}


@pytest.mark.parametrize("before, after, cloned", [
    ("1b534d", "1b534d", False), ("1b534d", "035344", True),
    (None, "1b534d", False), ("1b534d", None, False)])
def test_only_a_clone_makes_a_new_name_and_keys(tmp_path, before, after, cloned):
    """The cases give the card's serial number, of which a USB reader shows none."""
    card = MockCard(tmp_path)
    cid, random = tmp_path / "sys/block/vda/device/cid", tmp_path / "proc/sys/kernel/random/uuid"
    cid.parent.mkdir(parents=True)
    keys = [tmp_path / "var/lib/card/host-key", card.state / "admin-certificate.pem"]

    def boot(serial, chance):
        cid.write_text(serial + "\n") if serial else cid.unlink(missing_ok=True)
        random.write_text(chance)
        card.boot()
        return card.read("proc/sys/kernel/hostname").strip()

    assert boot(before, "aaaaaa") == "vitrine-aaaaaa"
    for path in *keys, card.state / "saved.json":
        path.write_text("the first card's")
    name = "vitrine-bbbbbb" if cloned else "vitrine-aaaaaa"
    assert boot(after, "bbbbbb") == name
    assert [path.exists() for path in keys] == [not cloned] * 2
    assert (card.state / "saved.json").exists()
    assert boot(after, "cccccc") == name
