// Silk in a slow draught, which gathers under a finger. It repeats every 24 seconds.
precision highp float;
uniform vec2 u_resolution;
uniform float u_time;
uniform vec2 u_mouse;
varying vec2 v_texcoord;

// Close to a sine with a period of 1, for a third of the work on a small GPU.
vec2 wave(vec2 turns)
{
	vec2 saw = fract(turns) - 0.5;
	return saw * (8.0 - 16.0 * abs(saw));
}

void main()
{
	float pixel = 1.0 / min(u_resolution.x, u_resolution.y);
	vec2 at = v_texcoord * u_resolution * pixel;
	vec2 away = at - u_mouse * pixel;
	float near = 1.0 / (1.0 + 14.0 * dot(away, away));
	float turn = u_time / 24.0;

	// Each bend of the cloth bends the one before.
	at += vec2(-away.y, away.x) * (1.3 * near * near);
	at += 0.17 * wave(at.yx * vec2(0.55, 0.45) + vec2(turn, 0.3 - turn));
	at += 0.06 * wave(at.yx * vec2(0.9, 1.1) + vec2(0.6 - turn, turn));
	float across = 0.35 * at.x - at.y;
	vec2 light = wave(vec2(0.8 * across + 0.45 * at.x, 0.3 * at.x + 0.2 * at.y + turn)) * 0.5 + 0.5;

	// A pleat rises out of the shadow of the last, and turns under at its crest.
	float pleat = fract(7.0 * across + turn);
	float lit = min(pleat, 14.0 - 14.0 * pleat);
	float sheen = lit * lit * light.x;
	vec3 dye = mix(vec3(0.02, 0.45, 0.66), vec3(0.9, 0.14, 0.36), light.y);
	vec3 color = vec3(0.02, 0.015, 0.07) + dye * (0.08 + lit * (0.3 + 0.6 * light.x));
	gl_FragColor = vec4(color + vec3(1.0, 0.72, 0.4) * (sheen * sheen * (0.45 + 0.7 * near)), 1.0);
}
