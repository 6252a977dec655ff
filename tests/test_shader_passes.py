"""Shaders of several passes: by keys, from Shadertoy's JSON, and in glslViewer's way."""
import json
import re

import numpy as np
import pytest
from clips import ffmpeg
from harness import Player, wait_for
from shaders import SIDE, colours, findings, side_by_side, toy

AT = "p / iResolution.xy"
COUNT = toy(f"c = texture(iChannel0, {AT}) + 1. / 255.;")
SHOW = toy(f"c = texture(iChannel0, {AT});")
IDS = ["4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8"]


def write(show, /, **files):
    for name, code in files.items():
        show.write(f"{name}.frag", code)


def site_input(channel, kind, name="", **sampler):
    return {"channel": channel, "type": kind, "id": name, "filepath": name, "sampler": {
        "filter": "linear", "wrap": "clamp", "vflip": "true", "srgb": "false", **sampler}}


def tab(name, code, *inputs):
    is_buffer = name.startswith("Buf")
    return {"name": name, "type": "buffer" if is_buffer else name.lower(), "code": code,
            "inputs": inputs,
            "outputs": [{"channel": 0, "id": IDS[ord(name[-1]) - 65] if is_buffer else "4dfGRr"}]}


def export(*tabs):
    return {"ver": "0.1", "info": {"name": "A test"}, "renderpass": tabs}


def as_api(shader):
    """With other names for two members, and numbers for ids."""
    text = json.dumps(shader).replace('"filepath"', '"src"')
    for number, name in enumerate(IDS, 257):
        text = text.replace(f'"id": "{name}"', f'"id": {number}')
    return '{"Shader": %s}' % re.sub(r'("channel": \d, )"type"', r'\1"ctype"', text)


@pytest.mark.parametrize("like", [(), ("--like", "pi3")])
def test_a_pass_sees_this_frame_of_those_before_it_and_the_last_of_the_rest(show, like):
    three = toy("c.rgb = vec3(texelFetch(iChannel0, ivec2(p), 0).r, texture(iChannel1, p).r,"
                " texture(iChannel2, p).r);")
    write(show, count=COUNT, show=SHOW, three=three)
    shader = export(
        tab("Image", three, *(site_input(i, "buffer", IDS[i]) for i in range(3))),
        tab("Buffer C", "COPY", site_input(0, "buffer", IDS[1])),
        tab("Common", "#define COPY " + SHOW.replace("\n", " ")),
        tab("Buf A", "COPY", site_input(0, "buffer", IDS[1])),
        tab("Buffer B", COUNT, site_input(0, "buffer", IDS[1])))
    show.write("site.json", "\ufeff" + json.dumps([shader], indent=1).replace("\n", "\r\n"))
    show.write("api.JSON", as_api(shader))
    show.write("viewer.frag", """uniform sampler2D u_buffer0, u_buffer1, u_doubleBuffer0;
        uniform sampler2D u_doubleBuffer1; varying vec2 v_texcoord;
        #define READ(buffer) texture2D(buffer, v_texcoord).r
        void main() {
        #if defined(DOUBLE_BUFFER_1)
            gl_FragColor = vec4(READ(u_doubleBuffer0));
        #elif defined( DOUBLE_BUFFER_0 )
            gl_FragColor = vec4(READ(u_doubleBuffer0) + 1. / 255.);
        #elif defined(BUFFER_0)
            gl_FragColor = vec4(READ(u_doubleBuffer0));
        #else
            gl_FragColor = vec4(READ(u_buffer0), READ(u_doubleBuffer0), READ(u_doubleBuffer1), 1);
        #endif
        }""")
    assert colours(show, [
        "shader = three.frag\nbuffer-a = show.frag\nbuffer-b = count.frag\nbuffer-c = show.frag\n"
        + "".join(f"Buffer_{letter}.channels = buffer-b\n" for letter in "abc"),
        "shader = site.json", "shader = api.JSON", "shader = viewer.frag"], *like,
        at=0.1) == [(6, 7, 7)] * 4
    warnings = [text for text in show.stats["status"]["problems"] if "hold 8 bits" in text]
    assert len(warnings) == len(show.stats["status"]["problems"]) == (4 if like else 0)


