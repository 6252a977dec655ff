// See gfx/packed.h.
const vec3 STEPS = vec3(31.0, 63.0, 31.0);
const float REST_SPAN = 10.0 / 255.0;

vec3 rest_of(vec4 texel)
{
	return (texel.rgb - 0.5) * REST_SPAN;
}

// Some GPUs round to 16 bits and some cut off, so it is done here. `share` is 0.5 for the nearest.
vec3 in_16_bits(vec3 color, vec3 share)
{
	return vec3(ivec3(color * STEPS + share)) / STEPS;
}
