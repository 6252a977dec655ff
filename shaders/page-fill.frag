// Rules, underlines and panels, of many colours in one draw.
// warm: over
// warm: over draft
precision highp float;
varying vec4 v_data;

void main()
{
	gl_FragColor = v_data;
}
