// A material of a model. Other ways than this are warmed as a model needs them.
// warm: none offscreen depth mesh u_texture=rgba+repeat u_finish_map=rgba+repeat u_glow_map=rgba+repeat
precision highp float;
uniform sampler2D u_texture;
varying vec2 v_uv;
varying vec4 v_color;

#ifndef UNLIT
uniform vec3 u_finish; // metal, roughness, and 0 if it is matte or else 1
varying vec3 v_miss;
varying vec4 v_light;

#ifdef MAPPED
uniform sampler2D u_finish_map;
uniform sampler2D u_glow_map;
uniform vec3 u_glow;
#else
uniform vec2 u_lobe; // as worked out below, which a small GPU would do for every pixel
#endif

vec3 lit(vec3 color)
{
#ifdef MAPPED
	vec2 finish = u_finish.xy * texture2D(u_finish_map, v_uv).bg;
	float spread = finish.y * finish.y + 0.06; // the lamp has a size of its own
	vec2 lobe = vec2(2.0 * spread, 2.0 / spread);
#else
	vec2 finish = u_finish.xy, lobe = u_lobe;
#endif
	// GGX's distribution, for small angles.
	float falloff = lobe.x + lobe.y * dot(v_miss, v_miss);
	float highlight = v_light.y / (falloff * falloff);
	float mirrored = highlight + mix(v_light.z, 0.6 * v_light.x, finish.y);
	vec3 light = pow(color, vec3(2.2)) * mix(v_light.x, mirrored, finish.x) +
		     mirrored * v_light.w * (u_finish.z - u_finish.z * finish.x);
#ifdef MAPPED
	light += u_glow * pow(texture2D(u_glow_map, v_uv).rgb, vec3(2.2));
#endif
	return pow(light, vec3(1.0 / 2.2));
}
#else
#define lit(color) color
#endif

#ifdef SHEER
uniform vec2 u_cut; // the least alpha that shows, and the least that it then counts as
#endif

void main()
{
	vec4 texel = texture2D(u_texture, v_uv);
#ifdef SHEER
	float alpha = texel.a * v_color.a;
	if (alpha < u_cut.x)
		discard;
	vec3 color = min(lit(texel.rgb / max(texel.a, 0.004) * v_color.rgb), 1.0);
	gl_FragColor = vec4(color, 1.0) * max(alpha, u_cut.y);
#else
	gl_FragColor = vec4(lit(texel.rgb * v_color.rgb), 1.0);
#endif
}
