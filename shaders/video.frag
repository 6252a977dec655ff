// Video with a texture for each of Cb and Cr.
// warm: u_luma=luminance u_chroma=luminance u_red=luminance
precision highp float;
#include "video.glsl"
uniform sampler2D u_red;

void main()
{
	gl_FragColor = colour(texture2D(u_chroma, v_data.xy).r, texture2D(u_red, v_data.xy).r);
}
