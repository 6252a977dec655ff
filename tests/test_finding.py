"""What people really upload: the show among other things, or no show; and what status then says."""
import datetime
import json
import zoneinfo

from harness import Player
from remote import (BLUE, RED, TINY, generations, installer, make_folder, plain, read_folder,
                    zipped)
from test_install import install_zip, png

SHOW = {"show.ini": plain(RED).encode(), "README.md": b"# Kept, and not played\n"}
PHOTOS = {"a.png": png(RED), "2024/b.png": png(BLUE)}
PAGE = {"README.md": b"![](my%20images/a.png)\n", "my images/a.png": png(RED)}
MANY = {**{f"{number}.png": png(RED) for number in range(4)}, "old/show.ini": SHOW["show.ini"]}
EXHIBITS = [{"a.png": png(RED), name: b"# A\n"}
            for name in ("Licence plates.md", "Read me a story.md")]
LINKED = {"README.md": b"![][1]\n\n[1]: art/a.png\n", "art/a.png": png(RED)}
NOTE = "# Copy autumn/ and 2024/ to the unit\n"


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def test_the_show_is_found_and_what_is_left_out_is_named(tmp_path):
    for sent, show, left_out in [
        ({**under("x/autumn", SHOW), "README.md": NOTE, "x/preview.png": png(RED),
          "originals/a.png": png(RED)}, SHOW, ["README.md", "originals", "x/preview.png"]),
        ({**under("autumn", PHOTOS), "Read Me.txt": NOTE, "autumn/LICENSE": "x",
          "autumn/readme.fr.md": NOTE}, PHOTOS, ["Read Me.txt", "LICENSE", "readme.fr.md"]),
        (PAGE, PAGE, []),
        (LINKED, LINKED, []),
        *((exhibit, exhibit, []) for exhibit in EXHIBITS),
        ({**PHOTOS, "README - how to install.md": "# Unpack it\n"}, PHOTOS,
         ["README - how to install.md"]),
        (MANY, MANY, ["old"]),
    ]:
        lines = install_zip(tmp_path, zipped(sent)).splitlines()
        assert read_folder(generations()[0]) == show
        assert [line.split('"')[1] for line in lines if line.startswith("warning")] == left_out


def test_what_is_not_one_show_gets_a_clear_answer(tmp_path):
    inner = zipped(SHOW)
    for number, (sent, cause) in enumerate([
        ({}, "it is empty"),
        ({"a/.DS_Store": "x"}, "it is empty"),
        ({"a.zip": inner, "b.ZIP": inner}, '2 archives, "a.zip" and "b.ZIP"; send one zip'),
        ({"x/a.zip": inner, "README": "x"}, 'another archive, "a.zip"; send that by itself'),
        ({**under("autumn", SHOW), **under("x/winter", SHOW), "README.md": NOTE},
         '2 shows, "autumn" and "x/winter"; send one'),
    ]):
        (tmp_path / "show.zip").write_bytes(zipped(sent))
        folder = make_folder(tmp_path / str(number), sent)
        for source, stream in ((tmp_path / "show.zip", None), (folder, None),
                               ("-", installer("pack", folder) if not sent else "")):
            if stream != "":
                reply = installer("--json", "install", source, status=1, input=stream)
                reply = json.loads(reply.splitlines()[-1])
                assert cause in reply["errors"][0] and reply["refused"], source
    assert generations() == []


def test_a_show_that_cannot_play_today_is_not_all_well(tmp_path):
    """In this zone it is about noon."""
    zone = "Etc/GMT%+d" % (datetime.datetime.now(datetime.timezone.utc).hour - 12)
    today = datetime.datetime.now(zoneinfo.ZoneInfo(zone)).date()
    later = today + datetime.timedelta(days=3)
    with Player(tmp_path, "--set", f"hours.timezone={zone}", size=TINY) as player:
        def install(when):
            folder = make_folder(tmp_path / "show", {"show.ini": plain(RED) + f"when = {when}\n"})
            return player.ctl("install", folder).stderr, player.status()["problems"]

        cause = f"no scene can play today, {today}: each is held back by its `when`"
        assert install(later) == (f"warning: {cause}; the first comes on {later} at 00:00\n",
                                  [cause])
        assert install("2020-06-01") == (f"warning: {cause}\n", [cause])
        warning, problems = install("18:00-19:00")
        assert warning.endswith(f"the first comes on {today} at 18:00\n") and problems == []
        assert install(today) == ("", [])


def test_status_names_the_show_that_a_rollback_leads_to(tmp_path):
    named = make_folder(tmp_path / "named", {"show.ini": plain(RED)})
    shows = [{"show.ini": "[show]\ntitle = Été <b>\n" + plain(RED)},
             {"show.ini": plain(RED, "car") + plain(BLUE, "bus")},
             {"10.png": png(RED), "9.png": png(RED), "11.png": png(RED)}]
    with Player(tmp_path, named, size=TINY) as player:
        titles = [player.status()["previous_title"]]
        for step in 0, None, None, 1, 2, None:
            player.ctl(*["rollback"] if step is None else
                       ["install", make_folder(tmp_path / str(step), shows[step])])
            titles.append(player.status()["previous_title"])
    assert titles == [None, str(named), "Été <b>", str(named), "Été <b>", "car and 1 more scene",
                      "9.png and 2 more items"]
