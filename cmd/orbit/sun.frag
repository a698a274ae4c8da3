// The sun's boiling surface. Run with -watch cmd/orbit, edit this and save.

const float turn = 6.2831853;

vec4 fragment(Fragment f) {
	// Each wave has its own period of game time, so the pattern never jumps.
	vec3 phase = turn * vec3(cycle(7.0), cycle(11.0), cycle(17.0));
	vec3 p = f.normal * 6.0;
	p += 0.7 * sin(1.3 * p.yzx + phase);
	p += 0.35 * sin(2.9 * p.zxy - phase.yzx);
	float heat = 0.5 + dot(sin(2.0 * p), cos(2.0 * p.yzx)) / 3.0;

	float facing = max(dot(f.normal, normalize(eye - f.position)), 0.0);
	vec3 color = mix(vec3(1.0, 0.32, 0.02), vec3(1.0, 0.92, 0.4), clamp(0.55 * heat + 0.8 * facing - 0.25, 0.0, 1.0));
	return vec4(toSRGB(color), 1.0);
}
