// What every stage of every program can use.

struct Vertex {
	vec3 position; // in 2D the world's, with z = 0; in 3D the mesh's own
	vec3 normal;
	vec2 uv;
	vec4 color;    // the tint, premultiplied sRGB
};

struct Fragment {
	vec3 position; // in the world; when post-processing, on the screen
	vec3 normal;
	vec2 uv;
	vec4 color;
};

uniform vec2 screenSize; // of the screen or target, in its units
uniform vec3 eye;        // where the 3D camera is

uniform int isoOptions; // the bits behind the ISO_ macros that are tested with "if"

uniform uint isoSeconds;       // game time: whole seconds,
uniform float isoMilliseconds; // and the rest

// cycle goes from 0 to 1 in each period of game time, which is in seconds, to
// the millisecond, and at most an hour. It is as fine after years as at first.
float cycle(float period) {
	uint span = uint(clamp(period * 1000.0 + 0.5, 1.0, 3600000.0));
	uint whole = ((isoSeconds % span) * 1000u + uint(isoMilliseconds)) % span;
	return (float(whole) + fract(isoMilliseconds)) / float(span);
}

vec3 toLinear(vec3 c) {
	return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 toSRGB(vec3 c) {
	return mix(c * 12.92, 1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

// isoJitter spreads a blur's samples from 0 to 1 over neighbouring pixels, which
// turns too few of them into grain rather than into ghosts.
float isoJitter(vec2 pixel) {
	vec2 p = floor(pixel);
	return fract(0.5 + 0.7548777 * p.x + 0.5698403 * p.y);
}
