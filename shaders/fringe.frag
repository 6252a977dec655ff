// A flat colour whose opacity comes from the vertices: the soft rim of a shape made of triangles.
// warm: over
// warm: over draft
precision highp float;
uniform vec4 u_color;
varying vec4 v_data;

void main()
{
	gl_FragColor = u_color * v_data.x;
}
