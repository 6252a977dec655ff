"""Asks vitrine-load directly, as the player does: many pictures without a GL start for each."""
import os
import socket
import struct
import tempfile

import numpy as np
from harness import BUILD, assert_no_sanitizer_report

TASKS = "cover", "contain", "auto", "whole", "measure", "mend", "jpeg", "png"
REQUEST, RESULT = 1, 2
HEADER = struct.Struct("=8i4f4BhH")


class Refused(Exception):
    pass


class Loader:
    """One helper. After any but an SVG, HEIF or BMP it can open no fonts or plug-ins."""

    def __init__(self, build=BUILD, most_memory=0, program="vitrine-load"):
        self.command = [str(build / program), "--serve", str(most_memory), "0"]

    def __enter__(self):
        self.socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.socket.settimeout(200)
        self.log = tempfile.TemporaryFile("w+")
        with theirs:
            self.pid = os.posix_spawn(self.command[0], self.command, os.environ, file_actions=[
                (os.POSIX_SPAWN_DUP2, self.log.fileno(), 2),
                (os.POSIX_SPAWN_DUP2, theirs.fileno(), 3)])
        return self

    def __exit__(self, failure, *_):
        self.socket.close()
        _, status, self.usage = os.wait4(self.pid, 0)
        with self.log:
            self.log.seek(0)
            log = self.log.read()
        assert_no_sanitizer_report(log)
        assert failure or (status == 0 and not log), log

    def ask(self, path, task, size=(0, 0), crop=(0, 0, 1, 1), limit=16384, onto=None, pad=False,
            zoom=1, shift=0, aspect=0, ink=None, blur=False, page=0, detail=0.5):
        request = struct.pack("=I5i7f4x11Bxi2xBx", REQUEST, TASKS.index(task), *size, limit, 0,
                              *crop, zoom, shift, aspect, *(onto or (0, 0, 0)), *(ink or (0, 0, 0)),
                              onto is not None, pad, ink is not None, path.suffix == ".svg",
                              blur, page, round(100 * detail))
        return self.send(request, path)

    def send(self, request, path):
        with open(path, "rb") as file:
            socket.send_fds(self.socket, [request], [file.fileno()])
        reply, fds, _, _ = socket.recv_fds(self.socket, 4096, 1)
        assert reply, "the helper died"
        if struct.unpack_from("=I", reply)[0] != RESULT:
            raise Refused(reply[4:].decode())
        with open(fds[0], "rb") as result:
            result.seek(0)
            return result.read()

    def mesh(self, path):
        """For vitrine-model."""
        return self.send(struct.pack("=2I4x1600s", REQUEST, 100000, path.name.encode()), path)

    def clip_size(self, path):
        """For vitrine-video."""
        answer = self.send(struct.pack("=I4i24x", REQUEST, 1, False, False, 4096), path)
        return HEADER.unpack(answer)[4:6]

    def pixels(self, path, task="whole", size=(16384, 16384), **options):
        """Rows of premultiplied RGBA. The rest of the answer is left in attributes."""
        answer = self.ask(path, task, size, **options)
        header = HEADER.unpack_from(answer)
        (width, height, *sizes, self.transparent), self.artwork = header[:7], header[8:12]
        self.shown, self.original = tuple(sizes[:2]), tuple(sizes[2:])
        self.pages, notes_size = header[-2:]
        self.notes = answer[len(answer) - notes_size:].decode()
        rows = np.frombuffer(answer, np.uint8, height * width * 4, HEADER.size)
        return rows.reshape(height, width, 4).astype(np.int16)


def load(path, *arguments, **options):
    with Loader() as loader:
        return loader.pixels(path, *arguments, **options)
