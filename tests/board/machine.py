"""The card image in QEMU, which does not run the Pi's firmware: the kernel, its initrd and its
command line are copied out of the card. The only addition is a shell on the serial port."""
import json
import re
import socket
import struct
import subprocess
import time
from pathlib import Path

from harness import RELEASE, read_png

IMAGE = RELEASE / "vitrine.img"
KERNEL = Path("/var/cache/vitrine-image/kernel")  # whole, as the build fetched it
SIZE = 800, 480
PATIENCE = 1800  # seconds; everything is emulated, the GPU included


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True,
                          **options).stdout


def until(condition, pause=1):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(pause)
    return result


class Fat:
    """A FAT filesystem in a file, as a laptop would open it."""

    def __init__(self, where):
        self.where = where

    def put(self, *paths):
        run("mcopy", "-i", self.where, "-s", "-o", *paths, "::")

    def write(self, name, content):
        subprocess.run(["mcopy", "-i", self.where, "-o", "-", f"::{name}"], check=True,
                       input=content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return run("mtype", "-i", self.where, f"::{name}")

    def replace_show(self, folder):
        run("mdeltree", "-i", self.where, "::show")
        self.put(folder)


class Card:
    """A freshly flashed card."""

    def __init__(self, folder, gibibytes=4):
        self.folder, self.path = folder, folder / "card.img"
        run("cp", "--sparse=always", IMAGE, self.path)
        run("truncate", "-s", f"{gibibytes}G", self.path)
        self.firmware, self.drive = (Fat(f"{self.path}@@{self.partition(n)[1]}") for n in (1, 3))
        run("mcopy", "-i", self.firmware.where, "::vmlinuz", "::initrd.img",
            "::bcm2837-rpi-3-b.dtb", folder)

    def carry_modules(self, *names):
        """Puts on the drive modules that the image leaves out, for Machine.load_module."""
        [kernel] = (KERNEL / "usr/lib/modules").iterdir()
        for name in names:
            files = run("/sbin/modprobe", "-d", KERNEL, "-S", kernel.name, "--show-depends", name)
            files = list(dict.fromkeys(re.findall(r"insmod (\S+)", files)))
            self.drive.put(*files)
            self.drive.write(f"{name}.order", " ".join(Path(file).name for file in files))

    def partition(self, number):
        """Its type, first byte and size."""
        with open(self.path, "rb") as card:
            kind, start, size = struct.unpack_from("<4xB3xII", card.read(512), 430 + 16 * number)
        return kind, start * 512, size * 512


class Cable:
    """A network with a DHCP server and no way out. One of the unit's ports can be reached from
    here, and all that passes is recorded."""

    def __init__(self, folder, protocol, port):
        self.record = folder / "cable.pcap"
        kind = socket.SOCK_STREAM if protocol == "tcp" else socket.SOCK_DGRAM
        with socket.socket(type=kind) as spare:
            spare.bind(("127.0.0.1", 0))
            self.port = spare.getsockname()[1]
        self.devices = [
            "-nic", f"user,id=cable,model=virtio,restrict=on,"
                    f"hostfwd={protocol}:127.0.0.1:{self.port}-:{port}",
            "-object", f"filter-dump,id=record,netdev=cable,file={self.record}"]


class Machine:
    """A context manager that ends by pulling the plug."""

    def __init__(self, card, *kernel_arguments, board="virt", devices=()):
        self.folder, self.text, self.ready = card.folder, "", False
        port = "ttyAMA0" if board == "virt" else "ttyS1"
        hardware = {
            "virt": ["-cpu", "cortex-a53", "-m", 512, "-nic", "none",
                     "-device", "virtio-gpu-pci,xres=%d,yres=%d" % SIZE, "-device", "qemu-xhci",
                     "-drive", f"file={card.path},format=raw,if=virtio"],
            "raspi3b": ["-dtb", self.folder / "bcm2837-rpi-3-b.dtb", "-serial", "null",
                        "-drive", f"file={card.path},format=raw,if=sd"]}[board]
        arguments = [card.firmware.read("cmdline.txt").strip(), f"console={port},115200",
                     f"systemd.debug_shell={port}", *kernel_arguments]
        (self.serial, serial), (monitor, qmp) = socket.socketpair(), socket.socketpair()
        self.process = subprocess.Popen(list(map(str, [
            "qemu-system-aarch64", "-M", board, *hardware, *devices, "-display", "none",
            # One instruction is one nanosecond, so a busy host trips none of the guest's timeouts.
            "-icount", "shift=0",
            "-no-reboot", "-kernel", self.folder / "vmlinuz", "-initrd", self.folder / "initrd.img",
            "-append", " ".join(arguments),
            "-chardev", f"socket,id=serial,fd={serial.fileno()},logfile={self.folder}/serial.log",
            "-serial", "chardev:serial",
            "-chardev", f"socket,id=qmp,fd={qmp.fileno()}", "-mon", "qmp,mode=control"])),
            pass_fds=[serial.fileno(), qmp.fileno()])
        serial.close(), qmp.close()
        self.serial.settimeout(PATIENCE)
        self.monitor = monitor.makefile("rw")
        self.qmp("qmp_capabilities")

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            if failure and self.ready and self.process.poll() is None:
                self.screen()
                print(self.shell("journalctl -b -n 80 -o short-monotonic | cat"))
        finally:
            self.process.kill()
            self.process.wait()

    def qmp(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self.monitor,
              flush=True)
        while "return" not in (reply := json.loads(self.monitor.readline())):
            assert "error" not in reply, reply

    def expect(self, pattern):
        while not (found := re.search(pattern, self.text, re.S)):
            assert "Kernel panic" not in self.text, self.text
            received = self.serial.recv(65536)
            assert received, "the machine stopped:\n" + self.text
            self.text += received.decode(errors="replace").replace("\r", "")
        self.text = self.text[found.end():]
        return found

    def shell(self, command, check=True):
        if not self.ready:
            self.expect(r"[#$] ")
            self.serial.sendall(b"stty -echo; TERM=dumb PS1= exec bash --noediting --norc\n")
            self.ready = True
        self.serial.sendall(f"echo '<''<'; {command}; echo '>''>'$?\n".encode())
        output, status = self.expect(r"<<\n(.*?)>>(\d+)\n").groups()
        assert status == "0" or not check, f"{command}: {output}"
        return output.strip()

    def wait_until(self, command):
        self.shell(f"until {command}; do sleep 2; done")

    def load_module(self, name, parameters=""):
        self.shell("unshare --mount sh -c 'mount -o ro /run/card/device /mnt; cd /mnt;"
                   f" for file in $(cat {name}.order); do [ $file = {name}.ko.xz ] ||"
                   f" insmod $file; done; insmod {name}.ko.xz {parameters}' && udevadm settle")

    def screen(self):
        self.qmp("screendump", filename=str(self.folder / "screen.ppm"))
        return read_png(self.folder / "screen.ppm")

    def send(self, kind, **data):
        self.qmp("input-send-event", events=[{"type": kind, "data": data}])

    def point(self, x, y):
        self.qmp("input-send-event", events=[
            {"type": "abs", "data": {"axis": axis, "value": int(value * 32767)}}
            for axis, value in (("x", x), ("y", y))])

    def press(self, *keys):
        self.qmp("send-key", keys=[{"type": "qcode", "data": key} for key in keys])

    def plug(self, stick):
        self.qmp("blockdev-add", driver="file", filename=str(stick), **{"node-name": stick.stem})
        self.qmp("device_add", driver="usb-storage", id=stick.stem, drive=stick.stem)

    def unplug(self, stick):
        self.qmp("device_del", id=stick.stem)
