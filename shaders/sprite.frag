in vec2 isoPosition;
in vec2 isoUV;
in vec4 isoColor;

out vec4 isoResult;

vec4 standard(Fragment f) {
	return texel(f.uv) * f.color;
}

vec4 fragment(Fragment f);

vec4 isoAt(vec2 uv) {
	return fragment(Fragment(vec3(isoPosition, 0.0), vec3(0.0, 0.0, 1.0), uv, isoColor));
}

#ifdef ISO_SWEPT
flat in vec2 isoExtent;

vec4 isoShade(vec2 point) {
	return isoAt(isoUV + (point - isoMiddle) * isoExtent);
}
#endif

void main() {
	isoAcross = dFdx(isoUV);
	isoDown = dFdy(isoUV);
#ifdef ISO_SWEPT
	isoResult = isoSweep();
#else
	isoResult = isoAt(isoUV);
#endif
}
