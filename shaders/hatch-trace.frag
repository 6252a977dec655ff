// For a texture smaller than the view, edges are found once a texel: the brightness in red, and in
// green a quarter of the contrast across the texel's bottom right corner. That is smoothed on the
// way to the screen, and only then made a line.
// warm: none offscreen
precision highp float;
uniform sampler2D u_texture;
uniform vec3 u_brightness;
uniform vec3 u_contrast;
varying vec2 v_uv;
varying vec4 v_data; // xy: the next texel, across and down

void main()
{
	vec3 own = texture2D(u_texture, v_uv).rgb;
	vec3 falling = own - texture2D(u_texture, v_data.xy).rgb;
	vec3 rising = texture2D(u_texture, vec2(v_uv.x, v_data.y)).rgb -
		      texture2D(u_texture, vec2(v_data.x, v_uv.y)).rgb;
	float contrast = dot(max(abs(falling), abs(rising)), u_contrast);
	gl_FragColor = vec4(dot(own, u_brightness), 0.25 * contrast, 0.0, 1.0);
}
