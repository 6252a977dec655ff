// What the pen needs to know of a model: its brightness, its lean across the light, and its depth.
// warm: none offscreen depth mesh
precision highp float;
uniform float u_ambient;
varying vec3 v_surface;

void main()
{
	vec2 lean = gl_FrontFacing ? v_surface.xy : -v_surface.xy;
	// Brightness runs on below the ambient, so that the unlit side is clearly under it.
	gl_FragColor = vec4(lean + vec2(u_ambient, 0.5), v_surface.z, 1.0);
}
