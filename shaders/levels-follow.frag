// The last summary, as black, middle and white. A step of under half a level is lost in 8 bits,
// which keeps the levels quite still while the picture only wavers.
precision highp float;
#include "levels.glsl"
uniform sampler2D u_levels;
uniform float u_share;

const float LEAST_RANGE = 0.3; // or a fog would be all noise
const float GRAIN = 0.025; // so near white is white
const float FAR = 0.11; // so far off, it follows twice as fast

// If all sixteen parts have much the same white, that is paper, and the dullest of it is left clean.
vec3 extremes()
{
	vec4 all = vec4(1.0, 0.0, 0.0, 0.0);
	float paper = 1.0;
	for (int down = 0; down < TAPS; down++)
		for (int across = 0; across < TAPS; across++) {
			vec4 part = tap(across, down);
			all = vec4(min(all.r, part.r), all.g + part.g * part.a, max(all.b, part.b), all.a + part.a);
			paper = min(paper, part.b);
		}
	paper -= 0.07 * (paper - all.r); // it is duller still toward a scan's edges
	float spread = (all.b - paper) / max(all.b - all.r, 0.1);
	return vec3(all.r, all.g / all.a, mix(paper, all.b, smoothstep(0.17, 0.55, spread)));
}

void main()
{
	vec3 found = extremes();
	// What the range lacks is shared by the room on each side, so a flat grey stays that grey.
	float range = found.b - found.r;
	found.rb += vec2(-found.r, 1.0 - found.b) * max(LEAST_RANGE - range, 0.0) / max(1.0 - range, 0.5);
	found.b *= 1.0 - GRAIN;

	vec3 before = texture2D(u_levels, vec2(0.5)).rgb, off = abs(found - before) / FAR;
	// A cut moves at least two of the three. A lamp or a shadow that comes into view moves one.
	float cut = max(min(off.r, off.b), min(max(off.r, off.b), off.g));
	float share = u_share * (1.0 + cut * cut);
	gl_FragColor = vec4(share < 1.0 ? mix(before, found, share) : found, 1.0);
}
