"""Turns cases.ini, the demo and the templates into shows."""
import configparser
import functools
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from drivers import GPUS
from strokes import CHANGE

HERE = Path(__file__).resolve().parent
DEMO = HERE.parents[1] / "assets/demo"
TEMPLATES = HERE.parents[1] / "assets/templates"
CLOCK = "2027-03-06T10:00:57"
OVERLAYS = "effects", "caption", "button", "panel", "duration"
PROSE = ("## A section\n\n" + ("Words enough to fill a line and run on to the next. " * 8
                               + "\n\n") * 3 + "![A drawing](art/tide.svg)\n\n") * 20


@dataclass
class Case:
    name: str
    keys: configparser.SectionProxy  # as cases.ini describes them
    arguments: list[str | Path]  # for `vitrine render`


def read_ini(path: Path) -> configparser.ConfigParser:
    ini = configparser.ConfigParser(strict=False, interpolation=None, inline_comment_prefixes=";")
    ini.read(path, encoding="utf-8")
    return ini


def scenes_of(show: Path) -> dict[str, configparser.SectionProxy]:
    return {name.split(None, 1)[1]: keys for name, keys in read_ini(show / "show.ini").items()
            if name.startswith("scene ")}


def show_text(case: configparser.SectionProxy) -> str:
    lines = ["[show]", case["show"], "[scene first]"]
    if "demo" in case:
        keys = next(keys for keys in scenes_of(DEMO).values() if keys.get("type") == case["demo"])
        lines += [f"{key} = {value}" for key, value in keys.items()
                  if key not in OVERLAYS and "." not in key and "[" not in key]
    lines.append(case["scene"])
    if "tiles" in case:
        columns, rows = map(int, case["tiles"].split())
        lines += [f"[zone {column}-{row}]\nat = {(column + 0.05) / columns:.4f}, "
                  f"{0.9 * (row + 0.05) / rows:.4f}, {0.9 / columns:.4f}, {0.81 / rows:.4f}\n"
                  + case["tile"] for row in range(rows) for column in range(columns)]
    if "second" in case:
        lines += ["[scene second]", case["second"]]
    return "\n".join(lines) + "\n"


def write_samples(folder: Path) -> None:
    sys.path.append(str(HERE.parent))
    from models import stl, torus
    shutil.copytree(DEMO, folder)
    (folder / "ring.stl").write_bytes(stl(*torus(120, 100)))
    shutil.copy(HERE / "ink.frag", folder)
    (folder / "site/prose.md").write_text(PROSE)
    (folder / "prices.csv").write_text("Drink,Small,Large\n" + "Flat white,3.20,3.90\n" * 14)
    for name, frames, codec in ("still.jpg", 1, "mjpeg"), ("clip.mp4", 30, "mpeg4"):
        subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc2=1920x1080:30",
                        "-frames", str(frames), "-c", codec, str(folder / name)], check=True)
    (folder / "clip.srt").write_text("".join(
        f"0:0:0,{start:03} --> 0:0:0,{start + 240}\nThe ferry left the harbour at {start} sharp,\n"
        "<i>and nobody saw it go, or heard its bell.</i>\n\n" for start in range(0, 1000, 250)))
    (folder / "album").mkdir()
    for number in range(3):
        shutil.copy(folder / "still.jpg", folder / f"album/{number}.jpg")
        (folder / f"album/{number}.txt").write_text(f"The photograph numbered {number}")
    (folder / "mixed").mkdir()
    for name in "still.jpg", "clip.mp4":
        shutil.copy(folder / name, folder / "mixed")


@functools.cache
def scan() -> bytes:
    """320,000 triangles and a 4K texture: too large to be copied for every case."""
    from models import scan_glb
    return bytes(scan_glb(20, 20, 4096))


@functools.cache
def baked_pages(vitrine: Path, folder: Path) -> Path:
    show = shutil.copytree(HERE.parent / "styled", folder / "baked/styled").parent
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "mandelbrot=1920x1280",
                    "-frames", "1", str(show / "styled/photo.jpg")], check=True)
    for name in "script.html", "panel.html":
        (show / "styled" / name).write_text("<p>A plain page")
    (show / "show.ini").write_text("[scene first]\ntype = site\npage = styled/flex.html\n")
    subprocess.run([vitrine, "bake", show], check=True, stdout=subprocess.DEVNULL)
    (show / "show.ini").unlink()
    return show


def bake(vitrine: Path, folder: Path, case: Case) -> None:
    """Adds tests/styled to its show. That is baked once, and only if some case is played."""
    shutil.copytree(baked_pages(vitrine, folder), folder / case.name, dirs_exist_ok=True)


def overrides(keys: configparser.SectionProxy) -> list[str]:
    return [f"--set={key}" for key in keys["set"].split()]


def shipped_cases(ini: configparser.ConfigParser, show: Path, gpus: str,
                  *arguments: str) -> Iterator[Case]:
    """One for each scene, with whatever keys cases.ini gives it."""
    for scene in scenes_of(show):
        name = f"{show.name}: {scene}"
        ini.read_dict({name: {"gpus": gpus}})
        yield Case(name, ini[name], [show, "--scene", scene, *arguments, *overrides(ini[name])])


def make_cases(vitrine: Path, folder: Path) -> Iterator[Case]:
    """Writes what the cases need under `folder`."""
    write_samples(folder / "samples")
    ini = read_ini(HERE / "cases.ini")
    written = [name for name in ini.sections() if ": " not in name]
    yield from shipped_cases(ini, DEMO, " ".join(GPUS))
    changes = len(scenes_of(DEMO)) - 1
    ini["through the demo"] = {"strokes": "next", "seconds": str(changes * CHANGE), "gpus": "vc4"}
    yield Case("through the demo", ini["through the demo"], [DEMO])
    # The starter has nothing that the demo has not.
    for template in sorted(set(TEMPLATES.iterdir()) - {TEMPLATES / "starter"}):
        show = folder / "templates" / template.name
        subprocess.run([vitrine, "new", show, "--template", template.name], check=True,
                       stdout=subprocess.DEVNULL)
        yield from shipped_cases(ini, show, "vc4", "--clock", CLOCK)
    for name in written:
        if "like" in ini[name]:
            own = {key: text for key, text in ini[name].items() if text != ini.defaults().get(key)}
            ini[name] = {**ini[ini[name]["like"]], **own}
        shutil.copytree(folder / "samples", folder / name)
        if "scan.glb" in ini[name]["scene"]:
            (folder / name / "scan.glb").write_bytes(scan())
        (folder / name / "show.ini").write_text(show_text(ini[name]), encoding="utf-8")
        yield Case(name, ini[name], [folder / name, "--clock", CLOCK, *overrides(ini[name])])
