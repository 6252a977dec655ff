"""Users' own shaders."""
import re
import subprocess

import numpy as np
import pytest
from harness import DEMO, ROOT, SHARED, needs_shared, read_png

HOVER = "0 hover 0.25 0.25\n"
HOLD = "0 down 0 0.25 0.25\n"

# Each paints red by x, green by y and blue by the time, with a white disc at the pointer.
BODY = "(distance(AT, POINTER) < 10.0 ? vec4(1.0) : vec4(AT / SIZE, TIME, 0.5))"
CONVENTIONS = {
    "webgl": "precision highp float;\n"
             "uniform vec2 uViewport, uPointerPos; uniform float uElapsedTime;"
             "\n#define AT gl_FragCoord.xy\n#define POINTER uPointerPos\n#define SIZE uViewport\n"
             f"#define TIME uElapsedTime\nvoid main() {{ gl_FragColor = {BODY}; }}",
    "shadertoy": "#define POINTER iMouse.xy\n#define SIZE iResolution.xy\n#define TIME iTime\n"
                 f"void mainImage(out vec4 color, in vec2 AT) {{ color = {BODY}; }}",
    "glslviewer": "#ifdef GL_ES\nprecision mediump float;\n#endif\n"
                  "uniform vec2 u_resolution, u_mouse; uniform float u_time;\n"
                  "varying vec2 v_texcoord;"
                  "\n#define AT (v_texcoord * SIZE)\n#define POINTER u_mouse\n"
                  "#define SIZE u_resolution\n#define TIME u_time\n"
                  f"void main(void) {{ gl_FragColor = {BODY}; }}",
}


def scene(show, source, *keys):
    show.write("a.frag", source)
    show.write("show.ini", "\n".join(["[scene s]", "type = shader", "shader = a.frag", *keys, ""]))


def colour(show, *arguments, **options):
    picture = show.render(*arguments, size=(32, 18), **options)
    assert (picture == picture[0, 0]).all()
    return tuple(picture[0, 0])


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize("rotate", [0, 90])
def test_conventions(show, convention, rotate):
    scene(show, CONVENTIONS[convention])
    picture = np.rot90(show.render("--like", "pi3", "--set", f"display.rotate={rotate}", at=0.2,
                                   gestures=HOLD), rotate // 90)
    height, width = picture.shape[:2]
    x, y = np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)
    expected = np.dstack([x / width, 1 - y / height, np.full_like(x, 0.2)]) * 255
    expected[np.hypot(x - width / 4, y - height / 4) < 10] = 255
    assert np.abs(picture - expected).max() < 1


def test_the_manuals_examples_run(show):
    examples = re.findall(r"```glsl\n(.*?)```", (ROOT / "docs/shaders.md").read_text(), re.S)
    scene(show, examples[0])
    assert colour(show, at=1) == (255, 128, 0)
    assert show.stats["frames_drawn"] == 1
    assert len(examples) > 1
    for example in examples[1:] + re.findall(r"```glsl\n(.*?)```",
                                             (ROOT / "docs/crop.md").read_text(), re.S):
        scene(show, example)
        assert show.render("--like", "pi3", at=0.1, gestures=HOLD).std(axis=(0, 1)).max() > 5


def test_without_a_clock_it_draws_only_when_touched(show):
    scene(show, "uniform vec2 u_mouse; uniform float u_time;\n"
                "void main() { gl_FragColor = vec4(u_mouse / 255.0, 0, 1); }")
    assert colour(show, at=2, gestures="1 hover 0.5 0.5\n") == (16, 9, 0)
    assert show.stats["frames_drawn"] == 2


@pytest.mark.parametrize("like", [(), ("--like", "mali400")])
def test_every_touch_is_given(show, like):
    scene(show, """uniform vec3 u_touches[10]; uniform int u_touch_count;
        void main() {
            float near = 0.0;
            for (int i = 0; i < 10; i++)
                near += u_touches[i].z * step(distance(u_touches[i].xy, gl_FragCoord.xy), 4.0);
            gl_FragColor = vec4(near, float(u_touch_count) / 255.0, 0, 1);
        }""")
    gestures = "".join(f"0 down {i} {0.05 + i / 10} 0.2\n" for i in range(10)) + "0.05 up 3\n"
    picture = show.render(*like, at=0.1, gestures=gestures)
    assert list(picture[36, 16::32, 0]) == [255, 255, 255, 0] + [255] * 6
    assert (picture[..., 1] == 9).all()


