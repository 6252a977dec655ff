// Video with Cb and Cr in one texture. Uploaded, that reads (Cb, Cb, Cb, Cr); imported, it reads
// (Cb, Cr, 0, 1). One sum serves both, and u_offset takes away the 1.
// warm: u_luma=luminance u_chroma=pairs
precision highp float;
#include "video.glsl"

void main()
{
	vec4 pair = texture2D(u_chroma, v_data.xy);
	gl_FragColor = colour(pair.r, pair.g - pair.b + pair.a);
}
