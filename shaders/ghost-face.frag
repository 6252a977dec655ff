// The part of a ghost that has its eyes and mouth cut out of it.
// warm: over
precision highp float;
#include "ghost.glsl"
uniform vec3 u_eyes;   // how far apart, how narrow, how arched
uniform vec4 u_mouth;  // how narrow, how thin, how curved, how low
uniform vec2 u_sharp;  // what makes the edges of the eyes, and of the mouth, a pixel wide
uniform vec4 u_hollow; // the shade in the holes
varying vec2 v_uv;
varying vec4 v_data; // xy: in the face's own units, from its centre

const float EYE = 0.5, MOUTH = 0.64, GLINT = 0.15;

void main()
{
	vec2 eye = vec2(abs(v_data.x) - u_eyes.x, (v_data.y + 0.5) * u_eyes.y);
	eye.y -= u_eyes.z * eye.x * eye.x;
	vec2 mouth = vec2(v_data.x, v_data.y - u_mouth.w) * u_mouth.xy;
	mouth.y += u_mouth.z * mouth.x * mouth.x;
	vec2 holes = vec2(EYE * EYE - dot(eye, eye), MOUTH * MOUTH - dot(mouth, mouth));
	holes = holes * u_sharp + 0.5;
	// In an eye of a few pixels, the glint fades away.
	vec2 glint = vec2(v_data.x < 0.0 ? -eye.x : eye.x, eye.y) + vec2(0.14, 0.19);
	holes.x = min(holes.x, (dot(glint, glint) - GLINT * GLINT) * 3.0 * u_sharp.x + 1.0);
	gl_FragColor = mix(paint(v_uv), u_hollow, clamp(max(holes.x, holes.y), 0.0, 1.0));
}
