// One triangle that covers the viewport.

out vec2 isoUV; // as GL has it: from the bottom left

void main() {
	isoUV = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
	isoPlace(vec4(isoUV * 2.0 - 1.0, 0.0, 1.0));
}
