// The last pass of 3D motion blur. For several instants while the shutter is
// open, it looks for the nearest surface that is at this pixel then.

in vec2 isoUV;

uniform sampler2D isoImage;
uniform sampler2D isoVelocities;
uniform sampler2D isoReach; // the second pass
uniform int isoTile;

out vec4 isoResult;

struct IsoSurface {
	ivec2 pixel;
	vec2 streak;
	float nearness;
};

IsoSurface isoSurfaceAt(vec2 p) {
	ivec2 pixel = clamp(ivec2(floor(p)), ivec2(0), textureSize(isoImage, 0) - 1);
	vec4 v = texelFetch(isoVelocities, pixel, 0);
	return IsoSurface(pixel, v.xy / max(v.a, 0.01), v.z);
}

// isoRank scores a surface that was looked for along a streak. One that does
// arrive at time t wins by nearness. Failing any, the pixel shows something
// that is hidden in this picture, and the farthest is the best guess.
float isoRank(IsoSurface s, vec2 streak, float t) {
	bool arrives = distance(s.streak, streak) * abs(t) <= 0.5 + 0.2 * length(streak * t);
	return arrives ? 1.0 + s.nearness : -s.nearness;
}

void main() {
	vec2 here = floor(isoUV * vec2(textureSize(isoImage, 0))) + 0.5;
	vec2 longest = texelFetch(isoReach, ivec2(here) / isoTile, 0).xy;
	float pixels = length(longest);
	if (pixels < 0.5) {
		isoResult = texelFetch(isoImage, ivec2(here), 0);
		return;
	}

	IsoSurface own = isoSurfaceAt(here);
	int n = int(clamp(ceil(pixels), 2.0, 32.0)) | 1; // odd, so that one instant is now
	float offset = pixels > 32.0 ? isoJitter(here) : 0.5;
	vec4 sum = vec4(0.0);
	for (int i = 0; i < n; i++) {
		float t = (float(i) + offset) / float(n) - 0.5;
		IsoSurface same = isoSurfaceAt(here - own.streak * t);
		// Whatever lies along the longest streak suggests a better one to try.
		vec2 guess = isoSurfaceAt(here - longest * t).streak;
		IsoSurface other = isoSurfaceAt(here - guess * t);
		bool better = isoRank(other, guess, t) > isoRank(same, own.streak, t);
		sum += texelFetch(isoImage, better ? other.pixel : same.pixel, 0);
	}
	isoResult = sum / float(n);
}
