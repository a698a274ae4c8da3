in vec3 isoFromEye;
in vec3 isoNormal;
in vec2 isoUV;
in vec4 isoColor;

uniform vec3 toLight; // the direction to the light
uniform vec3 isoLight;
uniform vec3 isoAmbient;
uniform float isoGloss;

layout(location = 0) out vec4 isoResult;

#ifdef ISO_VELOCITY
in vec3 isoClip;
in vec3 isoClipRate;
uniform vec3 isoStreak; // from clip space a step to pixels a shutter; the longest streak
// The streak in pixels, the nearness, and 1 if it moves. Dividing by the last
// undoes the averaging of a multisampled edge.
layout(location = 1) out vec4 isoVelocity;
#endif

// isoWorld is the fragment's position, which is coarse far from the origin.
vec3 isoWorld = vec3(0.0);

vec4 standard(Fragment f) {
	vec4 surface = texel(f.uv) * f.color;
	if (ISO_UNLIT) {
		return surface;
	}
	vec3 albedo = toLinear(surface.rgb / max(surface.a, 1e-5));
	float facing = max(dot(f.normal, toLight), 0.0);
	// This is eye - f.position, but stays precise unless a shader has moved f.
	vec3 toEye = f.position == isoWorld ? -isoFromEye : eye - f.position;
	vec3 between = normalize(toLight + normalize(toEye));
	float glint = isoGloss * pow(max(dot(f.normal, between), 1e-6), 8.0 + 120.0 * isoGloss * isoGloss);
	vec3 lit = albedo * isoAmbient + (albedo + glint) * isoLight * facing;
	return vec4(toSRGB(min(lit, 1.0)), 1.0) * surface.a;
}

vec4 fragment(Fragment f);

void main() {
	isoAcross = dFdx(isoUV);
	isoDown = dFdy(isoUV);
	vec3 normal = isoNormal * inversesqrt(max(dot(isoNormal, isoNormal), 1e-12));
	isoWorld = eye + isoFromEye;
	vec4 color = fragment(Fragment(isoWorld, gl_FrontFacing ? normal : -normal, isoUV, isoColor));
#ifdef ISO_CUTOUT
	if (color.a < 0.5) {
		discard;
	}
	color /= color.a;
#endif
	isoResult = color;
#ifdef ISO_VELOCITY
	vec2 streak = (isoClipRate.xy - isoClip.xy * isoClipRate.z / isoClip.z) / isoClip.z * isoStreak.xy;
	float pixels = length(streak);
	isoVelocity = pixels < 0.25 ? vec4(0.0) : vec4(streak * min(1.0, isoStreak.z / pixels), 0.0, 1.0);
	isoVelocity.z = 1.0 / isoClip.z;
	if (ISO_TRANSLUCENT) {
		// Blended in, this takes over the pixel only where it moves and mostly covers it.
		isoVelocity *= isoVelocity.a * step(0.5, color.a);
	}
#endif
}