def test_loops_run_in_half_precision(show):
    scene(show, """void main() {
            vec2 sum = vec2(0);
            for (int i = 0; i < 4; i++) sum.x += 0.25;
            for (float i = 0.; i < 4.; i++) sum.y += 0.25;
            gl_FragColor = vec4(sum, 0, 1);
        }""")
    assert colour(show, "--like", "mali400") == (255, 255, 0)


def test_shadertoys_mouse(show):
    scene(show, "void mainImage(out vec4 c, vec2 p) { c.rgb = (iMouse.xzw + 100.0) / 255.0; }")
    gestures = "0.1 down 0 0.25 0.5\n0.2 move 0 0.5 0.5\n0.3 up 0\n0.35 hover 1 1\n"
    assert [colour(show, at=at, gestures=gestures) for at in (0, 0.1, 0.25, 0.4)] == [
        (100, 100, 100), (108, 108, 109), (116, 108, 91), (116, 92, 91)]


@pytest.mark.parametrize("sampler, picture, flipped", [
    ("uRevealImage", 0, False), ("uBaseImage", 1, False), ("iChannel0", 0, True),
    ("u_tex0", 0, True), ("u_tex1", 1, True)])
def test_pictures_are_whole_and_each_conventions_way_up(show, sampler, picture, flipped):
    pictures = np.random.default_rng(0).integers(0, 256, (2, 18, 32, 4))
    pictures[..., 3] |= 128
    show.write("image.png", pictures[0])
    show.write("base.png", pictures[1])
    scene(show, f"uniform sampler2D {sampler}; uniform vec2 uImageDimensions; void main() {{"
          f" gl_FragColor = texture2D({sampler}, gl_FragCoord.xy / uImageDimensions); }}",
          "image = image.png", "base = base.png")
    drawn = show.render(size=(32, 18))
    assert np.abs((drawn if flipped else drawn[::-1]) - pictures[picture, ..., :3]).max() <= 2


@pytest.mark.parametrize("arguments, expected", [
    (("--set", "s.scale=0.5"), (16, 9)), (("--set", "display.quality=light"), (16, 9)),
    (("--set", "display.quality=plain"), (8, 5)), ((), (32, 18))])
