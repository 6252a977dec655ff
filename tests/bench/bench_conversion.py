"""1080p clips that the decoder converts, beside ffmpeg decoding them and doing the same."""
import resource
import sys

from measure import ROOT, output_of, report, scratch

sys.path.append(str(ROOT / "tests"))
from clips import Helper, frames_from_helper  # noqa: E402

FRAMES, LAPS = 12, 5
H264 = "-preset veryfast -b:v 8M"
# How each is made, how ffmpeg reads it, and the filters that convert it.
KINDS = {
    "HDR": (f"{H264} -pix_fmt yuv420p10le -color_trc arib-std-b67 -color_primaries bt2020"
            " -colorspace bt2020nc", "",
            "zscale=t=linear:p=bt709:npl=203,format=gbrpf32le,tonemap=mobius:0.5:0,"
            "zscale=t=bt709:m=bt709:r=tv,format=yuv420p,format=nv12"),
    "interlaced": (f"{H264} -vf tinterlace=interleave_top -flags +ildct+ilme", "",
                   "bwdif,format=nv12"),
    "transparent": ("-vf format=yuva420p,colorkey=red,format=yuva420p -c:v libvpx-vp9 -b:v 8M"
                    " -deadline realtime -cpu-used 8", "-c:v libvpx-vp9",
                    "premultiply=inplace=1,format=rgba"),
}


def cpu_ms(work):
    def once():
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        work()
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return min(once(), once()) * 1000 / (FRAMES * LAPS)


def compare(name, making, reading, filters):
    clip, fields = scratch() / "clip.mkv", name == "interlaced"
    output_of("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=30",
              *making.split(), "-frames:v", FRAMES, clip)

    def by_ffmpeg(chain):
        return cpu_ms(lambda: output_of("ffmpeg", "-v", "error", "-stream_loop", LAPS - 1,
                                        *reading.split(), "-i", clip, "-vf", chain, "-f", "null",
                                        "-"))
    alone, filtered = by_ffmpeg("null"), by_ffmpeg(filters)
    ours = cpu_ms(lambda: sum(1 for _ in frames_from_helper(
        clip, FRAMES * LAPS * (1 + fields), ROOT / "build", needs=fields * Helper.DEINTERLACING)))
    report(f"{name}: vitrine-video, CPU a frame", f"{ours:.1f} ms",
           f"{ours / alone:.2f}x decoding alone, {ours / filtered:.2f}x ffmpeg's filters")


def run():
    for name, kind in KINDS.items():
        compare(name, *kind)
