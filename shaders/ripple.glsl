uniform sampler2D u_water; // from ripple-surface.frag
uniform vec2 u_across;     // twice the greatest bend, each way
uniform vec2 u_down;

// Sets the bend, and gives what the picture is multiplied by and what is then added.
vec2 look_through_water()
{
	vec4 water = read_plain(u_water, v_lens);
	vec2 slope = water.xy - 128.0 / 255.0;
#ifdef MAY_BE_TURNED
	bend = slope.x * u_across + slope.y * u_down;
#else
	bend = slope * vec2(u_across.x, u_down.y);
#endif
	// Sharpened here, after filtering, so that a glint is finer than a cell.
	float glint = water.a * water.a;
	glint *= glint;
	return vec2(water.b * (255.0 / 128.0), glint * glint);
}
