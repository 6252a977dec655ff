"""The browser by itself, as the reference for baked pages: it opens their files directly, and
scrolls as a visitor's would."""
import base64
import io
import json
import os
import signal
import subprocess
import tempfile

import numpy as np
from PIL import Image

FLAGS = ("--remote-debugging-pipe --hide-scrollbars --disable-lcd-text --no-first-run "
         "--allow-file-access-from-files --disable-background-networking").split()
SETTLE = """(async () => {
  await document.fonts.ready;
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  await Promise.all([...document.images].filter(picture => picture.getBoundingClientRect().top <
                     innerHeight).map(picture => picture.decode().catch(() => {})));
  await Promise.allSettled(document.getAnimations().filter(
    each => each.effect.getComputedTiming().endTime < Infinity).map(each => each.finished));
})()"""


class Browser:
    def __init__(self, *flags, program="chromium-headless-shell", env=None):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 0</dev/null 1>&2', "sh", program,
             *FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND",
             f"--user-data-dir={self.profile.name}",
             *["--no-sandbox"] * (os.geteuid() == 0), *(flags or ["--disable-gpu"])],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0,
            start_new_session=True, env=env)
        self.unread, self.last_id, self.session = b"", 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            assert (more := self.process.stdout.read(1 << 20)), "the browser has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        return json.loads(text)

    def call(self, method, **params):
        self.last_id += 1
        self.process.stdin.write(json.dumps(
            {"id": self.last_id, "method": method, "params": params, **self.session}
        ).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        assert "result" in reply and "exceptionDetails" not in reply["result"], reply
        return reply["result"]

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression, awaitPromise=True,
                         returnByValue=True)["result"].get("value")

    def open(self, path, size, ending="", ready="true"):
        self.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                  deviceScaleFactor=1, mobile=False)
        for url in "about:blank", path.as_uri() + ending:
            self.call("Page.navigate", url=url)
            while self.receive().get("method") != "Page.loadEventFired":
                pass
        self.evaluate(f"(async () => {{ while (!({ready})) "
                      "await new Promise(requestAnimationFrame); })()")

    def picture(self, scroll=None, scroller="document.scrollingElement"):
        if scroll is not None:
            self.evaluate(f"{scroller}.scrollTo({{top: {scroll}, behavior: 'instant'}})")
        self.evaluate(SETTLE)
        data = base64.b64decode(self.call("Page.captureScreenshot", optimizeForSpeed=True)["data"])
        return np.asarray(Image.open(io.BytesIO(data)).convert("RGB")).astype(int)
