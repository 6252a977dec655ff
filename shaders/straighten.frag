// A picture as users' shaders expect it: its colour not multiplied by its opacity.
// warm: none offscreen
precision highp float;
uniform sampler2D u_texture;
varying vec2 v_uv;

void main()
{
	vec4 color = texture2D(u_texture, v_uv);
	gl_FragColor = vec4(color.rgb / max(color.a, 1.0 / 255.0), color.a);
}
