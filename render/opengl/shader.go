package opengl

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// shader holds the programs made from one of the game's shaders.
type shader struct {
	builds   map[variant]*build
	source   *drawlist.Source // the one being drawn with: a save may replace it at any time
	good     *drawlist.Source // the latest that has linked, or else the first
	reported *drawlist.Source // the latest whose error was reported
}

// build is one variant of a shader.
type build struct {
	program *program         // the last good one, or nil
	tried   *drawlist.Source // the latest that was compiled
	err     error            // what that gave
}

func (s *shader) delete() {
	for _, b := range s.builds {
		b.use(nil)
	}
}

func (b *build) use(p *program) {
	if b.program != nil {
		b.program.delete()
	}
	b.program = p
}

// use binds the program, the view and the textures that draw c. A shader that
// has never compiled is replaced by the standard one. It returns nil after an error.
func (r *Renderer) use(c *drawlist.Command, v variant) *program {
	chosen := v.options
	v.options = chosen&compiledOptions | turnedClip.when(r.canvas.isTurned())
	var p *program
	if c.Shader != nil {
		p = r.custom(c.Shader, v)
	}
	if p != nil {
		r.bindProgram(p)
		if err := r.setUniforms(p, c.Uniforms); err != nil {
			r.complain(c.Shader, fmt.Errorf("opengl: %s: %w", c.Shader.Name, err))
		}
	} else if p = r.standard(v); p == nil {
		return nil
	}
	gl.Uniform1i(p.at.options, int32(chosen))
	r.setView(p, c.View)
	return p
}

// custom returns the last good program of a game's shader, or nil.
func (r *Renderer) custom(src *drawlist.Shader, v variant) *program {
	s := r.shaders[src]
	if s == nil {
		s = &shader{builds: map[variant]*build{}, good: src.Loaded}
		r.shaders[src] = s
	}
	b := s.builds[v]
	if b == nil {
		b = &build{}
		s.builds[v] = b
	}
	if s.source = src.Source.Load(); s.source != b.tried {
		p := r.link(v, s.source)
		b.tried, b.err = s.source, nil
		if p.err != nil {
			b.err = fmt.Errorf("opengl: %s: %w", src.Name, p.err)
			if b.program == nil && s.good != s.source {
				p = r.link(v, s.good)
			}
		}
		if p.err == nil {
			b.use(p)
			s.good = p.source
		}
		if warning := r.debug.check(); warning != nil {
			r.complain(src, fmt.Errorf("%w (compiling %s)", warning, src.Name))
		}
	}
	if b.err != nil {
		r.complain(src, b.err)
	}
	return b.program
}

// complain fails the frame or, for a watched shader, reports once for each save.
func (r *Renderer) complain(src *drawlist.Shader, err error) {
	s := r.shaders[src]
	if src.Report == nil {
		r.fail(err)
	} else if s.reported != s.source {
		s.reported = s.source
		src.Report(err)
	}
}
