"""`vitrine bake`, with the browser's own pictures as the reference."""
import os
import select
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from browser import Browser
from clips import encode
from harness import ROOT, VITRINE, vitrine, wait_for
from test_site import STILL, box_of, keys, tap, where

SIZE = 480, 270
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
BARE = ("<!doctype html><style>body { margin: 0 } a, div, video { display: block; height: 60px }"
        "</style>")


def bake(show, *arguments, size=SIZE, page="index.html", **options):
    if page:
        show.write("show.ini", f"[scene s]\ntype = site\npage = {page}\n"
                               "[scene other]\ntype = text\nwords = Elsewhere\n")
    return vitrine("bake", show.folder, *(["--size", "%dx%d" % size] if size else []), *arguments,
                   **options)


def play(show, gestures="", at=0, *arguments, motion=STILL):
    picture = show.render(*motion, "--fps", 10, *arguments, size=SIZE, at=at, gestures=gestures)
    return picture, show.stats["status"]


def assert_alike(picture, reference):
    """Photographs are compressed; and what sticks between two pixels may be one off."""
    off = np.abs(picture - reference).max(axis=2)
    assert off.mean() < 2.5 and (off > 32).mean() < 0.003, (off.mean(), (off > 32).mean())


def test_pages_match_the_browser_from_top_to_bottom(show):
    shutil.copytree(ROOT / "tests/styled", show.folder, dirs_exist_ok=True)
    y, x = np.mgrid[:400, :600]
    show.write("photo.jpg", np.dstack([x * 0.4, 128 + 100 * np.sin(x * y / 4000), y * 0.6]))
    report = bake(show, page="flex.html").stdout
    assert report.count("baked for 480x270") == len(report.splitlines()) == 4
    show.check("--size", "480x270", status=0)

    with Browser() as browser:
        for name in "flex", "grid", "script", "panel":
            browser.open(show.folder / f"{name}.html", SIZE,
                         ready='document.querySelector("nav") && !document.querySelector("#veil")')
            scroller = f'document.querySelector("{"main" if name == "panel" else "html"}")'
            end = browser.evaluate(f"{scroller}.scrollHeight - {scroller}.clientHeight")
            for screens in range(2 + end // 232):
                picture, status = play(show, keys(*["Page_Down"] * screens), 1.5,
                                       "--set", f"s.page={name}.html")
                assert_alike(picture, browser.picture(status["scroll"], scroller))
            assert status["scroll"] == end > SIZE[1]


def test_what_stands_still_in_other_ways_matches_too(show):
    """Pseudo-elements, a bar in a shadow tree, a picture fixed behind a section, and a dialog."""
    show.write("index.html", BARE + """<style>body { height: 900px; background: #ddd }
        body::after { content: "Draft"; position: fixed; top: 0; padding: 30px; background: red }
        body::before { content: ""; position: fixed; inset: 0 0 0 70%; background: teal }
        section { margin-top: 200px; height: 200px; clip-path: inset(0); font-size: 90px }
        section div { position: fixed; inset: 0; height: auto; z-index: -1;
                      background: linear-gradient(#ff0, #f0f) }
        </style><section><div></div>Words</section><a href="modal.html">On</a>
        <the-bar><a href="scene:other">Leave</a></the-bar><script>
        document.querySelector("the-bar").attachShadow({mode: "closed"}).innerHTML =
          '<nav style="position: fixed; inset: auto 0 0; background: lime"><slot></slot></nav>'
        </script>""")
    show.write("modal.html", BARE + """<div style="height: 900px"></div><dialog>Closed</dialog>
        <script>document.querySelector("dialog").showModal()</script>""")
    assert len(bake(show).stdout.splitlines()) == 2
    with Browser() as browser:
        for name, screens in ("index", 0), ("index", 1), ("modal", 1):
            browser.open(show.folder / f"{name}.html", SIZE)
            picture, status = play(show, keys(*["Page_Down"] * screens), 1.5 * screens,
                                   "--set", f"s.page={name}.html")
            assert_alike(picture, browser.picture(status["scroll"]))
    assert play(show, tap(0.5, 0.95), 0.3)[1]["scene"] == "other"


def test_one_page_leaves_nothing_to_the_next(show):
    show.write("look.css", "html { background: lime }")
    show.write("cache.js", """
        oninstall = event => event.waitUntil(caches.open("").then(all => all.add("look.css")));
        onfetch = event => event.respondWith(
          caches.match(event.request).then(kept => kept ?? fetch(event.request)))""")
    show.write("index.html", BARE + """<a href="#" onclick="location.assign('next.html')"></a>
        <script>localStorage.tint = "red"; navigator.serviceWorker.register("cache.js")</script>""")
    show.write("next.html", BARE + """<link rel="stylesheet" href="look.css">
        <a href="javascript:history.back()"></a>
        <script>document.documentElement.style.background = localStorage.tint</script>""")
    bake(show)
    assert where(play(show, tap(0.5, 0.1), 0.4)[0], GREEN).all()
    assert play(show, tap(0.5, 0.1) + tap(0.5, 0.1, 0.5), 0.8)[1]["page"] == "index.html"
    show.write("look.css", "html { background: blue }")
    assert 'next.html: its bake is stale: "look.css"' in show.check("--set", "s.page=next.html")


def test_a_header_changes_at_the_very_pixel_and_keeps_fingers_from_the_page(show):
    show.write("index.html", BARE + """<style>nav { height: 30px; background: red }
        .on { position: fixed; top: 0; width: 100%; background: lime }
        p { position: fixed; inset: 0; margin: 0; z-index: -1;
            background: linear-gradient(#000, #00f) }</style><p></p>
        <div><nav><a href="scene:other" style="width: 40px; height: 30px"></a></nav></div>
        <a href="https://example.org/" style="height: 900px"></a><script>
        onscroll = () => document.querySelector("nav").className = scrollY > 26 ? "on" : ""
        </script>""")
    bake(show)

    def dragged(pixels, then=""):
        stroke = f"0.1 down 0 0.5 0.9\n0.3 move 0 0.5 {0.9 - pixels / 270}\n0.8 up 0\n"
        return play(show, stroke + then, 1.3)

    (before, _), (after, _) = dragged(26), dragged(27)
    assert box_of(before, RED) == (0, 0, 480, 4) and box_of(after, GREEN) == (0, 0, 480, 30)
    assert np.abs(after[30:, 0, 2] - np.linspace(0, 255, 270)[30:]).max() < 4
    assert dragged(100, tap(0.5, 0.05, 1))[1]["site"]["qr"] is None
    assert dragged(100, tap(0.04, 0.05, 1))[1]["scene"] == "other"


def test_links_anchors_states_and_the_keyboard(show):
    show.write("index.html", BARE + """<style>
        nav { position: sticky; top: 0; display: flex } nav > * { flex: 1; height: 30px }
        #far { margin-top: 500px; height: 900px; scroll-margin-top: 30px }
        #box { position: fixed; inset: 0; height: auto; background: yellow }
        #box:not(:target) { display: none }
        </style><nav><a href="#far"></a><a href="#box"></a><a href="notes.md"></a>
        <button onclick="location.href='sub/d%C3%ADa.html?day=2'"></button></nav>
        <a href="hidden.html" style="visibility: hidden"></a><a href="site:back"></a>
        <div id="far"><a href="nowhere.html"></a><a href="tel:123"></a></div>
        <a id="box" href="#close"></a>""")
    show.write("notes.md", "[On](sub/día.html)")
    show.write("hidden.html", BARE)
    show.write("sub/día.html", BARE + """<script>document.documentElement.style.background =
        location.search == "?day=2" ? "lime" : "blue"</script>""")
    report = bake(show).stdout
    assert report.count("in 2 states") == 2 and "hidden.html" not in report
    assert show.check("--size", "480x270").splitlines() == [
        'index.html: broken link: no file "nowhere.html" (a warning: the show still plays)']

    far = tap(0.1, 0.05)
    assert play(show, far, 1.5)[1]["scroll"] == 620
    picture, status = play(show, far + tap(0.4, 0.05, 1.3), 1.6)
    assert where(picture, YELLOW).all() and status["site"]["baked"]["state"] == "#box"
    picture, status = play(show, far + tap(0.4, 0.05, 1.3) + tap(0.5, 0.9, 1.6), 1.9)
    assert not where(picture, YELLOW).any() and status["scroll"] == 620

    picture, status = play(show, tap(0.6, 0.05) + keys("Tab", "Tab", "Return", start=0.4), 0.9)
    assert status["page"] == "sub/día.html" and where(picture, BLUE).mean() > 0.95
    picture, _ = play(show, tap(0.9, 0.05), 0.5)
    assert where(picture, GREEN).mean() > 0.95
    # It has no link of its own, so it is given a way back.
    assert play(show, tap(0.9, 0.05) + tap(0.06, 0.89, 0.5), 0.9)[1]["page"] == "index.html"

    picture, status = play(show, keys(*["Tab"] * 6), 2, "--set", "s.accent=#ff0000")
    assert status["site"]["focus"] == "tel:123"
    assert abs(sum(box_of(picture, RED)[1::2]) / 2 - (740 - status["scroll"])) < 2


def test_a_clip_plays_in_its_frame_under_what_covers_it(show):
    frames = np.zeros((20, 36, 64, 3))
    frames[:10], frames[10:] = RED, GREEN
    encode(show.folder / "clip.webm", frames, "-c:v", "libvpx", rate=10)
    show.write("index.html", BARE + """<style>body { background: blue; height: 800px }
        video { width: 320px; height: 180px; margin: 40px; border-radius: 50px }
        div { position: absolute; left: 200px; top: 100px; width: 250px; background: #ffffff80 }
        </style><video autoplay muted><source src="clip.webm"></video><div></div>""")
    bake(show)
    for at, colour in (0.5, RED), (1.5, GREEN):
        picture, status = play(show, at=at, motion=())
        assert box_of(picture, colour) == (40, 40, 360, 220) and len(status["site"]["clips"]) == 1
        assert where(picture[43:44, 43:44], BLUE).all()
        assert np.abs(picture[130, 250] - (np.array(colour) + 255) / 2).max() < 25


def test_it_reads_only_the_show_reaches_no_network_and_names_what_is_lost(show):
    outside = show.scratch / "outside.css"
    outside.write_text("html { background: red }")
    show.write(".hidden.css", outside.read_text())
    (show.folder / "linked.css").symlink_to(outside)
    os.truncate(show.write("vast.css", outside.read_text()), 640 << 20)
    sheets = ("linked.css", "../outside.css", "..%2Foutside.css", outside.as_uri(), ".hidden.css",
              "vast.css")
    with (socket.create_server(("127.0.0.1", 0)) as tcp,
          socket.socket(type=socket.SOCK_DGRAM) as udp):
        udp.bind(("127.0.0.1", 0))
        host, stun = ("%s:%d" % each.getsockname() for each in (tcp, udp))
        show.write("worker.js", f'fetch("http://{host}/job"); new WebSocket("ws://{host}/job")')
        links = "".join(f'<link rel=stylesheet href="{each}">' for each in sheets)
        show.write("index.html", links + f"""<link rel="preconnect" href="http://{host}/early">
            <link rel="dns-prefetch" href="//{host}/name"><img src="http://{host}/picture">
            <iframe src="http://{host}/frame"></iframe><a href="http://{host}/followed">Away</a>
            <time>Now</time><script>
            alert("Hello"); new Worker("worker.js"); new WebSocket("ws://{host}/socket");
            const call = new RTCPeerConnection({{iceServers: [{{urls: "stun:{stun}"}}]}});
            call.createDataChannel(""); call.setLocalDescription();""" + """
            setInterval(() => document.querySelector("time").append(new Date().getSeconds()), 1000);
            document.querySelector("a").click(); undefinedName()</script><style>
            b { display: block; animation: turn 1s infinite }
            @keyframes turn { to { rotate: 1turn } }
            li a { display: none } li:hover a { display: block } p { height: 100vh }</style>
            <i style="position: fixed; mix-blend-mode: difference">Logo</i><b>Spinner</b>
            <input id="mail"><button>Buy</button><details><summary>More</summary></details>
            <li><a href="#under">Under</a></li><video><track></video><p>""")
        report = bake(show).stdout
        assert select.select([tcp, udp], [], [], 0)[0] == []

    picture, status = play(show)
    assert status["site"]["baked"] and not where(picture, RED).any()
    checked = show.check("--size", "480x270")
    for named in [*(f'{host}/{end}" was refused' for end in ("picture", "frame", "socket")),
                  f"{host}/early", f"{host}/name", f"{host}/followed", "WebRTC",
                  '"linked.css" is outside', '"../outside.css" is outside', 'no file "outside.css"',
                  f'{outside.as_uri()}" was refused', '".hidden.css" is hidden',
                  "larger than 64 MB",
                  'stands still: "Spinner"', "filled in: input#mail", 'do nothing: "Buy"',
                  'opened: "More"', "an iframe", "a live clock", "it reads the clock",
                  'stays shut: "Under"', "subtitles", 'not blended with the page: "Logo"',
                  "a script failed at index.html:9"]:
        assert named in report and named in checked


def test_zones_languages_and_the_unit_give_the_sizes(show):
    for name, colour in ("en", "red"), ("fr", "lime"), ("gone", "red"):
        show.write(f"{name}.html", f"<body style='margin: 0; height: 100vh; background: {colour}'>")
    bake(show, size=(64, 64), page="gone.html")
    (show.folder / "gone.html").unlink()
    show.write("show.ini", "[show]\nlanguages = en, fr\n[scene s]\nbackground = #0000ff\n[zone z]\n"
               "at = 0, 50%, 100%, 25%\ntype = site\npage = en.html\npage[fr] = fr.html\n")
    (unit := show.scratch / "unit.ini").write_text("[display]\nmode = 480x270\nrotate = 90\n")
    bake(show, "--unit", unit, size=None, page=None)
    top = show.folder / "vitrine-baked"
    assert {str(path.relative_to(top)) for path in top.glob("*/*")} == {
        "en.html/270x120.baked", "fr.html/270x120.baked"}
    picture = show.render("--set", "show.language=fr", size=(270, 480))
    assert box_of(picture, GREEN) == (0, 240, 270, 360) and not show.stats["status"]["problems"]


def test_an_untidy_page_of_ten_times_the_limit_is_cut_off_and_costs_no_more_textures(show):
    """With no doctype, it has no scrolling element; and its script takes the browser's names."""
    show.write("index.html", """<style>html, body { margin: 0; overflow-x: hidden }</style>
        <div style="height: 2000000px; background: linear-gradient(red, lime 199990px, blue 0)">
        <a href="#top">Up</a></div>
        <script>const URL = "", innerHeight = 0; var scrollY; function scrollTo() {}</script>""")
    assert bake(show, size=(32, 8000)).stdout.splitlines()[1:] == [
        "  it is cut off at the limit of 200000 pixels in length"]
    picture = show.render(*STILL, "--fps", 5, size=(32, 400), at=3, gestures=keys("End"))
    status = show.stats["status"]
    assert status["scroll"] == 199600 and box_of(picture[:, :8], BLUE) == (0, 390, 8, 400)
    assert status["site"]["picture_texture_bytes"] < 4 << 20


def descendants(pid):
    found = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()
    return [each for child in map(int, found) for each in (child, *descendants(child))]


def stat_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return ["Z"] + ["0"] * 20


@pytest.mark.skipif(os.geteuid() != 0, reason="only for root")
@pytest.mark.parametrize("has_sandbox", [True, False])
def test_root_lends_the_browser_none_of_its_rights(show, has_sandbox):
    """Each start of the browser is noted. TMPDIR is one that only root can enter."""
    show.write("index.html", BARE + "Words")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o777)
        (browser := Path(folder, "chromium-headless-shell")).write_text(f"""#!/bin/sh
            case "$*" in *--no-sandbox*) how=bare;; *) how=sandboxed;; esac
            echo $(id -un) $(id -G) $how $SECRET >>{folder}/starts
            [ $how = bare ] || {str(has_sandbox).lower()} || exit 1
            exec {shutil.which(browser.name)} "$@" """)
        browser.chmod(0o755)
        done = bake(show, env={**os.environ, "PATH": f"{folder}:{os.environ['PATH']}",
                               "TMPDIR": str(show.scratch), "SECRET": "root's"})
        starts = Path(folder, "starts").read_text().splitlines()
    can_confine = subprocess.run(["unshare", "-U", "true"], user="nobody").returncode == 0
    bare = ["nobody 65534 bare"] * (not has_sandbox or not can_confine)
    assert starts == ["nobody 65534 sandboxed", *bare] and "baked for" in done.stdout
    assert done.stderr.count("sandbox does not start") == done.stderr.count("\n") == len(bare)


