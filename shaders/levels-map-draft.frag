// The map, from a few samples of the picture itself, over the same three cells each way.
precision highp float;
#include "levels-map.glsl"

void main()
{
	vec2 near = vec2(0.0);
	for (int down = 0; down < TAPS; down += 2)
		for (int across = 0; across < TAPS; across += 2) {
			vec4 four = vec4(brightness(across, down), brightness(across + 1, down),
					 brightness(across, down + 1), brightness(across + 1, down + 1));
			vec2 darker = min(four.xy, four.zw), lighter = max(four.xy, four.zw);
			near += vec2(dot(four, vec4(0.25)),
				     weight(min(darker.x, darker.y), max(lighter.x, lighter.y)));
		}
	gl_FragColor = line_for(0.25 * near);
}
