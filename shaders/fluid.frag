// The fluid as bands of colour, behind a scene.
precision highp float;
uniform sampler2D u_water;   // from fluid-surface.frag
uniform sampler2D u_palette; // 512 wide, with level water at 256
varying vec2 v_uv;

void main()
{
	vec2 wave = texture2D(u_water, v_uv).rg;
	float index = (wave.g - wave.r) * (255.0 / 512.0) + 256.5 / 512.0;
	gl_FragColor = texture2D(u_palette, vec2(index, 0.5));
}
