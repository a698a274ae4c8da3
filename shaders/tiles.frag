// The first pass of 3D motion blur: the longest streak in each tile of pixels.

uniform sampler2D isoImage; // velocities
uniform int isoTile;

out vec4 isoResult;

void main() {
	ivec2 from = ivec2(gl_FragCoord.xy) * isoTile, to = min(from + isoTile, textureSize(isoImage, 0));
	vec2 longest = vec2(0.0);
	// Every other pixel, like the black squares of a chessboard, finds all that can be seen.
	for (int y = from.y; y < to.y; y++) {
		for (int x = from.x + (y & 1); x < to.x; x += 2) {
			vec4 v = texelFetch(isoImage, ivec2(x, y), 0);
			vec2 streak = v.xy / max(v.a, 0.01);
			if (dot(streak, streak) > dot(longest, longest)) {
				longest = streak;
			}
		}
	}
	isoResult = vec4(longest, 0.0, 0.0);
}
