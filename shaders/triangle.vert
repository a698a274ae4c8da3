layout(location = 0) in vec2 isoInPosition;
layout(location = 1) in vec4 isoInColor;
layout(location = 2) in vec2 isoInUV;

out vec2 isoPosition;
out vec2 isoUV;
out vec4 isoColor;

void vertex(inout Vertex v);

void main() {
	Vertex v = Vertex(vec3(isoInPosition, 0.0), vec3(0.0, 0.0, 1.0), isoInUV, isoInColor);
	vertex(v);
	isoPosition = v.position.xy;
	isoUV = v.uv;
	isoColor = v.color;
	isoPlace(isoProject(v.position.xy));
}
