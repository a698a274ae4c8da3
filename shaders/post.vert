// A quad that covers the screen, whose uv is from the top left.

out vec2 isoPosition;
out vec2 isoUV;
out vec4 isoColor;

void vertex(inout Vertex v);

void main() {
	Vertex v = Vertex(vec3(isoCorner() * screenSize, 0.0), vec3(0.0, 0.0, 1.0), isoCorner(), vec4(1.0));
	vertex(v);
	isoPosition = v.position.xy;
	isoUV = v.uv;
	isoColor = v.color;
	isoPlace(isoProject(v.position.xy));
}
