package opengl

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// program is a linked variant. If that failed, it has only err.
type program struct {
	id       uint32
	err      error
	source   *drawlist.Source
	own      map[string]int32 // the locations of the renderer's uniforms
	uniforms []uniform        // the game's
	declared []string         // the words that declare them, used or not
	view     viewState        // what its view uniforms hold
	lighting lighting         // and those of its stage
	image    textureKind      // of the texture that it was last given to draw
	drawn    []drawState      // the states that it has drawn in
}

// ownUniforms are those that the renderer sets in any program. For meshes there is toLight too.
const ownUniforms = `screenSize eye isoOptions isoSeconds isoMilliseconds isoClipEdges isoCenter isoAxes isoPixel
	isoImage isoImageSize isoSeams isoCamera isoCameraRate isoLight isoAmbient isoGloss isoStreak
	isoOpen isoClose isoTile isoVelocities isoReach`

// at returns the location of one of the renderer's uniforms. GL ignores the −1 of one that is not in use.
func (p *program) at(name string) int32 {
	if location, ok := p.own[name]; ok {
		return location
	}
	return -1
}

// drawState is what, apart from the program, some drivers compile into a draw call.
type drawState struct {
	vertices uint32 // the array, or 0 for any mesh's
	blend    drawlist.Blend
	canvas   surfaceKind
	image    textureKind
}

// drawCall goes round each draw call. It applies the clip, and counts the time of
// the first call in each state as compiling.
func (r *Renderer) drawCall(vertices uint32, draw func()) {
	p, state := r.program, drawState{vertices, r.blend, r.canvas.kind, r.program.image}
	state.image.holes = false // That only chooses the program.
	if !slices.Contains(p.drawn, state) {
		p.drawn = append(p.drawn, state)
		defer charge(&r.delays.Compile, drawlist.Now())
	}
	r.setClip(true)
	draw()
	r.setClip(false)
}

// The texture units of the renderer's own samplers. GL starts each sampler at the first.
const (
	imageUnit = iota
	velocitiesUnit
	reachUnit
)

func (r *Renderer) link(v variant, source *drawlist.Source) *program {
	defer charge(&r.delays.Compile, drawlist.Now())
	r.fail(r.debug.check())
	p := &program{id: gl.CreateProgram(), source: source, own: map[string]int32{}}
	vertex, fragment := v.sources(r.glsl, source)
	p.err = cmp.Or(p.attach(gl.VERTEX_SHADER, vertex, source.Vertex.Name), p.attach(gl.FRAGMENT_SHADER, fragment, source.Fragment.Name))
	if p.err == nil {
		gl.LinkProgram(p.id)
		p.err = outcome(p.id, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog, "")
	}
	if p.err == nil {
		p.err = p.findUniforms(v.job)
	}
	if p.err != nil {
		_ = r.debug.check() // it repeats the compiler's log
		gl.DeleteProgram(p.id)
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
