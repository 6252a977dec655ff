"""`vitrine new --template`, and `vitrine ini`, whose show must play as the bare folder did."""
import os
import re
import subprocess

import numpy as np
import pytest
from clips import encode, numbered
from harness import DEMO, RELEASE, ROOT, VITRINE, vitrine
from pdfs import page_of, pdf
from shots import SHOWS

SWIPE = "0 down 0 .8 .5\n.3 move 0 .3 .5\n.3 up 0\n"


def tree(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*")
            if path.is_file()}


def test_a_template_is_copied_whole_and_overwrites_nothing(tmp_path):
    vitrine("new", tmp_path / "a", "--template", "demo")
    assert tree(tmp_path / "a") == tree(DEMO)
    (tmp_path / "b/tiles").mkdir(parents=True)
    (tmp_path / "b/tiles/vase.jpg").symlink_to("nowhere")
    assert "there already" in vitrine("new", tmp_path / "b", "--template=demo", status=1).stderr
    assert [path.name for path in (tmp_path / "b").rglob("*")] == ["tiles", "vase.jpg"]
    refusal = vitrine("new", tmp_path / "c", "--template=x", status=1).stderr
    assert "(there are starter, " in refusal and ", demo)" in refusal


def test_every_template_is_offered_wherever_one_is_chosen():
    listed = vitrine("new", "--help").stdout.partition("Templates:")[2]
    names = re.findall(r"^  (\S+)", listed, re.M)
    assert sorted(names) == sorted(SHOWS)
    assert " ".join(names) in (ROOT / "board/completion/vitrine.bash").read_text()
    assert re.findall(r"^\| `([\w-]+)` \|", (ROOT / "docs/start.md").read_text(), re.M) == names
    cards = ROOT / "assets/admin/editor/templates"
    assert sorted(card.stem for card in cards.iterdir()) == sorted(names)


@pytest.mark.parametrize("name", sorted(SHOWS.keys() - {"demo"}))
def test_a_template_checks_clean_for_a_pi_3(tmp_path, name):
    vitrine("new", tmp_path / name, "--template", name)
    assert "all fine" in vitrine("check", tmp_path / name, "--size=320").stdout
    forecast = subprocess.run([RELEASE / "vitrine", "check", tmp_path / name, "--like", "pi3"],
                              capture_output=True, text=True, check=True)
    assert "all fine" in forecast.stdout and not forecast.stderr


def write_ini(show):
    """As `vitrine ini FOLDER > FOLDER/show.ini` does, which makes the file first."""
    with open(show.folder / "show.ini", "w") as ini:
        return subprocess.run([VITRINE, "ini", show.folder], stdout=ini, stderr=subprocess.PIPE,
                              text=True, check=True).stderr


def test_the_written_show_plays_as_the_bare_folder_did(show):
    show.write("1 ; [one].png", np.random.default_rng(1).integers(0, 255, (54, 96, 3)))
    show.write("1 ; [one].txt", 'First line ; "here"\r\nשלום second\r\n')
    encode(show.folder / "2.mp4", numbered(5), "-pix_fmt", "yuv420p", rate=5)
    show.write("2.srt", "1\n00:00:00,000 --> 00:00:09,000\nWords\n")
    show.write("3.frag", "void main() { gl_FragColor = vec4(0., 1., 0., 1.); }")
    show.write("4.pdf", pdf([page_of((200, 0, 0)), page_of((0, 0, 200))]))
    # Ripples under the caption; the clip, after a swipe from the middle; and the last of the
    # pages, which is there only if the clip and the shader have each moved on in time.
    moments = [(0.25, 20), (1, 10), (30, 2)]

    def play():
        return [(show.render("--fps", fps, at=at, gestures=SWIPE), show.stats["status"]["scene"])
                for at, fps in moments]

    bare = play()
    assert [scene for _, scene in bare] == ["1 ; [one]", "2", "4"]
    assert bare[2][0][2, 2, 2] > 150
    assert write_ini(show) == ""
    for (picture, scene), (expected, expected_scene) in zip(play(), bare):
        assert scene == expected_scene and np.array_equal(picture, expected), scene
    assert "show.ini already" in vitrine("ini", show.folder, status=1).stderr
    assert vitrine("ini", show.folder / "2.mp4").stdout == (
        "[show]\n\n[scene 2]\ntype = video\nvideo = 2.mp4\nsubtitles = 2.srt\n")


def test_hostile_file_names_are_carried_over_or_named(show):
    picture = show.write("a.png", np.zeros((8, 8, 3))).read_bytes()
    for name in ("a.jpg", " b .png", "c] ; [scene d.png", '"e".png', "f  # g.png", "h\\i.png",
                 "j" * 240 + ".png", os.fsdecode(b"caf\xe9.png"), "k\u202fPM.png", "next.png",
                 "l\n[scene m]\n.png"):
        show.write(name, picture)
    show.write("a.txt", "\"'” ; x")
    lost = write_ini(show).splitlines()
    assert [line.split(": ")[:2] for line in lost] == [
        ['"a.jpg"', "it has lost its caption"], ['"a.png"', "it has lost its caption"],
        ['"l?[scene m]?.png"', "left out"]]
    assert "11 scenes, all fine" in show.check("--quick", status=0)
