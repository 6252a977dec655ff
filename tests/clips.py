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


def yuv_matrix(name):
    """From RGB of 0 to 1, to luma of 0 to 1 and chroma about 0."""
    if name == "ycgco":
        return np.array([(1, 2, 1), (-1, 2, -1), (2, 0, -2)]) / 4
    kr, kb = {"bt709": (.2126, .0722), "smpte170m": (.299, .114), "bt2020nc": (.2627, .0593),
              "smpte240m": (.212, .087)}[name]
    luma = np.array([kr, 1 - kr - kb, kb])
    return np.array([luma, ((0, 0, 1) - luma) / (2 - 2 * kb), ((1, 0, 0) - luma) / (2 - 2 * kr)])


def mock_decoder(folder):
    """A library for LD_PRELOAD, which stands in for hardware decoders."""
    return compile_c(ROOT / "tests/tools/mock-decoder.c", folder, "-shared",
                     "-lavcodec", "-lavutil")


class Helper:
    """vitrine-video with a looping clip, spoken to as the player does: a render for each frame
    would take minutes. Frames are (seconds, pixels); pixels are luma, or premultiplied RGBA."""
    REQUEST, FORMAT, FRAME, RELEASE, BUFFER, SEEK, LANDED, GO_ON = 1, 5, 6, 8, 9, 11, 12, 13
    NOTE, DEINTERLACING = 14, 1
    SLOTS = 6  # all as in wire/video.h

    def __init__(self, path, build=BUILD, mock=None, start=0, seekable=False, needs=0,
                 drawn=(0, 0)):
        self.link, far = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.link.settimeout(200)
        command = [str(build / "vitrine-video"), "--serve", "0", "0"]
        with far, open(path, "rb") as file:
            self.pid = os.posix_spawn(command[0], command, {**os.environ, **(mock or {})},
                                      file_actions=[(os.POSIX_SPAWN_DUP2, far.fileno(), 3)])
            asked = struct.pack("=I4i4x2i4xq4i", self.REQUEST, 0, True, bool(mock), 4096, *drawn,
                                round(start * 1e9), False, seekable, needs, True)
            socket.send_fds(self.link, [asked], [file.fileno()])
        self.place, self.serial = round(start * 1e9), 0

    def __enter__(self):
        self.notes = []
        while (message := self.link.recv(4096))[0] == self.NOTE:
            self.notes.append(message[4:].decode())
        kind, fourcc, width, height, length = struct.unpack_from("=I8x4s2i100xq",
                                                                 message.ljust(132))
        assert kind == self.FORMAT, message
        self.length, self.pictures, self.chroma = length / 1e9, [], []
        self.matrix, self.full_range, *self.upright = struct.unpack_from("=2H2i", message, 48)
        channels = 1 if fourcc == b"NV12" else 4
        pitch = (room := width + width % 2 + 64) * channels
        layout = struct.pack("=8x4s2i6I2H", fourcc, width, height, 0, pitch * height, 0,
                             pitch, pitch, 0, self.matrix, self.full_range)
        for index in range(self.SLOTS):
            with open(os.memfd_create("frame", os.MFD_ALLOW_SEALING), "r+b") as frames:
                memory = np.memmap(frames, shape=(2 * height, room, channels))
                self.pictures.append(memory[:height, :width])
                self.chroma.append(memory[height:height + (height + 1) // 2, :width + width % 2])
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
        self.pairs = self.chroma[index].astype(np.int16)
        self.link.send(struct.pack("=IQ8x", self.RELEASE, 1 << index))
        return (time / 1e9, pixels), sought

    def frame(self):
        return self.take(self.link.recv(4096))[0]

    def colours(self):
        """The next frame in RGB, as a plane would show it; or in premultiplied RGBA."""
        pixels = self.frame()[1]
        height, width, channels = pixels.shape
        if channels == 4:
            return pixels
        pairs = self.pairs.reshape(len(self.pairs), -1, 2).repeat(2, 0).repeat(2, 1)
        samples = np.dstack([pixels, pairs[:height, :width] - 128])
        scaled = samples / 255 if self.full_range else (samples - (16, 0, 0)) / (219, 224, 224)
        matrix = yuv_matrix(("smpte170m", "bt709", "bt2020nc")[self.matrix])
        return 255 * (scaled @ np.linalg.inv(matrix).T).clip(0, 1)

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


def frames_from_helper(path, count, build=BUILD, mock=None, start=0, needs=0):
    """Yields a Helper's first frames."""
    with Helper(path, build, mock, start, needs=needs) as helper:
        for _ in range(count):
            yield helper.frame()
