layout(location = 0) in vec3 isoInPosition;
layout(location = 1) in vec4 isoInColor;
layout(location = 2) in vec3 isoInNormal;
layout(location = 3) in vec2 isoInUV;
// Of the instance. A matrix holds its rows, so vectors go on its left. It
// measures from the eye, as does the camera's.
layout(location = 4) in mat3x4 isoInModel;
layout(location = 7) in mat3x4 isoInRate;
layout(location = 10) in vec4 isoInTint;

uniform mat4 isoCamera;
uniform mat4 isoCameraRate;

out vec3 isoFromEye;
out vec3 isoNormal;
out vec2 isoUV;
out vec4 isoColor;

#ifdef ISO_VELOCITY
out vec3 isoClip;     // x, y and w
out vec3 isoClipRate; // their change in a step
#endif

void vertex(inout Vertex v);

void main() {
	Vertex v = Vertex(isoInPosition, isoInNormal, isoInUV, isoInColor * isoInTint);
	vertex(v);
	vec4 local = vec4(v.position, 1.0), fromEye = vec4(local * isoInModel, 1.0);

	// The cofactors turn a normal rightly under any scale.
	vec3 x = isoInModel[0].xyz, y = isoInModel[1].xyz, z = isoInModel[2].xyz;
	vec3 normal = v.normal * mat3(cross(y, z), cross(z, x), cross(x, y));
	isoNormal = normal * inversesqrt(max(dot(normal, normal), 1e-36)) * (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0);

	isoFromEye = fromEye.xyz;
	isoUV = v.uv;
	isoColor = v.color;
	isoPlace(isoCamera * fromEye);
#ifdef ISO_VELOCITY
	isoClip = gl_Position.xyw;
	isoClipRate = (isoCameraRate * fromEye + isoCamera * vec4(local * isoInRate, 0.0)).xyw;
#endif
}
