package opengl

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// uniform is one that a game's shader declares and uses.
type uniform struct {
	uniformKind
	name               string
	location, elements int32
	array              bool
	unit               int32 // of a sampler; otherwise 0
}

// uniformKind is one of GL's types that a game can set.
type uniformKind struct {
	components int // of one element
	whole      bool
	send       func(location, count int32, numbers unsafe.Pointer)
}

func vectorKind[T float32 | int32 | uint32](components int, send func(int32, int32, *T)) uniformKind {
	_, isFloat := any(T(0)).(float32)
	return uniformKind{components, !isFloat, func(location, count int32, numbers unsafe.Pointer) { send(location, count, (*T)(numbers)) }}
}

func matrixKind(side int, send func(int32, int32, bool, *float32)) uniformKind {
	return vectorKind(side*side, func(location, count int32, numbers *float32) { send(location, count, false, numbers) })
}

var uniformKinds = map[uint32]uniformKind{
	gl.FLOAT: vectorKind(1, gl.Uniform1fv), gl.BOOL: vectorKind(1, gl.Uniform1fv),
	gl.FLOAT_VEC2: vectorKind(2, gl.Uniform2fv), gl.BOOL_VEC2: vectorKind(2, gl.Uniform2fv),
	gl.FLOAT_VEC3: vectorKind(3, gl.Uniform3fv), gl.BOOL_VEC3: vectorKind(3, gl.Uniform3fv),
	gl.FLOAT_VEC4: vectorKind(4, gl.Uniform4fv), gl.BOOL_VEC4: vectorKind(4, gl.Uniform4fv),
	gl.INT: vectorKind(1, gl.Uniform1iv), gl.UNSIGNED_INT: vectorKind(1, gl.Uniform1uiv),
	gl.INT_VEC2: vectorKind(2, gl.Uniform2iv), gl.UNSIGNED_INT_VEC2: vectorKind(2, gl.Uniform2uiv),
	gl.INT_VEC3: vectorKind(3, gl.Uniform3iv), gl.UNSIGNED_INT_VEC3: vectorKind(3, gl.Uniform3uiv),
	gl.INT_VEC4: vectorKind(4, gl.Uniform4iv), gl.UNSIGNED_INT_VEC4: vectorKind(4, gl.Uniform4uiv),
	gl.FLOAT_MAT2: matrixKind(2, gl.UniformMatrix2fv),
	gl.FLOAT_MAT3: matrixKind(3, gl.UniformMatrix3fv),
	gl.FLOAT_MAT4: matrixKind(4, gl.UniformMatrix4fv),
}

// findUniforms asks GL for the uniforms of a linked program.
func (p *program) findUniforms(j job) error {
	p.declared = declaredUniforms(p.source.Vertex.Text + "\n" + p.source.Fragment.Text)
	var count, longest, length, lastUnit int32
	gl.GetProgramiv(p.id, gl.ACTIVE_UNIFORMS, &count)
	gl.GetProgramiv(p.id, gl.ACTIVE_UNIFORM_MAX_LENGTH, &longest)
	buffer := make([]byte, longest+1)
	for i := range uint32(count) {
		var u uniform
		var kind uint32
		gl.GetActiveUniform(p.id, i, longest, &length, &u.elements, &kind, &buffer[0])
		u.name, u.array = strings.CutSuffix(string(buffer[:length]), "[0]")
		u.array = u.array || u.elements > 1
		u.location, u.uniformKind = gl.GetUniformLocation(p.id, &buffer[0]), uniformKinds[kind]
		switch {
		case slices.Contains(strings.Fields(ownUniforms), u.name) || u.name == "toLight" && j == drawMeshes:
			p.own[u.name] = u.location
			continue
		case u.location < 0:
			return fmt.Errorf("uniform %q is in a block, which cannot be set", u.name)
		case kind == gl.SAMPLER_2D && u.elements == 1:
			if lastUnit++; lastUnit == textureUnits {
				return fmt.Errorf("it has more than %d textures", textureUnits-1)
			}
			u.unit = lastUnit
		case u.send == nil:
			return fmt.Errorf("uniform %q has a type that cannot be set: use numbers, vectors, square matrices or a single sampler2D", u.name)
		}
		p.uniforms = append(p.uniforms, u)
	}
	return nil
}

// setUniforms gives p, which is bound, the values of a draw call. It sets all
// that it can, and returns the first mistake.
func (r *Renderer) setUniforms(p *program, given drawlist.Range) (err error) {
	values := r.list.Uniforms[given.First:given.End()]
	for i := range p.uniforms {
		if u := &p.uniforms[i]; u.unit != 0 {
			src := r.white
			if j := slices.IndexFunc(values, func(v drawlist.Uniform) bool { return v.Name == u.name }); j >= 0 {
				src = cmp.Or(values[j].Texture, src)
			}
			bindTexture(u.unit, r.texture(src).id)
			gl.Uniform1i(u.location, u.unit)
		}
	}
	for _, v := range values {
		err = cmp.Or(err, r.setUniform(p, v))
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
	case u.unit != 0 && len(numbers) > 0:
		return fmt.Errorf("uniform %q is a texture: use SetTexture", u.name)
	case u.unit != 0:
		return nil
	case len(numbers) == 0 || len(numbers)%u.components != 0 || len(numbers) > u.components && !u.array:
		return fmt.Errorf("uniform %q takes %d numbers, and was given %d", u.name, u.components*int(u.elements), len(numbers))
	}
	data := address(numbers)
	if u.whole {
		r.integers = r.integers[:0]
		for _, n := range numbers {
			r.integers = append(r.integers, int32(int64(n)))
		}
		data = address(r.integers)
	}
	u.send(u.location, min(int32(len(numbers)/u.components), u.elements), data) // GL leaves out the unused end of an array.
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
