"""What WebGL and glslViewer accept and mean, includes, and the causes of what is refused."""
import os
import subprocess

import numpy as np
import pytest
from harness import RELEASE, Player, vitrine, wait_for
from shaders import SIDE, colours, findings, in_webgl, side_by_side, toy

# Each dirties its variables on one turn or call, and reads them on the next.
ZEROED = [
    toy("for (float i, d; i++ < 4.;) { float e; vec2 v; e += .125; v++; c.x += e; d += v.y;"
        " c.y = d / 8.; }"),
    toy("for (int i = 0; i < 3; i++) { float a[3], b = 1., big[N * 50]; a[1] += b; big[7] += b;"
        " c.xy += vec2(a[1], big[7]) / 4.; }", "const int N = 3;"),
    toy("for (int i = 0; i < 2; i++) { Ray r, s[2]; r.hits[1].t += .25; s[1].m[0].y++;"
        " c.xy += vec2(r.hits[1].t, s[1].m[0].y / 8.); c.z = r.hits[0].seen ? 0. : 1.; }",
        "struct Hit { float t; bool seen; }; struct Ray { Hit hits[2]; mat2 m; };"),
    toy("float x = .5, a[2]; a[0] = .5; S s = S(.5); add(x, a, s); c.rgb = vec3(x, a[0], s.v);",
        "struct S { float v; };\n"
        "void add(out float x, out float a[2], out S s) { x += .25; a[0] += .125; s.v += .5; }"),
    toy("total += .25; list[1] += .5; one.v += .75; c.rgb = vec3(total, list[1], one.v);",
        "float total, list[2]; struct { float v; } one;"),
    toy("TIMES(3) { F t; t += .25; c.x += t; } c.y = part(p.x) + .25;",
        "#define F float\n#define TIMES(n) for (int k; k++ < n;)\n"
        "float part(float x) { if (x > 99.) return 1.; }"),
    toy("if (p.x < 0.) c.x = 1.; else if (p.y < 0.) c.y = 1.; else for (int i = 0; i < 2; i++)"
        " { ivec2 n; n.x++; c.z += float(n.x) / 4.; }"),
]
ZEROED_COLOURS = [(128, 128, 0), (191, 191, 0), (128, 64, 255), (64, 32, 128), (64, 128, 191),
                  (191, 64, 0), (0, 0, 128)]

HEAD = "precision mediump float;\nuniform vec2 u_resolution;\n"
WEBGL_1 = [HEAD + text for text in [
    "vec2 middle = 0.5 * u_resolution, twice = middle * 2.0;\nfloat side = twice.x;\n"
    "void main() { gl_FragColor = vec4(gl_FragCoord.xy / twice, side / 32.0, 1.0); }",
    "int abs(int n) { return n < 0 ? -n : n; }\nint max(int a, int b) { return a > b ? a : b; }\n"
    "float round(float x) { return x * 0.25; }\n"
    "void main() { gl_FragColor = vec4(float(max(abs(-2), 1)) / 4.0, round(1.0), abs(-0.75), 1); }",
    "void main() { float sample = 0.5, filter = 0.25; gl_FragData[0].rg += vec2(sample, filter); }",
    "float f() { return 0.5; }\n#extension GL_OES_standard_derivatives : enable\n// été \\\n\n"
    "void main() { gl_FragColor = vec4(f(), 1.0 / float(__LINE__), 0, 1); }",
]]
WEBGL_2 = [
    toy("c = vec4(.5f, 25e-2F, float(max(iFrame, 1)) / 8., 1);"),
    toy("c.xy = ID(APPLY)(ID, HALF) * TWICE(TWICE(.125)) * vec2(1, .5);",
        "#define ID(x) x\n#define APPLY(f, x) f(x)\n#define HALF .5\n#define TWICE(x) (x + x)\n"
        "#if (1 << 3) % 5 == 3 && !defined HALF || 1 / 2\n#error no\n#endif"),
    "#define mainImage inner(out vec4 c, vec2 p); void mainImage(out vec4 c, vec2 p)"
    " { inner(c, p); c /= 2.; } void inner\n" + toy("c = vec4(p / iResolution.xy, 1, 1);"),
    toy("c.xy = (transpose(mat2(1, 2, 3, 4)) * vec2(.1, .05) + trunc(vec2(.9))) * cosh(.5);"),
    toy("mat3 m = mat3(2, p.x / 9., 0, 1, 3, 1, .5, p.y / 9., 4); mat2 n = mat2(m); c.rgb ="
        " inverse(m) * vec3(1, 2, 3) + (inverse(n) * transpose(mat4(m))[1].xz).xyx / 9.;"
        " c.b = determinant(m) / 50. + determinant(n) / 20.;"),
]
ONLY_300 = [
    toy("for (int i = 0; i < 2; i++) { uvec2 u; float[2] a; u.x++; switch (i) { case 1: int n;"
        " c.x = float(u.x + uint(n)) / 4. + a[1]; default: c.y += .25; } }"),
]

