"""Secrets in unit.ini are taken whole or refused, and a guessable one opens no port."""
import hashlib
import json
import re
import subprocess

import pytest
from harness import BUILD, ROOT, wait_for
from remote import RED, Unit, free_port, is_open, make_folder, plain
from test_admin import fetch
from test_card import SSH_KEY, configure

NBSP = "\u00a0"


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "show", {"show.ini": plain(RED)})


@pytest.mark.parametrize("written, meant", [
    (" hush;a#b=c:d # e", None), (" #hush and more", None), (' "hush" and more', None),
    (" 'hush and more", None), (f" hush{NBSP}and more", None),
    (f"{NBSP}hush and more", "hush and more"), (" hush and more \t", "hush and more"),
    (" he\u0301ron and more", "h\u00e9ron and more"),
    (' "hush ;and  # more"', "hush ;and  # more"), (" 'hush \" ;and more'", 'hush " ;and more'),
    (" “ hush ;and more ”", " hush ;and more "), (' "hush and more" ; why', "hush and more"),
    (f' "{NBSP}hush{NBSP};and more"{NBSP}', f"{NBSP}hush{NBSP};and more")])
def test_a_secret_is_taken_whole(tmp_path, written, meant):
    problems, files = configure(tmp_path, f"\ufeff[system]\r\n\r\n  Update_Key ={written}\r\n")
    digest = hashlib.sha256((meant or written[1:]).encode()).hexdigest()
    assert (problems, files) == ("", {"update-key.sha256": digest + "\n"})


@pytest.mark.parametrize("form", [
    "{} ;hush", "{} ; hush", "{}\t;hush", "{}  # hush", "{}\t# hush", ";{}", "{}" + NBSP,
    NBSP + "{}", "{}" + NBSP + ";hush", "{}" + NBSP + "#hush", '"{}";hush', '"{}"#hush',
    '"{}" ;hush"', '"{} ;hush'])
def test_a_secret_that_would_be_cut_is_refused_and_not_quoted(tmp_path, form):
    secrets = [("unit", "pin", "73915582"), ("remote", "password", "hush and more"),
               ("remote", "mqtt-password", "hush and more"), ("system", "ssh-key", SSH_KEY),
               ("system", "wifi-password", "hush and more"),
               ("system", "update-key", "hush and more")]
    problems, files = configure(tmp_path, "".join(
        f"[{section}]\n{key} = {form.format(value)}\n" for section, key, value in secrets)
        + "wifi-name = Staff\n")
    assert re.findall(r"unit.ini:(\d+): (\S+) would be cut short.* in quotes", problems) == [
        (str(2 * number), key) for number, (_, key, _) in enumerate(secrets, 1)]
    assert not re.search("hush|7391|AAAA", problems) and files == {}


def test_a_forgotten_equals_sign_shows_no_secret(tmp_path):
    problems, _ = configure(tmp_path, "[remote]\npassword hush=more\nmqtt-password hush:more\n")
    assert problems.count('expected "=" after') == 2 and "hush" not in problems


def test_other_keys_keep_their_comments(tmp_path):
    assert configure(tmp_path, '[unit]\nname = hall ; east\npin = ""\n[remote]\n'
                     "mqtt = mqtts://broker.example ; ours\n") == ("", {"hostname": "hall\n"})


def test_the_start_of_a_password_does_not_log_in(tmp_path, folder):
    with Unit(tmp_path, folder, listen=(port := free_port()), password="a ;long tail") as unit:
        unit.wait_for_problem("unit.ini:6: password would be cut short")
        unit.wait_for_problem("admin page: it stays off")
        assert not is_open(port)
    with Unit(tmp_path, folder, listen=port, password='"a ;long tail"'):
        wait_for(lambda: is_open(port))
        assert fetch(port, "/api/status", "a")["ok"] is False
        assert fetch(port, "/api/status", "a ;long tail")["name"] == "gallery-07"


def verdict(scratch, password, address="0.0.0.0"):
    """What vitrine-admin says of the admin page, which is None once the port is open."""
    port = free_port()
    with subprocess.Popen([BUILD / "vitrine-admin"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as admin:
        try:
            with admin.stdin as settings:
                json.dump({"socket": str(scratch / "none"), "name": "Tudor Wing 7", "folder": "/",
                           "listen": f"{address}:{port}", "password": password}, settings)
            problem = next(report for report in map(json.loads, admin.stdout)
                           if report["part"] == "admin page").get("problem")
            assert is_open(port) == (problem is None)
            return problem
        finally:
            admin.kill()


@pytest.mark.parametrize("cause, passwords", [
    ("shorter than 12", ["a", "x7#kq9!vb2z"]),
    ("common words", ["password1234", "P@ssw0rd2027!", "123456789012", "qwertyuiop123",
                      "zyxwvutsrqponm", "1q2w3e4r5t6y", "aaaaaaaaaaaaaaaa", "sunflowersunflower",
                      "vitrine-admin-01", "............", "Change me please"]),
    ("unit's name", ["Tudor Wing 7", "tudor-wing-7-admin", "TudorWing7-2027!"])])
def test_a_guessable_password_opens_no_port_beyond_loopback(tmp_path, cause, passwords):
    for password in passwords:
        assert cause in (verdict(tmp_path, password) or ""), password
    assert verdict(tmp_path, passwords[0], "127.0.0.1") is None


def test_no_password_that_the_manual_prints_opens_a_port(tmp_path):
    text = "".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    examples = set(re.findall(r"(?m)^(?:\S*password|update-key) = (.+)", text))
    assert examples
    for password in examples:
        assert "example from the manual" in (verdict(tmp_path, password) or ""), password


def test_good_passwords_open_it(tmp_path):
    for password in ("lantern and moth", "x7#kq9!vb2zR", "3f9a61c07be2d45588e1a0cc",
                     "the museum cat eats quinces", "Tudor Wing 7 smells of beeswax",
                     "пять серых цапель"):
        assert verdict(tmp_path, password) is None, password


def test_status_says_why_the_port_is_shut(tmp_path, folder):
    with Unit(tmp_path, folder, listen=f"0.0.0.0:{free_port()}", password="hush") as unit:
        assert "hush" not in unit.wait_for_problem("could be guessed") + unit.log
