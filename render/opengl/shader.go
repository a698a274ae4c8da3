package opengl

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// programBytes is a guess at what a driver holds for a linked program.
const programBytes = 256 << 10

// shader holds the programs made from one of the game's shaders, or from the standard one.
type shader struct {
	tried    map[variant]*program // from the latest source that each was compiled from
	working  map[variant]*program // the last good ones
	source   *drawlist.Source     // the one being drawn with: a save may replace it at any time
	good     *drawlist.Source     // the latest that has linked, or else the first
	reported *drawlist.Source     // the latest whose error was reported
}

func (s *shader) bytes() int { return len(s.working) * programBytes }

func (s *shader) delete() {
	for _, p := range s.working {
		gl.DeleteProgram(p.id)
	}
}

// use binds the program, the view and the textures that draw c. A shader that
// has never compiled is replaced by the standard one. It returns nil after an error.
func (r *Renderer) use(c *drawlist.Command, v variant) *program {
	if c.Shader != nil && r.bind(c.Shader, v) != nil {
		r.complain(c.Shader, r.setUniforms(r.program, c.Uniforms))
	} else if r.standard(v) == nil {
		return nil
	}
	gl.Uniform1i(r.program.at("isoOptions"), int32(v.options))
	r.setView(&r.list.Views[c.View])
	return r.program
}

// standard binds one of the renderer's own programs. It returns nil after an error.
func (r *Renderer) standard(v variant) *program { return r.bind(r.builtIn, v) }

// bind binds the last good program of a shader, and returns nil if there is none.
func (r *Renderer) bind(src *drawlist.Shader, v variant) *program {
	v.options = v.options&compiledOptions | turnedClip.when(r.canvas.isTurned())
	s := r.shaders[src]
	if s == nil {
		s = &shader{tried: map[variant]*program{}, working: map[variant]*program{}, good: src.Loaded}
		r.shaders[src] = s
	}
	p := s.tried[v]
	if s.source = src.Source.Load(); p == nil || p.source != s.source {
		p = r.build(s, v)
		r.complain(src, r.debug.check())
	}
	if p.err != nil {
		r.complain(src, p.err)
		p = s.working[v]
	}
	if p != nil && p != r.program {
		r.program = p
		gl.UseProgram(p.id)
	}
	return p
}

// build tries the latest source. If that fails, and the variant has no program to
// keep, it falls back on an earlier source.
func (r *Renderer) build(s *shader, v variant) *program {
	p, old := r.link(v, s.source), s.working[v]
	s.tried[v] = p
	if p.err != nil && old == nil && s.good != s.source {
		p = r.link(v, s.good)
	}
	if p.err == nil {
		if old != nil {
			gl.DeleteProgram(old.id)
		}
		s.working[v], s.good = p, p.source
	}
	return s.tried[v]
}

// complain fails the frame or, for a watched shader, reports once for each save.
func (r *Renderer) complain(src *drawlist.Shader, err error) {
	if err == nil {
		return
	}
	err = fmt.Errorf("opengl: %s: %w", src.Name, err)
	if s, report := r.shaders[src], src.Report.Load(); report == nil {
		r.fail(err)
	} else if s.reported != s.source {
		s.reported = s.source
		(*report)(err)
	}
}
