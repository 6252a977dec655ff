// What the pen's fragment shaders share. See gfx/pen.h.
// warm: none
// warm: none draft
// warm: u_tones=alpha+repeat
uniform sampler2D u_texture;
uniform sampler2D u_tones; // for each pixel, the brightness below which some layer inks it
uniform vec3 u_brightness; // the weights of red, green and blue
uniform vec3 u_paper;
uniform vec3 u_to_ink;
uniform vec2 u_rise; // how steeply a pixel fills below its tone, and from how far below
varying vec2 v_uv;
varying vec2 v_pattern;

#ifdef LENS
uniform vec2 u_pattern_bend; // the pattern's, for the same of u_texture
#define tones_at(at) read_plain(u_tones, at + bend * u_pattern_bend)
#else
#define tones_at(at) texture2D(u_tones, at)
#endif

#ifdef MAPPED
uniform sampler2D u_map; // see levels-map.glsl
#endif

// With an outline of this strength, from 0 to 1. All the layers take one look-up. Its coordinate
// goes untouched by any maths, so that it keeps full precision on an fp16 GPU.
vec4 pen_color(float brightness, float line)
{
#ifdef MAPPED
	vec3 map = texture2D(u_map, v_uv).rgb;
	float tone = map.g + (brightness - map.r) * map.b * 8.0;
#else
	float tone = brightness + u_rise.y;
#endif
	float ink = (tones_at(v_pattern).a - tone) * u_rise.x;
	return vec4(u_paper + u_to_ink * min(max(ink, line), 1.0), 1.0);
}
