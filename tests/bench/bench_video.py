"""A 1080p H.264 clip, beside ffmpeg decoding it and nothing more, and beside mpv."""
import os
import platform
import resource
import shutil
import sys
from unittest.mock import patch

from measure import ROOT, USER_CACHE, output_of, report, scene_figures, scratch

sys.path.append(str(ROOT / "tests"))
with patch.dict(os.environ, XDG_CACHE_HOME=USER_CACHE):  # where the guest's kernel is kept
    from clips import frames_from_helper
    from vm.player import PLAYER, SETTINGS
    from vm.vkms import VkmsMachine

FRAMES = 180
# In the guest, one group of pictures is repeated, so slowly that every player shows every frame.
GROUP, RATE = 8, 1
# mpv has its cheapest options: with zimg, which it prefers, --vo=drm costs nine times as much.
MPV = ("mpv --no-config --quiet --no-audio --load-scripts=no --osc=no --osd-level=0"
       " --vd-lavc-threads=1 --framedrop=no --profile=sw-fast"
       " --drm-device=/dev/dri/card0 --drm-mode=1920x1080")
PLAYERS = {
    "Vitrine": f"{PLAYER} /share/show --unit /dev/null --set display.mode=1920x1080",
    "mpv --vo=drm": f"{MPV} --vo=drm --sws-allow-zimg=no /share/show/long.mp4",
    "mpv --vo=gpu": f"env LD_PRELOAD=/share/plain-gbm {MPV} --vo=gpu --gpu-context=drm --gpu-sw"
                    " --gpu-dumb-mode=yes --scale=bilinear --cscale=bilinear --dither-depth=no"
                    " /share/show/long.mp4",
}


def make_clip(path, frames, rate=30):
    """At any rate, the pictures and the bits for each are those of 30 a second."""
    output_of("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=30",
              "-vf", f"setpts=N/{rate}/TB", "-r", rate, "-frames:v", frames, "-preset", "veryfast",
              "-b:v", 8_000_000 * rate // 30, "-pix_fmt", "yuv420p", path)
    return path


def cpu_ms_per_frame(work):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    before = used()
    work()
    return (used() - before) * 1000 / FRAMES


def on_the_host():
    clip = make_clip(scratch() / "clip.mp4", FRAMES)
    alone = min(cpu_ms_per_frame(lambda: output_of(
        "ffmpeg", "-v", "error", "-i", clip, "-f", "null", "-")) for _ in range(3))
    helper = min(cpu_ms_per_frame(lambda: sum(
        1 for _ in frames_from_helper(clip, FRAMES, ROOT / "build"))) for _ in range(3))
    player = scene_figures(clip)["cpu_ms_per_frame"]
    report("ffmpeg decoding alone, CPU a frame", f"{alone:.2f} ms")
    report("vitrine-video decoding and handing over", f"{helper:.2f} ms", f"{helper / alone:.2f}x")
    report("the player uploading and drawing, here with no GPU", f"{player:.2f} ms",
           f"{player / alone:.2f}x")
    report("both, as a share of one core at 30 frames a second", f"{(helper + player) * 3:.0f} %")


def in_the_guest():
    """Instructions, as an emulator's time would misjudge vector code. Each program is charged with
    all its processes, in the kernel too. vkms composes nothing while nobody reads the picture."""
    with VkmsMachine(scratch(), (1920, 1080), 60, counting=True) as vm:
        show = vm.share / "show"
        show.mkdir()
        (show / "show.ini").write_text("[scene clip]\ntype = video\nvideo = long.mp4\n")
        output_of("ffmpeg", "-v", "error", "-stream_loop", 19, "-i",
                  make_clip(scratch() / "group.mp4", GROUP, RATE), "-c", "copy", show / "long.mp4")
        shutil.copy(ROOT / "tests/vm/meter.py", vm.share)
        vm.compile(ROOT / "tests/bench/plain-gbm.c", "-shared", "-lgbm")

        def millions(command, flips=0):
            return float(vm.run(f"mkdir -p /run/player; {SETTINGS} python3 -IS /share/meter.py"
                                f" {flips} {RATE} {command}").split()[-1]) / 1e6

        def decoding(groups):
            return millions("ffmpeg -v error -threads 1 -i /share/show/long.mp4"
                            f" -frames:v {groups * GROUP} -f null -")
        decoding(0)  # the guest reads the libraries
        alone = (decoding(3) - decoding(1)) / (2 * GROUP)
        report("on vkms, million instructions a frame: ffmpeg decoding alone", f"{alone:.1f}")
        above = {}
        for name, command in PLAYERS.items():
            above[name] = millions(command, GROUP) / GROUP - alone
            report(f"{name}, above that", f"{above[name]:.1f}")
    report("Vitrine's, as a share of mpv's best",
           f"{above.pop('Vitrine') / min(above.values()):.2f}", "at most 0.25")


def run():
    on_the_host()
    if platform.machine() == "x86_64":
        in_the_guest()
