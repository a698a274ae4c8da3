layout(location = 0) in vec2 isoInPosition;
layout(location = 1) in vec4 isoInColor;
layout(location = 2) in vec4 isoInBox;   // half the size, the corners' radius, the stroke
layout(location = 3) in vec2 isoInPoint; // from the box's centre; when swept, in the quad

uniform float isoPixel;

out vec2 isoPosition;
out vec2 isoLocal;
out vec2 isoUV;
out vec4 isoColor;
flat out vec4 isoBox;

#ifdef ISO_SWEPT
layout(location = 4) in vec4 isoInPath;
out vec2 isoMiddle;
out vec4 isoPath;
#endif

#ifdef ISO_SEAMS
layout(location = 4) in float isoInFirstNeighbour;
flat out int isoFirstNeighbour;
#endif

void vertex(inout Vertex v);

void main() {
#ifdef ISO_SEAMS
	isoFirstNeighbour = int(isoInFirstNeighbour);
#endif
#ifdef ISO_SWEPT
	isoMiddle = isoInPoint;
	isoPath = isoInPath;
	vec2 local = (isoInPoint * 2.0 - 1.0) * (isoInBox.xy + isoPixel);
#else
	vec2 local = isoInPoint;
#endif
	Vertex v = Vertex(vec3(isoInPosition, 0.0), vec3(0.0, 0.0, 1.0), local / isoInBox.xy * 0.5 + 0.5, isoInColor);
	vertex(v);
	isoPosition = v.position.xy;
	isoUV = v.uv;
	isoColor = v.color;
	// From here on, lengths are in pixels.
	isoLocal = local / isoPixel;
	isoBox = isoInBox / isoPixel;
	isoPlace(isoProject(v.position.xy));
}
