"""The one owner of the sound device: mixing, staying open, letting go, and breaking down."""
import os
import signal
import time

import numpy as np
import pytest
from clips import encode, ffmpeg, numbered
from harness import Player, wait_for
from test_unattended import context_switches, copy_is_made
from test_video import H264, helpers_of, sound_device

STILL = "[scene still]\ntype = picture\n"


def clip(show, name, left, right):
    encode(show.folder / f"{name}.mkv", numbered(10), "-f", "lavfi", "-i",
           f"aevalsrc={left}/32768|{right}/32768:s=48000:d=1", *H264, "-c:a", "flac", rate=10)
    return f"[scene {name}]\ntype = video\nvideo = {name}.mkv\n"


class Listener(Player):
    """Its sound device is a file, which begins anew each time that it is opened."""

    def __init__(self, show, scenes, *arguments, env=None, **options):
        show.write("show.ini", "[show]\ntransition = none\nidle = 0\n" + scenes)
        self.file = show.scratch / "heard.raw"
        device = f'type file; slave.pcm {{ type null }}; file "{self.file}"'
        super().__init__(show.scratch, show.folder, *arguments,
                         env=sound_device(show, device) | (env or {}), **options)

    def samples(self):
        data = self.file.read_bytes() if self.file.exists() else b""
        return np.frombuffer(data[:len(data) // 4 * 4], "<i2").reshape(-1, 2)

    def hears(self, *frame):
        before = len(self.samples())
        wait_for(lambda: (self.samples()[before:] == frame).all(axis=1).sum() > 4800)

    def owners(self):
        return helpers_of(self, "vitrine-sound")


def test_two_clips_on_a_page_are_mixed_and_a_muted_one_is_not(show):
    for name, left, right in ("a", 1000, 30000), ("b", 200, 30000), ("c", 30, 0):
        clip(show, name, left, right)
    show.write("index.html", '<video src="a.mkv"></video><video src="b.mkv"></video>'
                             '<video src="c.mkv" muted></video>')
    with Listener(show, "[scene page]\ntype = site\npage = index.html\n",
                  size=(200, 600)) as player:
        player.hears(1200, 32767)
        wait_for(lambda: sorted(each["sound"] for each in player.status()["site"]["clips"])
                 == ["off", "on", "on"])
        assert len(player.owners()) == 1
        player.ctl("set", "page.volume=0.5")
        player.hears(600, 30000)


def test_clips_in_zones_play_together_and_are_mixed(show):
    zones = "".join(clip(show, name, left, 7).replace("[scene", "[zone") + f"at = {x}, 0, .5, 1\n"
                    for name, left, x in (("a", 1000, 0), ("b", 200, 0.5)))
    with Listener(show, STILL + zones) as player:
        player.hears(1200, 14)
        wait_for(lambda: min(z["video"]["frames_shown"] for z in player.status()["zones"]) > 3)


@pytest.mark.parametrize("name, codec", [("a.mkv", "flac"), ("a.mp4", "aac")])
def test_sound_goes_on_from_where_its_film_was_left(show, name, codec):
    """The left channel tells the time, by 1000 a second; the right is the same all through."""
    encode(show.folder / name, numbered(60), "-f", "lavfi", "-i",
           "aevalsrc=t*1000/32768|0.25:s=48000:d=30", *H264, "-g", 4, "-c:a", codec, rate=2)
    with Listener(show, f"[scene a]\ntype = video\nvideo = {name}\n" + STILL) as player:
        wait_for(lambda: player.status()["video"]["position"] > 1)
        player.ctl("goto", "still")
        wait_for(lambda: not player.samples()[-480:].any())
        before = len(player.samples())
        player.ctl("goto", "back")
        wait_for(lambda: (player.samples()[before:, 1] > 7000).sum() > 4800)
        heard = player.samples()[before:]
        heard = heard[heard[:, 1] > 7000, 0] / 1000
        assert 0.95 < np.median(heard[:480]) < player.status()["video"]["position"] + 0.1


def test_the_device_stays_open_through_the_show_and_the_player_sleeps(show):
    def sleeps():
        before = context_switches(player.process.pid)
        time.sleep(2.5)
        return context_switches(player.process.pid) == before

    with Listener(show, clip(show, "a", 100, 1) + STILL + clip(show, "b", 200, 2)) as player:
        player.hears(100, 1)
        owners = player.owners()
        player.ctl("goto", "b")
        player.hears(200, 2)
        player.ctl("goto", "still")
        player.hears(0, 0)
        player.ctl("reload")
        copy_is_made(player)
        wait_for(sleeps, timeout=20)
        assert player.status()["sound"]["state"] == "silent"
        player.ctl("goto", "a")
        player.hears(100, 1)
        assert player.owners() == owners
        left = player.samples()[:, 0]
        left = left[left != 0]
        assert list(left[np.diff(left, prepend=0) != 0]) == [100, 200, 100], "it was opened once"


def test_the_device_is_let_go_when_there_is_no_use_for_it(show):
    with Listener(show, clip(show, "a", 100, 1) + STILL + "[scene more]\ntype = picture\n"
                  ) as player:
        player.hears(100, 1)
        player.ctl("set", "a.volume=0")
        wait_for(lambda: not player.owners())
        player.ctl("set", "a.volume=1")
        wait_for(lambda: player.status()["sound"]["state"] == "playing")
        player.ctl("goto", "still")
        wait_for(lambda: not helpers_of(player, "vitrine-video"))
        assert player.owners()
        player.ctl("screen", "off")
        wait_for(lambda: not player.owners())
        assert player.status()["sound"]["state"] == "closed"
        player.ctl("screen", "on")
        wait_for(player.owners)
        show.write("show.ini", STILL)
        player.ctl("reload")
        wait_for(lambda: not player.owners())


def test_a_show_with_no_sound_never_opens_the_device(show):
    encode(show.folder / "mute.mkv", numbered(10), *H264)
    scenes = clip(show, "a", 100, 1) + "volume = 0\n[scene mute]\ntype = video\nvideo = mute.mkv\n"
    show.write("index.html", '<video src="a.mkv" muted></video>')
    with Listener(show, scenes + "[scene page]\ntype = site\npage = index.html\n") as player:
        player.ctl("goto", "page")
        wait_for(lambda: any(each["frames_shown"] > 5 for each in player.status()["site"]["clips"]))
        assert not player.owners()
        for scene in "a", "mute":
            player.ctl("goto", scene)
            wait_for(lambda: player.status()["video"]["frames_shown"] > 5)
            assert not player.owners() and not player.file.exists()
        assert player.status()["sound"] == {"card": "default", "state": "closed",
                                            "reason": "chosen by ALSA's configuration"}


@pytest.mark.parametrize("blow, word", [(signal.SIGKILL, "ended"), (signal.SIGSTOP, "hung")])
def test_a_killed_or_hung_owner_is_replaced_behind_the_picture(show, blow, word):
    with Listener(show, clip(show, "a", 100, 1)) as player:
        player.hears(100, 1)
        decoders, (owner,) = helpers_of(player, "vitrine-video"), player.owners()
        os.kill(owner, blow)
        wait_for(lambda: player.owners() not in ([], [owner]))
        wait_for(lambda: player.status()["sound"]["state"] == "playing")
        player.hears(100, 1)
        assert helpers_of(player, "vitrine-video") == decoders
        assert f"vitrine-sound has {word}" in player.log and not player.status()["problems"]


def test_a_card_that_is_not_there_is_a_problem_until_another_is_chosen(show):
    with Listener(show, clip(show, "a", 100, 1), "--set", "sound.output=Nowhere") as player:
        wait_for(lambda: player.status()["video"]["sound"].startswith("unavailable"))
        status = player.status()
        problem, = status["problems"]
        assert '"Nowhere", but there is no such sound card (found' in problem
        assert status["sound"]["card"] is None and not player.file.exists()
        player.ctl("set", "sound.output=auto")
        player.hears(100, 1)
        assert not player.status()["problems"]


def test_alsa_card_and_a_sound_server_win_over_auto(show):
    show.write("show.ini", STILL)
    with Player(show.scratch, show.folder, env={"ALSA_CARD": "Mine"}) as player:
        assert player.status()["sound"]["card"] == "Mine"
        player.ctl("set", "sound.output=Nowhere")
        assert player.status()["sound"]["card"] is None
    (show.scratch / "pipewire-0").touch()
    with Player(show.scratch, show.folder, env={"XDG_RUNTIME_DIR": str(show.scratch)}) as player:
        assert player.status()["sound"]["card"] == "default"


def tone(show, name, level, seconds):
    ffmpeg("-f", "lavfi", "-i", f"aevalsrc={level}/32768|0:s=48000:d={seconds}", show.folder / name)


def test_a_scenes_sound_plays_at_each_entry_in_the_shows_language_and_stops_with_it(show):
    tone(show, "en.flac", 1000, 60)
    tone(show, "fr.wav", 2000, 60)
    show.write("art.png", np.full((9, 16, 3), (255, 0, 0)))
    show.write("stroke.txt", "0 down 0 .5 .5\n.1 up 0\n")
    # Its paint keeps this scene alive while it is off the screen.
    scenes = ("languages = en, fr\n[scene paint]\ntype = reveal\nimage = art.png\n"
              "sound = en.flac\nsound[fr] = fr.wav\n" + STILL)
    with Listener(show, scenes, "--input", show.folder / "stroke.txt") as player:
        player.hears(1000, 0)
        wait_for(lambda: player.screenshot()[90, 160, 1] < 20)
        player.ctl("goto", "still")
        player.hears(0, 0)
        player.ctl("goto", "paint")
        player.hears(1000, 0)
        player.ctl("goto", "language")
        player.hears(2000, 0)


def test_a_scenes_sound_plays_once_and_leaves_no_decoder(show):
    tone(show, "chime.flac", 1000, 0.25)
    with Listener(show, STILL + "sound = chime.flac\n") as player:
        wait_for(lambda: player.status()["soundtrack"] == "finished")
        wait_for(lambda: not helpers_of(player, "vitrine-video"))
        assert (player.samples() == (1000, 0)).all(axis=1).sum() <= 12000


def test_a_broken_sound_is_named_and_its_scene_plays(show):
    show.write("noise.mp3", b"not a sound" * 50)
    show.write("show.ini", STILL + "background = #ff0000\nsound = noise.mp3\n")
    assert (show.render() == (255, 0, 0)).all()
    assert 'show.ini:4: cannot play "noise.mp3": it is not a' in show.check()
