// A user's buffer into one of another size, with every bit of its floats.
// warm: none offscreen
precision highp float;
uniform highp sampler2D u_texture;
varying vec2 v_uv;

void main()
{
	gl_FragColor = texture2D(u_texture, v_uv);
}
