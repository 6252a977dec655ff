// Ink on moving water. This file runs twice a frame: as DOUBLE_BUFFER_0 it carries the last
// frame's ink along the current, and then it colours the result. Start by changing these.
const float VEINS = 24.0;    // lines of gold, from the darkest ink to the palest
const float CURRENT = 0.012; // screens a second
const float SWIRL = 1.6;     // how hard a finger stirs
const float REACH = 0.32;    // and how far, in screens
const float MEMORY = 3.5;    // seconds in which the water forgets

// Red, green and blue. The ink is COOL at rest and WARM once touched; FOAM and FLAME are added to
// those where it is palest.
const vec3 NIGHT = vec3(0.0, 0.02, 0.08), GOLD = vec3(1.0, 0.8, 0.45);
const vec3 COOL = vec3(-0.1, 0.85, 1.25), FOAM = vec3(1.0, 0.05, -0.5);
const vec3 WARM = vec3(1.45, 0.12, 0.08), FLAME = vec3(0.0, 0.95, 0.35);

uniform sampler2D u_doubleBuffer0; // 256x256
const float GRID = 256.0;
uniform vec2 u_resolution;
uniform vec3 u_touches[10];
uniform float u_time, u_delta;
varying vec2 v_texcoord;

// Close to a sine with a period of 1, and cheaper.
vec2 wave(vec2 turns)
{
	vec2 saw = fract(turns) - 0.5;
	return saw * (8.0 - 16.0 * abs(saw));
}

// Each cell holds ink and warmth, in two channels each, since 8 bits alone would show steps.
vec2 cell(vec4 bytes);
#define CELL(at) cell(texture2D(u_doubleBuffer0, at))

// The blend of four cells, and then the slope of their ink.
vec4 water(vec2 corner, vec2 part)
{
	vec4 at = corner.xyxy * (1.0 / GRID) + vec4(0.5, 0.5, 1.5, 1.5) / GRID;
	vec4 left = vec4(CELL(at.xy), CELL(at.xw)), across = vec4(CELL(at.zy), CELL(at.zw)) - left;
	vec4 rows = left + across * part.x;
	vec2 up = rows.zw - rows.xy;
	return vec4(rows.xy + up * part.y, across.x, up.x);
}

#ifdef DOUBLE_BUFFER_0
// Counted in 255ths from a nearby value, so that small changes are not lost in fp16.
vec2 base = vec2(0.0);
vec2 cell(vec4 bytes)
{
	return vec2(floor(bytes.x * 255.0 + 0.5), bytes.y * 255.0) - base + bytes.zw;
}

void main()
{
	float pixel = 1.0 / min(u_resolution.x, u_resolution.y);
	vec2 shape = u_resolution * pixel, at = (v_texcoord - 0.5) * shape;

	// The pattern that the water returns to is stripes, wound round an eddy and bent twice.
	// Its 284 seconds go evenly into the player's clock, so there is no seam.
	float turn = fract(u_time / 284.0);
	vec2 centre = 0.2 * shape * wave(turn + vec2(0.65, 0.4)), away = at - centre;
	vec2 twist = wave(1.25 / (1.0 + 4.5 * dot(away, away)) + vec2(0.25, 0.0));
	vec2 bent = twist.x * away + twist.y * vec2(-away.y, away.x);
	vec2 bend = wave(at.yx * vec2(0.9, 0.75) + vec2(0.6 - 2.0 * turn, turn));
	bent += 0.13 * bend + 0.035 * wave(bent.yx * 1.9 + 3.0 * turn);
	vec2 swell = wave(bent.y * vec2(0.95, 0.35) + bent.x * vec2(-0.3, 0.65) + vec2(turn, -turn));
	float rest = 0.5 + 0.3 * swell.x + 0.17 * swell.y;

	// Each finger is a whirlpool, which turns the other way from the one before.
	vec2 flow = vec2(0.0), here = v_texcoord * shape / REACH;
	float touch = 0.0, spin = 1.0;
	for (int i = 0; i < 10; i++) {
		away = here - u_touches[i].xy * (pixel / REACH);
		float near = max(u_touches[i].z - dot(away, away), 0.0);
		near *= near;
		near *= near;
		flow += away * (near * spin);
		touch = max(touch, near);
		spin = -spin;
	}
	flow = SWIRL * vec2(-flow.y, flow.x) + CURRENT * bend;

	// Fetch the water from upstream, but not from beyond the edge.
	vec2 own = gl_FragCoord.xy - 0.5;
	vec2 back = clamp(-flow * u_delta * GRID / shape, -own, GRID - 1.0 - own);
	base.x = floor(texture2D(u_doubleBuffer0, v_texcoord).x * 255.0 + 0.5);
	vec2 ink = water(own + floor(back), fract(back)).xy;

	// Only blends follow, so nothing can run away. A new buffer is empty, and takes the pattern.
	float forget = base.x == 0.0 ? 1.0 : min(u_delta / MEMORY, 1.0);
	ink += (vec2(255.0 * rest, 0.0) - base - ink) * forget;
	touch *= touch * touch;
	float core = touch * touch * touch;
	ink += (245.0 - base - ink) * min(u_delta * vec2(9.0 * core * core, 7.0 * touch), 1.0);
	gl_FragColor = vec4((base + floor(ink)) / 255.0, fract(ink));
}
#else
vec2 cell(vec4 bytes)
{
	return vec2(bytes.x + bytes.z * (1.0 / 255.0), bytes.y);
}

void main()
{
	vec2 at = v_texcoord * (GRID - 1.0);
	vec4 ink = water(floor(at), fract(at));

	// Cut the ink into layers, each in the shadow of the next and edged with gold.
	float part = fract(ink.x * VEINS) - 0.5, depth = ink.x - part * (3.0 / VEINS);
	float deep = depth * depth, warmth = min(3.0 * ink.y, 1.0);
	vec3 color = NIGHT + deep * (mix(COOL, WARM, warmth) + deep * deep * mix(FOAM, FLAME, warmth));

	// Veins keep their width in pixels, and fade where they crowd.
	float steep = (abs(ink.z) + abs(ink.w)) * (2.6 * GRID * VEINS) + 4.0;
	float width = steep / (u_resolution.x + u_resolution.y);
	float vein = max(0.95 - 0.75 * width - (0.5 - abs(part)) / width, 0.0);
	gl_FragColor = vec4(mix(color, GOLD, vein), 1.0);
}
#endif