# Two buffers that each read themselves and the other: waves, and dye that they push about.
COMMON = "vec4 at(sampler2D s, vec2 p) { return texture(s, p / iResolution.xy); }"
WAVES = toy("""vec2 e = vec2(1, 0), last = at(iChannel0, p).xy;
    float around = at(iChannel0, p + e).x + at(iChannel0, p - e).x
                 + at(iChannel0, p + e.yx).x + at(iChannel0, p - e.yx).x;
    c.xy = vec2((around / 2. - last.y) * .99 - at(iChannel1, p).a * iTimeDelta, last.x);
    if (iFrame < 2) c.x += 9. * exp(-dot(p - 20., p - 20.) / 9.);
    if (iMouse.z > 0.) c.x -= (iMouse.w > 0. ? 9. : .3) * exp(-distance(p, iMouse.xy) / 2.);""")
DYE = toy("""vec2 e = vec2(1, 0), slope = vec2(at(iChannel0, p + e).x, at(iChannel0, p + e.yx).x);
    c = iFrame == 0 ? vec4(.5 + .5 * sin(p.xyx / vec3(5, 4, 9)), 1)
                    : at(iChannel1, p + (slope - at(iChannel0, p).x) * .5 + sin(iTime) * .25);""")
WATER = toy("c = texelFetch(iChannel1, ivec2(p), 0) + at(iChannel0, p).x * .05;")
SIZE = 96, 64


@pytest.fixture(scope="module")
def webgl(tmp_path_factory):
    square = {"size": [SIDE, SIDE]}
    mice = [[0, 0, 0, 0]] * 10 + [[72, 48, 72, 48]] + [[72, 48, 72, -48]] * 9
    jobs = [{"size": SIZE, "common": COMMON, "passes": [WAVES, DYE, WATER],
             "mice": mice + [[72, 48, -72, -48]] * 11},
            *({**square, "passes": [code]} for code in ZEROED + WEBGL_2 + ONLY_300),
            *({**square, "passes": [code], "plain": True} for code in WEBGL_1)]
    pictures = in_webgl(tmp_path_factory.mktemp("webgl"), jobs)
    return {job["passes"][-1]: picture for job, picture in zip(jobs, pictures)}


def test_two_buffers_that_feed_back_match_webgl(show, webgl):
    for name, code in {"common": COMMON, "a": WAVES, "b": DYE, "image": WATER}.items():
        show.write(f"{name}.glsl", code)
    show.write("show.ini", "[scene s]\ntype = shader\nshader = image.glsl\ncommon = common.glsl\n"
               "buffer-a = a.glsl\nbuffer-b = b.glsl\nchannels = buffer-a, buffer-b\n")
    gestures = f"{9.5 / 60} down 0 0.755 0.245\n{19.5 / 60} up 0\n"
    drawn = show.render(size=SIZE, at=0.5, gestures=gestures)
    assert np.abs(drawn - webgl[WATER]).max() <= 1 and drawn.std() > 40
    assert show.stats["unwarmed"] == []
    assert np.abs(show.render(size=SIZE, at=0.5) - drawn).max() > 40
    halves = show.render("--like", "pi4", size=SIZE, at=0.5, gestures=gestures)
    assert np.abs(halves - drawn).mean() < 3 and show.stats["status"]["shader"]["buffer_bits"] == 16


@pytest.mark.parametrize("like", ["pi3", "pi4"])
def test_what_webgl_accepts_means_the_same(show, webgl, like):
    sources = ZEROED + WEBGL_1 + WEBGL_2 + ONLY_300 * (like == "pi4")
    pictures = side_by_side(show, sources, "--like", like)
    for source, picture in zip(sources, pictures):
        assert np.abs(picture - webgl[source]).max() <= 1, source
    for picture, colour in zip(pictures, ZEROED_COLOURS):
        assert np.abs(picture - colour).max() <= 1
    assert vitrine("check", show.folder, "--like", like, "--size", "256x16").stderr == ""


