package opengl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// program is a linked variant. If that failed, it has only err.
type program struct {
	id       uint32
	err      error
	source   *drawlist.Source
	at       locations
	uniforms []uniform   // the game's
	declared []string    // the words that declare them, used or not
	view     viewKey     // what its view uniforms hold
	drawn    []drawState // the states that it has drawn in
}

// drawState is what, apart from the program, some drivers compile into a draw call.
type drawState struct {
	vertices uint32 // the array, or 0 for any mesh's
	blend    drawlist.Blend
	canvas   surfaceKind
	image    textureKind
}

// beginDraw and endDraw go round each draw call. They apply the clip, and count
// the time of the first call in each state as compiling.
func (r *Renderer) beginDraw(vertices uint32) {
	r.startClip()
	p, state := r.bound.program, drawState{vertices, r.bound.blend, r.canvas.kind, r.bound.image}
	state.image.holes = false // That only chooses the program.
	if !slices.Contains(p.drawn, state) {
		p.drawn, r.firstDraw = append(p.drawn, state), drawlist.Now()
	}
}

func (r *Renderer) endDraw() {
	if r.firstDraw != 0 {
		charge(&r.delays.Compile, r.firstDraw)
	}
	r.firstDraw, r.bound.image = 0, textureKind{}
	r.endClip()
}

// locations are those of the renderer's own uniforms; −1 for one not in use.
type locations struct {
	screenSize, seconds, milliseconds, center, axes, pixel, imageSize int32
	camera, cameraRate, eye, toLight, light, ambient, gloss, streak   int32
	open, close, tile, clipEdges, options                             int32
}

func (l *locations) byName() map[string]*int32 {
	return map[string]*int32{
		"screenSize": &l.screenSize, "isoSeconds": &l.seconds, "isoMilliseconds": &l.milliseconds,
		"isoCenter": &l.center, "isoAxes": &l.axes, "isoPixel": &l.pixel, "isoImageSize": &l.imageSize,
		"isoCamera": &l.camera, "isoCameraRate": &l.cameraRate, "eye": &l.eye, "toLight": &l.toLight,
		"isoLight": &l.light, "isoAmbient": &l.ambient, "isoGloss": &l.gloss, "isoStreak": &l.streak,
		"isoOpen": &l.open, "isoClose": &l.close, "isoTile": &l.tile, "isoClipEdges": &l.clipEdges,
		"isoOptions": &l.options,
	}
}

// The texture units of the renderer's own samplers.
const (
	imageUnit = iota
	velocitiesUnit
	reachUnit
)

func (p *program) delete() { gl.DeleteProgram(p.id) }

// standard binds one of the renderer's own programs. It returns nil after an error.
func (r *Renderer) standard(v variant) *program {
	v.options |= turnedClip.when(r.canvas.isTurned())
	p := r.programs[v]
	if p == nil {
		p = r.link(v, &drawlist.Source{})
		r.programs[v] = p
	}
	if p.err != nil {
		r.fail(fmt.Errorf("opengl: the driver refuses a built-in shader: %w", p.err))
		return nil
	}
	r.bindProgram(p)
	return p
}

func (r *Renderer) bindProgram(p *program) {
	if r.bound.program != p {
		r.bound.program = p
		gl.UseProgram(p.id)
	}
}

func (r *Renderer) link(v variant, source *drawlist.Source) *program {
	defer charge(&r.delays.Compile, drawlist.Now())
	r.fail(r.debug.check())
	p := &program{id: gl.CreateProgram(), source: source}
	vertex, fragment := v.sources(r.glsl, source)
	p.err = p.attach(gl.VERTEX_SHADER, vertex, source.Vertex.Name)
	if p.err == nil {
		p.err = p.attach(gl.FRAGMENT_SHADER, fragment, source.Fragment.Name)
	}
	if p.err == nil {
		gl.LinkProgram(p.id)
		p.err = outcome(p.id, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog, "")
	}
	if p.err == nil {
		gl.UseProgram(p.id)
		p.err = p.findUniforms(v.job)
		gl.UseProgram(0)
		r.bound.program = nil
	}
	if p.err != nil {
		_ = r.debug.check() // it repeats the compiler's log
		p.delete()
		p.id = 0
	}
	return p
}

func (p *program) attach(stage uint32, text, file string) error {
	id := gl.CreateShader(stage)
	defer gl.DeleteShader(id) // it lasts while attached
	strs, free := gl.Strs(text + "\x00")
	defer free()
	gl.ShaderSource(id, 1, strs, nil)
	gl.CompileShader(id)
	gl.AttachShader(p.id, id)
	return outcome(id, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog, file)
}

// outcome returns the log of a shader or a program as an error, if it failed.
func outcome(id, status uint32, get func(id, name uint32, v *int32), getLog func(id uint32, size int32, length *int32, log *uint8), file string) error {
	var ok, size int32
	if get(id, status, &ok); ok == gl.TRUE {
		return nil
	}
	get(id, gl.INFO_LOG_LENGTH, &size)
	log := make([]byte, size+1)
	getLog(id, size, nil, &log[0])
	return errors.New(locate(string(log), file))
}

func (p *program) findUniforms(j job) error {
	own := p.at.byName()
	for _, location := range own {
		*location = -1
	}
	if j != drawMeshes {
		delete(own, "toLight") // in 2D the name is free
	}
	p.declared = declaredUniforms(p.source.Vertex.Text + "\n" + p.source.Fragment.Text)
	units := map[string]int32{"isoImage": imageUnit, "isoSeams": imageUnit, "isoVelocities": velocitiesUnit, "isoReach": reachUnit}
	var count, longest int32
	gl.GetProgramiv(p.id, gl.ACTIVE_UNIFORMS, &count)
	gl.GetProgramiv(p.id, gl.ACTIVE_UNIFORM_MAX_LENGTH, &longest)
	buffer := make([]byte, longest+1)
	nextUnit := imageUnit + 1
	for i := range uint32(count) {
		var u uniform
		var length int32
		gl.GetActiveUniform(p.id, i, longest, &length, &u.elements, &u.kind, &buffer[0])
		u.name, u.array = strings.CutSuffix(string(buffer[:length]), "[0]")
		u.array = u.array || u.elements > 1
		u.location = gl.GetUniformLocation(p.id, &buffer[0])
		if location, ok := own[u.name]; ok {
			*location = u.location
			continue
		}
		if unit, ok := units[u.name]; ok {
			gl.Uniform1i(u.location, unit)
			continue
		}
		if err := u.classify(); err != nil {
			return err
		}
		if u.kind == gl.SAMPLER_2D {
			if u.unit = nextUnit; u.unit >= textureUnits {
				return fmt.Errorf("it has more than %d textures", textureUnits-1)
			}
			gl.Uniform1i(u.location, int32(u.unit))
			nextUnit++
		}
		p.uniforms = append(p.uniforms, u)
	}
	return nil
}