@pytest.mark.parametrize("like", [(), ("--like", "pi3")])
def test_a_shader_written_for_8_bits_has_them_everywhere_with_no_warning(show, like):
    write(show, wide=toy("c = vec4(2, -1, .501 / 255., 1);"),
          look=toy("c = (texture(iChannel0, p) + vec4(0, 1, 0, 0)) * vec4(.2, .2, 51, 1);"))
    assert colours(show, ["shader = look.frag\nbuffer-a = wide.frag\nfloats = no"],
                   *like) == [(51, 51, 51)]
    assert show.stats["status"]["problems"] == []


def test_buffers_hold_floats_and_alpha_and_keep_what_is_discarded(show):
    show.write("white.png", np.full((2, 2, 3), 255))
    write(show, wide=toy("c = vec4(-3, 1e6 + 1., 1e-7, -2);"),
          narrow=toy("c = texelFetch(iChannel0, ivec2(p), 0);"
                     " c.rgb = vec3(c.r * c.a, c.g - 1e6, c.b * 9e7) / 255.;"
                     " c *= texture(iChannel1, p);"),
          once=toy("if (iFrame > 0) discard; c += .2;"), show=SHOW)
    assert colours(show, ["shader = narrow.frag\nbuffer-a = wide.frag\nimage = white.png",
                          "shader = show.frag\nbuffer-d = once.frag"], "--like", "pi4",
                   at=0.1) == [(6, 1, 9), (51, 51, 51)]


def test_glslviewers_sizes_and_postprocessing(show):
    source = """uniform sampler2D u_buffer0; // 4x2
        uniform sampler2D u_buffer1; // 0.5
        uniform sampler2D u_scene; uniform vec2 u_buffer1Resolution; varying vec2 v_texcoord;
        void main() {
        #if defined(BUFFER_0) || defined(BUFFER_1)
            gl_FragColor = vec4(gl_FragCoord.xy, 0, 0);
        #elif defined(POSTPROCESSING)
            gl_FragColor = texture2D(u_scene, v_texcoord) / 255.;
        #else
            gl_FragColor = vec4(texture2D(u_buffer0, vec2(-.125, .75)).xy * 2.,
                                texture2D(u_buffer1, vec2(.5)).x + u_buffer1Resolution.x, 1);
        #endif
        }"""
    assert colours(show, [source]) == [(7, 3, 12)]


def test_samplers_filter_wrap_and_flip(show):
    picture = np.random.default_rng(0).integers(0, 256, (8, 8, 3))
    show.write("media/a/f00.png", picture)
    show.write("a b.png", picture)
    twice = toy(f"c = texture(iChannel3, {AT} * 2.);")
    write(show, twice=twice, wide=toy(f"c = texture(iChannel3, {AT});"),
          level=toy("c = textureLod(iChannel0, p, 9.);"), ramp=toy("c.x = p.x / 16.;"))
    for name, path, sampler in [("repeat", "/media/a/f00.png", {"wrap": "repeat"}),
                                ("clamp", "/presets/a b.png", {"vflip": "false"})]:
        show.write(f"{name}.json", json.dumps(export(
            tab("Image", twice, site_input(3, "texture", path, **sampler)))))
    repeated, clamped, mirrored, blocky, smooth, mean, of_buffer = side_by_side(show, [
        "shader = repeat.json", "shader = clamp.json",
        "shader = twice.frag\nchannels = ,,, a b.png mirror noflip",
        "shader = wide.frag\nchannels = none, none, none, image Nearest\nimage = a b.png",
        "shader = repeat.json\nchannels = ,,, base\nbase = media/a/f00.png",
        "shader = level.frag\nimage = a b.png",
        "shader = level.frag\nbuffer-a = ramp.frag\nchannels = buffer-a mipmap"])
    assert (repeated == np.tile(picture, (2, 2, 1))).all() and (smooth == repeated).all()
    for drawn, mode in (clamped, "edge"), (mirrored, "symmetric"):
        assert (drawn[::-1] == np.pad(picture, ((0, 8), (0, 8), (0, 0)), mode)).all()
    assert (blocky == picture.repeat(2, 0).repeat(2, 1)).all()
    assert np.abs(mean - picture.mean(axis=(0, 1))).max() <= 3  # each of three levels rounds
    assert np.abs(of_buffer - (128, 0, 0)).max() <= 1


