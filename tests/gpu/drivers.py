"""Mesa's real arm64 drivers, under qemu-user, on devices that accept every job and draw nothing."""
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Gpu:
    board: str  # in src/gfx/cost.c
    driver: str
    renderer: str
    like: str
    quality: str


GPUS = {
    "vc4": Gpu("pi3", "vc4", "VC4 V3D 2.1", "pi3", "light"),
    "v3d42": Gpu("pi4", "v3d", "V3D 4.2", "pi4", "full"),
    "v3d71": Gpu("pi5", "v3d", "V3D 7.1", "pi4", "full"),
    "lima": Gpu("mali400", "lima", "Mali4", "mali400", "light"),
}

# Several drivers fail only at draw time, on standard error, and leave GL_NO_ERROR.
FAILURE = re.compile(r"[Ff]ailed to (register alloc|compile)|compile failed|[Ss]kipping|"
                     r"regalloc fail|[pg]pir: |[Uu]nknown NIR|[Uu]nsupported|Assertion|"
                     r"Expect corruption|uncaught target signal")


@dataclass
class Run:
    output: str
    problems: list[str]
    metered: list[str]


def problems_in(log: str, gpu: Gpu) -> list[str]:
    problems, renderer = [], "nothing"
    for line in log.splitlines():
        if line.startswith("witness\t"):
            kind, shader, text = line.split("\t", 3)[1:]
            if kind == "renderer":
                renderer = text
            else:
                problems.append(f"driver {kind} near {shader}: {text}")
        elif FAILURE.search(line):
            problems.append(line)
    if gpu.renderer not in renderer:
        problems.append(f"drawn by {renderer}, not by {gpu.renderer}")
    return problems


class Driver:
    """jobs.c on one GPU's driver, for one job at a time. vc4's are metered."""

    def __init__(self, name: str, sysroot: Path, program: Path, witness: Path, meter: str,
                 folder: Path):
        self.gpu, libraries = GPUS[name], sysroot / "usr/lib/aarch64-linux-gnu"
        environment = dict(
            os.environ, WITNESS_GPU=name, MESA_LOADER_DRIVER_OVERRIDE=self.gpu.driver,
            MESA_SHADER_CACHE_DISABLE="true", GBM_BACKENDS_PATH=f"{libraries}/gbm",
            __EGL_VENDOR_LIBRARY_FILENAMES=f"{sysroot}/usr/share/glvnd/egl_vendor.d/50_mesa.json")
        for software in "LIBGL_ALWAYS_SOFTWARE", "GALLIUM_DRIVER":
            environment.pop(software, None)
        self.counts = open(folder / "meter", "w+")
        with open(folder / "log", "w") as log:
            self.process = subprocess.Popen(
                ["qemu-aarch64", "-cpu", "cortex-a53", "-L", sysroot,
                 *(["-plugin", f"{meter},out={folder}/meter"] if name == "vc4" else []),
                 "-E", f"LD_LIBRARY_PATH={libraries}",
                 "-E", f"LD_PRELOAD={witness}:{libraries}/lib{self.gpu.driver}_noop_drm_shim.so",
                 program],
                env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log,
                text=True, errors="replace")
        self.log = open(folder / "log", errors="replace")
        self._finish()  # its rehearsal, which the jobs repeat

    def _finish(self) -> Run:
        lines, status = [], "the emulator's end"
        for line in self.process.stdout:
            if line.startswith("end\t"):
                status = line[4:].strip()
                break
            lines.append(line)
        log = self.log.read()
        run = Run("".join(lines) if status == "0" else "", problems_in(log, self.gpu),
                  self.counts.read().splitlines())
        if status != "0":
            said = [line for line in log.splitlines() if not line.startswith("witness\t")]
            run.problems.append(f"exit status {status}: " + " / ".join(said[-3:]))
        return run

    def run(self, command: Sequence[object]) -> Run:
        print(*command, sep="\t", file=self.process.stdin, flush=True)
        return self._finish()

    def close(self) -> None:
        self.process.communicate()
        self.log.close()
        self.counts.close()
