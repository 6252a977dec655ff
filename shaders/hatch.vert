#include "pen-place.glsl"

void main()
{
	v_uv = a_uv;
	gl_Position = place_pen();
}
