package opengl

// TrustTimestamps has GPUTime use the driver's timestamps, right or wrong.
func (r *Renderer) TrustTimestamps() {
	r.timer.asked = true
	r.timer.start()
}