def test_what_the_hosts_define(show):
    def viewer(uniforms, colour):
        return f"{uniforms}\nvoid main() {{ gl_FragColor = vec4({colour}, 1) / 255.0; }}"
    show.write("wide.png", np.full((3, 5, 3), 77))
    show.write("sizes.frag", toy("c.rgb = vec3(iChannelResolution[1].xy + iCh1.size.z,"
                                 " float(iCh1.loaded) + iChannelResolution[0].z) / 255.;"))
    cases = {
        toy("c.rgb = vec3(iDate.x - 2000., iDate.yz) / 255.;"): (27, 2, 6),
        toy("c.rgb = vec3(floor(iDate.w / 3600.), mod(iDate.w, 60.) * 2., 0) / 255.;"):
            (10, 115, 0),
        toy("c.rgb = vec3(iSampleRate / 441., iFrameRate, iTimeDelta * 600.) / 255.;"):
            (100, 60, 10),
        toy("c.rgb = vec3(iChannelTime[2] * 100., HW_PERFORMANCE, iFrame) / 255.;"): (50, 1, 30),
        toy("st_assert(true); st_assert(p.x < 0., 2);"): (0, 0, 255),
        "shader = sizes.frag\nchannels = none, wide.png": (6, 4, 1),
        viewer("uniform int u_play; uniform float u_pixelDensity, u_sceneFps;",
               "u_play, u_pixelDensity, u_sceneFps"): (1, 1, 60),
        viewer("uniform mat3 u_view2d; uniform vec3 u_mouse;",
               "u_view2d * vec3(1, 2, 3) + u_mouse"): (1, 2, 3),
        viewer("uniform sampler2D u_moon; // Wide.png\nuniform vec2 u_moonResolution;",
               "u_moonResolution, texture2D(u_moon, vec2(.5)).r * 255."): (5, 3, 77),
        viewer("#if defined(GLSLVIEWER) && defined(PLATFORM_LINUX) && !UNKNOWN\n"
               "#define JOIN(a, b) a ## b\nuniform float gain = 7.0, u_time = 9.0;\n#endif",
               "JOIN(ga, in), u_time * 2, 0"): (7, 1, 0),
        "// golf\n#define mainImage(O, u) vec2 R = iResolution.xy; \\\n O.xy += R / 255.":
            (SIDE, SIDE, 0),
        toy("c.b = iResolution.y / 255.;") + "void main() { mainImage(gl_FragColor, vec2(0)); }":
            (0, 0, SIDE),
        viewer("varying vec4 v_color; varying vec3 v_normal;", "v_color.rgb + v_normal"): (1, 1, 2),
        viewer("float round(float x) { return x * 3; }", "round(1), 0, 0"): (3, 0, 0),
        "#version 330\nin vec2 v_texcoord; in vec4 v_position;\n"
        "layout(location = 0) out vec4 shown;\nvoid main() { float one = 1;"
        " shown.g += one - length(v_position.xy + 1 - v_texcoord * 2); }": (0, 255, 0),
    }
    assert colours(show, list(cases), "--clock", "2027-03-06T10:00:57",
                   at=0.5) == list(cases.values())
    assert show.stats["status"]["problems"] == []


def test_includes(show):
    show.write("lib/a.glsl", '#pragma once\n#include "deep/B.GLSL"\n#include "a.glsl"\n'
               "float a() { return b() * 2.; }")
    show.write("lib/deep/b.glsl", '\ufeff#include "..\\a.glsl"\r\n# include <top.glsl> // x\r\n'
               "float b()\u00a0{ return TOP; }".encode("utf-16"))
    show.write("top.glsl", b"// by I\xf1igo\n#ifndef TOP\n#define TOP 0.125\n#endif")
    show.write("lib/mask.glsl", "float own() { return 1.; }")
    show.write("lib/uses.frag", toy("c.b = own();", '#include "mask.glsl"'))
    assert colours(show, [
        toy("c.r = a();", '#include "lib/a.glsl"\n#include "/lib/deep/../a.glsl"'),
        toy("c.g = mask_edge(9.);", '#include "mask.glsl"\n#if 0\n#include "absent.glsl"\n#endif\n'
            '/*\n#include "absent.glsl"\n*/'),
        "shader = lib/uses.frag"]) == [(64, 0, 0), (0, 255, 0), (0, 0, 255)]


