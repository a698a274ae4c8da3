layout(location = 0) in vec2 isoInPosition;
layout(location = 1) in vec4 isoInColor;
layout(location = 2) in vec4 isoInRegion; // in texels; for a triangle, xy is the corner's uv

uniform vec2 isoImageSize;

out vec2 isoPosition;
out vec2 isoUV;
out vec4 isoColor;

#ifdef ISO_CROP
flat out vec4 isoBounds;
#endif

#ifdef ISO_SWEPT
layout(location = 3) in vec2 isoInMiddle;
layout(location = 4) in vec4 isoInPath;
out vec2 isoMiddle;
out vec4 isoPath;
flat out vec2 isoExtent; // of the region, in uv
#endif

void vertex(inout Vertex v);

void main() {
#ifdef ISO_SWEPT
	vec2 point = isoMiddle = isoInMiddle;
	isoPath = isoInPath;
	isoExtent = (isoInRegion.zw - isoInRegion.xy) / isoImageSize;
#else
	vec2 point = isoCorner();
#endif
#ifdef ISO_CROP
	isoBounds = vec4(min(isoInRegion.xy, isoInRegion.zw) + 0.5, max(isoInRegion.xy, isoInRegion.zw) - 0.5) / isoImageSize.xyxy;
#endif
	vec2 uv = ISO_TRIANGLES ? isoInRegion.xy : mix(isoInRegion.xy, isoInRegion.zw, point) / isoImageSize;
	Vertex v = Vertex(vec3(isoInPosition, 0.0), vec3(0.0, 0.0, 1.0), uv, isoInColor);
	vertex(v);
	isoPosition = v.position.xy;
	isoUV = v.uv;
	isoColor = v.color;
	isoPlace(isoProject(v.position.xy));
}