def test_scale_and_tiers(show, arguments, expected):
    scene(show, "uniform vec2 u_resolution, u_mouse;\n"
                "void main() { gl_FragColor = vec4(u_resolution, u_mouse.x, 1) / 255.0; }")
    assert colour(show, *arguments, gestures=HOVER) == (*expected, expected[0] // 4)


def test_the_clock(show):
    scene(show, "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime, iFrame, 0, 0) / 255.0; }",
          "speed = 4")
    assert colour(show, at=1) == (4, 60, 0)
    assert colour(show, "--set", "s.loop=3s", at=1)[0] == 1
    assert colour(show, "--like", "mali400", at=12)[0] == 48 - 44
    assert colour(show, "--set", "display.reduce-motion=yes", at=2,
                  gestures=HOLD + "0.5 up 0\n") == (2, 30, 0)


def test_exact_pixel_coordinates_and_derivatives_on_a_turned_panel(show):
    scene(show, "#version 100\n#extension GL_OES_standard_derivatives : enable\nvoid main() {"
                " vec2 at = gl_FragCoord.xy; gl_FragColor = vec4(mod(at.x + at.y, 1.0) == 0.0,"
                " dFdx(at.x), dFdy(at.y), 1); }")
    assert colour(show, "--set", "display.rotate=270") == (255, 255, 255)


def test_newer_glsl_runs_where_the_gpu_has_it(show):
    scene(show, "void mainImage(out vec4 c, vec2 p) { c = round(tanh(vec4(9, 0, 0, 0))); }")
    assert colour(show, "--like", "pi3") == (255, 0, 0)
    scene(show, "void mainImage(out vec4 c, vec2 p)\n{\n c = vec4(0, int(p.x) >> 9 ^ 1, 0, 0); }")
    assert colour(show, "--like", "pi4") == (0, 255, 0)
    assert "a.frag:3: " in show.check("--like", "pi3")
    scene(show, "#version 300 es\nprecision mediump float;\nout vec4 c;\n"
                "void main() { c = vec4(0, 0, 7 % 2, 0); }")
    assert colour(show, "--like", "pi4") == (0, 0, 255)
    assert "only GLSL ES 1.00" in show.check("--like", "pi3")


@pytest.mark.parametrize("scale", [1, 0.5])
def test_discarded_pixels_show_the_background(show, scale):
    scene(show, "void main() { discard; }", "background = #102030", f"scale = {scale}")
    assert colour(show) == (0x10, 0x20, 0x30)


@pytest.mark.parametrize("loop", [
    "if (n > 0) for (;;) n = 0; else for (int i = 0, j = 3; i < (j); i++) if (i < 9) n++;",
    "do n++; while (n < int(3.0));",
    "\n#define TIMES(k) for (int i = 0; i < k; i++)\nTIMES(5) { if (i < 2) continue; n++; }",
    "while (bool more = n < 3) n++;"])
def test_loops_that_end_keep_their_meaning(show, loop):
    scene(show, "void main() { int n = 0; %s gl_FragColor = vec4(float(n) / 255.0); }" % loop)
    assert colour(show) == (3, 3, 3)


BAD_SHADERS = [
    ("void main()\n{\n\tgl_FragColor = shade;\n}\n", "a.frag:3: `shade' undeclared"),
    ("\ufeff/* é\r\n*/\r\n#include \"mask.glsl\"\r\nvoid main() {\r\n oops\r\n}",
     "a.frag:6: syntax"),
    ("#version 100\n\nvoid main() { int x = 0.5; }", "a.frag:3: "),
    ("\n\nvoid mainImage(out vec4 c, vec2 p)\n{\n c = iTime;\n}", "a.frag:5: "),
    ("\nvoid mainImage(vec3 p) {}\n\n", "a.frag:2: no matching function"),
    ("\n#extension GL_X_magic : require\nvoid main() {}", "a.frag:2: extension"),
    ("\n#include \"../../etc/passwd\"\nvoid main() {}", "a.frag:2: cannot include"),
    ("// void main() {}\n", "a.frag:1: there is no main()"),
    ("", "a.frag:1: there is no main()"),
    ("varying vec3 normal;\nvoid main() { gl_FragColor.rgb = normal; }", "a.frag:2: "),
    ("#version 300 es\nuniform lowp sampler2DArray many; uniform sampler2D u_tex0;\nvoid main() {"
     " gl_FragColor = texture(many, vec3(1)) + texture(u_tex0, vec2(0)); }",
     "a.frag:3: the shader compiles, but this GPU cannot"),
    ("void main() { float x = gl_FragCoord.x; while (x > -2.0) x = sin(x * 3.0) * cos(x);"
     " gl_FragColor = vec4(x); }", "a.frag:1: the shader compiles, but is far too slow"),
    ("void main() { float x = gl_FragCoord.x;\nfor (int i = 0, j = (1); i < j;) x = sin(x * 3.0);"
     " gl_FragColor = vec4(x); }", "a.frag:1: the shader compiles, but is far too slow"),
    ("void main() {\n for (int i = 0;\n i < 2; i++)\n oops = 1; }", "a.frag:4: `oops' undeclared"),
    ("void main() {}" + " " * 300000, "a.frag: "),
]


def test_each_bad_shader_is_named_by_its_own_line(show):
    for i, (source, _) in enumerate(BAD_SHADERS):
        show.write(f"{i}/a.frag", source)
    show.write("show.ini", "".join(f"[scene s{i}]\ntype = shader\nshader = {i}/a.frag\n"
                                   for i in range(len(BAD_SHADERS))))
    problems = "\n" + show.check()
    for i, (_, problem) in enumerate(BAD_SHADERS):
        assert f"\n{i}/{problem}" in problems


def test_the_demos_shader_is_the_same_in_fp16_and_when_damaged(show):
    scene(show, (DEMO / "silk.frag").read_text(), "scale = 0.75", "caption = Silk")
    options = {"size": (1920, 1080), "gestures": HOLD}
    exact, half = show.render(**options), show.render("--like", "mali400", **options)
    assert show.stats["precision_bits"] == 10
    assert np.abs(exact - half).mean() < 1.5 and exact.std() > 30
    assert np.array_equal(show.render(at=0.2), show.render("--full-redraw", at=0.2))


@needs_shared
def test_the_reveal_shader_matches_fragbench(show):
    baseline, program = SHARED / "baseline", show.scratch / "fragbench"
    subprocess.run(["cc", "-o", program, SHARED / "tools/fragbench.c",
                    "-lEGL", "-lGLESv2", "-lstb", "-lm"], check=True)
    for name in "base", "reveal":
        show.write(f"{name}.png", read_png(baseline / f"{name}.jpg")[::2, ::2])
    subprocess.run([program, "-s", "960x540", "-n", "1", "-o", show.scratch / "bench.png",
                    baseline / "reveal.frag", show.folder / "base.png", show.folder / "reveal.png"],
                   check=True)
    scene(show, (baseline / "reveal.frag").read_text(), "image = reveal.png", "base = base.png")
    drawn = show.render(size=(960, 540), gestures="0 hover 0.5 0.5\n")
    assert np.abs(drawn - read_png(show.scratch / "bench.png")).max() <= 1
