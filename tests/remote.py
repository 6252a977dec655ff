"""What the tests of ctl, installs, the admin page and MQTT share."""
import base64
import contextlib
import http.client
import io
import json
import os
import socket
import subprocess
import zipfile
from pathlib import Path

import pytest
from harness import BUILD, Player, assert_no_sanitizer_report, wait_for

PASSWORD = "Zażółć 42!"
TINY = (64, 36)
RED, GREEN, BLUE = (200, 0, 0), (0, 200, 0), (0, 0, 200)
needs_namespaces = pytest.mark.skipif(
    subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/mnt"],
                   capture_output=True).returncode != 0, reason="cannot mount a private disk")


def plain(color, name="plain"):
    """The text of a show that is all one colour."""
    return f"[scene {name}]\ntype = picture\nbackground = #{bytes(color).hex()}\n"


def make_folder(path, files):
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_folder(path):
    return {str(file.relative_to(path)): file.read_bytes()
            for file in Path(path).rglob("*") if file.is_file()}


def zipped(files):
    """A zip's bytes. A key may be a ZipInfo."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def color_of(player):
    return tuple(player.screenshot()[2, 2])


def state_folder():
    return Path(os.environ["XDG_STATE_HOME"]) / "vitrine"


def generations(line="shows"):
    """The folders of a line of the store, the first first; None stands for the demo."""
    turns = {mark: int(mark.suffix.removeprefix(".turn-"))
             for mark in state_folder().glob(f"{line}/*.turn-*")}
    folders = [None if mark.stem == "0" else mark.with_suffix("")
               for mark in sorted(turns, key=turns.get, reverse=True)]
    return [folder for folder in folders if not folder or folder.exists()]


def copy_is_made(player):
    wait_for(lambda: player.status()["last_good_copy"] == "current")


def copy_has_settled(player):
    player.ctl("notify", "")
    wait_for(lambda: player.status()["last_good_copy"] != "copying")


def problems(player):
    return " ".join(player.status()["problems"])


def installer(*arguments, status=0, **options):
    done = subprocess.run([BUILD / "vitrine-install", "--size", "64x36", *arguments], text=True,
                          capture_output=True, errors="replace", timeout=300, **options)
    assert_no_sanitizer_report(done.stderr)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@contextlib.contextmanager
def private_disk(folder, megabytes):
    """Mounts an empty disk on `folder`, for commands that start with the words yielded alone."""
    script = f'mount -t tmpfs -o size={megabytes}m none "$0" && echo && exec cat'
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script, folder], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        yield ["nsenter", "-t", str(holder.pid), "-U", "-m", "--preserve-credentials"]


def children(pid, name):
    found = subprocess.run(["pgrep", "-P", str(pid), "-x", name], capture_output=True, text=True)
    return [int(line) for line in found.stdout.split()]


def free_port():
    with socket.socket() as probe:
        probe.bind(("", 0))  # free on every address, as some tests listen on all
        return probe.getsockname()[1]


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def make_certificate(folder, name, address="127.0.0.1"):
    """Writes NAME.crt and NAME.key: self-signed, and so its own authority."""
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", f"/CN={name}", "-addext",
                    f"subjectAltName=IP:{address}", "-keyout", f"{name}.key", "-out",
                    f"{name}.crt"], cwd=folder, check=True, capture_output=True)
    return folder / f"{name}.crt"


def basic(password):
    return "Basic " + base64.b64encode(f"anyone:{password}".encode()).decode()


class Unit(Player):
    """A player with a [remote] section; a key's dashes are written as underscores."""

    def __init__(self, scratch, *arguments, name="gallery-07", size=TINY, env=None, **remote):
        scratch.mkdir(exist_ok=True)
        lines = [f"{key.replace('_', '-')} = {value}" for key, value in remote.items() if value]
        self.unit_file = scratch / "unit.ini"
        self.unit_file.write_text("\n".join(
            ["[unit]", f"name = {name}", "pin = 73915582", "[remote]", *lines, ""]))
        super().__init__(scratch, *arguments, "--unit", self.unit_file, size=size, env=env)

    def wait_for_problem(self, words):
        return wait_for(lambda: [text for text in self.status()["problems"] if words in text])[0]


class Served(Unit):
    """A unit whose admin page is up."""

    def __init__(self, scratch, *arguments, address="127.0.0.1", **options):
        self.port = free_port()
        self.tls = None
        super().__init__(scratch, *arguments, listen=f"{address}:{self.port}", password=PASSWORD,
                         **options)

    def __enter__(self):
        super().__enter__()
        try:
            wait_for(lambda: "admin page: at" in self.log)
        except BaseException:
            self.process.kill()
            raise
        return self

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=self.tls)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def http(self, path, body=None, **headers):
        """The response, with its `data` read. A header given as None is left out."""
        headers = {"Authorization": basic(PASSWORD), **headers}
        with contextlib.closing(self.connect()) as connection:
            connection.request("GET" if body is None else "POST", path, body, {
                name.replace("_", "-"): value for name, value in headers.items() if value})
            response = connection.getresponse()
            response.data = response.read()
        return response

    def send(self, **request):
        return json.loads(self.http("/api/command", json.dumps(request)).data)
