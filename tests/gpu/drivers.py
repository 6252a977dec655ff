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


def run_on(name: str, sysroot: Path, witness: Path, command: Sequence[object],
           plugin: str = "") -> Run:
    gpu, libraries = GPUS[name], sysroot / "usr/lib/aarch64-linux-gnu"
    environment = dict(
        os.environ, WITNESS_GPU=name, MESA_LOADER_DRIVER_OVERRIDE=gpu.driver,
        MESA_SHADER_CACHE_DISABLE="true", GBM_BACKENDS_PATH=f"{libraries}/gbm",
        __EGL_VENDOR_LIBRARY_FILENAMES=f"{sysroot}/usr/share/glvnd/egl_vendor.d/50_mesa.json")
    for software in "LIBGL_ALWAYS_SOFTWARE", "GALLIUM_DRIVER":
        environment.pop(software, None)
    done = subprocess.run(
        ["qemu-aarch64", "-cpu", "cortex-a53", "-L", str(sysroot),
         *(["-plugin", plugin] if plugin else []),
         "-E", f"LD_LIBRARY_PATH={libraries}",
         "-E", f"LD_PRELOAD={witness}:{libraries}/lib{gpu.driver}_noop_drm_shim.so",
         *map(str, command)],
        env=environment, capture_output=True, text=True, errors="replace", timeout=1200)
    run = Run(done.stdout if done.returncode == 0 else "", problems_in(done.stderr, gpu))
    if done.returncode != 0:
        said = [line for line in done.stderr.splitlines() if not line.startswith("witness\t")]
        run.problems.append(f"exit status {done.returncode}: " + " / ".join(said[-3:]))
    return run
