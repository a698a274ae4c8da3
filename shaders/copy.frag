in vec2 isoUV;

uniform sampler2D isoImage;

out vec4 isoResult;

void main() {
	isoResult = texelFetch(isoImage, ivec2(isoUV * vec2(textureSize(isoImage, 0))), 0);
}
