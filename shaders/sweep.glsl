// Motion blur of one quad, in a fragment stage. The quad is drawn enlarged, and
// each pixel averages the points of it that pass while the shutter is open.

#ifdef ISO_SWEPT
// The point of the quad, from 0 to 1, that is at this pixel at time t, from −1
// to 1, is isoMiddle + isoPath.xy t + isoPath.zw t².
in vec2 isoMiddle;
in vec4 isoPath;

vec4 isoShade(vec2 point);

vec4 isoSweep() {
	mat2 toPixels = inverse(mat2(dFdx(isoMiddle), dFdy(isoMiddle)));

	// Sample only the time for which the quad is here.
	vec2 speed = mix(isoPath.xy, vec2(1e-7), lessThan(abs(isoPath.xy), vec2(1e-7)));
	vec2 slack = abs(isoPath.zw);
	vec2 a = (-slack - isoMiddle) / speed, b = (1.0 + slack - isoMiddle) / speed;
	vec2 enter = min(a, b), leave = max(a, b);
	float from = max(-1.0, max(enter.x, enter.y));
	float span = min(1.0, min(leave.x, leave.y)) - from;
	if (span <= 0.0) {
		return vec4(0.0);
	}

	float pixels = length(toPixels * isoPath.xy) * span;
	int n = int(clamp(ceil(pixels), 1.0, 32.0));
	float offset = pixels > 32.0 ? isoJitter(gl_FragCoord.xy) : 0.5;
	vec4 sum = vec4(0.0);
	for (int i = 0; i < n; i++) {
		float t = from + span * (float(i) + offset) / float(n);
		vec2 point = isoMiddle + (isoPath.xy + isoPath.zw * t) * t;
		if (all(lessThanEqual(abs(point - 0.5), vec2(0.5)))) {
			sum += isoShade(point);
		}
	}
	return sum * span / float(2 * n);
}
#endif
