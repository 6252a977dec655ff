"""From an edit to its picture in the preview, and from Publish to the screen."""
import contextlib
import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path

from measure import VITRINE, output_of, report, scratch
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1]))
from desk import DESKTOP, start_chromium  # noqa: E402
from editing import Editor, put  # noqa: E402

EDITS = 15


def make_show(folder, scenes):
    folder.mkdir()
    photo = Image.effect_mandelbrot((1920, 1080), (-2, -1, 1, 1), 50).convert("RGB")
    photo.save(folder / "0.jpg", quality=95)
    for number in range(1, scenes):
        shutil.copy(folder / "0.jpg", folder / f"{number}.jpg")
    (folder / "show.ini").write_text("".join(
        f"; Room {number}\n[scene s{number}]\ntype = picture\nimage = {number}.jpg\n"
        f"caption = Picture {number}\nbutton = Next -> next\n\n" for number in range(scenes)))
    return folder


@contextlib.contextmanager
def unit_with(show):
    """Yields its port, its state folder, and how long the first install took."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    state = show.parent / "state"
    ctl = [VITRINE, "ctl", "--socket", show.parent / "control"]
    with subprocess.Popen([VITRINE, "--backend", "headless", *ctl[2:], "--set",
                           f"remote.listen={port}", "--set", "remote.password=bench"],
                          stderr=subprocess.DEVNULL,
                          env={**os.environ, "STATE_DIRECTORY": str(state)}) as player:
        try:
            while subprocess.run([*ctl, "reload"], capture_output=True).returncode:
                time.sleep(0.1)
            installing = timed(lambda: output_of(*ctl, "install", show))
            while json.loads(output_of(*ctl, "status", "--json"))["verifying"]:
                time.sleep(0.2)
            yield port, state, installing
        finally:
            player.terminate()


def timed(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def caption_band(picture):
    return picture.crop((0, picture.height * 3 // 4, picture.width, picture.height)).tobytes()


def edit_and_see(editor, scene, caption, before):
    """Gives the first picture whose caption is not that of `before`."""
    editor.edit(put("caption", caption, section=scene))
    while not (picture := editor.picture()) or caption_band(picture) == caption_band(before):
        pass
    return picture


def at_rest(editor, picture=None):
    while later := editor.picture():
        picture = later
    return picture


def time_in_browser(port, scene):
    """From Enter in the caption's field to other pixels on the page's canvas, for each edit."""
    with start_chromium(scratch()) as page:
        page.resize(DESKTOP)
        page.log_in(f"http://127.0.0.1:{port}/#edit", "bench")
        page.find(".parts button")
        for search in page.all(".pane-scenes [type=search]"):
            search.send_keys(scene)
        page.click(".parts button", scene)
        page.run("""
            const canvas = document.querySelector(".picture canvas");
            const band = () => canvas.getContext("2d")
              .getImageData(0, canvas.height * 0.75, canvas.width, canvas.height / 4).data;
            let began, before;
            window.times = [];
            window.look = () => { before = band(); };
            addEventListener("keydown", (event) => { began = event.timeStamp; }, true);
            canvas.addEventListener("picture", () => {
              const taken = performance.now() - began;
              if (!before || band().every((byte, i) => byte === before[i])) return;
              times.push(taken);
              before = null;
            });""")
        for turn in range(EDITS):
            page.until(lambda: not page.all(".picture-veil"))
            page.type("[data-key=caption] textarea", f"Typed, take {turn}")
            time.sleep(0.3)
            page.run("look()")
            page.press("\n")
            time.sleep(0.5)  # asking would take time from the page
            page.until(lambda: page.run("return times.length") > turn)
        return page.run("return times")


def stored_inodes(state):
    return {file.stat().st_ino: file.stat().st_size for file in state.glob("shows/*/*.jpg")}


def measure(scenes):
    show = make_show(scratch() / "show", scenes)
    with unit_with(show) as (port, state, installing):
        start = time.perf_counter()
        editor = Editor(port, "bench")
        editor.settled()
        opening = 1000 * (time.perf_counter() - start)
        scene, times = f"s{scenes // 2}", []
        editor.do("view", scene=scene)
        picture = at_rest(editor)
        for turn in range(EDITS):
            start = time.perf_counter()
            picture = edit_and_see(editor, scene, f"Caption, take {turn}", picture)
            times.append(1000 * (time.perf_counter() - start))
            picture = at_rest(editor, picture)
        before = stored_inodes(state)
        publishing = timed(lambda: editor.do("publish"))
        written = sum(size for inode, size in stored_inodes(state).items() if inode not in before)
        typed = time_in_browser(port, scene)
    whole = sum(file.stat().st_size for file in show.glob("*.jpg"))
    report(f"{scenes} scenes: a caption to its picture in the preview, median",
           f"{statistics.median(times):.0f} ms",
           f"slowest of {EDITS}: {max(times):.0f} ms" + "; under 300" * (scenes == 500))
    report("  in Chromium, from Enter to the picture on the page, median",
           f"{statistics.median(typed):.0f} ms",
           f"slowest of {EDITS}: {max(typed):.0f} ms" + "; under 300" * (scenes == 500))
    report("  opening the editor, to the first picture", f"{opening:.0f} ms")
    report("  publishing it, against installing the show", f"{publishing / installing:.3f}",
           f"{publishing:.0f} ms against {installing:.0f}")
    report("  bytes of media that publishing copied", str(written), f"of {whole}; none")
    shutil.rmtree(show.parent)


def run():
    for scenes in 5, 500:
        measure(scenes)
