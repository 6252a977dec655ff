// One dot of a ghost's body: level in the middle, then falling straight to nothing at its rim.
// warm: over offscreen
precision highp float;
varying vec2 v_uv;
varying vec4 v_data; // x: its opacity; y: the slope of the fall

void main()
{
	gl_FragColor = vec4(clamp((1.0 - length(v_uv)) * v_data.y, 0.0, v_data.x));
}
