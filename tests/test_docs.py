"""The manual says what the program does."""
import os
import re
import shutil
import subprocess

import models
import numpy as np
import pytest
from clips import ffmpeg
from harness import DEMO, ROOT, read_png, vitrine

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
UNIT_SECTION = re.compile(r"^\[(unit|display|touch|sound|hours|remote|system)\]", re.M)


def blocks(language):
    return [pytest.param(block, id=f"{page.stem}-{number}") for page in PAGES
            for number, block in enumerate(re.findall(rf"^```{language}\n(.*?)^```",
                                                      page.read_text(), re.S | re.M))]


def test_the_page_of_keys_is_current():
    assert (ROOT / "docs/keys.md").read_text() == vitrine("keys").stdout, "run: make keys"


def test_the_man_page_has_every_command():
    commands = re.findall(r"vitrine (\w+)  ", vitrine("--help").stdout)
    described = re.findall(r"^\*(\w+)\*", (ROOT / "board/man/vitrine.1.scd").read_text(), re.M)
    assert set(commands) - set(described) == {"play"}


def anchors(page):
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", page.read_text(), re.M)]


def test_links_lead_somewhere():
    lost = []
    for page in *PAGES, ROOT / "CHANGELOG.md":
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
        for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", prose):
            target = page.parent / (name or page.name)
            if not target.exists() or anchor and anchor not in anchors(target):
                lost.append(f"{page.name}: {name}#{anchor}")
    assert lost == []


def stand_in(name):
    kind = name.rpartition(".")[2].lower()
    if kind in ("jpg", "jpeg", "png", "tif", "tiff", "webp"):
        return np.full((18, 32, 3), 99)
    if kind in ("obj", "glb"):
        return getattr(models, kind)(*models.torus())
    if kind == "mp3":
        return ffmpeg("-f", "lavfi", "-i", "sine=d=1", "-f", kind, "-")
    if kind in ("srt", "vtt"):
        return "00:00:01.000 --> 00:00:02.000\nHello\n"
    return {"md": "# Page\n", "html": "<p>Page", "csv": "Tea,2.50\n",
            "frag": "precision mediump float;\nvoid main() { gl_FragColor = vec4(1.0); }\n",
            }.get(kind) or next(DEMO.rglob(f"*.{kind}")).read_bytes()


@pytest.mark.parametrize("text", blocks("ini"))
def test_an_example_passes_the_check(show, text):
    if UNIT_SECTION.search(text):
        vitrine("hours", "--unit", show.write("unit.ini", text))
        return
    for name in re.findall(r"^(?:image|base|page|header|video|model|shader|sound|subtitles)"
                           r"(?:\[.+\])? *= *(\S+\.\w+)", text, re.M):
        show.write(name, stand_in(name))
    for name in re.findall(r"\w+\.(?:frag|glsl|jpg)", text) if "buffer-a" in text else []:
        show.write(name, stand_in(name) if name.endswith("jpg") else "" if "common" in name else
                   "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }")
    words = {"next", "previous", "back", "home", "reset", "language"}
    for target in set(re.findall(r"-> *(\w+)", text)) - words | {"filler"}:
        if f"[scene {target}]" not in text:
            text += f"\n[scene {target}]\ntype = picture\nduration = 9s\n"
    show.write("show.ini", text)
    for folder in re.findall(r"^slides *= *([\w/-]+)$", text, re.M):
        show.write(f"{folder}/a.jpg", stand_in("a.jpg"))
    show.check("--size", "320", status=0)


@pytest.mark.parametrize("text", blocks("gesture"))
def test_an_example_gesture_replays(show, text):
    show.write("show.ini", "[scene a]\ntype = picture\nduration = 10s\n")
    show.render(at=2, gestures=text)
    assert show.stats["status"]["touches_today"] > 0


def test_the_guide_to_a_new_scene_works(show, tmp_path):
    tree = tmp_path / "tree"
    for folder in "src", "shaders", "board/scripts", "build/obj":
        shutil.copytree(ROOT / folder, tree / folder)
    shutil.copy2(ROOT / "Makefile", tree)
    guide = (ROOT / "docs/architecture.md").read_text()
    for language, name in ("c", "src/scenes/dusk.c"), ("glsl", "shaders/dusk.frag"):
        (tree / name).write_text(re.search(rf"```{language}\n(.*?)```", guide, re.S)[1])
    registry = tree / "src/scenes/registry.c"
    registry.write_text(registry.read_text().replace("X(picture)", "X(picture) X(dusk)"))
    subprocess.run(["make", "build/vitrine-player"], cwd=tree, check=True, env={"PATH": os.defpath})

    show.write("show.ini", "[scene a]\ntype = dusk\ncolor = #00ff00\n")
    subprocess.run([tree / "build/vitrine-player", "render", show.folder, "--size", "16x100",
                    "-o", tmp_path / "dusk.png"], check=True)
    ramp = (np.arange(100) + 0.5) * 2.55
    assert np.abs(read_png(tmp_path / "dusk.png")[:, 8, 1] - ramp).max() <= 1
