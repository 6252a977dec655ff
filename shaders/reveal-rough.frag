// Distance and noise are already in u_levels (scenes/reveal/edge.c). What is left for each pixel
// is its colour: green and blue take paint from further away.
// warm: none u_levels=alpha
precision highp float;
uniform sampler2D u_base;
uniform sampler2D u_image;
uniform sampler2D u_levels;
// The appetite's three terms, and the ramp's steepness. A software renderer pays for each uniform
// in every pixel, so broad brushes have what rough_edge() gives them written out.
#ifdef ANY_RADIUS
uniform vec4 u_shape;
#else
const vec4 u_shape = vec4(0.011855, 0.017782, 0.012968, 85.0);
#endif
varying vec2 v_uv;
varying vec4 v_data;

void main()
{
	vec4 image = texture2D(u_image, v_uv);
	float appetite = image.g * (u_shape.x * image.b + u_shape.y) + u_shape.z;
	float level = texture2D(u_levels, v_data.xy).a;
	vec4 paint = image * clamp(level * u_shape.w - 1.0 / appetite, 0.0, 1.0);
	gl_FragColor = vec4(paint.rgb + texture2D(u_base, v_uv).rgb * (1.0 - paint.a), 1.0);
}
