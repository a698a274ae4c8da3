package render

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Shader is the game's own GLSL 4.10, for sprites, text, shapes, triangles,
// meshes or post-processing. It has a vertex part, a fragment part or both:
//
//	void vertex(inout Vertex v)   // may change v.position, v.normal, v.uv, v.color
//	vec4 fragment(Fragment f)     // returns premultiplied sRGB
//
// The renderer supplies #version and main, and so batching, instancing and blur
// still work. Either part may declare uniforms, and pass its own varyings. The
// names that they can use are in docs/shaders.md.
//
// A shader is compiled when first drawn with, or in a [Frame.Rehearse]. If that fails, Render returns an
// error with the file and line.
type Shader struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	data     *drawlist.Shader // nil once freed
	name     string
	uniforms []uniform
	version  uint64 // changes with uniforms
}

type uniform struct {
	name    string
	values  []float32
	texture *Texture
}

// NewShader makes a shader from GLSL. One part may be empty, for the standard
// one. Errors call the parts name.vert and name.frag.
func NewShader(name, vertex, fragment string) (*Shader, error) {
	var source drawlist.Source
	if vertex != "" {
		source.Vertex = drawlist.File{Name: name + ".vert", Text: vertex}
	}
	if fragment != "" {
		source.Fragment = drawlist.File{Name: name + ".frag", Text: fragment}
	}
	return newShader(name, &source)
}

// LoadShader reads a shader's files. One name may be empty, for the standard part.
func LoadShader(fsys fs.FS, vertex, fragment string) (*Shader, error) {
	source, err := readSource(fsys, vertex, fragment)
	if err != nil {
		return nil, err
	}
	return newShader(cmp.Or(fragment, vertex), source)
}

func readSource(fsys fs.FS, vertex, fragment string) (*drawlist.Source, error) {
	source := &drawlist.Source{Vertex: drawlist.File{Name: vertex}, Fragment: drawlist.File{Name: fragment}}
	for _, file := range []*drawlist.File{&source.Vertex, &source.Fragment} {
		if file.Name == "" {
			continue
		}
		text, err := readFile(fsys, "shader", file.Name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(text, 0) {
			return nil, fmt.Errorf("render: shader %q is not UTF-8 text", file.Name)
		}
		file.Text = string(text)
	}
	return source, nil
}

func newShader(name string, source *drawlist.Source) (*Shader, error) {
	name = fmt.Sprintf("shader %q", name)
	if *source == (drawlist.Source{}) {
		return nil, fmt.Errorf("render: %s has neither a vertex nor a fragment part", name)
	}
	s := &Shader{data: drawlist.NewShader(source), name: name}
	drawlist.Own(s, &s.data.Resource, name)
	return s, nil
}

// Set gives a uniform its value for the calls that follow. The uniform may be a
// float, int, uint or bool, a vector of them, a square matrix (by columns) or an
// array; there must be a value for each component. One never set keeps its
// initial value.
func (s *Shader) Set(name string, values ...float32) {
	u := s.uniform(name)
	if u.texture != nil || !slices.Equal(u.values, values) {
		u.values, u.texture = append(u.values[:0], values...), nil
		s.version++
	}
}

// SetTexture gives a sampler2D uniform its texture for the calls that follow.
func (s *Shader) SetTexture(name string, t *Texture) {
	if u := s.uniform(name); u.texture != t || len(u.values) > 0 {
		u.values, u.texture = u.values[:0], t
		s.version++
	}
}

func (s *Shader) uniform(name string) *uniform {
	for i := range s.uniforms {
		if s.uniforms[i].name == name {
			return &s.uniforms[i]
		}
	}
	s.uniforms = append(s.uniforms, uniform{name: name})
	s.version++
	return &s.uniforms[len(s.uniforms)-1]
}

// Free releases the shader, as [Texture.Free] does, and ends its Watch.
func (s *Shader) Free() {
	if !s.Freed() {
		s.data.Free()
		s.data, s.uniforms = nil, nil
	}
}

// SetShader draws what follows with s, or with nil, as at first, the standard shader.
func (f *Frame) SetShader(s *Shader) { f.shader, f.open = s, nil }

// PostProcess replaces the picture so far (earlier scenes, lower layers and all
// of this layer) with the result of s, whose texel function reads that picture.
// Higher layers are drawn over the result. Several calls make a chain.
func (f *Frame) PostProcess(s *Shader) {
	if !f.failed("PostProcess", s.usable()) {
		f.command("PostProcess", drawlist.State{Kind: drawlist.Post}, s, 0)
	}
}

// snapshot is where the list holds one version of a shader's uniforms.
type snapshot struct {
	shader  *Shader
	version uint64
	at      drawlist.Range
}

// takeSnapshot makes f.uniforms the place in the list of the present values of s's uniforms.
func (f *Frame) takeSnapshot(s *Shader) error {
	if err := s.usable(); err != nil || f.uniforms.shader == s && f.uniforms.version == s.version {
		return err
	}
	l := f.list()
	at := drawlist.Range{First: int32(len(l.Uniforms)), Count: int32(len(s.uniforms))}
	for _, u := range s.uniforms {
		texture, err := u.texture.optional()
		if err = cmp.Or(err, f.checkFeedback(texture)); err != nil {
			return fmt.Errorf("uniform %q of %s: %w", u.name, s.name, err)
		}
		values := drawlist.Range{First: int32(len(l.Values)), Count: int32(len(u.values))}
		l.Uniforms = append(l.Uniforms, drawlist.Uniform{Name: u.name, Values: values, Texture: texture})
		l.Values = append(l.Values, u.values...)
	}
	f.uniforms = snapshot{s, s.version, at}
	return nil
}
