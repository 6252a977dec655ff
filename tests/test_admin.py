"""The admin server: its API, its metrics, and each of its guards."""
import concurrent.futures
import contextlib
import hashlib
import http.client
import io
import json
import os
import re
import signal
import socket
import ssl
import stat
import subprocess
import time
from pathlib import Path

import pytest
from harness import RELEASE, ROOT, vitrine, wait_for
from PIL import Image
from remote import (GREEN, PASSWORD, RED, Served, Unit, basic, children, color_of, free_port,
                    is_open, make_certificate, make_folder, plain, state_folder, zipped)

NEXT = json.dumps({"verb": "next"})
ROUTES = {"/api/status": None, "/api/scenes": None, "/api/screen.jpg": None, "/metrics": None,
          "/api/command": NEXT, "/api/install": "x", "/api/login": "", "/api/logout": ""}


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "show", {"show.ini": plain(RED, "red") + plain(GREEN, "green")})


@pytest.fixture
def unit(tmp_path, folder):
    with Served(tmp_path, folder, hostnames="wall.example, door.example") as served:
        yield served


def admin_of(player):
    return wait_for(lambda: children(player.process.pid, "vitrine-admin"))[0]


def fetch(port, path, password):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers={"Authorization": basic(password)})
        return json.load(connection.getresponse())


def test_nothing_runs_unless_configured(tmp_path, folder):
    with Unit(tmp_path, folder, password=PASSWORD) as unit:
        unit.ctl("next")
        assert not children(unit.process.pid, "vitrine-admin")


def test_no_port_opens_without_a_password(tmp_path, folder):
    with Unit(tmp_path, folder, listen=(port := free_port())) as unit:
        unit.wait_for_problem("gives a password")
        assert not is_open(port) and color_of(unit) == RED


def test_every_route_needs_the_password(unit):
    for path, body in ROUTES.items():
        assert unit.http(path, body, Authorization=None).status == 401, path
    for wrong in basic(PASSWORD[:-1]), basic(PASSWORD + "x"), basic(""), "Basic", "Session x":
        assert unit.http("/api/command", NEXT, Authorization=wrong).status == 401
    status = json.loads(unit.http("/api/status").data)
    assert status.keys() == unit.status().keys() and status["scene"] == "red"
    assert unit.http("/api/status", Authorization=b"Bearer " + PASSWORD.encode()).status == 200
    assert "Basic" in unit.http("/metrics", Authorization=None).headers["WWW-Authenticate"]
    session = "Session " + json.loads(unit.http("/api/login", "").data)["result"]
    assert unit.http("/api/logout", "", Authorization=session).status == 200
    assert unit.http("/api/status", Authorization=session).status == 401


def test_guessing_is_slowed_but_a_session_is_not(unit):
    session = "Session " + json.loads(unit.http("/api/login", "").data)["result"]
    with concurrent.futures.ThreadPoolExecutor(12) as pool:
        guesses = pool.map(lambda n: unit.http("/api/status", Authorization=basic(n)), range(60))
        answers = [guess.status for guess in guesses]
    assert answers.count(429) > answers.count(401) >= 3
    assert unit.http("/api/status", Authorization=session).status == 200


