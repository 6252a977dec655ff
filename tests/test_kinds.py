"""A file is known by its bytes; and what a bare folder plays, passes over and names."""
import io
import json
import subprocess

import numpy as np
from clips import encode
from harness import Player
from pdfs import page_of, pdf
from PIL import Image

RED, GREEN, BLUE = (200, 0, 0), (0, 200, 0), (0, 0, 200)
SIZE = 64, 36


def picture(kind, *colours, **options):
    frames = [Image.new("RGB", SIZE, colour) for colour in colours]
    more = {"save_all": True, "append_images": frames[1:]} if frames[1:] else {}
    frames[0].save(file := io.BytesIO(), kind, **more, **options)
    return file.getvalue()


def clip(show, *options):
    frames = np.full((3, 48, 64, 3), BLUE)
    return encode(show.scratch / "clip", frames, *options, rate=25).read_bytes()


def jxl(show, png, *options):
    (show.scratch / "a.png").write_bytes(png)
    subprocess.run(["cjxl", "-e", "1", *options, "a.png", "a.jxl"], cwd=show.scratch, check=True,
                   capture_output=True)
    return (show.scratch / "a.jxl").read_bytes()


def types_as_played(show):
    with Player(show.scratch, show.folder, "--set", "show.duration=0", "--set",
                "show.transition=none", size=SIZE) as player:
        types = {}
        for scene in player.request(verb="scenes")["result"]:
            assert "error" not in player.request(verb="goto", argument=scene["name"]), scene
            status = player.request(verb="status")["result"]
            types[status["scene"]] = status["type"]
        return types, status["problems"]


