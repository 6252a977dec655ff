// warm: none u_levels=alpha
precision highp float;
uniform sampler2D u_base;
uniform sampler2D u_image;
uniform sampler2D u_levels;
varying vec2 v_uv;
varying vec4 v_data;

void main()
{
	vec4 paint = texture2D(u_image, v_uv) * texture2D(u_levels, v_data.xy).a;
	gl_FragColor = vec4(paint.rgb + texture2D(u_base, v_uv).rgb * (1.0 - paint.a), 1.0);
}
