in vec2 isoPosition;
in vec2 isoLocal;
in vec2 isoUV;
in vec4 isoColor;
flat in vec4 isoBox;

out vec4 isoResult;

// isoCover is the part of the pixel at p that a rounded box covers. It is exact
// for an upright rectangle, even one thinner than a pixel.
float isoCover(vec2 p, vec2 extent, float radius) {
	vec2 inside = extent - abs(p);
	vec2 sides = clamp(min(inside + 0.5, 2.0 * extent), 0.0, 1.0);
	vec2 corner = max(radius - inside, 0.0);
	float arc = radius > 0.0 ? clamp(radius + 0.5 - length(corner), 0.0, 1.0) : 1.0;
	return min(sides.x * sides.y, arc);
}

#ifdef ISO_SEAMS
uniform samplerBuffer isoSeams; // the later boxes that touch each shape: see drawlist.Seams
flat in int isoFirstNeighbour;

// isoCoverLater is the part of the pixel at p that those boxes will hide.
float isoCoverLater(vec2 p) {
	float sum = 0.0;
	for (int i = isoFirstNeighbour; i > 0;) {
		vec4 box = texelFetch(isoSeams, i), rest = texelFetch(isoSeams, i + 1);
		sum += rest.y * isoCover(p - box.xy, box.zw, rest.x);
		i = int(rest.z);
	}
	return sum;
}
#endif

vec4 texel(vec2 uv) {
	return vec4(1.0);
}

vec4 standard(Fragment f) {
	return f.color;
}

vec4 fragment(Fragment f);

vec4 isoAt(vec2 p) {
	float cover = isoCover(p, isoBox.xy, isoBox.z);
	if (isoBox.w > 0.0) {
		cover = max(cover - isoCover(p, isoBox.xy - isoBox.w, max(isoBox.z - isoBox.w, 0.0)), 0.0);
	}
	vec2 uv = isoUV + (p - isoLocal) / isoBox.xy * 0.5; // a blur asks for other points than this pixel's
	// This comes first, since derivatives are undefined after a discard.
	vec4 color = fragment(Fragment(vec3(isoPosition, 0.0), vec3(0.0, 0.0, 1.0), uv, isoColor));
#ifdef ISO_SEAMS
	// Blending a neighbour in will fade this box as if they overlapped, so it starts
	// that much stronger. A shader is taken to change the alpha of both alike.
	if (cover > 0.0 && cover < 1.0) {
		cover /= max(1.0 - isoCoverLater(p) * color.a / max(isoColor.a, 1e-4), cover);
	}
#endif
#if !defined(ISO_SEAMS) && !defined(ISO_SWEPT)
	// With nothing to blend with, a pixel is either the shape's or left alone.
	if (ISO_REPLACE) {
		if (cover < 0.5) {
			discard;
		}
		cover = 1.0;
	}
#endif
	return cover * color;
}

#ifdef ISO_SWEPT
vec4 isoShade(vec2 point) {
	return isoAt((point * 2.0 - 1.0) * (isoBox.xy + 1.0));
}
#endif

void main() {
#ifdef ISO_SWEPT
	isoResult = isoSweep();
#else
	isoResult = isoAt(isoLocal);
#endif
}