@pytest.mark.parametrize("ending", ["interrupted", "killed", "the browser dies"])
def test_no_browser_is_left_by_a_page_that_spins(show, ending):
    show.write("index.html", "<script>for (;;);</script>")
    temporary = Path(tempfile.mkdtemp(dir="/tmp"))  # which root's browser can use too
    temporary.chmod(0o777)
    with subprocess.Popen([VITRINE, "bake", show.folder, "--size", "64x64"], stderr=subprocess.PIPE,
                          text=True, env={**os.environ, "TMPDIR": str(temporary)},
                          start_new_session=True) as baker:
        wait_for(lambda: any(int(stat_of(pid)[11]) > 30 for pid in descendants(baker.pid)[3:]))
        family = descendants(baker.pid)
        assert os.listdir(temporary)
        if ending == "the browser dies":
            browser = next(pid for pid in family
                           if Path(f"/proc/{pid}/comm").read_text().startswith("chromium"))
            os.killpg(browser, signal.SIGKILL)
            assert baker.wait() == 1 and "index.html: not baked" in baker.stderr.read()
        else:
            os.killpg(baker.pid, signal.SIGINT if ending == "interrupted" else signal.SIGKILL)
    wait_for(lambda: all(stat_of(pid)[0] == "Z" for pid in family))
    assert not os.listdir(temporary) and os.listdir(show.folder) == ["index.html"]
    temporary.rmdir()
