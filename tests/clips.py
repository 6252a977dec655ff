"""Clips made for tests, and read back."""
import fcntl
import os
import socket
import struct
import subprocess

import numpy as np
from harness import BUILD, ROOT, compile_c

BITS = 8


def ffmpeg(*arguments, given=None):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], input=given,
                          stdout=subprocess.PIPE, check=True).stdout


def encode(path, frames, *options, rate=30):
    """`frames` is an array of RGB pictures."""
    _, height, width, _ = frames.shape
    ffmpeg("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}", "-r", rate, "-i", "-",
           *options, path, given=frames.astype(np.uint8).tobytes())
    return path


def turn_by_metadata(path, clockwise):
    """In the MP4's own matrix, since FFmpeg's options for it differ by version."""
    cos, sin = (round(65536 * part(np.radians(clockwise))) for part in (np.cos, np.sin))
    data = bytearray(path.read_bytes())
    at = data.index(b"tkhd") + 44
    data[at:at + 20] = np.array([cos, sin, 0, -sin, cos], ">i4").tobytes()
    path.write_bytes(data)


def numbered(count, size=(128, 64)):
    """Each frame has its number in white and grey bars, so that a dark frame is no number."""
    bars = np.arange(size[0]) * BITS // size[0]
    rows = np.where(np.arange(count)[:, None] >> bars & 1, 230, 110)
    return np.broadcast_to(rows[:, None, :, None], (count, size[1], size[0], 3))


def number_of(picture):
    height, width, _ = picture.shape
    bars = picture[height // 2, (2 * np.arange(BITS) + 1) * width // (2 * BITS), 0]
    assert all(abs(bar - 230) < 25 or abs(bar - 110) < 25 for bar in bars), bars
    return sum(int(bar > 170) << bit for bit, bar in enumerate(bars))


def decode(path, size, *options):
    """Every frame as ffmpeg shows it, as rows of RGBA."""
    pixels = ffmpeg("-i", path, *options, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt",
                    "rgba", "-s", "%dx%d" % size, "-sws_flags", "area+accurate_rnd+full_chroma_int",
                    "-")
    return np.frombuffer(pixels, np.uint8).reshape(-1, size[1], size[0], 4).astype(int)


def mock_decoder(folder):
    """A library for LD_PRELOAD, which stands in for hardware decoders."""
    return compile_c(ROOT / "tests/tools/mock-decoder.c", folder, "-shared",
                     "-lavcodec", "-lavutil")


class Helper:
    """vitrine-video with a looping clip, spoken to as the player does: a render for each frame
    would take minutes. Frames are (seconds, pixels); pixels are luma, or premultiplied RGBA."""
    REQUEST, FORMAT, FRAME, RELEASE, BUFFER, SEEK, LANDED, GO_ON = 1, 5, 6, 8, 9, 11, 12, 13
    SLOTS = 6  # all as in wire/video.h

    def __init__(self, path, build=BUILD, mock=None, start=0, seekable=False):
        self.link, far = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.link.settimeout(200)
        command = [str(build / "vitrine-video"), "--serve", "0", "0"]
        with far, open(path, "rb") as file:
            self.pid = os.posix_spawn(command[0], command, {**os.environ, **(mock or {})},
                                      file_actions=[(os.POSIX_SPAWN_DUP2, far.fileno(), 3)])
            asked = struct.pack("=I4i16xq2i", self.REQUEST, 0, True, bool(mock), 4096,
                                round(start * 1e9), False, seekable)
            socket.send_fds(self.link, [asked], [file.fileno()])
        self.place, self.serial = round(start * 1e9), 0

    def __enter__(self):
        message = self.link.recv(4096)
        kind, fourcc, width, height, length = struct.unpack_from("=I8x4s2i100xq",
                                                                 message.ljust(132))
        assert kind == self.FORMAT, message
        self.length, self.pictures = length / 1e9, []
        channels = 1 if fourcc == b"NV12" else 4
        pitch = (width + 64) * channels
        layout = struct.pack("=8x4s2i6I4x", fourcc, width, height, 0, pitch * height, 0,
                             pitch, pitch, 0)
        for index in range(self.SLOTS):
            with open(os.memfd_create("frame", os.MFD_ALLOW_SEALING), "r+b") as frames:
                memory = np.memmap(frames, shape=(2 * height, width + 64, channels))
                self.pictures.append(memory[:height, :width])
                fcntl.fcntl(frames, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
                socket.send_fds(self.link, [struct.pack("=I48sI4x", self.BUFFER, layout, index)],
                                [frames.fileno()])
        return self

    def __exit__(self, *_):
        self.link.close()
        assert os.waitpid(self.pid, 0)[1] == 0

    def take(self, message):
        kind, time, index, sought = struct.unpack_from("=Iq8x2I", message)
        assert kind == self.FRAME, message
        pixels = self.pictures[index].astype(np.int16)
        self.link.send(struct.pack("=IQ8x", self.RELEASE, 1 << index))
        return (time / 1e9, pixels), sought

    def frame(self):
        return self.take(self.link.recv(4096))[0]

    def seek(self, *places):
        """Orders all at once. Gives the frames that come until the last has been reached."""
        shown, frames = self.place, []
        for place in places:
            self.place, self.serial = round(place * 1e9), self.serial + 1
            order = struct.pack("=qqQ", self.place, shown, self.serial)
            self.link.send(struct.pack("=I", self.SEEK) + order)
        while (message := self.link.recv(4096))[4:] != order:
            if message[0] != self.LANDED:
                frame, sought = self.take(message)
                frames += [frame] * sought
        return frames

    def go_on(self):
        self.link.send(struct.pack("=Iq", self.GO_ON, self.place))


def frames_from_helper(path, count, build=BUILD, mock=None, start=0):
    """Yields a Helper's first frames."""
    with Helper(path, build, mock, start) as helper:
        for _ in range(count):
            yield helper.frame()
