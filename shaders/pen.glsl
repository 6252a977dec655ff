// What the pen's fragment shaders share. See gfx/pen.h.
// warm: none
// warm: none draft
// warm: u_tones=alpha+repeat
uniform sampler2D u_texture;
uniform sampler2D u_tones; // for each pixel, the brightness below which some layer inks it
uniform vec3 u_brightness; // the weights of red, green and blue
uniform vec3 u_paper;
uniform vec3 u_ink;
uniform vec3 u_to_ink;
varying vec2 v_uv;
varying vec2 v_pattern;

#ifdef LENS
uniform vec2 u_pattern_bend; // the pattern's, for the same of u_texture
#define tones_at(at) read_plain(u_tones, at + bend * u_pattern_bend)
#else
#define tones_at(at) texture2D(u_tones, at)
#endif

// All four layers in one look-up. Its coordinate goes untouched by any maths, so that it keeps full
// precision on an fp16 GPU. Half a step keeps 8-bit values from tying.
bool pen_inks(float brightness)
{
	return brightness + 0.5 / 255.0 <= tones_at(v_pattern).a;
}

// With an outline of this strength, from 0 to 1.
vec4 pen_color(float brightness, float line)
{
	return vec4(u_paper + u_to_ink * (pen_inks(brightness) ? 1.0 : line), 1.0);
}
