"""The sanitizers report bare addresses, which are looked up only once a test has failed."""
import functools
import re
import subprocess

FRAME = re.compile(r"(#\d+) 0x[0-9a-f]+ +\((/[^\n]+?)\+(0x[0-9a-f]+)\)")
MOST_FRAMES = 120


@functools.cache
def place_of(module, offset):
    return subprocess.run(["addr2line", "-fpi", "-e", module, offset], capture_output=True,
                          text=True).stdout.strip()


def name_frames(report):
    return "\n".join(f"{number} {place_of(module, offset)} ({module})"
                     for number, module, offset in FRAME.findall(report)[:MOST_FRAMES])
