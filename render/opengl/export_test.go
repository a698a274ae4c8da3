package opengl

import "io/fs"

// TrustTimestamps has GPUTime use the driver's timestamps, right or wrong.
func (r *Renderer) TrustTimestamps() {
	r.timer.asked = true
	r.timer.start(&r.own)
}

// UseGLSL replaces the standard shaders' files. Call it before anything is drawn.
func (r *Renderer) UseGLSL(files fs.FS) { r.glsl = files }

// Err returns what went wrong in the last Prepare, which a game is not told.
func (r *Renderer) Err() error { return r.err }
