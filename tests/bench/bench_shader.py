"""a shader's passes at 960x540, in CPU time a frame"""
from measure import report, scene_figures, scratch

WAVES = """void mainImage(out vec4 c, vec2 p)
{
    c = texture(iChannel0, p / iResolution.xy);
    for (int i = 0; i < 8; i++)
        c.xy += 0.1 * sin(c.yx + p / 99.0 + iTime);
    c = fract(c);
}
"""


def cpu_ms(keys):
    folder = scratch()
    (folder / "a.frag").write_text(WAVES)
    (folder / "grey.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
        '<path d="M0 0H9V9H0z" fill="grey"/></svg>')
    (folder / "show.ini").write_text(f"[scene it]\ntype = shader\nshader = a.frag\n{keys}")
    return scene_figures(folder, "--size", "960x540", "--seconds", 2,
                         "--set", "display.quality=full")["cpu_ms_per_frame"]


def run():
    one = cpu_ms("image = grey.svg")
    three = cpu_ms("buffer-a = a.frag\nbuffer-b = a.frag\nchannels = buffer-b\n"
                   "buffer-b.channels = buffer-a")
    report("one pass", f"{one:.2f} ms")
    report("the same code in two float buffers and the picture, times one pass",
           f"{three / one:.2f}x", "at most 3.6x")
