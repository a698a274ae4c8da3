// Reading the texture that is being drawn, in a fragment stage.

uniform sampler2D isoImage;
uniform vec2 isoImageSize;

#ifdef ISO_CROP
flat in vec4 isoBounds; // the centres of the region's outermost texels
#endif

// The change of uv from one pixel to the next. main sets them, since a blur's
// loop has no derivatives.
vec2 isoAcross = vec2(0.0), isoDown = vec2(0.0);

vec4 texel(vec2 uv) {
#ifdef ISO_PIXEL_ART
	// Blend two texels only within the one pixel that their edge crosses.
	vec2 at = uv * isoImageSize, edge = floor(at + 0.5);
	vec2 pixel = clamp((abs(isoAcross) + abs(isoDown)) * isoImageSize, 1e-4, 1.0);
	uv = (edge + clamp((at - edge) / pixel, -0.5, 0.5)) / isoImageSize;
#endif
#ifdef ISO_CROP
	uv = clamp(uv, isoBounds.xy, isoBounds.zw);
#endif
#ifdef ISO_SWEPT
	return textureGrad(isoImage, uv, isoAcross, isoDown);
#else
	return texture(isoImage, uv);
#endif
}
