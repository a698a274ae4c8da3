// Motion blur of a whole layer that moves as one. Tiles blurred one by one
// would let the background through at their seams.

in vec2 isoUV;

uniform sampler2D isoImage;
// Where this pixel's content is drawn, when the shutter opens and when it closes:
// z ↦ xy z + zw, in complex numbers and in pixels from the middle.
uniform vec4 isoOpen;
uniform vec4 isoClose;

out vec4 isoResult;

vec2 isoOffset(vec4 m, vec2 z) {
	return vec2(m.x * z.x - m.y * z.y, m.x * z.y + m.y * z.x) + m.zw - z;
}

void main() {
	vec2 size = vec2(textureSize(isoImage, 0)), here = (isoUV - 0.5) * size;
	vec2 open = isoOffset(isoOpen, here), close = isoOffset(isoClose, here);
	vec2 speed = (close - open) / 2.0, bend = (close + open) / 2.0;

	float pixels = 2.0 * length(speed);
	int n = int(clamp(ceil(pixels), 1.0, 32.0));
	float offset = pixels > 48.0 ? isoJitter(gl_FragCoord.xy) : 0.5;
	vec4 sum = vec4(0.0);
	for (int i = 0; i < n; i++) {
		float t = 2.0 * (float(i) + offset) / float(n) - 1.0;
		sum += textureLod(isoImage, isoUV + (speed + bend * t) * t / size, 0.0);
	}
	isoResult = sum / float(n);
}
