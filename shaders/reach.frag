// The second pass of 3D motion blur: the longest streak that reaches each tile.

uniform sampler2D isoImage; // the first pass
uniform int isoTile;

out vec4 isoResult;

void main() {
	ivec2 here = ivec2(gl_FragCoord.xy);
	ivec2 from = max(here - ISO_REACH, 0), to = min(here + ISO_REACH, textureSize(isoImage, 0) - 1);
	vec2 longest = vec2(0.0);
	for (int y = from.y; y <= to.y; y++) {
		for (int x = from.x; x <= to.x; x++) {
			vec2 streak = texelFetch(isoImage, ivec2(x, y), 0).xy;
			if (dot(streak, streak) <= dot(longest, longest)) {
				continue;
			}
			vec2 apart = vec2((here - ivec2(x, y)) * isoTile);
			vec2 nearest = streak * clamp(dot(apart, streak) / dot(streak, streak), -0.5, 0.5);
			if (distance(apart, nearest) < 1.415 * float(isoTile)) {
				longest = streak;
			}
		}
	}
	isoResult = vec4(longest, 0.0, 0.0);
}
