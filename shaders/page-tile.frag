// A baked page's tile. With a screen's order of channels and a sampler that needs no conversion,
// Mesa's software renderer draws it by rows of bytes, in a fifth of the time.
// warm: u_texture=bgra
precision highp float;
uniform highp sampler2D u_texture;
varying vec2 v_uv;

void main()
{
	gl_FragColor = texture2D(u_texture, v_uv);
}
