package render

import (
	"errors"
	"fmt"
	"io/fs"
)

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

func (t *Texture) usable() error {
	if t == nil {
		return errors.New("the texture is nil")
	}
	return checkData(t.data, t.name, "Texture")
}

func (m *Mesh) usable() error {
	if m == nil {
		return errors.New("the mesh is nil")
	}
	return checkData(m.data, m.name, "Mesh")
}

func (s *Shader) usable() error {
	if s == nil {
		return errors.New("the shader is nil")
	}
	return checkData(s.data, s.name, "Shader")
}

// checkData refuses a resource that has no data. It has a name if it had some.
func checkData[T any](data *T, name, kind string) error {
	switch {
	case data != nil:
		return nil
	case name == "":
		return fmt.Errorf("the %s is a zero value: make it with New%[1]s", kind)
	}
	return fmt.Errorf("%s was freed", name)
}

// readFile reads a resource's file, which must not be empty.
func readFile(fsys fs.FS, what, name string) ([]byte, error) {
	if fsys == nil {
		return nil, fmt.Errorf("render: %s %q: the file system is nil", what, name)
	}
	file, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, fmt.Errorf("render: %s %q: %w", what, name, err)
	}
	if len(file) == 0 {
		return nil, fmt.Errorf("render: %s %q: the file is empty", what, name)
	}
	return file, nil
}
