// The 2D camera, in a vertex stage.

uniform vec2 isoCenter;
uniform vec4 isoAxes; // the columns of the matrix from the world to clip space

vec4 isoProject(vec2 world) {
	// Subtracting first keeps the precision of a camera far from the origin.
	vec2 p = world - isoCenter;
	return vec4(isoAxes.xy * p.x + isoAxes.zw * p.y, 0.0, 1.0);
}

// isoCorner is the vertex's place in its quad, each part 0 or 1. Some drivers leave
// the base vertex out of gl_VertexID. That is a multiple of 4, so it is harmless here.
vec2 isoCorner() {
	return vec2(((gl_VertexID + 1) >> 1) & 1, (gl_VertexID >> 1) & 1);
}
