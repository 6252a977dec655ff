// A round push: upward in red, downward in green.
// warm: add offscreen
precision highp float;
varying vec2 v_uv;
varying vec4 v_data;

void main()
{
	float inside = max(1.0 - dot(v_uv, v_uv), 0.0);
	gl_FragColor = vec4(v_data.xy * (inside * inside * inside), 0.0, 0.0);
}
