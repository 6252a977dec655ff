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


def frames_from_helper(path, count, build=BUILD, mock=None, start=0):
    """Yields the first frames of a looping clip, as (seconds, pixels), straight from
    vitrine-video: a render for each would take minutes. Pixels are luma, or premultiplied RGBA."""
    request, format_, frame, release, buffer, slots = 1, 5, 6, 8, 9, 6  # wire/video.h
    near, far = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    near.settimeout(200)
    command = [str(build / "vitrine-video"), "--serve", "0", "0"]
    with far:
        pid = os.posix_spawn(command[0], command, {**os.environ, **(mock or {})},
                             file_actions=[(os.POSIX_SPAWN_DUP2, far.fileno(), 3)])
    with near, open(path, "rb") as file:
        asked = struct.pack("=I4i16xq8x", request, 0, True, bool(mock), 4096, round(start * 1e9))
        socket.send_fds(near, [asked], [file.fileno()])
        message = near.recv(4096)
        kind, fourcc, width, height = struct.unpack_from("=I8x4s2i", message.ljust(64))
        assert kind == format_, message
        channels = 1 if fourcc == b"NV12" else 4
        pitch, memory = (width + 64) * channels, []
        layout = struct.pack("=8x4s2i6I4x", fourcc, width, height, 0, pitch * height, 0,
                             pitch, pitch, 0)
        for index in range(slots):
            with open(os.memfd_create("frame", os.MFD_ALLOW_SEALING), "r+b") as frames:
                memory.append(np.memmap(frames, shape=(2 * height, width + 64, channels)))
                fcntl.fcntl(frames, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
                socket.send_fds(near, [struct.pack("=I48sI4x", buffer, layout, index)],
                                [frames.fileno()])
        for _ in range(count):
            kind, time, index = struct.unpack_from("=Iq8xI", near.recv(4096))
            assert kind == frame
            yield time / 1e9, memory[index][:height, :width].astype(np.int16)
            near.send(struct.pack("=IQ8x", release, 1 << index))
    assert os.waitpid(pid, 0)[1] == 0
