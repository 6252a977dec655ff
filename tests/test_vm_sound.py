"""Sound on a real kernel, whose cards have a Pi's names and whose connectors pass for HDMI."""
import shlex

import numpy as np
import pytest
from clips import encode, numbered
from harness import Show
from vm.machine import HERE, Machine, wait_for
from vm.player import GuestPlayer, compiled_shaders, needs_vm

pytestmark = [needs_vm, pytest.mark.xdist_group("vm-sound")]

SIZE = 400, 240
LEVEL = 8192
JACK = "snd_dummy id=Headphones"
HDMI = "snd_aloop enable=1,1 id=vc4hdmi0,vc4hdmi1 pcm_substreams=1,1"


class Board(Machine):
    def __init__(self, scratch):
        super().__init__(scratch, SIZE, heads=2, drivers="virtio_gpu xhci_pci snd_usb_audio")
        self.command += shlex.split("-device qemu-xhci -audiodev wav,id=usb,path=usb.wav")

    def _set_up(self):
        self.hdmi = self.compile(HERE / "hdmi.c", "-shared")
        self.loopback = self.compile(HERE / "loopback.c", "-lasound")

    def load(self, *drivers):
        """Cards are numbered in this order."""
        self.run("set -e; modprobe -r snd_dummy snd_aloop;"
                 + ";".join(f"modprobe {driver}" for driver in drivers))

    def open_cards(self):
        return self.run("cd /proc/asound; for card in card[0-9]*; do"
                        " grep -qs RUNNING $card/pcm*p/sub0/status && cat $card/id;"
                        " done; true").split()

    def hears(self, card, device=1):
        """What goes into one device of a loopback card comes out of the other."""
        wait_for(lambda: self.open_cards() == [card])
        wait_for(lambda: abs(int(self.run(f"{self.loopback} listen plughw:{card},{device}"))
                             - LEVEL) < 4)

    def hears_usb(self):
        path = self.scratch / "usb.wav"
        before = path.stat().st_size // 4 * 4 if path.exists() else 0
        # The device has a volume of its own.
        wait_for(lambda: path.exists() and np.count_nonzero(
            np.fromfile(path, "<i2", offset=before) > LEVEL // 8) > 4800)


@pytest.fixture(scope="module")
def vm(tmp_path_factory):
    with Board(tmp_path_factory.mktemp("vm")) as board:
        show = Show(board.share)
        encode(show.folder / "a.mkv", numbered(8), "-f", "lavfi", "-i",
               f"aevalsrc={LEVEL}/32768|{LEVEL}/32768:s=48000:d=4", "-c:v", "libx264",
               "-pix_fmt", "yuv420p", "-c:a", "flac", rate=2)
        show.write("show.ini", """
            [show]
            transition = none
            idle = 0
            [scene clip]
            type = video
            video = a.mkv
            """)
        with compiled_shaders(board, "sound"):
            yield board


def card_of(player):
    return player.status()["sound"]["card"]


@pytest.fixture(scope="class")
def player(vm):
    vm.load(JACK, HDMI)
    with GuestPlayer(vm, through=f"env LD_PRELOAD={vm.hdmi}") as player:
        player.wait_for_scene("clip")
        yield player


class TestOnePlayer:
    def test_the_screens_card_is_heard_in_either_order(self, vm, player):
        assert vm.agent("read", "/proc/asound/card0/id") == "Headphones"
        vm.hears("vc4hdmi0")
        assert player.status()["sound"] == {"card": "vc4hdmi0", "reason": "the screen's own",
                                            "state": "playing"}
        player.ctl("screen", "off")
        wait_for(lambda: not vm.open_cards())
        vm.load(HDMI, JACK)
        assert vm.agent("read", "/proc/asound/card2/id") == "Headphones"
        player.ctl("screen", "on")
        vm.hears("vc4hdmi0")

    def test_sound_moves_with_the_screen(self, vm, player):
        vm.monitor(SIZE, head=1)
        vm.monitor(None)
        vm.hears("vc4hdmi1")
        assert card_of(player) == "vc4hdmi1"
        vm.monitor(SIZE)
        vm.monitor(None, head=1)
        vm.hears("vc4hdmi0")

    def test_alsas_own_settings_win_over_auto(self, vm, player):
        vm.agent("write", "/etc/asound.conf", "# defaults.pcm.card 1\n")
        assert card_of(player) == "vc4hdmi0"
        vm.agent("write", "/etc/asound.conf", 'pcm.!default "plughw:vc4hdmi1"\n')
        vm.hears("vc4hdmi1")
        assert card_of(player) == "default"
        player.ctl("set", "sound.output=hdmi")
        vm.hears("vc4hdmi0")
        vm.run("rm /etc/asound.conf")

    def test_usb_is_missed_plugged_in_pulled_out_and_plugged_in_again(self, vm, player):
        player.ctl("set", "sound.output=usb")
        for _ in range(2):
            status = player.wait_for_problem("no such sound card")
            assert all(card in status["problems"][0] for card in ("Headphones", "vc4hdmi1"))
            assert status["sound"]["card"] is None
            wait_for(lambda: not vm.open_cards())
            vm.qmp("device_add", driver="usb-audio", id="speaker", audiodev="usb")
            vm.hears_usb()
            status = player.wait_for_status(lambda status: status["sound"]["state"] == "playing")
            assert (status["sound"]["card"], status["problems"]) == ("Audio", [])
            vm.qmp("device_del", id="speaker")
        shown = player.wait_for_problem("no such sound card")["video"]["frames_shown"]
        player.wait_for_status(lambda status: status["video"]["frames_shown"] > shown)
        assert "again" not in player.job.log, "neither helper was started anew"
        player.ctl("set", "sound.output=jack")
        wait_for(lambda: vm.open_cards() == ["Headphones"])

    def test_a_pcs_port_is_found_when_its_eld_comes(self, vm, player):
        player.ctl("screen", "off")
        player.ctl("set", "sound.output=auto")
        wait_for(lambda: not vm.open_cards())
        vm.load(JACK, "snd_aloop id=PCH pcm_substreams=1")
        player.ctl("screen", "on")
        wait_for(lambda: vm.open_cards() == ["Headphones"])
        vm.run(f"{vm.loopback} eld hw:PCH")
        vm.hears("PCH", device=0)
