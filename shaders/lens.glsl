// See gfx/lens.h. A pair includes this, then the shader that it looks at, then the lens's own file.
// There the shader's main() is paint(), and every texture that it reads is moved by `bend`.
// warm: view
precision highp float;
#define LENS
varying vec2 v_lens;
vec2 bend = vec2(0.0);

vec4 read_plain(sampler2D image, vec2 at)
{
	return texture2D(image, at);
}

vec4 read_bent(sampler2D image, vec2 at)
{
	return texture2D(image, at + bend);
}

#define texture2D read_bent
#define main paint
