"""The guest on vkms: a card with a vertical blank, and planes that take YUV.

Its planes crop, move and turn, but do not scale, and it knows no tiled format.
"""
import contextlib
import re
import zlib
from typing import NamedTuple

import numpy as np
from vm.machine import HERE, Machine, wait_for

DEVICE = "/sys/kernel/config/vkms/card"
DEBUG = "/sys/kernel/debug"
PLANES = {"primary": 1, "overlay1": 0, "overlay2": 0, "overlay3": 0, "overlay4": 0, "cursor": 2}
PLUG_IN = f"""
    set -e
    modprobe vkms create_default_dev=0
    mount -t configfs none /sys/kernel/config
    mkdir {DEVICE}; cd {DEVICE}
    mkdir crtcs/0 encoders/0 connectors/0 {" ".join(f"planes/{name}" for name in PLANES)}
    echo 1 >crtcs/0/writeback
    for part in encoders/0 planes/*; do ln -s crtcs/0 $part/possible_crtcs; done
    ln -s encoders/0 connectors/0/possible_encoders
    {"; ".join(f"echo {kind} >planes/{name}/type" for name, kind in PLANES.items())}
    echo 1 >enabled
    udevadm settle
    """


class Plane(NamedTuple):
    format: str  # such as NV12 or AR24
    source: tuple  # x, y, width and height in the framebuffer
    place: tuple  # the same on the screen
    turn: int  # degrees
    framebuffer: int


def rectangle(name, text):
    width, height, x, y = re.search(rf"{name}=([\d.]+)x([\d.]+)([-+][\d.]+)([-+][\d.]+)",
                                    text).groups()
    return tuple(round(float(number)) for number in (x, y, width, height))


class VkmsMachine(Machine):
    """One screen, which has the mode `self.mode` besides the usual ones. The kernel composes in
    software whenever a test looks, so keep that mode small and slow."""

    def __init__(self, scratch, size, hertz, **options):
        self.mode, self.watched = "%dx%d" % size, False
        # With reduced blanking, which rounds `hertz` down; the other formulas fail on small modes.
        super().__init__(scratch, size, drivers="", kernel=f"video=Virtual-1:{self.mode}MR@{hertz}",
                         **options)

    def _set_up(self):
        self.run(PLUG_IN)
        assert self.mode in self.agent("read", "/sys/class/drm/card0-Virtual-1/modes")
        self.writeback = self.compile(HERE / "writeback.c", "-ldrm")

    def monitor(self, connected):
        """Plug the screen in or pull it out, with a hotplug event."""
        self.agent("write", f"{DEVICE}/connectors/0/status", "1" if connected else "2")

    def _debug(self, name):
        return self.agent("read", f"{DEBUG}/{name}")

    def scanout(self, head=0):
        """The picture that the kernel composes from all planes; empty if the screen is off."""
        assert not self.watched, "vkms gives no more CRCs after a writeback"
        master, = re.findall(r"^ *\S+ +(\d+) +\d+ +y ", self._debug("dri/0/clients"), re.M)
        self.run(f"exec {self.writeback} {master} >/share/scanout")
        pixels = np.fromfile(self.share / "scanout", np.uint8)
        return pixels.reshape(-1, self.size[0], 4)[..., 2::-1].astype(int)

    def planes(self):
        """Those in use, from the bottom up."""
        return [Plane(re.search(r"format=(\w+)", text)[1], rectangle("src-pos", text),
                      rectangle("crtc-pos", text),
                      90 * (int(re.search(r"rotation=(\w+)", text)[1], 16) % 16).bit_length() - 90,
                      int(re.search(r"fb=(\d+)", text)[1]))
                for text in re.findall(r"^plane\[.*\n(?:\t.*\n)+", self._debug("dri/0/state"), re.M)
                if "fb=0\n" not in text]

    def framebuffers(self):
        """The format of each that exists, but for the console's."""
        return re.findall(r"allocated by = [^[].*\n.*\n\s*format=(\w+)",
                          self._debug("dri/0/framebuffer"))

    def dma_bufs(self):
        """How many exist, in any process, but for the one page that Mesa 25's llvmpipe makes
        when it starts and keeps."""
        listing = self._debug("dma_buf/bufinfo")
        mesas = re.search(r"^0*4096\t.*\tudmabuf\t", listing, re.M)
        return int(re.search(r"Total (\d+) objects", listing)[1]) - bool(mesas)

    def crc_of(self, colour):
        """Of a screen that is all this colour. vkms sums 16-bit ARGB, and inverts nothing."""
        pixels = (np.array([255, *colour], "<u2") * 257).tobytes() * np.prod(self.size)
        return zlib.crc32(pixels, 0xffffffff) ^ 0xffffffff

    @contextlib.contextmanager
    def watching(self):
        """Yields a function that gives the CRC of every frame since, in order."""
        def crcs():
            assert reader.running(), reader.log
            text = self.agent("read", "/run/crcs")
            return [int(crc, 16) for crc in re.findall(r" (0x\w{8})", text)]

        self.agent("write", f"{DEBUG}/dri/0/crtc-0/crc/control", "auto")
        self.agent("write", "/run/crcs", "")
        reader = self.start(f"exec nice -n -20 cat {DEBUG}/dri/0/crtc-0/crc/data >/run/crcs")
        self.watched = True
        try:
            wait_for(crcs)
            yield crcs
        finally:
            self.watched = False
            reader.stop()
