"""Simulated units, each with its own connection to the broker, which really download a show."""
import asyncio
import base64
import contextlib
import hashlib
import io
import json
import multiprocessing
import random
import ssl
import struct
import urllib.parse

from measure import ROOT
from PIL import Image

SCENES = sorted(path.stem for path in (ROOT / "docs/gallery").glob("*.jpg"))
SCENE_SECONDS = 15
CONNECT, PUBLISH, PUBACK, SUBSCRIBE = 0x10, 0x30, 0x40, 0x82
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
TLS.check_hostname, TLS.verify_mode = False, ssl.CERT_NONE


def thumbnail(scene):
    picture = Image.open(ROOT / f"docs/gallery/{scene}.jpg").resize((320, 180), Image.LANCZOS)
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=70)
    return jpeg.getvalue()


THUMBNAILS = {scene: thumbnail(scene) for scene in SCENES}


def month_of_visits(month):
    days = [f"{month}-{day:02}" for day in range(1, 29)]
    return {"result": "".join(f"{day},{scene},9,80,700\r\n" for day in days for scene in SCENES),
            "totals": "".join(f"{day},25,880,7700\r\n" for day in days)}


def field(text):
    return struct.pack("!H", len(data := text.encode())) + data


async def download(order, pinned):
    """Whether the zip, and the server's key, are those that the order names."""
    url = urllib.parse.urlsplit(order["url"])
    reader, writer = await asyncio.open_connection(url.hostname, url.port,
                                                   ssl=TLS if pinned else None)
    with contextlib.closing(writer):
        if pinned:
            certificate = writer.get_extra_info("ssl_object").getpeercert(True)
            key = certificate[certificate.index(bytes.fromhex("3059301306072a8648ce3d0201")):][:91]
            assert order["pin"].endswith(base64.b64encode(hashlib.sha256(key).digest()).decode())
        writer.write(f"GET {url.path} HTTP/1.1\r\nHost: {url.netloc}\r\n\r\n".encode())
        await reader.readuntil(b"\r\n\r\n")
        checksum = hashlib.sha256()
        while data := await reader.read(1 << 18):
            checksum.update(data)
    return checksum.hexdigest() == order["sha256"]


class Simulated:
    """Speaks as little MQTT 3.1.1 as it needs. `facts` override those of its status."""

    def __init__(self, name, pinned=True, **facts):
        self.name, self.pinned, self.facts = name, pinned, facts
        self.scene, self.last_command, self.looks, self.tasks = random.choice(SCENES), None, 0, []

    def send(self, kind, body):
        length, size = b"", len(body)
        while size > 127:
            length, size = length + bytes([size & 127 | 128]), size >> 7
        self.writer.write(bytes([kind]) + length + bytes([size]) + body)

    def publish(self, leaf, message, assured=True, retained=False):
        data = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.send(PUBLISH | assured << 1 | retained,
                  field(f"vitrine/unit/{self.name}/{leaf}") + b"\0\1" * assured + data)

    def report(self):
        self.publish("status", {
            "name": self.name, "online": True, "state": "playing", "title": "Harbour lights",
            "scene": self.scene, "screen_on": True, "problems": [], "version": "0.1.0",
            "last_command": self.last_command, "output": "HDMI-A-1", "width": 1920, "height": 1080,
            **{f"another_fact_{number}": number / 8 for number in range(30)}, **self.facts},
            retained=True)

    def show_picture(self):
        self.publish("picture", THUMBNAILS[self.facts.get("scene", self.scene)], assured=False)

    async def play(self):
        await asyncio.sleep(random.uniform(0, SCENE_SECONDS))
        while True:
            self.scene = random.choice(SCENES)
            self.report()
            if self.looks > 0:
                self.looks -= 1
                self.show_picture()
            await asyncio.sleep(SCENE_SECONDS)

    async def obey(self, order):
        """A download that fails is not tried again, so that it shows."""
        done = order["verb"] != "install" or await download(order, self.pinned)
        self.last_command = {"id": order["id"], "verb": order["verb"], "ok": done}
        self.publish("result", {**self.last_command, **(
            month_of_visits(order["argument"]) if order["verb"] == "visits" else {})})
        self.report()

    async def receive(self):
        kind, size, shift = (await self.reader.readexactly(1))[0], 0, 0
        while (byte := (await self.reader.readexactly(1))[0]) & 128:
            size, shift = size | (byte & 127) << shift, shift + 7
        return kind, await self.reader.readexactly(size | byte << shift)

    async def join(self, port):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        self.send(CONNECT, field("MQTT") + b"\4\2\0\0" + field(self.name))
        await self.receive()
        self.send(SUBSCRIBE, b"\0\1" + b"".join(field(f"vitrine/{topic}") + b"\1" for topic in [
            "all/command", "all/roll-call", f"unit/{self.name}/command", f"unit/{self.name}/look",
            *[f"group/{group}/command" for group in self.facts.get("groups", [])]]))
        await self.receive()
        self.report()

    async def listen(self):
        while True:
            kind, body = await self.receive()
            if kind & 0xf0 != PUBLISH:
                continue
            end = 2 + int.from_bytes(body[:2], "big")
            topic, payload = body[2:end].decode(), body[end + (kind & 2):]
            if kind & 2:
                self.send(PUBACK, body[end:end + 2])
            if topic.endswith("/roll-call"):
                self.report()
            elif topic.endswith("/look"):
                self.looks = 2
                if "have" not in json.loads(payload):
                    self.show_picture()
            elif payload and self.facts.get("online", True):
                self.tasks.append(asyncio.create_task(self.obey(json.loads(payload))))


@contextlib.contextmanager
def crowd(port, units):
    """Runs them in a process of their own, from when all have joined."""
    async def live():
        for unit in units:
            await unit.join(port)
        ready.set()
        await asyncio.gather(*(work() for unit in units for work in (unit.listen, unit.play)))

    context = multiprocessing.get_context("fork")
    ready = context.Event()
    process = context.Process(target=lambda: asyncio.run(live()))
    process.start()
    try:
        assert ready.wait(120)
        yield
    finally:
        process.kill()
        process.join()