def named(show, cases, *arguments):
    """Each source has one finding, which begins so."""
    for i, source in enumerate(cases):
        show.write(f"{i}.frag", source)
    found = findings(show, [f"shader = {i}.frag" for i in range(len(cases))], *arguments)
    for i, start in enumerate(cases.values()):
        assert any(line.startswith(start.replace("@", f"{i}.frag")) for line in found), found
    assert len(found) == len(cases), found


def test_faults_are_named_by_their_own_file_line_and_cause(show):
    (show.scratch / "secret.glsl").write_text("float secret;")
    (show.folder / "link.glsl").symlink_to(show.scratch / "secret.glsl")
    show.write("lib/outer.glsl", '\n#include "inner.glsl"\n')
    show.write("lib/inner.glsl", "\n\nfloat f() { return oops; }\n")
    show.write("lib/open.glsl", "\n#ifdef X\n")
    show.write("lib/short.glsl", "\nfloat x = 1.")
    show.write("lib/brace.glsl", "\n\nvoid f() {\n if (true) {\n}")
    show.write("lib/fine.glsl", "\n" * 20)
    named(show, {
        toy("", '#include "lib/outer.glsl"'): "lib/inner.glsl:3: `oops' undeclared",
        toy("c = oops;", '#include "lib/fine.glsl"\n#line 70'): "@:5: `oops' undeclared",
        toy("", '#include "lib/short.glsl"'): "lib/short.glsl:2: syntax error",
        toy("", '#include "lib/brace.glsl"'): "lib/brace.glsl:3: syntax error",
        toy("", '#include "lib/open.glsl"'): "lib/open.glsl:2: this #if has no #endif",
        toy("", '\n#include "lib/fien.glsl"'): '@:2: cannot include "lib/fien.glsl": no file',
        toy("", '#include "../secret.glsl"'): '@:1: cannot include "../secret.glsl": "../secret',
        toy("", '#include "link.glsl"'): '@:1: cannot include "link.glsl": "link.glsl" is outside',
        toy("c = M(1.,\n oops);", "#define M(a, b) \\\n vec4(a, b, 0, 0)"): "@:6: `oops'",
        toy("M(1);", "#define M(a, b)"): "@:4: the macro M takes 2 arguments, not 1",
        toy("", "\n#error choose a mode"): "@:2: #error choose a mode",
        toy("", "\n\n/* never closed"): "@:3: this comment is never closed",
        toy("", "#defien X"): "@:1: there is no directive #defien",
        toy("", "float a = 1.;\nfloat b =\n oops;"): "@:3: `oops' undeclared",
        toy("float x = 1.\nc = vec4(x);"): "@:5: syntax error",
        toy("c = texture(iChannel0, vec3(p, 1));"): "@:4: no matching function for call to"
        " `texture(sampler2D, vec3)'; cube maps and volumes are not offered",
        "\n\n#define mainImage(O, u) O = oops": "@:3: `oops' undeclared",
        "".join(f"float f{i}() {{ float u__{i} = 1.; return u__{i}; }}\n" for i in range(20))
        + toy("oops;"): "@:24: `oops' undeclared",
        "void main() {\n float a = 1;\n\n gl_FragColor = oops; }": "@:4: `oops' undeclared",
        toy("c = texture(iChannel2, p);"): "@:4: nothing feeds iChannel2, so it reads black",
        "\nuniform float u_tiem, unused;\nvoid main() { gl_FragColor = vec4(u_tiem); }":
            '@:2: nothing feeds the uniform u_tiem, so it stays 0; did you mean "u_time"? (warning',
        "uniform samplerCube sky; uniform sampler2D u_tex0; // lib/fine.png\nvoid main() {"
        " gl_FragColor = textureCube(sky, vec3(1)); }": "@:1: nothing feeds sky",
        "uniform sampler2D moon; // moon.png\nvoid main() { gl_FragColor = texture2D(moon, vec2(0))"
        "; }": '@:1: moon has a comment that names a picture, but there is no file "moon.png"',
        "uniform sampler2D u_buffer1;\nvoid main() { gl_FragColor = texture2D(u_buffer1, vec2(0));"
        " }": "@:1: nothing feeds u_buffer1, so it reads black; no #ifdef",
    })


