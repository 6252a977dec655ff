// u_levels is the distance from the edge, which lies at 0.5. A lens has a rim there, and a shadow
// outside it that sets the rim off from a picture of its own colour.
// warm: none u_levels=alpha
precision highp float;
uniform sampler2D u_base;
uniform sampler2D u_image;
uniform sampler2D u_levels;
// The ramp's steepness; in ramps, the rim's reach and 1 / the shadow's; and 1 if there is a rim.
uniform vec4 u_shape;
uniform vec4 u_rim;
varying vec2 v_uv;
varying vec4 v_data;

const float SHADOW = 0.4;

void main()
{
	float inside = (texture2D(u_levels, v_data.xy).a - 0.5) * u_shape.x;
	float cover = clamp(inside + 0.5, 0.0, 1.0);
	float shade = max(inside * u_shape.z + 1.0, 0.0);
	vec4 paint = texture2D(u_image, v_uv) * cover;
	paint.a += shade * shade * SHADOW * u_shape.w * (1.0 - cover);
	float rim = clamp(u_shape.y - abs(inside), 0.0, u_shape.w);
	vec3 color = paint.rgb + texture2D(u_base, v_uv).rgb * (1.0 - paint.a);
	gl_FragColor = vec4(mix(color, u_rim.rgb, rim), 1.0);
}
