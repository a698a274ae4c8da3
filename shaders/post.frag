in vec2 isoPosition;
in vec2 isoUV;
in vec4 isoColor;

uniform sampler2D isoImage;

out vec4 isoResult;

vec4 texel(vec2 uv) {
	if (ISO_BOTTOM_UP) {
		uv.y = 1.0 - uv.y;
	}
	return texture(isoImage, uv);
}

vec4 standard(Fragment f) {
	return texel(f.uv) * f.color;
}

vec4 fragment(Fragment f);

void main() {
	isoResult = fragment(Fragment(vec3(isoPosition, 0.0), vec3(0.0, 0.0, 1.0), isoUV, isoColor));
}
