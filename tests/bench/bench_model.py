"""A model in its own colours: loading small and large ones, and turning one."""
import shutil
import subprocess

from bench_shapes import LIGHT, load, models
from measure import DEMO, report, scene_figures, scratch

# Charts across, squares across each, and the texture's side.
SCANS = (20, 20, 4096), (40, 25, 8192)


def report_load(name, path):
    (cold, peak), (warm, _) = load(path), load(path)
    report(f"{name}: CPU to its first frame", f"{cold:.2f} s", f"{warm:.2f} s once cached")
    report(f"{name}: a decoder's peak memory", f"{peak:.0f} MiB")


def run():
    vase = shutil.copy(DEMO / "vase.glb", scratch())
    report_load("the demo's vase", vase)
    report("the demo's vase: CPU a frame",
           f"{scene_figures(vase, *LIGHT)['cpu_ms_per_frame']:.2f} ms")
    for charts, cells, side in SCANS:
        path = scratch() / "scan.glb"
        path.write_bytes(models.scan_glb(charts, cells, side))
        report_load(f"{2 * (charts * cells) ** 2:,} triangles, a {side // 1024}K texture", path)
    packed = path.with_name("packed.glb")
    subprocess.run(["gltfpack", "-i", path, "-o", packed, "-cc"], check=True)
    report_load("the same through gltfpack -cc", packed)
