// A tile on its way in, over the coarser one that has stood in for it.
precision highp float;
uniform sampler2D u_front;
uniform sampler2D u_back;
uniform float u_opacity;
varying vec2 v_uv;
varying vec4 v_data;

void main()
{
	gl_FragColor = mix(texture2D(u_back, v_data.xy), texture2D(u_front, v_uv), u_opacity);
}
