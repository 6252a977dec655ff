"""The editor's page, as a person uses it."""
import contextlib
import json
import uuid

from harness import wait_for
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys


def near(seen, color):
    return all(abs(int(a) - b) < 16 for a, b in zip(seen, color))


class Editor:
    """What a curator does on the page."""

    def __init__(self, browser):
        self.page = browser

    def __getattr__(self, name):
        return getattr(self.page, name)

    def tool(self, label):
        self.click(f"[aria-label={json.dumps(label, ensure_ascii=False)}]")

    def saved(self, step):
        """Waits until this is the last step of the draft, and nothing more is on its way."""
        self.until(lambda: self.run("""
            return document.querySelector('.toolbar [title^=Undo]').title.includes(arguments[0]) &&
              /Draft saved|No changes/.test(document.querySelector('.standing').textContent)
            """, step))

    def value(self, selector):
        return self.run("return arguments[0].value", self.find(selector))

    def box(self, selector):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", self.find(selector))

    def append(self, text):
        self.find(".document textarea").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, text)

    def holds(self, text, path="show.ini"):
        self.until(lambda: text in self.draft(path))

    def set(self, key, text):
        self.type(f"[data-key='{key}'] :is([type=text], textarea)", text + "\n")

    def select(self, name):
        self.click(".parts button", name)

    def menu(self, words):
        self.click(".menu summary")
        self.click(".menu button", words)

    def answer(self, words):
        self.click("dialog button", words)

    def give(self, *paths):
        self.choose("#browse", *paths)

    def drop(self, selector, *paths):
        box = self.box(selector)
        for kind in "dragEnter", "dragOver", "drop":
            self.driver.execute_cdp_cmd("Input.dispatchDragEvent", {
                "type": kind, "x": box["x"] + box["width"] / 2, "y": box["y"] + 20,
                "data": {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}})

    def shows(self, color, x=0.02, y=0.04):
        self.until(lambda: near(self.pixel(".picture canvas", x, y), color))

    def chord(self, modifier, *keys):
        ActionChains(self.driver).key_down(modifier).send_keys(*keys).key_up(modifier).perform()

    def publish(self, promise):
        self.click(".toolbar button", "Publish")
        self.says("dialog", promise)
        self.answer("Publish")
        self.published()

    def published(self):
        self.says(".report", "The draft was published")
        self.says(".standing", "No changes")

    def roll_back(self):
        self.menu("Roll back")
        self.answer("Roll back")
        self.says(".report", "Rolled back")

    def downloaded(self, name):
        path = self.downloads / name
        return wait_for(lambda: path.exists() and path.read_bytes())

    def draft(self, path="show.ini"):
        return self.api(f"document?path={path}")["text"]

    def api(self, path, body=None):
        return self.driver.execute_async_script("""
            const [path, body, done] = arguments;
            fetch(`api/draft${path && "/"}${path}`, {method: body ? "POST" : "GET", body, headers: {
              "Vitrine-Page": "1", Authorization: `Session ${sessionStorage.token}`}})
              .then((response) => response.json()).then(done);""", path, body and json.dumps(body))

    @contextlib.contextmanager
    def second_tab(self, url):
        first = self.driver.current_window_handle
        self.driver.switch_to.new_window()
        self.open(url)
        yield
        self.driver.close()
        self.driver.switch_to.window(first)

    def someone_else(self, *edits):
        assert self.api("edit", {"editor": "other", "id": str(uuid.uuid4()), "label": "Theirs",
                                 "revision": self.api("")["revision"], "edits": edits})["ok"]