def test_a_clip_plays_in_a_channel(show):
    ffmpeg("-f", "lavfi", "-i", "color=black:32x16:10:1,format=gray,geq=lum='if(lt(Y,8),N*20,255)'",
           "-c:v", "libx264", "-qp", 0, "-pix_fmt", "yuv420p", show.folder / "a.mp4")
    write(show, clip=toy(f"c = vec4(texture(iChannel0, {AT}).r, iChannelTime[0],"
                         " iChannelResolution[0].x / 255., 1);"))
    picture, = side_by_side(show, ["shader = clip.frag\nimage = a.mp4"], at=1.55)
    assert np.abs(picture[1] - (100, 0.55 * 255, 32)).max() < 8
    assert picture[SIDE - 2, :, 0].min() > 250


def test_passes_that_read_no_clock_are_drawn_once_and_unread_ones_never(show):
    write(show, show=SHOW, grey=toy("c += .2;"), count=COUNT)
    show.write("show.ini", "[scene s]\ntype = shader\nshader = show.frag\nchannels = buffer-a\n"
               "buffer-a = show.frag\nbuffer-a.channels = buffer-b\nbuffer-b = grey.frag\n"
               "buffer-c = count.frag\nbuffer-c.channels = buffer-c\n")
    assert (show.render(size=(32, 18), at=2) == 51).all()
    assert show.stats["frames_drawn"] == 1
    assert not any("count" in each["shader"] and each["pixels"] for each in show.stats["passes"])
    assert show.stats["status"]["problems"] == [
        "show.ini:8: buffer-c is not drawn, since the picture does not depend on it;"
        " see the key channels"]


def test_feedback_begins_again_only_at_a_loop_that_was_asked_for(show):
    write(show, count=COUNT, show=toy(f"c.rg = vec2(texture(iChannel0, {AT}).r, iFrame) / "
                                      "vec2(1, 255);"))
    keys = "shader = show.frag\nbuffer-a = count.frag\n"
    assert colours(show, [keys, keys + "loop = 0.31", keys + "speed = 0"], at=0.5) == [
        (31, 30, 0), (12, 11, 0), (1, 0, 0)]


def test_state_survives_a_resize_and_a_change_of_tier(show):
    # Only frame 0 paints, and sets a variable in one texel, with more digits than 16 bits have.
    write(show, keep=toy(f"""c = texelFetch(iChannel0, ivec2(p), 0);
              if (iFrame == 0)
                  c = vec4(step(.5, {AT}), 0, ivec2(p) == ivec2(3, 1) ? 70001 : 0);"""),
          follow=toy(f"c = max(texture(iChannel1, {AT}), iFrame == 0 ? vec4(.2) : vec4(0));"),
          show=toy(f"""c = texture(iChannel0, {AT});
              c.b = texelFetch(iChannel0, ivec2(3, 1), 0).a - 70001. + texture(iChannel1, p).b;"""))
    show.write("show.ini", "[scene s]\ntype = shader\nshader = show.frag\n"
               "buffer-a = keep.frag\nbuffer-b = follow.frag\n")
    with Player(show.scratch, show.folder, size=(128, 72)) as player:
        frame = 0
        for change, width, turns in [("s.speed=1", 128, 0), ("display.quality=light", 64, 0),
                                     ("display.rotate=90", 36, 1), ("display.quality=full", 72, 1),
                                     ("s.scale=0.75", 54, 1)]:
            player.ctl("set", change)
            wait_for(lambda: (now := player.status()["shader"])["width"] == width
                     and now["frame"] > frame + 1)
            frame = player.status()["shader"]["frame"]
            picture = player.screenshot()
            picture = np.rot90(picture, turns if picture.shape[1] == 128 else 0)
            height, across = picture.shape[:2]
            assert picture[height // 4::height // 2, across // 4::across // 2].tolist() == [
                [[0, 255, 51], [255, 255, 51]], [[0, 0, 51], [255, 0, 51]]], change


