// A clip rectangle that the camera has turned, in a vertex stage. An upright one
// is GL's scissor box, and needs nothing here.

#ifdef ISO_TURNED_CLIP
uniform vec3 isoClipEdges[8]; // each multiplies x, y and w in clip space
out float gl_ClipDistance[8];
#endif

// isoPlace sets the vertex's position.
void isoPlace(vec4 position) {
	gl_Position = position;
#ifdef ISO_TURNED_CLIP
	for (int i = 0; i < 8; i++) {
		gl_ClipDistance[i] = dot(isoClipEdges[i], position.xyw);
	}
#endif
}
