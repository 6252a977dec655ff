"""Many shaders in one run of the player, and the same in Chromium's WebGL."""
import html
import json
import os
import re
import subprocess

import numpy as np

SIDE = 16

# A host in Shadertoy's manner. A job with `plain` is one WebGL 1 shader with a main().
PAGE = """<pre id="out"></pre><script>
const HEAD = `#version 300 es
precision highp float; precision highp int; uniform vec3 iResolution; uniform int iFrame;
uniform float iTime, iTimeDelta; uniform vec4 iMouse; uniform sampler2D iChannel0, iChannel1;
out vec4 shown; void mainImage(out vec4 c, in vec2 p);
void main() { vec4 c = vec4(0, 0, 0, 1); mainImage(c, gl_FragCoord.xy); shown = c; }\n`;
const contexts = {};

function link(gl, fragment, plain) {
  const program = gl.createProgram();
  const vertex = (plain ? "attribute" : "#version 300 es\\nin") +
    " vec2 at; void main() { gl_Position = vec4(at, 0, 1); }";
  for (const [stage, text] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw gl.getShaderInfoLog(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

function target(gl, width, height) {
  const texture = gl.createTexture(), framebuffer = gl.createFramebuffer();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return {texture, framebuffer};
}

function play({size: [width, height], passes, common = "", plain = false, mice = [[0, 0, 0, 0]]}) {
  const gl = contexts[plain] ??= document.createElement("canvas")
    .getContext(plain ? "webgl" : "webgl2", {antialias: false, alpha: false});
  Object.assign(gl.canvas, {width, height});
  gl.viewport(0, 0, width, height);
  gl.getExtension("EXT_color_buffer_float");
  gl.getExtension("OES_texture_float_linear");
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  const programs = passes.map(code => link(gl, plain ? code : HEAD + common + "\\n" + code, plain));
  const buffers = passes.slice(1).map(() => [0, 1].map(() => target(gl, width, height)));
  mice.forEach((mouse, frame) => programs.forEach((program, index) => {
    const place = name => gl.getUniformLocation(program, name);
    gl.useProgram(program);
    buffers.forEach(([last], channel) => {
      gl.activeTexture(gl.TEXTURE0 + channel);
      gl.bindTexture(gl.TEXTURE_2D, last.texture);
      gl.uniform1i(place("iChannel" + channel), channel);
    });
    gl.uniform2f(place("u_resolution"), width, height);
    gl.uniform3f(place("iResolution"), width, height, 1);
    gl.uniform1i(place("iFrame"), frame);
    gl.uniform1f(place("iTime"), frame / 60);
    gl.uniform1f(place("iTimeDelta"), 1 / 60);
    gl.uniform4fv(place("iMouse"), mouse);
    gl.bindFramebuffer(gl.FRAMEBUFFER, buffers[index]?.[1].framebuffer ?? null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    buffers[index]?.reverse();
  }));
  const pixels = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return Array.from(pixels);
}

out.textContent = JSON.stringify(JOBS.map(job => {
  try { return play(job); } catch (failure) { return String(failure); }
}));
</script>"""


def in_webgl(folder, jobs):
    """The last frame of each job, as rows of RGB from the top."""
    page = folder / "host.html"
    page.write_text(PAGE.replace("JOBS", json.dumps(jobs)))
    done = subprocess.run(
        ["chromium-headless-shell", *["--no-sandbox"] * (os.geteuid() == 0),
         "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
         "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog",
         f"--user-data-dir={folder}/profile", "--dump-dom", page.as_uri()],
        capture_output=True, text=True, timeout=300, check=True)
    results = json.loads(html.unescape(re.search(r'id="out">(.*?)</pre>', done.stdout)[1]))
    for job, result in zip(jobs, results):
        assert not isinstance(result, str), (job["passes"], result)
    return [np.reshape(result, (*job["size"][::-1], 4))[::-1, :, :3]
            for job, result in zip(jobs, results)]


def side_by_side(show, zones, *arguments, **options):
    """A square for each: a shader's source, or a zone's keys. Gives their pictures."""
    text = "[scene all]\n"
    for i, zone in enumerate(zones):
        if not zone.startswith("shader = "):
            zone = f"shader = {show.write(f'{i}.frag', zone).name}"
        text += (f"[zone z{i}]\nat = {i / len(zones)} 0 {1 / len(zones) - 1e-6} 1\n"
                 f"type = shader\n{zone}\n")
    show.write("show.ini", text)
    picture = show.render(*arguments, size=(SIDE * len(zones), SIDE), **options)
    return np.split(picture, len(zones), axis=1)


def colours(show, zones, *arguments, **options):
    """The same, for shaders that are each of one colour."""
    pictures = side_by_side(show, zones, *arguments, **options)
    assert [i for i, picture in enumerate(pictures) if (picture != picture[0, 0]).any()] == []
    return [tuple(picture[0, 0]) for picture in pictures]


def toy(body, before=""):
    return f"{before}\nvoid mainImage(out vec4 c, vec2 p)\n{{\n{body}\n}}\n"


def findings(show, scenes, *arguments):
    """What `check` says of a show that has a scene for each of those texts of keys."""
    show.write("show.ini", "".join(f"[scene s{i}]\ntype = shader\n{keys}\n"
                                   for i, keys in enumerate(scenes)))
    return show.check("--size", "32x18", *arguments).replace(
        " (a warning: the show still plays)", " (warning)").splitlines()
