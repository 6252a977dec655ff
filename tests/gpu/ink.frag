// Two buffers that feed back: a finger's warmth spreads and fades, and ink gathers where it has been.
uniform sampler2D u_doubleBuffer0, u_doubleBuffer1;
uniform vec2 u_resolution, u_mouse;
varying vec2 v_texcoord;

void main()
{
	float warmth = texture2D(u_doubleBuffer0, v_texcoord).r;
	vec3 ink = texture2D(u_doubleBuffer1, v_texcoord).rgb;
#if defined(DOUBLE_BUFFER_0)
	vec2 aside = 1.5 / u_resolution;
	float around = texture2D(u_doubleBuffer0, v_texcoord + aside).r +
		       texture2D(u_doubleBuffer0, v_texcoord - aside).r;
	float touch = step(distance(gl_FragCoord.xy, u_mouse), 0.05 * u_resolution.y);
	gl_FragColor = vec4(max(touch, 0.25 * around + 0.5 * warmth - 0.004));
#elif defined(DOUBLE_BUFFER_1)
	gl_FragColor = vec4(mix(ink, vec3(v_texcoord, 0.8), 0.1 * warmth), 1.0);
#else
	gl_FragColor = vec4(ink + 0.3 * warmth, 1.0);
#endif
}