def test_what_an_old_gpu_lacks_is_named_though_a_newer_has_compiled_it(show):
    cases = {
        "void main() {\n gl_FragColor = vec4(fwidth(gl_FragCoord.x)); }":
            "@:2: fwidth needs derivatives",
        toy("\nc = vec4(dFdx(p.x));"): "@:5: dFdx needs derivatives",
        toy("uint n = 1u;"): "@:4: `uint' needs GLSL ES 3.00",
        toy("c = inverse(mat4(p.x))[0];"): "@:4: `inverse' needs GLSL ES 3.00",
        toy("c.x = float(iFrame % 2);"): "@:4: `%' needs GLSL ES 3.00",
    }
    side_by_side(show, list(cases))
    cases[toy("", "void f(float &x) {}")] = "@:1: syntax error"
    cases[toy("c.x = oops + float(iFrame % 2);")] = "@:4: `oops' undeclared"
    named(show, cases, "--like", "pi3")


def test_limits_are_met_quickly_and_named(show):
    for i in range(70):
        show.write(f"deep/{i}.glsl", f'#include "{i + 1}.glsl"\n')
    for i in range(40):
        show.write(f"wide/{i}.glsl", "//" + "x" * 250000)
    cases = {
        toy("c = vec4(M40);", "#define M0 1.\n" + "".join(
            f"#define M{i + 1} M{i} + M{i}\n" for i in range(40))): "limit of 1048576 words",
        toy("F(" * 5000 + ")" * 5000, "#define F(x) x"): "nested more than 64 deep",
        toy("{" * 5000 + "}" * 5000): "nested deeper than the limit of 200",
        toy("S40 s;", "struct S0 { float a; };" + "".join(
            f"struct S{i + 1} {{ S{i} a, b; }};" for i in range(40))): "the limit of 16",
        toy("c += f30(p.x);", "float f0(float x) { return sin(x); }" + "".join(
            f"float f{i + 1}(float x) {{ return f{i}(f{i}(x)); }}" for i in range(30)
        )): "that it calls, this one's words and signs pass the limit of 1048576",
        toy("S s[9000]; s[int(p.x)].a[int(p.y)]++; c += s[iFrame].a[iFrame];",
            "struct S { float a[9000]; };"): "elements pass the limit of 16384",
        toy("", '#include "deep/0.glsl"'): "more than 64 deep",
        toy("", "".join(f'#include "wide/{i}.glsl"\n' for i in range(40))): "limit of 8 MiB",
        "".join(f"#ifdef BUFFER_{i}\n#endif\n" for i in range(20)) + "void main() {}":
            "21 passes, and the limit is 16",
        "".join(f"uniform sampler2D t{i};" for i in range(8)) + "void main() {" + "".join(
            f"gl_FragColor += texture2D(t{i}, vec2(0));" for i in range(8)) + "}":
            "8 textures, and the limit is 7",
        "uniform sampler2D u_doubleBuffer0; // 16000x16000\n#ifdef DOUBLE_BUFFER_0\n#endif\n"
        "void main() { gl_FragColor = texture2D(u_doubleBuffer0, vec2(0)); }":
            "buffers need 7812 MiB, and the limit with this much memory is 324 MiB",
    }
    for i, source in enumerate(cases):
        show.write(f"{i}.frag", source)
    show.write("show.ini", "".join(f"[scene s{i}]\ntype = shader\nshader = {i}.frag\n"
                                   for i in range(len(cases))))
    found = subprocess.run(["prlimit", f"--data={512 << 20}", "--cpu=60", RELEASE / "vitrine",
                            "check", show.folder, "--size", "32x18"],
                           env={**os.environ, "VITRINE_MEMORY": "512"},
                           capture_output=True, text=True).stdout.splitlines()
    assert len(found) == len(cases)
    for line, cause in zip(found, cases.values()):
        assert cause in line


@pytest.mark.parametrize("named_file", ["", "a.frag"])
def test_an_included_file_is_watched_and_kept(show, named_file):
    def shade(player):
        return tuple(player.screenshot()[0, 0])
    show.write("a.frag", toy("c.rg = vec2(RED, GREEN);", '#include "lib/red.glsl"'))
    show.write("lib/red.glsl", '#define RED 1\n#include "../green.txt"')
    show.write("green.txt", "#define GREEN 0")
    with Player(show.scratch, show.folder / named_file, size=(32, 18)) as player:
        assert shade(player) == (255, 0, 0) and player.status()["problems"] == []
        show.write("green.txt", "#define GREEN 1")
        wait_for(lambda: shade(player) == (255, 255, 0))
        wait_for(lambda: player.status()["last_good_copy"] == "current")
    show.write("lib/red.glsl", "broken")
    with Player(show.scratch, show.folder / named_file, size=(32, 18)) as player:
        wait_for(lambda: shade(player) == (255, 255, 0))
        assert "lib/red.glsl:1: " in str(player.status()["problems"])
