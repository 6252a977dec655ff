// warm: none
// warm: over
// warm: none draft
// warm: over draft
// warm: none offscreen depth
precision highp float;
uniform vec4 u_color;

void main()
{
	gl_FragColor = u_color;
}
