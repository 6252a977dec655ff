"""A person at a desk: Chromium or Firefox behind one wrapper, and a network that can fail.

A browser is slow to start, so the fixture `page` shares one Chromium among a file's tests. Import
`chromium` along with it."""
import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import threading
from pathlib import Path

import pytest
from harness import wait_for
from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.keys import Keys

DESKTOP, PHONE = (1280, 900), (390, 844)
CHROMIUM_FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-dev-shm-usage",
    "--disable-smooth-scrolling", "--window-size=1280,1100",
    *["--no-sandbox"] * (os.geteuid() == 0)]
FIREFOX_PREFERENCES = {
    "marionette.port": 0, "network.dns.disabled": True, "network.trr.mode": 5,
    "network.proxy.type": 0, "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False, "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False, "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False, "general.smoothScroll": False}


class Marionette:
    """Firefox's own protocol, in the place of Selenium's connection to a driver."""
    COMMANDS = {
        "get": "Navigate", "w3cExecuteScript": "ExecuteScript", "actions": "PerformActions",
        "w3cExecuteScriptAsync": "ExecuteAsyncScript", "clearActionState": "ReleaseActions",
        "clickElement": "ElementClick", "clearElement": "ElementClear", "goBack": "Back",
        "sendKeysToElement": "ElementSendKeys", "findChildElement": "FindElement",
        "findChildElements": "FindElements", "w3cGetActiveElement": "GetActiveElement",
        "screenshot": "TakeScreenshot", "getCurrentUrl": "GetCurrentURL",
        "quit": "DeleteSession"}

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.stream = self.socket.makefile("rb")
        self.receive()

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, name, **parameters):
        text = json.dumps([0, 1, name, parameters]).encode()
        self.socket.sendall(b"%d:%s" % (len(text), text))
        error, result = self.receive()[2:]
        if error:
            return {"status": 500, "value": json.dumps({"value": error})}
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def execute(self, command, parameters):
        if command == "newSession":
            parameters = {"acceptInsecureCerts": True}
        elif command.startswith("findChild"):
            parameters["element"] = parameters.pop("id")
        elif command == "screenshot":
            parameters["full"] = False
        name = self.COMMANDS.get(command, command[0].upper() + command[1:])
        return self.call(f"WebDriver:{name}", **parameters)

    def close(self):
        self.stream.close()
        self.socket.close()


class Page:
    """Selectors are CSS. `driver` is Selenium's, and files are saved in `downloads`."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads
        self.is_firefox = isinstance(driver.command_executor, Marionette)

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)

    def log_in(self, url, password):
        self.open(url)
        self.type("#password", password + "\n")
        self.find("#desk")

    def reload(self):
        self.driver.refresh()

    def resize(self, size, dark=False):
        """In Chromium, PHONE has a touchscreen too."""
        if self.is_firefox:
            self.driver.set_window_rect(width=size[0], height=size[1])
            return
        call = self.driver.execute_cdp_cmd
        call("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": size[0] < 600})
        call("Emulation.setTouchEmulationEnabled", {"enabled": size[0] < 600})
        call("Emulation.setEmulatedMedia", {"features": [
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}]})

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def all(self, selector):
        """Those that are displayed now."""
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".filter((node) => node.getClientRects().length)", selector)

    def until(self, condition, timeout=60):
        """As wait_for(), where the page may rebuild what is being looked at."""
        def attempt():
            with contextlib.suppress(NoSuchElementException, StaleElementReferenceException):
                return condition()
        try:
            return wait_for(attempt, timeout)
        except AssertionError as error:
            raise AssertionError(f"{error}; the page says:\n{self.text('body')}\n"
                                 f"{self.errors()}") from None

    def find(self, selector, words=""):
        """Waits for one that is displayed, and has these words in it."""
        return self.until(lambda: self.run("""
            return [...document.querySelectorAll(arguments[0])].find((node) =>
              node.getClientRects().length && node.textContent.includes(arguments[1]));
            """, selector, words))

    def says(self, selector, words):
        self.find(selector, words)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def click(self, selector, words=""):
        def attempt():
            node = self.find(selector, words)
            self.run("arguments[0].scrollIntoView({block: 'nearest'})", node)
            usable = self.run("return !arguments[0].matches(':disabled, [aria-disabled=true]')",
                              node)
            return usable and not node.click()
        self.until(attempt)

    def type(self, selector, text):
        """In the place of what is there; "\\n" is Enter."""
        field = self.find(selector)
        field.send_keys(Keys.CONTROL, "a")
        field.send_keys(Keys.BACKSPACE, text.replace("\n", Keys.ENTER))

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(
            *(key.replace("\n", Keys.ENTER) for key in keys)).perform()

    def focused(self):
        return self.driver.switch_to.active_element

    def choose(self, selector, *paths):
        """Gives files, or a folder, to a file input, which may be hidden."""
        self.driver.find_element("css selector", selector).send_keys("\n".join(map(str, paths)))

    def drag(self, selector, *points, kind="mouse"):
        """Through points given in fractions of the element; `kind` may be "touch"."""
        box = self.run("arguments[0].scrollIntoView({block: 'nearest'});"
                       "return arguments[0].getBoundingClientRect().toJSON()", self.find(selector))
        actions = ActionBuilder(self.driver, mouse=PointerInput(kind, kind), duration=50)
        for index, (x, y) in enumerate(points):
            actions.pointer_action.move_to_location(int(box["x"] + x * box["width"]),
                                                    int(box["y"] + y * box["height"]))
            if index == 0:
                actions.pointer_action.pointer_down()
        actions.pointer_action.pointer_up()
        actions.perform()

    def pixel(self, selector, x, y):
        """Of a canvas, at fractions of its size."""
        return tuple(self.run("""
            const [canvas, x, y] = arguments;
            const { width, height } = canvas;
            return [...canvas.getContext("2d").getImageData(x * width, y * height, 1, 1).data];
            """, self.find(selector), x, y)[:3])

    def fits(self):
        """Whether nothing makes the page scroll sideways."""
        return self.run("const { scrollWidth, clientWidth } = document.documentElement;"
                        "return scrollWidth <= clientWidth")

    def screenshot(self, path):
        self.driver.save_screenshot(str(path))

    def errors(self):
        """What the console has had since the last call, but for failed requests."""
        if not self.is_firefox:
            return [line["message"] for line in self.driver.get_log("browser")
                    if line["source"] != "network"]
        self.driver.command_executor.call("Marionette:SetContext", value="chrome")
        found = self.run("""
            const all = Services.console.getMessageArray();
            Services.console.reset();
            return all.filter((line) => line instanceof Ci.nsIScriptError && !line.flags &&
                                        line.sourceName.startsWith("http")).map(String);""")
        self.driver.command_executor.call("Marionette:SetContext", value="content")
        return found

    @contextlib.contextmanager
    def visit(self):
        """One test's use of it, which fails on any error in the console."""
        self.resize(DESKTOP)
        shutil.rmtree(self.downloads, ignore_errors=True)
        self.downloads.mkdir()
        yield self
        errors = self.errors()
        self.driver.get("about:blank")
        assert not errors


