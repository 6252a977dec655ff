"""`check --like` names what a board would not keep up with, and its advice is enough."""
import re
import shlex
import subprocess

import pytest
from clips import ffmpeg
from harness import DEMO, vitrine

FINE = "1 scene, all fine\n"
WAVES = """uniform float u_time;
void main()
{
    vec2 p = gl_FragCoord.xy / 100.0;
    for (int i = 0; i < %d; i++)
        p += sin(p.yx + u_time);
    gl_FragColor = vec4(p, 0.0, 1.0);
}
"""


def check(show, like, *arguments, status=1):
    return show.check("--size", "1920x1080", "--like", like, *arguments, status=status)


def test_the_demo_keeps_up():
    assert "all fine" in vitrine("check", DEMO, "--like", "pi3").stdout


def test_a_heavy_shader_is_named_with_a_scale_that_is_enough(show):
    show.write("ripple.frag", WAVES % 15)  # its name is also that of a light built-in one
    show.write("show.ini", "[scene a]\ntype = shader\nshader = ripple.frag\n")
    length, rate, scale = re.fullmatch(
        r'show.ini:3: "ripple.frag", of about (\d+) instructions a pixel, is modelled to draw at'
        r" (\d+) of 60 fps on a Pi 3; set scale = ([.\d]+), .*\n", check(show, "pi3")).groups()
    assert 600 < int(length) < 750 and 20 < int(rate) < 30
    assert check(show, "pi3", "--set", f"a.scale={scale}", status=0) == FINE
    assert "Pi 3" in check(show, "pi3", "--set", f"a.scale={float(scale) + 0.1}")
    assert check(show, "pi4", status=0) == FINE
    assert "set quality = light" in check(show, "pi4", "--set", "display.quality=full")
    assert show.check("--size", "1920x1080", status=0) == FINE


def test_a_heavy_shader_that_is_drawn_once_is_let_be(show):
    show.write("still.frag", (WAVES % 15).replace("uniform float u_time", "float u_time = 1.0"))
    assert check(show, "pi3", status=0) == FINE


def test_too_many_effects_are_named_with_those_to_drop(show):
    effects = ["hatch", "ripple", "fluid", "ghost"]
    show.write("show.ini", f"[scene a]\ntype = hatch\n\neffects = {', '.join(effects)}\n")
    dropped = re.fullmatch(
        r"show.ini:4: scene a with hatch, ripple, fluid and ghost is modelled to draw at \d+ of 60"
        r" fps on a Pi 3; drop (.*) from effects .*\n", check(show, "pi3"))[1]
    kept = [effect for effect in effects if effect not in dropped]
    assert 0 < len(kept) < 4
    assert check(show, "pi3", "--set", f"a.effects={','.join(kept)}", status=0) == FINE


def film(show, name, size, rate, *options):
    ffmpeg("-f", "lavfi", "-i", f"color=gray:{size}:{rate}", "-frames", 6, *options,
           show.folder / name)
    show.write("show.ini", f"[scene a]\ntype = video\nvideo = {name}\n")


def test_a_clip_that_decodes_too_slowly_gets_a_command_that_mends_it(show):
    film(show, "a film.mp4", "2560x1440", 50, "-c:v", "libx264", "-preset", "ultrafast")
    command = re.fullmatch(
        r'show.ini:3: "a film.mp4" \(h264, 2560x1440, [.\d]+ Mbit/s\) is modelled to decode at'
        r" 3\d of 50 fps on a Pi 3; convert it: (.*) \(a warning.*\n", check(show, "pi3"))[1]
    assert "scale=1920:1080" in command and "-r 25" in command
    assert check(show, "pi4", status=0) == FINE
    subprocess.run(shlex.split(command), cwd=show.folder, capture_output=True, check=True)
    assert check(show, "pi3", "--set", "a.video=smaller.mp4", status=0) == FINE


def test_a_clips_bits_count_and_a_hardware_decoder_is_mentioned(show):
    film(show, "grain.mp4", "1280x720", 24, "-vf", "noise=alls=60:allf=t", "-c:v", "libx264",
         "-preset", "ultrafast")
    assert "of 24 fps on a Pi 3, unless Raspberry Pi OS's hardware decoder" in check(show, "pi3")


def test_a_smooth_texture_is_charged_for_the_texels_that_it_covers(show):
    """A shader's half-size target is stretched; a caption's label is drawn texel for pixel."""
    show.write("a.frag", WAVES % 1)
    show.write("show.ini", "[scene a]\ntype = shader\nshader = a.frag\nscale = 0.5\ncaption = Hi\n")
    show.render("--like", "pi3", "--stats-from", 0.9, at=1)
    passes = {each["shader"]: each for each in show.stats["passes"]}
    copy, label = passes["copy.frag"], passes["label.frag"]
    assert copy["texel_bytes"] == pytest.approx(copy["pixels"] * 4 / 4, rel=0.05)
    assert label["texel_bytes"] >= 0.95 * label["pixels"] > 0
    assert passes["a.frag"]["instructions"] > label["instructions"] > 0
    assert show.stats["modelled_gpu_ms"] > 0


def test_a_zone_is_named_for_its_shader_and_its_clip(show):
    show.write("waves.frag", WAVES % 30)
    show.write("show.ini",
               "[scene a]\n[zone z]\nat = 0 0 .5 1\ntype = shader\nshader = waves.frag\n")
    scale = re.fullmatch(r'show.ini:5: "waves.frag", .* set scale = ([.\d]+), .*\n',
                         check(show, "pi3"))[1]
    assert check(show, "pi3", "--set", f"z.scale={scale}", status=0) == FINE
    film(show, "a.mp4", "1280x720", 60, "-c:v", "libx264", "-preset", "ultrafast")
    show.write("show.ini", "[scene a]\n" + "".join(
        f"[zone z{n}]\nat = {n / 4} 0 .1 .1\ntype = video\nvideo = a.mp4\n" for n in range(4)))
    assert "show.ini:1: the clips of scene a are modelled to decode at" in check(show, "pi3")
