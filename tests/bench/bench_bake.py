"""A baked page at 1080p, helpers included; beside the browser scrolling it on the same Mesa"""
import json
import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

from bench_startup import children, cpu_ms, pss_mib
from measure import ROOT, VITRINE, output_of, report, scratch

ON_MESA = "--use-gl=angle", "--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"
SPEED, TRAVEL, SECONDS = 900, 2400, 8  # pixels a second, there and back
SCROLL = f"""new Promise(done => {{
  let frames = 0;
  const began = performance.now(), step = now => {{
    const gone = (now - began) * {SPEED / 1000} % {2 * TRAVEL};
    scrollTo({{top: Math.min(gone, {2 * TRAVEL} - gone), behavior: "instant"}});
    frames++;
    if (now - began < {1000 * SECONDS}) requestAnimationFrame(step);
    else done(frames);
  }};
  requestAnimationFrame(step);
}})"""


def make_show(copies=1):
    show = scratch() / "show"
    shutil.copytree(ROOT / "tests/styled", show)
    output_of("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "mandelbrot=1920x1280,noise=alls=12",
              "-frames", 1, "-q", 3, show / "photo.jpg")
    head, rest = (show / "flex.html").read_text().split("<section", 1)
    body, foot = rest.split("<footer>")
    head = head.replace('href="grid.html"', "").replace('href="script.html"', "")
    (show / "flex.html").write_text(head + ("<section" + body) * copies + "<footer>" + foot)
    (show / "show.ini").write_text("[scene page]\ntype = site\npage = flex.html\n")
    return show


def bake_seconds(show):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output_of(VITRINE, "bake", show)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def family(pid):
    return [pid, *(each for child in children(pid) for each in family(int(child)))]


def total(measure, pid):
    return sum(map(measure, family(pid)))


def strokes():
    """Drags that follow on from each other, as fast and as far as the browser is scrolled."""
    lasting, lines = TRAVEL / 3 / SPEED, []
    for turn in range(60):
        start, end = (0.9, 0.9 - TRAVEL / 3 / 1080)[::1 if turn % 6 < 3 else -1]
        at, finger = turn * lasting, turn % 2
        lines += [f"{at:.3f} down {finger} 0.5 {start}",
                  f"{at + lasting:.3f} move {finger} 0.5 {end}",
                  f"{at + lasting:.3f} cancel {finger}"]
    (path := scratch() / "strokes.txt").write_text("\n".join(lines) + "\n")
    return path


def ours(show, *arguments):
    socket = scratch() / "ctl.sock"

    def frames():
        status = json.loads(output_of(VITRINE, "ctl", "--socket", socket, "status", "--json"))
        assert status["site"]["baked"], status
        return status["frames_drawn"]

    with subprocess.Popen([VITRINE, show, "--backend", "headless", "--socket", socket, "--input",
                           strokes(), "--set", "display.quality=full", *arguments],
                          stderr=subprocess.DEVNULL) as player:
        try:
            time.sleep(6)
            drawn, cpu = frames(), total(cpu_ms, player.pid)
            time.sleep(SECONDS)
            return ((total(cpu_ms, player.pid) - cpu) / (frames() - drawn),
                    total(pss_mib, player.pid))
        finally:
            player.terminate()


def chromium(show, program):
    sys.path.append(str(Path(__file__).parents[1]))
    from browser import Browser
    with Browser(*ON_MESA, "--headless", "--window-size=1920,1080", program=program,
                 env={**os.environ, "EGL_PLATFORM": "surfaceless"}) as browser:
        browser.open(show / "flex.html", (1920, 1080))
        browser.evaluate(SCROLL)
        cpu = total(cpu_ms, browser.process.pid)
        frames = browser.evaluate(SCROLL)
        figures = ((total(cpu_ms, browser.process.pid) - cpu) / frames,
                   total(pss_mib, browser.process.pid))
        browser.session = {}
        gpu = browser.call("SystemInfo.getInfo")["gpu"]
        assert gpu["featureStatus"]["gpu_compositing"] == "enabled", gpu["featureStatus"]
        report("Chromium draws with", gpu["auxAttributes"]["glRenderer"])
        return figures


def run():
    short, long = make_show(), make_show(15)
    once, tenfold = bake_seconds(short), bake_seconds(long)
    report("CPU to bake a page of 3 screens, and of 30", f"{once:.1f}, {tenfold:.1f} s",
           "linear at most")
    cpu, pss = ours(short)
    rigid_cpu, _ = ours(short, "--set", "page.stretch=0")
    long_cpu, long_pss = ours(long)
    rival_cpu, rival_pss = chromium(short, "chromium")
    shell_cpu, shell_pss = chromium(short, "chromium-headless-shell")
    report("scrolling: CPU a frame, stretched and rigid", f"{cpu:.1f}, {rigid_cpu:.1f} ms")
    report("  Chromium's", f"{rival_cpu:.1f} ms")
    report("  of Chromium's", f"{cpu / rival_cpu:.2f}", "under 0.5")
    report("scrolling: PSS, and Chromium's", f"{pss:.0f}, {rival_pss:.0f} MiB")
    report("  of Chromium's", f"{pss / rival_pss:.2f}", "at most 0.25")
    report("of the headless shell's, which has no interface: CPU, and PSS",
           f"{cpu / shell_cpu:.2f}, {pss / shell_pss:.2f}")
    report("a page ten times as long: CPU a frame, and PSS",
           f"{long_cpu / cpu:.2f}x, {long_pss / pss:.2f}x", "the same")
