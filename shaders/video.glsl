// YCbCr to RGB. The matrix holds the range and the opacity too; v_data.xy is where the chroma
// samples lie.
uniform sampler2D u_luma;
uniform sampler2D u_chroma;
uniform vec4 u_matrix; // red from Cr, green from Cb, green from Cr, blue from Cb
uniform vec4 u_offset; // with the opacity
uniform float u_gain;
varying vec2 v_uv;
varying vec4 v_data;

vec4 colour(float blue, float red)
{
	float luma = texture2D(u_luma, v_uv).r * u_gain;
	vec3 chroma = vec3(red * u_matrix.x, blue * u_matrix.y + red * u_matrix.z, blue * u_matrix.w);
	return vec4(luma + (chroma + u_offset.rgb), u_offset.a);
}
