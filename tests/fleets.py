"""`vitrine fleet`, for its tests and its benchmark."""
import json
import re
import ssl
import subprocess
import uuid

from harness import BUILD, assert_no_sanitizer_report, wait_for
from remote import PASSWORD, Served, free_port, make_certificate


class Desk:
    """Runs while it is entered, and may be entered again. Its state lies in `scratch`."""
    connect, http, tls = Served.connect, Served.http, None

    def __init__(self, scratch, broker_url, *lines):
        scratch.mkdir(exist_ok=True)
        self.scratch, self.port = scratch, free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        (scratch / "fleet.ini").write_text("\n".join([
            "[remote]", f"mqtt = {broker_url}", f"listen = {self.port}", f"password = {PASSWORD}",
            *lines, ""]))
        self.command = ["env", f"XDG_STATE_HOME={scratch}", "DISPLAY=", "WAYLAND_DISPLAY=",
                        BUILD / "vitrine", "fleet", "--unit", scratch / "fleet.ini"]

    def use_https(self):
        self.tls = ssl.create_default_context(cafile=make_certificate(self.scratch, "desk"))
        self.url = self.url.replace("http:", "https:")
        with open(self.scratch / "fleet.ini", "a") as settings:
            settings.write("certificate = desk.crt\nprivate-key = desk.key\n")

    def __enter__(self):
        with open(self.scratch / "log", "w") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log)
        try:
            wait_for(lambda: "Open " in self.log or self.process.poll() is not None)
            assert self.process.poll() is None, self.log
            wait_for(lambda: self.get()["linked"])
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        status = self.process.wait()
        assert_no_sanitizer_report(self.log)
        assert status in (0, -9), self.log

    @property
    def log(self):
        return (self.scratch / "log").read_text()

    @property
    def folder(self):
        return next(self.scratch.glob("vitrine/fleet/*"))

    def get(self, what=""):
        return json.loads(self.http(re.sub(r"/(?=\?|$)", "", f"/api/fleet/{what}")).data)

    def post(self, what, body):
        return json.loads(self.http(
            f"/api/fleet/{what}", body if isinstance(body, bytes) else json.dumps(body)).data)

    def healths(self):
        return {unit["name"]: unit["health"] for unit in self.get()["units"]}

    def order(self, to, verb, **more):
        """Gives its id."""
        reply = self.post("order", {"id": (id := uuid.uuid4().hex), "to": to, "verb": verb, **more})
        assert reply["ok"], reply
        return id

    def send_show(self, to, archive):
        return self.order(to, "install", show=self.post("check?name=show.zip", archive)["result"])

    def results(self, id):
        return {result["name"]: ": ".join(filter(None, [result["state"], result.get("cause")]))
                for result in self.get(f"results?id={id}")}

    def await_results(self, id, wanted):
        try:
            wait_for(lambda: self.results(id) == wanted)
        except AssertionError:
            assert self.results(id) == wanted
