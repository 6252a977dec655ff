// Distance and noise are already in u_levels (scenes/reveal/paint.c). What is left for each pixel
// is its colour: green and blue take paint from further away.
// warm: none u_levels=alpha
precision highp float;
uniform sampler2D u_base;
uniform sampler2D u_image;
uniform sampler2D u_levels;
varying vec2 v_uv;
varying vec4 v_data;

const float THRESHOLD = 100.0 / 255.0;

void main()
{
	vec4 image = texture2D(u_image, v_uv);
	float appetite = image.g * (0.8 * image.b + 1.2) + 0.4;
	vec4 paint = image * step(THRESHOLD, texture2D(u_levels, v_data.xy).a * appetite);
	gl_FragColor = vec4(paint.rgb + texture2D(u_base, v_uv).rgb * (1.0 - paint.a), 1.0);
}