def test_what_cannot_be_supplied_is_named(show):
    four = toy("c = texture(iChannel0, p)\n+ texture(iChannel1, p.xyy)\n+ texture(iChannel2, p)"
               "\n+ texture(iChannel3, p);")
    write(show, show=SHOW, bad=toy("oops;"))
    show.write("lacks.json", json.dumps({"shaders": [export(
        tab("Image", four, site_input(0, "keyboard"), site_input(1, "cubemap"),
            site_input(2, "texture", "/media/a/../../../../x.jpg"), site_input(3, "buffer", "?")),
        tab("Sound", ""), tab("Cubemap", "")), {}]}))
    show.write("music.json", as_api(export(tab("Image", SHOW, site_input(0, "webcam"),
                                               site_input(1, "musicstream")))))
    show.write("common.json", json.dumps(export(tab("Image", SHOW),
                                                tab("Common", "\nfloat f() { return y; }"))))
    show.write("buffer.json", json.dumps(export(tab("Image", SHOW), tab("Buffer B", toy("x;")))))
    show.write("cut.json", '{\n"renderpass": [')
    show.write("refused.json", '{"Error": "Shader not found"}')
    show.write("other.json", "[1]")
    found = findings(show, [
        *(f"shader = {name}.json"
          for name in "lacks music common buffer cut refused other".split()),
        *(f"shader = show.frag\n{keys}" for keys in [
            "buffer-c = bad.frag", "channels = buffer-b", "channels = keyboard",
            "channels = ../a.png", "channels = ,,,,image", "buffer-a.channels = none",
            "channels = bad.frag"])])
    expected = [
        "common.json (Common):2: ", "buffer.json (Buffer B):4: `x' undeclared",
        "cut.json:2: this is not JSON", "refused.json: it holds no shader",
        "other.json: it has no Image pass", "bad.frag:4: `oops' undeclared",
        "show.ini:29: a channel reads buffer-b, but the scene has no such key",
        "show.ini:33: a channel is buffer-a to buffer-d, image, base, none or a file",
        'show.ini:37: "../a.png" is outside', "show.ini:41: a pass has at most 4 channels",
        "show.ini:45: buffer-a has channels, but", 'show.ini:49: cannot show "bad.frag"',
        "lacks.json: only the first of its 2 shaders", "lacks.json: its Sound pass is not played",
        "lacks.json: its Cubemap pass is not drawn",
        "lacks.json (Image):4: iChannel0 is the keyboard, which is not offered",
        "lacks.json (Image):5: iChannel1 is a cube map",
        "lacks.json (Image):6: iChannel2 is Shadertoy's \"x.jpg\", of which there is no copy",
        "lacks.json (Image):7: iChannel3 is a buffer that the export does not hold",
        "music.json: its music is not played", "music.json (Image):4: iChannel0 is a webcam"]
    assert len(found) == len(expected), found
    for start in expected:
        assert any(line.startswith(start) for line in found), (start, found)


def test_a_bare_folder_plays_whole_shaders_and_not_their_parts(show):
    show.write("noise.png", np.full((2, 2, 3), 90))
    show.write("toy.json", json.dumps(export(
        tab("Image", SHOW, site_input(0, "texture", "/media/a/noise.png")))))
    show.write("main.glsl", toy("c += half_();", '#include "lib/half.frag"'))
    show.write("lib/half.frag", "float half_() { return .5; }")
    show.write("unused.glsl", "// void main() {}")
    write(show, common="float f() { return 1.; }", BufferA=COUNT)
    show.write("Buffer B.frag", COUNT)
    found = show.check().splitlines()
    assert [line.split(" is left out")[0] for line in found] == [
        '"Buffer B.frag"', '"BufferA.frag"', '"common.frag"'], found
    assert (show.render("--scene", "toy") == 90).all()
    assert (show.render("--scene", "main") == 128).all()
    for name in "Buffer B", "BufferA", "common":
        (show.folder / f"{name}.frag").unlink()
    assert show.check(status=0) == "2 scenes, all fine\n"


def test_the_forecast_counts_every_pass(show):
    waves = toy(f"c = texture(iChannel0, {AT});"
                " for (int i = 0; i < 3; i++) c.xy += sin(c.yx + iTime);")
    write(show, waves=waves)
    arguments = "--size", "1920x1080", "--like", "pi3"
    show.write("a.png", np.zeros((2, 2, 3)))
    show.write("show.ini", "[scene a]\ntype = shader\nshader = waves.frag\nimage = a.png\n")
    show.check(*arguments, status=0)
    show.write("show.ini", "[scene a]\ntype = shader\nshader = waves.frag\nchannels = buffer-c\n"
               + "".join(f"buffer-{own} = waves.frag\nbuffer-{own}.channels = buffer-{read}\n"
                         for own, read in ("aa", "ba", "cb")))
    length, scale = re.search(r'"waves.frag", of about (\d+) instructions a pixel in 4 passes, .*'
                              r"set scale = ([.\d]+),", show.check(*arguments)).groups()
    assert 4 * 140 < int(length) < 4 * 200
    assert "modelled" not in show.check(*arguments, "--set", f"a.scale={scale}")
