// Text, in a label or a page, is kept as coverage alone and takes its colour from the vertices.
// warm: over u_texture=alpha
precision highp float;
uniform sampler2D u_texture;
varying vec2 v_uv;
varying vec4 v_data;

void main()
{
	gl_FragColor = v_data * texture2D(u_texture, v_uv).a;
}
