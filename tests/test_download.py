"""Zips of the playing show and of what visitors saved, by ctl and from the admin page."""
import contextlib
import http.client
import io
import os
import subprocess
import zipfile

import pytest
from harness import BUILD, Player
from remote import (BLUE, PASSWORD, RED, TINY, Served, basic, copy_is_made, generations,
                    make_folder, plain, read_folder, state_folder)
from test_install import png

SHOW = {"show.ini": b"\xef\xbb\xbf" + plain(RED).replace("\n", "\r\n").encode(),
        "Größe/日本 語.png": png(BLUE), "empty.txt": b""}


def unzipped(source):
    with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def test_a_download_is_the_show_and_installs_again(tmp_path):
    named = make_folder(tmp_path / "named", {**SHOW, "unit.ini": "password = secret"})
    target = make_folder(tmp_path / "out", {"show.zip": "old"}) / "show.zip"
    with Served(tmp_path, named) as unit:
        assert "unit.ini is left out" in unit.ctl("download", target).stderr
        assert unzipped(target) == unzipped(unit.http("/api/show.zip").data) == SHOW
        with zipfile.ZipFile(target) as archive:
            photo = archive.getinfo("Größe/日本 語.png")
        assert photo.compress_type == zipfile.ZIP_STORED and photo.flag_bits & 0x800
        assert unit.http("/api/show.zip", Authorization=None).status == 401
        assert "carries a file" in unit.send(verb="download", argument="x")["errors"][0]
        assert "No such file" in unit.ctl("download", tmp_path / "no/x.zip", status=1).stderr

        assert "nothing yet" in unit.ctl("download", "--saved", target, status=1).stderr
        assert unit.http("/api/saved.zip").status == 400 and unzipped(target) == SHOW
        saved = {"crops/Été/a/000001_x.jpg": b"1", "drawings/Été/b/000001_x.png": b"2"}
        make_folder(state_folder(), {**saved, "crops/Été/a/000002_x.jpg.A1B2C3": b"half"})
        unit.ctl("download", "--saved", tmp_path / "saved.zip")
        assert unzipped(tmp_path / "saved.zip") == saved
        assert unzipped(unit.http("/api/saved.zip").data) == saved

        copy_is_made(unit)
        (named / "show.ini").write_text("[scene")
        unit.ctl("reload", status=1)
        assert "show.ini:1" in unit.ctl("download", target).stderr and unzipped(target) == SHOW
        unit.ctl("install", target)
        assert read_folder(generations()[0]) == unzipped(unit.http("/api/show.zip").data) == SHOW
    assert os.listdir(target.parent) == ["show.zip"]


def test_a_show_named_by_another_ini_plays_the_same_from_its_zip(tmp_path):
    named = make_folder(tmp_path / "named", {"Show.ini": plain(RED), "winter.ini": plain(BLUE)})
    with Player(tmp_path, named / "winter.ini", size=TINY) as player:
        player.ctl("download", tmp_path / "show.zip")
    assert unzipped(tmp_path / "show.zip") == {"show.ini": plain(BLUE).encode()}


def test_a_download_that_is_cut_short_does_not_look_whole(tmp_path):
    named = make_folder(tmp_path / "named", {"show.ini": plain(RED), "a.log": b"", "z.log": b"z"})
    with Served(tmp_path, named) as unit, contextlib.closing(unit.connect()) as connection:
        copy_is_made(unit)
        os.truncate(named / "a.log", 64 << 20)  # more than the connection holds
        connection.request("GET", "/api/show.zip", headers={"Authorization": basic(PASSWORD)})
        response = connection.getresponse()
        (named / "z.log").unlink()
        with pytest.raises(http.client.IncompleteRead) as cut:
            response.read()
        assert not zipfile.is_zipfile(io.BytesIO(cut.value.partial))


def test_a_file_of_over_4_gb_is_given_its_true_size(tmp_path):
    named = make_folder(tmp_path / "named", {"film.mp4": b""})
    os.truncate(named / "film.mp4", size := (4 << 30) + 5)
    with subprocess.Popen([BUILD / "vitrine-install", "zip", named],
                          stdout=subprocess.PIPE) as zipper:
        directory = subprocess.check_output(["tail", "-c", "300"], stdin=zipper.stdout)
    assert b"\1\0\x10\0" + size.to_bytes(8, "little") * 2 in directory  # Zip64's field
