package render

// Freed reports whether Free has been called, or there never was a texture.
func (t *Texture) Freed() bool { return t == nil || t.data == nil }

// Freed reports whether Free has been called, or there never was a target.
func (t *Target) Freed() bool { return t == nil || t.texture.Freed() }

// Freed reports whether Free has been called, or there never was a mesh.
func (m *Mesh) Freed() bool { return m == nil || m.data == nil }

// Freed reports whether Free has been called, or there never was a shader.
func (s *Shader) Freed() bool { return s == nil || s.data == nil }

// Freed reports whether Free has been called.
func (t *Font) Freed() bool { return t != nil && t.freed }
