package opengl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// uniform is one that a game's shader declares and uses.
type uniform struct {
	name       string
	location   int32
	kind       uint32 // GL's type
	scalar     uint32 // FLOAT, INT or UNSIGNED_INT
	components int    // of one element
	elements   int32
	array      bool
	unit       int // of a sampler
}

func (u *uniform) classify() error {
	if u.location < 0 {
		return fmt.Errorf("uniform %q is in a block, which cannot be set", u.name)
	}
	for _, family := range [...]struct {
		scalar uint32
		kinds  []uint32
	}{
		{gl.FLOAT, []uint32{gl.FLOAT, gl.FLOAT_VEC2, gl.FLOAT_VEC3, gl.FLOAT_VEC4}},
		{gl.FLOAT, []uint32{gl.BOOL, gl.BOOL_VEC2, gl.BOOL_VEC3, gl.BOOL_VEC4}},
		{gl.INT, []uint32{gl.INT, gl.INT_VEC2, gl.INT_VEC3, gl.INT_VEC4}},
		{gl.UNSIGNED_INT, []uint32{gl.UNSIGNED_INT, gl.UNSIGNED_INT_VEC2, gl.UNSIGNED_INT_VEC3, gl.UNSIGNED_INT_VEC4}},
	} {
		if i := slices.Index(family.kinds, u.kind); i >= 0 {
			u.scalar, u.components = family.scalar, i+1
			return nil
		}
	}
	if i := slices.Index([]uint32{gl.FLOAT_MAT2, gl.FLOAT_MAT3, gl.FLOAT_MAT4}, u.kind); i >= 0 {
		u.scalar, u.components = gl.FLOAT, (i+2)*(i+2)
		return nil
	}
	if u.kind != gl.SAMPLER_2D || u.elements != 1 {
		return fmt.Errorf("uniform %q has a type that cannot be set: use numbers, vectors, square matrices or a single sampler2D", u.name)
	}
	return nil
}

// setUniforms gives p, which is bound, the values of a draw call. It sets all
// that it can, and returns the first mistake.
func (r *Renderer) setUniforms(p *program, given drawlist.Range) (err error) {
	values := r.list.Uniforms[given.First:given.End()]
	for i := range p.uniforms {
		if u := &p.uniforms[i]; u.kind == gl.SAMPLER_2D {
			src := r.white
			if j := slices.IndexFunc(values, func(v drawlist.Uniform) bool { return v.Name == u.name }); j >= 0 && values[j].Texture != nil {
				src = values[j].Texture
			}
			r.bindTexture(u.unit, r.texture(src).id)
		}
	}
	for _, v := range values {
		if mistake := r.setUniform(p, v); err == nil {
			err = mistake
		}
	}
	return err
}

func (r *Renderer) setUniform(p *program, v drawlist.Uniform) error {
	i := slices.IndexFunc(p.uniforms, func(u uniform) bool { return u.name == v.Name })
	if i < 0 {
		return p.checkInactive(v.Name)
	}
	u, numbers := &p.uniforms[i], r.list.Values[v.Values.First:v.Values.End()]
	switch {
	case u.kind == gl.SAMPLER_2D && len(numbers) > 0:
		return fmt.Errorf("uniform %q is a texture: use SetTexture", u.name)
	case u.kind == gl.SAMPLER_2D:
	case len(numbers) == 0 || len(numbers)%u.components != 0 || len(numbers) > u.components && !u.array:
		return fmt.Errorf("uniform %q takes %d numbers, and was given %d", u.name, u.components*int(u.elements), len(numbers))
	default:
		// GL leaves out the unused end of an array.
		r.send(u, min(int32(len(numbers)/u.components), u.elements), numbers)
	}
	return nil
}

// checkInactive checks a name that is none of the program's uniforms. The
// compiler drops one that is not used, and to set that is no mistake.
func (p *program) checkInactive(name string) error {
	first := name
	if end := strings.IndexAny(name, "[."); end >= 0 {
		first = name[:end]
	}
	if !slices.Contains(p.declared, first) {
		return fmt.Errorf("there is no uniform %q", name)
	}
	if strings.HasSuffix(name, "]") {
		return fmt.Errorf("uniform %q is a part of an array: set all of %q", name, name[:max(strings.LastIndexByte(name, '['), 0)])
	}
	return nil
}

// declaredUniforms returns the words of the uniform declarations in some GLSL.
func declaredUniforms(text string) []string {
	text = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`).ReplaceAllString(text, " ")
	declarations := regexp.MustCompile(`\buniform\b(?:[^;{]*\{[^}]*\})?[^;]*`).FindAllString(text, -1)
	return regexp.MustCompile(`\w+`).FindAllString(strings.Join(declarations, " "), -1)
}

func (r *Renderer) send(u *uniform, count int32, numbers []float32) {
	switch {
	case u.kind == gl.FLOAT_MAT2:
		gl.UniformMatrix2fv(u.location, count, false, &numbers[0])
	case u.kind == gl.FLOAT_MAT3:
		gl.UniformMatrix3fv(u.location, count, false, &numbers[0])
	case u.kind == gl.FLOAT_MAT4:
		gl.UniformMatrix4fv(u.location, count, false, &numbers[0])
	case u.scalar == gl.FLOAT:
		[...]func(int32, int32, *float32){gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv, gl.Uniform4fv}[u.components-1](u.location, count, &numbers[0])
	default:
		r.integers = r.integers[:0]
		for _, n := range numbers {
			r.integers = append(r.integers, int32(int64(n)))
		}
		if u.scalar == gl.INT {
			[...]func(int32, int32, *int32){gl.Uniform1iv, gl.Uniform2iv, gl.Uniform3iv, gl.Uniform4iv}[u.components-1](u.location, count, &r.integers[0])
		} else {
			[...]func(int32, int32, *uint32){gl.Uniform1uiv, gl.Uniform2uiv, gl.Uniform3uiv, gl.Uniform4uiv}[u.components-1](u.location, count, (*uint32)(address(r.integers)))
		}
	}
}
