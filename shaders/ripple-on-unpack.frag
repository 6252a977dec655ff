// The commonest pair, with its sums in the order that a Pi 3 takes fewest instructions over.
#include "lens.glsl"
#include "unpack.frag"
#undef main
#include "ripple.glsl"

void main()
{
	vec2 light = look_through_water();
	float added = light.y - light.x * (0.5 * REST_SPAN);
	vec3 coarse = texture2D(u_texture, v_uv).rgb * light.x + added;
	gl_FragColor = vec4(coarse + texture2D(u_rest, v_uv).rgb * (REST_SPAN * light.x), 1.0);
}
