"""Installing a folder that is made of links to the installed files, as the editor's draft is."""
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from harness import RELEASE, Player
from remote import (BLUE, GREEN, RED, TINY, color_of, generations, installer, make_folder,
                    plain, read_folder, state_folder)
from test_install import png
from test_store import verified

INI = """[show]
languages = en, fr
[scene first]
image = first.png
caption = One
caption[fr] = Un
[scene zoned]
image = pictures/zoned.png
[zone inset]
image = inset.png
at = 0 0 0.5 0.5
[scene translated]
image = en.png
image[fr] = fr.png
[scene slides]
type = slides
slides = slides
[scene page]
type = site
page = page.md
page[fr] = page.md
[scene cramped]
type = picture
[zone idle]
at = 0 0 0.5 0.5
""".replace("\nimage = ", "\ntype = picture\nimage = ")
MEDIA = {"first.png": png(RED), "page.md": b"# Page\n", **{
    name: png((0, 0, shade)) for shade, name in enumerate(
        ["pictures/zoned.png", "inset.png", "en.png", "fr.png", "slides/1.png"])}}


def make_draft(changes, generation=None):
    draft = state_folder() / "a draft"
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(generation or generations()[0], draft, copy_function=os.link)
    for name in changes:
        (draft / name).unlink(missing_ok=True)
    return make_folder(draft, changes)


def publish(player, folder):
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(str(player.socket))
        socket.send_fds(link, [b'{"verb": "install", "argument": "draft"}\n'], [descriptor])
        os.close(descriptor)
        return next(reply for reply in map(json.loads, link.makefile()) if "ok" in reply)


def rot(path):
    """As a card does it: nothing but the bytes tells."""
    before = path.stat()
    with open(path, "r+b") as file:
        file.write(bytes(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def decoded():
    cache = Path(os.environ["XDG_CACHE_HOME"]) / "vitrine"
    return {path for path in cache.rglob("*") if path.is_file()}


def test_a_caption_is_published_with_no_media_copied_or_decoded(tmp_path):
    installer("install", make_folder(tmp_path / "show", {"show.ini": INI, **MEDIA}))
    with Player(tmp_path, size=TINY) as player:
        verified(player)
        before = decoded()
        edited = "# A new line\n" + INI.replace("One", "Two")
        reply = publish(player, make_draft({"show.ini": edited}))
        line = edited.splitlines().index("[zone idle]") + 2
        assert reply["ok"] and reply["warnings"] == [
            f'show.ini:{line}: the zone "idle" does nothing: give it a type, a caption or'
            ' "go = ..."']
        assert verified(player)["problems"] == [] and decoded() == before
        new, old = generations()
        assert read_folder(new) == {"show.ini": edited.encode(), **MEDIA}
        assert all((new / name).samefile(old / name) for name in MEDIA)
        assert publish(player, make_draft({}))["unchanged"]

        for name in MEDIA.keys() - {"page.md"}:
            reply = publish(player, make_draft({name: b"not a picture"}, new))
            assert Path(name).name in str(reply.get("errors", reply["warnings"])), name
        assert publish(player, make_draft({"first.png": png(GREEN)}, new))["ok"]
        assert color_of(player) == GREEN
        assert not (generations()[0] / "show.ini").samefile(new / "show.ini")


def test_an_install_that_shares_opens_only_what_the_changed_scene_needs(tmp_path):
    installer("install", make_folder(tmp_path / "show", {"show.ini": INI, **MEDIA}))
    draft, log = make_draft({"show.ini": INI.replace("One", "Two")}), tmp_path / "calls"
    assert os.spawnlp(os.P_WAIT, "strace", "strace", "-fz", "-e", "openat", "-o", log,
                      RELEASE / "vitrine-install", "--size=64x36", "--trust", "install", draft) == 0
    assert [name for name in MEDIA if name in log.read_text()] == ["first.png"]


def test_damage_to_a_shared_file_is_found_and_goes_no_further(tmp_path):
    ini = "[scene a]\ntype = picture\nimage = a.png\n[scene b]\ntype = picture\nimage = b.png\n"
    installer("install", make_folder(tmp_path / "show", {
        "show.ini": ini, "a.png": png(RED), "b.png": png(BLUE)}))
    with Player(tmp_path, size=TINY) as player:
        verified(player)
        draft = make_draft({"a.png": png(GREEN)})
        rot(draft / "b.png")  # by a link, since the player watches the show's own folder
        assert publish(player, draft)["ok"]
        assert verified(player)["problems"] == []  # nothing has read it
        player.ctl("reload")
        status = verified(player)
        assert "b.png is not as it was stored" in status["problems"][0]
        assert color_of(player) == GREEN and not status["can_roll_back"]
        refusal = publish(player, make_draft({"a.png": png(BLUE)}))
        assert "b.png is not as it was stored; replace that file" in refusal["errors"][0]
        assert publish(player, make_draft({"b.png": png(BLUE)}))["ok"]
        assert verified(player)["problems"] == []
    (generations()[0] / "a.png").write_bytes(png(BLUE))
    assert "a.png is not as" in installer("--trust", "install", make_draft({}), status=1)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_cannot_have_the_player_read_a_folder(tmp_path):
    private = os.open(make_folder(tmp_path / "private", {"show.ini": plain(RED)}), os.O_PATH)
    client = f"""import socket
link = socket.socket(socket.AF_UNIX)
link.connect("ctl.sock")
socket.send_fds(link, [b'{{"verb": "install", "argument": "-"}}\\n'], [{private}])
print(link.makefile().read())"""
    with Player(tmp_path, make_folder(tmp_path / "show", {"show.ini": plain(BLUE)}),
                size=TINY) as player:
        tmp_path.chmod(0o711)
        player.socket.chmod(0o666)
        reply = subprocess.check_output([sys.executable, "-c", client], user=65534, cwd=tmp_path,
                                        pass_fds=[private], text=True)
    os.close(private)
    assert "only the player's own user" in reply and generations() == []
