// The glow round the sun, added by a larger sphere.

uniform float radius; // of the sun
uniform float reach;  // of the glow

vec4 fragment(Fragment f) {
	// How near the line of sight passes to the sun's centre.
	float miss = length(cross(normalize(f.position - eye), f.position));
	float glow = pow(1.0 - clamp((miss - radius) / (reach - radius), 0.0, 1.0), 4.0);
	glow *= smoothstep(0.96 * radius, radius, miss);
	return vec4(vec3(0.95, 0.4, 0.12) * glow, 0.0);
}
