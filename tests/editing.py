"""The editor's server, as its page uses it."""
import contextlib
import http.client
import io
import itertools
import json
import re
import subprocess
import time
import urllib.parse
import uuid

from PIL import Image


class Editor:
    """One page load. `draft` is what it last saw."""

    def __init__(self, port, password, tls=None):
        self.port, self.password, self.tls = port, password, tls
        self.name, self.ids, self.frame = uuid.uuid4().hex, itertools.count(), -1
        self.look()

    def http(self, path, body=None):
        link = (http.client.HTTPSConnection("127.0.0.1", self.port, timeout=900, context=self.tls)
                if self.tls else http.client.HTTPConnection("127.0.0.1", self.port, 300))
        with contextlib.closing(link):
            link.request("GET" if body is None else "POST", path, body,
                         {"Authorization": f"Bearer {self.password}".encode()})
            response = link.getresponse()
            response.data = response.read()
        return response

    def ask(self, path, body=None):
        return json.loads(self.http(path, body).data)

    def look(self):
        self.draft = self.ask("/api/draft")
        return self.draft

    def settled(self):
        """The draft, once the preview has caught up with it."""
        end = time.monotonic() + 120
        while (preview := self.look()["preview"])["behind"] or preview.get("loading", True):
            assert time.monotonic() < end, preview
            time.sleep(0.05)
        return self.draft

    def send(self, verb, **request):
        reply = self.ask(f"/api/draft/{verb}", json.dumps({
            "editor": self.name, "id": f"{self.name}-{next(self.ids)}",
            "revision": self.draft["revision"], **request}))
        if verb in ("publish", "rollback"):
            self.look()
        elif reply["ok"]:
            self.draft = reply["result"]
        return reply

    def do(self, verb, **request):
        reply = self.send(verb, **request)
        assert reply["ok"], reply
        return self.draft

    def edit(self, *edits, label="An edit"):
        return self.do("edit", label=label, edits=edits)

    def upload(self, content):
        return self.ask("/api/draft/upload", content)["result"]

    def file(self, path):
        return self.http("/api/draft/file?path=" + urllib.parse.quote(path)).data

    def picture(self):
        """The next one, or None if none comes."""
        response = self.http(f"/api/draft/screen.jpg?after={self.frame}")
        self.frame = response.headers["Vitrine-Frame"]
        return Image.open(io.BytesIO(response.data)) if response.data else None

    def sees(self, color, at=(0.02, 0.02)):
        self.frame, seen = -1, None
        for _ in range(60):
            if picture := self.picture():
                seen = picture.getpixel((at[0] * picture.width, at[1] * picture.height))
                if max(abs(a - b) for a, b in zip(seen, color)) < 8:
                    return True
        raise AssertionError(f"the preview shows {seen}, not {color}")


def put(key, *values, section="plain"):
    return {"op": "set", "section": section, "key": key, "values": values}


@contextlib.contextmanager
def editing(vitrine, folder, *arguments, **options):
    """Runs `vitrine edit`, and yields an Editor that has its `process`."""
    with subprocess.Popen([vitrine, "edit", folder, *arguments], stdout=subprocess.PIPE, text=True,
                          **options) as process:
        try:
            link = re.fullmatch(r"Open http://127.0.0.1:(\d+)/#password=(\w+)\n",
                                process.stdout.readline())
            editor = Editor(int(link[1]), link[2])
            editor.process = process
            yield editor
        finally:
            process.terminate()
