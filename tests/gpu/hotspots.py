"""Says which functions ran the instructions that meter.c counted."""
import bisect
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pacing import Tick


class Symbols:
    def __init__(self, program: Path):
        listing = subprocess.check_output(["aarch64-linux-gnu-objdump", "-d", program], text=True)
        labels = re.findall(r"^([0-9a-f]+) <([^.@>]*).*>:$", listing, re.MULTILINE)
        self.offsets, self.names = [int(at, 16) for at, _ in labels], [name for _, name in labels]

    def name(self, offset: int) -> str:
        return self.names[bisect.bisect(self.offsets, offset) - 1] if offset else "a library"

    def hottest(self, ticks: Sequence[Tick], most: int) -> Iterator[str]:
        """A library's work is listed under the call that asked for it."""
        functions: Counter[str] = Counter()
        for block in (block for tick in ticks for block in tick.blocks.split()):
            offset, stub, own, called = map(int, block.split(":"))
            functions[self.name(offset)] += own
            functions[f"{self.name(offset)} > {self.name(stub)}"] += called
        for name, count in (+functions).most_common(most):
            yield f"{count / len(ticks) / 1e6:8.3f} {count / functions.total():4.0%}  {name}"