def test_refusing_a_password_takes_the_same_work_however_near_it_was(tmp_path):
    def instructions(password):
        port = free_port()
        settings = {"socket": str(tmp_path / "none"), "name": "a", "folder": ".",
                    "listen": str(port), "password": password}
        with subprocess.Popen(["valgrind", "--tool=callgrind", "--toggle-collect=access_admit",
                               f"--callgrind-out-file={tmp_path}/counts",
                               RELEASE / "vitrine-admin"],
                              stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as admin:
            try:
                admin.stdin.write(json.dumps(settings))
                admin.stdin.close()
                wait_for(lambda: is_open(port), 200)
                assert fetch(port, "/api/status", "a" * 9000)["ok"] is False
            finally:
                admin.terminate()
            return int(re.search(r"Collected : (\d+)", admin.stderr.read())[1])

    # The allocator varies by a few instructions; a plain comparison would by over a thousand.
    near, far = instructions("a" * 8999 + "b"), instructions("b" * 9000)
    assert near > 9000 and abs(near - far) < 300


def test_other_sites_are_refused_even_with_the_password(unit):
    own = f"http://127.0.0.1:{unit.port}"
    for headers in [{"Origin": "http://other.example"}, {"Origin": "null"}, {"Origin": own + "1"},
                    {"Sec_Fetch_Site": "cross-site"}, {"Sec_Fetch_Site": "same-site"}]:
        assert unit.http("/api/command", NEXT, **headers).status == 403, headers
    assert unit.http("/api/command").status == 405
    assert unit.status()["scene"] == "red"
    assert unit.http("/api/command", NEXT, Origin=own, Sec_Fetch_Site="same-origin").status == 200
    policy = unit.http("/", Authorization=None).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy


def test_only_the_units_own_names_are_answered(unit):
    for name in "other.example", "127.0.0.1.other.example", "localhost@other.example":
        for path in "/", "/api/status":
            assert unit.http(path, Host=f"{name}:{unit.port}").status == 403
    for name in "localhost", "[::1]:80", "192.0.2.7", "Gallery-07.local:80", "door.example":
        assert unit.http("/api/status", Host=name).status == 200, name


def test_requests_are_limited_in_size(unit):
    assert unit.http("/api/command", "", Content_Length="32769").status == 413
    assert unit.http("/api/command", "", Transfer_Encoding="chunked").status == 411
    huge = unit.http("/api/install", "", Content_Length=str(1 << 60))
    assert huge.status == 413 and b"not enough room" in huge.data
    assert unit.http("/../../etc/hostname").status == 404
    assert "carries a file" in unit.send(verb="install", argument="/")["errors"][0]


def test_connections_are_limited(unit):
    def served(source):
        client = socket.create_connection(("127.0.0.1", unit.port), 60, (source, 0))
        held.enter_context(client)
        with contextlib.suppress(ConnectionError):
            client.sendall(b"GET /api/status HTTP/1.1\r\nHost: localhost\r\nAuthorization: "
                           + basic(PASSWORD).encode() + b"\r\n\r\n")
            return client.recv(4096).startswith(b"HTTP/1.1 200")
        return False

    with contextlib.ExitStack() as held:
        assert sum(served("127.0.0.2") for _ in range(30)) == 24
        assert sum(served(f"127.0.0.{3 + n % 5}") for n in range(72)) == 72
        late = held.enter_context(socket.create_connection(("127.0.0.1", unit.port), 1))
        with contextlib.suppress(ConnectionError, TimeoutError):
            late.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert not late.recv(4096)
        assert color_of(unit) == RED


def test_one_upload_at_a_time_and_an_abandoned_one_leaves_nothing(unit):
    show = zipped({"show.ini": plain(GREEN)})
    with contextlib.closing(unit.connect()) as slow:
        slow.request("POST", "/api/install", None, {
            "Authorization": basic(PASSWORD), "Content-Length": "999", "Expect": "100-continue"})
        assert b" 100 " in slow.sock.recv(99)
        assert b"another show" in unit.http("/api/install", "").data
    wait_for(lambda: b"not a zip" in unit.http("/api/install", "").data)
    assert unit.http("/api/install", show).status == 200 and color_of(unit) == GREEN
    assert not list(state_folder().glob("upload*"))


def test_beyond_loopback_it_makes_a_certificate_and_keeps_it(tmp_path, folder):
    seen = []
    for _ in range(2):
        with Served(tmp_path, folder, address="0.0.0.0") as unit:
            with pytest.raises(ConnectionError):
                unit.http("/api/status")
            made = state_folder() / "admin-certificate.pem"
            assert stat.S_IMODE(made.stat().st_mode) == 0o600
            trust = ssl.create_default_context(cafile=made)
            with trust.wrap_socket(socket.create_connection(("127.0.0.1", unit.port)),
                                   server_hostname="gallery-07.local") as secure:
                seen.append(hashlib.sha256(secure.getpeercert(True)).hexdigest())
            assert seen[-1] in unit.log
    assert seen[0] == seen[1]


def test_a_given_certificate_is_used_and_a_bad_one_is_no_way_round_tls(tmp_path, folder):
    make_certificate(tmp_path, "other")
    with Served(tmp_path, folder, certificate=make_certificate(tmp_path, "own").name,
                private_key="own.key") as unit:
        unit.tls = ssl.create_default_context(cafile=tmp_path / "own.crt")
        assert unit.http("/api/status").status == 200
    with Unit(tmp_path, folder, listen=free_port(), password=PASSWORD, certificate="own.crt",
              private_key="other.key") as unit:
        unit.wait_for_problem("own.crt and its private key cannot be used")
        assert "admin page: at" not in unit.log


def test_secrets_show_nowhere(tmp_path, folder):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with Served(tmp_path, folder, mqtt=f"mqtt://127.0.0.1:{deaf.getsockname()[1]}",
                    mqtt_user="unit", mqtt_password="broker-secret") as unit:
            unit.wait_for_problem("MQTT: no connection")
            unit.http("/api/status", Authorization=basic("near-secret"))
            admin = Path(f"/proc/{admin_of(unit)}")
            shown = b"".join([
                *(unit.http(path).data for path in ["/api/status", "/api/scenes", "/metrics"]),
                unit.log.encode(), unit.ctl("status").stdout.encode(),
                (admin / "cmdline").read_bytes(), (admin / "environ").read_bytes()])
    with Unit(tmp_path, folder, mqtt="mqtt://unit:url-secret@127.0.0.1:%d" % free_port()) as unit:
        shown += (unit.wait_for_problem("mqtt-password") + unit.log).encode()
    for secret in PASSWORD, "broker-secret", "near-secret", "url-secret", "73915582":
        assert secret.encode() not in shown


def test_the_admin_process_comes_back_waits_for_its_port_and_ends_with_the_player(tmp_path, folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with Unit(tmp_path, folder, listen=port, password=PASSWORD) as unit:
            unit.wait_for_problem("already in use")
            taken.close()
            wait_for(lambda: is_open(port))
            os.kill(admin_of(unit), signal.SIGKILL)
            wait_for(lambda: unit.log.count("admin page: at") == 2)
            wait_for(lambda: not unit.status()["problems"])
            unit.process.kill()
            unit.process.wait()
            wait_for(lambda: not is_open(port))


def test_the_live_view_sends_only_new_pictures(unit):
    def watch(after):
        response = unit.http(f"/api/screen.jpg?after={after}")
        return response, response.data and Image.open(io.BytesIO(response.data)).getpixel((2, 2))

    first, color = watch(-1)
    assert color == pytest.approx(RED, abs=4)
    assert watch(first.headers["Vitrine-Frame"])[0].status == 204
    unit.ctl("next")
    assert watch(first.headers["Vitrine-Frame"])[1] == pytest.approx(GREEN, abs=4)


def test_nothing_wakes_once_nobody_watches(unit):
    def wakeups():
        tasks = [task for pid in (unit.process.pid, admin_of(unit))
                 for task in Path(f"/proc/{pid}/task").iterdir()]
        with contextlib.suppress(OSError):
            return [re.findall(r"ctxt_switches:\s*(\d+)", (task / "status").read_text())
                    for task in tasks]

    def rests():
        before = wakeups()
        time.sleep(1.5)
        return before and before == wakeups()

    assert unit.http("/api/screen.jpg").status == 200
    wait_for(rests)


def test_a_finger_in_the_live_view_is_never_a_fault_of_the_touchscreen(tmp_path, folder):
    with Served(tmp_path, folder, "--set", "show.idle=0.2s") as unit:
        spot = {"finger": 0, "x": 0.25, "y": 0.5}
        unit.send(verb="input", events=[{"type": "down", "finger": 1, "x": 0.7, "y": 0.7}])
        for _ in range(6):
            unit.send(verb="input", events=[{"type": "down", **spot}, {"type": "up", **spot}])
            time.sleep(0.06)
        status = unit.status()
        assert status["problems"] == [] and status["touches_today"] == 0


def test_a_finger_is_let_go_when_its_browser_vanishes(tmp_path, folder):
    with Served(tmp_path, folder, "--record", tmp_path / "record.txt") as unit:
        assert unit.send(verb="input", events=[
            {"type": "move", "finger": 1, "x": 0.1, "y": 0.1},
            {"type": "down", "finger": 0, "x": 0.25, "y": 7}])["ok"]
        wait_for(lambda: "cancel" in (tmp_path / "record.txt").read_text())
    lines = [line.split() for line in (tmp_path / "record.txt").read_text().splitlines()]
    assert [line[1] for line in lines if line[0] != "#"] == ["down", "cancel"]


def promtool(*words, **options):
    done = subprocess.run(["promtool", *words], capture_output=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def test_metrics_pass_promtool_and_tell_a_frozen_player(tmp_path, folder):
    with Served(tmp_path, folder, "--set", "touch.expected=yes", name='a"b\\c') as unit:
        text = unit.http("/metrics").data
        promtool("check", "metrics", input=text)
        assert b'name="a\\"b\\\\c"' in text and b'scene="red"' in text
        assert re.search(rb"^vitrine_frames_drawn_total [1-9]", text, re.M)
        for line in b"up 1", b"frame_overdue_seconds 0":
            assert b"\nvitrine_%s\n" % line in text
        wait_for(lambda: b"\nvitrine_touch_missing 1\n" in unit.http("/metrics").data)
        unit.process.send_signal(signal.SIGSTOP)
        try:
            frozen = unit.http("/metrics").data
        finally:
            unit.process.send_signal(signal.SIGCONT)
    promtool("check", "metrics", input=frozen)
    assert b"\nvitrine_up 0\n" in frozen


def test_the_manuals_prometheus_recipe_raises_its_alerts(tmp_path):
    config, rules = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)
    series = {'vitrine_up{instance="stopped"}': "0x9", 'vitrine_up{instance="well"}': "1x9",
              'vitrine_frame_overdue_seconds{instance="stuck"}': "60x9",
              'vitrine_frame_overdue_seconds{instance="well"}': "0x9",
              'vitrine_touch_missing{instance="numb"}': "1x9",
              'vitrine_touch_missing{instance="well"}': "0x9"}
    alerts = {"ScreenFrozen": ["stopped", "stuck"], "TouchscreenMissing": ["numb"]}
    case = {"input_series": [{"series": name, "values": series[name]} for name in series],
            "alert_rule_test": [
                {"eval_time": "8m", "alertname": alert,
                 "exp_alerts": [{"exp_labels": {"instance": name}} for name in alerts[alert]]}
                for alert in alerts], "interval": "1m"}
    make_folder(tmp_path, {"prometheus.yml": config, "vitrine-rules.yml": rules, "test.yml":
                           json.dumps({"rule_files": ["vitrine-rules.yml"], "tests": [case]})})
    promtool("check", "config", "--syntax-only", "prometheus.yml", cwd=tmp_path)
    promtool("test", "rules", "test.yml", cwd=tmp_path)


def test_the_manuals_settings_are_accepted_and_slips_are_named(tmp_path, folder):
    def check(text, status):
        (tmp_path / "unit.ini").write_text(text)
        return vitrine("check", folder, "--size", "64x36", "--unit", tmp_path / "unit.ini",
                       status=status).stdout

    manual = (ROOT / "docs/remote.md").read_text() + (ROOT / "docs/mqtt.md").read_text()
    examples = re.findall(r"```ini\n(.*?)```", manual, re.S)
    assert len(examples) == 2
    for example in *examples, "[remote]\nlisten = [::1]:8080\npassword = x\n":
        check(example, 0)
    for line, cause in [("listen = 0.0.0.0", "and a port"), ("listen = wall:80", "in numbers"),
                        ("listen = 99999", "and a port"), ("mqtt = broker", "mqtts://HOST"),
                        ("mqtt-prefix = a/+", "start of a topic")]:
        assert re.search(f"unit.ini:2: .*{cause}", check(f"[remote]\n{line}\n", 1)), line


def test_preview_serves_a_show_on_loopback(tmp_path, folder):
    port = free_port()
    with subprocess.Popen([ROOT / "board/scripts/preview", RELEASE, str(port), folder],
                          stdout=subprocess.PIPE, text=True) as preview:
        try:
            link = next(line for line in preview.stdout if line.startswith("Open"))
            wait_for(lambda: is_open(port))
            scenes = fetch(port, "/api/scenes", link.strip().partition("#password=")[2])
            assert [scene["name"] for scene in scenes] == ["red", "green"]
        finally:
            preview.terminate()
    wait_for(lambda: not is_open(port))