@contextlib.contextmanager
def start_chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.accept_insecure_certs = True
    for flag in *CHROMIUM_FLAGS, f"--user-data-dir={folder}/profile":
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                               {"behavior": "allow", "downloadPath": f"{folder}/downloads"})
        yield Page(driver, Path(folder, "downloads"))


@contextlib.contextmanager
def start_firefox(folder):
    profile, downloads = Path(folder, "profile"), Path(folder, "downloads")
    profile.mkdir(parents=True)
    (profile / "user.js").write_text("".join(
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in
        {**FIREFOX_PREFERENCES, "browser.download.dir": str(downloads)}.items()))
    process = subprocess.Popen(
        ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
        env={**os.environ, "HOME": str(folder), "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1"},
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        port = profile / "MarionetteActivePort"
        number = int(wait_for(lambda: port.exists() and port.read_text(), 180))
        with contextlib.closing(Marionette(number)) as connection:
            driver = webdriver.Remote(connection, options=webdriver.FirefoxOptions())
            driver.file_detector = webdriver.remote.file_detector.UselessFileDetector()
            yield Page(driver, downloads)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with start_chromium(tmp_path_factory.mktemp("chromium")) as started:
        yield started


@pytest.fixture
def page(chromium):
    with chromium.visit():
        yield chromium


@pytest.fixture
def firefox(tmp_path):
    with start_firefox(tmp_path / "firefox") as started, started.visit():
        yield started


class Network:
    """A TCP proxy on `port`, before a server on loopback. It passes TLS too."""

    def __init__(self, server_port):
        self.server_port, self.is_down, self.trap = server_port, False, None
        self.ends, self.threads = [], []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]

    def __enter__(self):
        self.spawn(self.accept)
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.threads[0].join()
        self.cut()
        for thread in self.threads:
            thread.join()
        for end in self.listener, *self.ends:
            end.close()

    def cut(self):
        """Drops every connection, and takes none until mend()."""
        self.is_down = True
        self.close(*self.ends)

    def mend(self):
        self.is_down = False

    def cut_at(self, words, delivered):
        """Cuts when a plain HTTP request has these bytes in it: with `delivered`, as its answer
        comes back, and else before the server has them."""
        self.trap = words, delivered

    def spawn(self, work, *arguments):
        self.threads.append(threading.Thread(target=work, args=arguments, daemon=True))
        self.threads[-1].start()

    @staticmethod
    def close(*ends):
        for end in ends:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = self.listener.accept()[0], socket.socket()
                self.ends += near, far
                if self.is_down or far.connect_ex(("127.0.0.1", self.server_port)):
                    self.close(near)
                    continue
                doomed = threading.Event()
                self.spawn(self.carry, near, far, doomed, True)
                self.spawn(self.carry, far, near, doomed, False)

    def carry(self, source, sink, doomed, is_request):
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                if is_request and (trap := self.trap) and trap[0] in data:
                    self.trap = None
                    (doomed.set if trap[1] else self.cut)()
                elif not is_request and doomed.is_set():
                    self.cut()
                if self.is_down:  # a browser may try again on one that cut() has not reached yet
                    break
                sink.sendall(data)
        self.close(source, sink)
