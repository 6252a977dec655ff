"""Planes, read back from the display of a real kernel."""
import numpy as np
import pytest
from harness import Show
from vm.machine import wait_for
from vm.player import GuestPlayer, compiled_shaders, near, needs_vm
from vm.vkms import VkmsMachine

pytestmark = [needs_vm, pytest.mark.xdist_group("vm-planes")]

SIZE = WIDTH, HEIGHT = 320, 192
SCREEN = 0, 0, WIDTH, HEIGHT
BLACK, BLUE = (0, 0, 0), (20, 40, 200)
NOISE = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, 3))


@pytest.fixture(scope="module")
def vm(tmp_path_factory):
    with VkmsMachine(tmp_path_factory.mktemp("vm"), SIZE) as machine:
        show = Show(machine.share)
        show.write("noise.png", NOISE)
        show.write("show.ini", """
            [show]
            transition = none
            idle = 0
            [scene noise]
            type = picture
            image = noise.png
            [scene blue]
            type = picture
            background = #1428c8
            [scene black]
            type = picture
            background = #000000
            """)
        with compiled_shaders(machine, "planes"):
            yield machine


def play(vm, *arguments, **options):
    return GuestPlayer(vm, "--set", "display.quality=full", "--set", f"display.mode={vm.mode}",
                       *arguments, **options)


def test_a_picture_takes_one_plane_and_every_frame_is_seen(vm):
    with play(vm) as player:
        player.wait_for_scene("noise")
        player.wait_for_scanout(lambda picture: near(picture, NOISE, 0).all())
        plane, = vm.planes()
        assert (plane.source, plane.place, plane.turn) == (SCREEN, SCREEN, 0)
        assert plane.format in vm.framebuffers()
        with vm.watching() as crcs:
            for scene, colour in ("blue", BLUE), ("black", BLACK):
                assert vm.crc_of(colour) not in crcs()
                player.go_to(scene)
                wait_for(lambda: vm.crc_of(colour) in crcs())

        player.go_to("blue")
        vm.monitor(False)
        player.wait_for_problem("no screen")
        vm.monitor(True)
        player.wait_for_status(lambda status: status["state"] == "playing")
        player.wait_for_scanout(lambda picture: picture.size and near(picture, BLUE, 0).all())
    assert (vm.framebuffers(), vm.dma_bufs()) == ([], 0)