def test_a_bare_folder_plays_each_file_as_its_bytes_say(show):
    h264 = "-c", "libx264", "-pix_fmt", "yuv420p", "-f"
    files = {
        "png.jpg": ("picture", picture("PNG", RED)),
        "scan": ("picture", picture("TIFF", RED)),
        "still.mp4": ("picture", picture("JPEG", RED)),
        "one frame.gif": ("picture", picture("GIF", RED)),
        "drawing.xml": ("picture", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>'),
        "gif.png": ("video", picture("GIF", RED, GREEN)),
        "apng.png": ("video", picture("PNG", RED, GREEN, duration=100)),
        "sequence.avif": ("video", clip(show, "-cpu-used", 8, "-pix_fmt", "yuv420p", "-f", "avif")),
        "lone.jxl": ("picture", jxl(show, picture("PNG", RED), "--intensity_target=400")),
        "bare.jxl": ("video", jxl(show, picture("PNG", RED, GREEN, duration=100))),
        "boxed.jxl": ("video", jxl(show, picture("PNG", RED, GREEN, duration=100),
                                   "--container=1")),
        "clip.JPG": ("video", clip(show, *h264, "mp4")),
        "sony": ("video", clip(show, "-brand", "XAVC", *h264, "mp4")),
        "web.flv": ("video", clip(show, *h264, "flv")),
        "camera.264": ("video", clip(show, *h264, "h264")),
        "dvd.vob": ("video", clip(show, "-c", "mpeg2video", "-f", "dvd")),
        "download.bin": ("picture", picture("JPEG", RED)),
        "attached.txt": ("picture", picture("PNG", RED)),
        "saved.html": ("video", clip(show, *h264, "mp4")),
        "plain.y4m": ("video", clip(show, "-pix_fmt", "yuv420p", "-f", "yuv4mpegpipe")),
        "vp8": ("video", clip(show, "-c", "libvpx", "-f", "ivf")),
        "webcam.mjpeg": ("video", clip(show, "-f", "mjpeg")),
        "cinema.j2k": ("picture", picture("JPEG2000", RED, no_jp2=True)),
        "history.md": ("site", "GIF89a was the second version."),
        "menu.jpg": ("slides", pdf([page_of(RED), page_of(GREEN)])),
        "index": ("site", "<!DOCTYPE html><html><p>Welcome"),
        "quotes.md": ("site", "%PDF- begins a PDF, and `<svg` a drawing."),
    }
    for name, (_, content) in files.items():
        show.write(name, content)
    assert types_as_played(show) == (
        {name.partition(".")[0]: kind for name, (kind, _) in files.items()}, [])


def test_slides_are_known_by_their_bytes_however_many_come_before(show):
    show.write("s/1.jpg", pdf([page_of(RED, size=SIZE), page_of(GREEN, size=SIZE)]))
    for number in range(2, 70):
        show.write(f"s/{number}.png", picture("PNG", RED))
    show.write("s/70.jpg", clip(show, "-c", "mpeg4", "-f", "mov"))
    show.write("s/71.mov", picture("PNG", GREEN))
    show.write("s/72", picture("JPEG", RED))
    show.write("show.ini", "[scene a]\ntype = slides\nslides = s\neach = 0\nindicator = no\n")
    with Player(show.scratch, show.folder, "--set", "display.quality=plain", size=SIZE) as player:
        assert player.status()["slides"]["count"] == 73
    keys = "".join(f"{at} key Left\n" for at in (0.1, 0.9, 1.7))
    for at, colour in (0.8, RED), (1.6, GREEN), (2.4, BLUE):
        shown = show.render("--fps", "10", size=SIZE, at=at, gestures=keys)
        assert abs(shown[18, 32] - colour).max() < 12, at


def test_a_late_document_needs_no_extension_and_a_false_one_is_named(show):
    pages = pdf([page_of(RED, size=SIZE), page_of(GREEN, size=SIZE)])
    for number in range(64):
        show.write(f"s/{number}.png", picture("PNG", RED))
    for name in "talk", "talk.v2", "talk.jpg":
        show.write(f"s/{name}", pages)
    show.write("s/scans", picture("TIFF", RED, GREEN))
    show.write("show.ini", "[scene a]\ntype = slides\nslides = s\n")
    show.render(size=SIZE)
    assert show.stats["status"]["slides"]["count"] == 64 + 2 + 2 + 1 + 2
    [said] = show.check().splitlines()
    assert "talk.jpg" in said and "page" in said


def test_what_cannot_play_is_named_for_what_it_is(show):
    show.write("a.png", picture("PNG", RED))
    show.write("a.png.bak", picture("PNG", RED))
    show.write("indices.bin", np.arange(99, dtype="<u2").tobytes())
    show.write("a.THM", picture("JPEG", RED))
    show.write("letter.docx", b"PK\3\4" + bytes(60))
    show.write("IMG_1.NEF", picture("TIFF", RED))
    show.write("negative", picture("TIFF", RED, tiffinfo={50706: b"\1\4\0\0"}))
    show.write("noise", bytes(range(7, 99)))
    show.write("../outside", picture("PNG", RED))
    (show.folder / "link").symlink_to("../outside")
    causes = dict(line.split(" is left out: ")
                  for line in json.loads(show.check("--json"))["warnings"])
    assert causes.pop('"IMG_1.NEF"') == causes.pop('"negative"') == \
        "it is a camera's raw file; export it as JPEG or TIFF"
    assert "Word" in causes.pop('"letter.docx"') and "spare" in causes.pop('"a.png.bak"')
    assert "known format" in causes.pop('"noise"') and "outside" in causes.pop('"link"')
    assert not causes


def test_what_serves_another_file_is_no_scene(show):
    red, shader = picture("PNG", RED), "void main() { gl_FragColor = vec4(1.); }\n"
    for name, content in {
            "saved.html": "<p>" + "Long. " * 200000 + "<img src='saved_files/a.png'>",
            "saved_files/a.png": red,
            "note.md": "![[Pasted Image.png|300]]",
            "attachments/pasted image.png": red, "attachments/unused.png": red,
            "plan.svg": '<svg saved="/home/2024/plan.svg"><image href="Links/a.png"/></svg>',
            "Links/a.png": red,
            "sea.frag": '#include "waves.frag"\n#include "lib/noise.glsl"\n',
            "waves.frag": shader, "lib/demo.frag": shader,
            "duck/source/duck.stl": "solid", "duck/textures/a.png": red,
            "__MACOSX/a.png": red, ".baked/a.png": red, "2024/a.png": red}.items():
        show.write(name, content)
    with Player(show.scratch, show.folder, size=SIZE) as player:
        assert [each["name"] for each in player.request(verb="scenes")["result"]] == [
            "note", "plan", "saved", "sea", "2024/a", "attachments/unused", "duck/source/duck"]
