// Package opengl shows a [render.Frame] with OpenGL 4.1 core.
//
// A game on package app never meets it. A host that owns its own window makes a
// [Renderer] once the context is current, and calls Render before each swap. With
// no engine.Loop to do so, it should also call Prepare after loading.
//
// With ISOTICK_GL_DEBUG=1 in the environment, Render returns an error for any GL
// error, and for any warning of KHR_debug where the driver has it, but for notes
// on performance.
package opengl

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/render/internal/drawlist"
	"github.com/isotick/isotick/shaders"
)

// Renderer draws frames into the window of one GL context, or off screen. Its
// methods must be called on the thread where that context is current.
type Renderer struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	closed     bool
	glsl       fs.FS
	debug      debugger
	timer      timer
	maxSize    int
	maxSamples int
	frame      uint64      // counts the lists that have been drawn
	shown      image.Point // the size of the last frame
	screen     image.Point // and of the game's part of it
	offscreen  bool
	output     uint32 // the framebuffer of the last frame; 0 is the window's
	err        error  // the first of this frame

	hooksUseWindow bool // a Raw hook has gone back to framebuffer 0 from the offscreen one

	nextNews   uint64 // the number of the first that Prepare has not dealt with
	warmUps    warmUps
	rehearsing bool
	scratch    *drawlist.Texture // stands for every target in a rehearsal or a warm-up
	delays     *drawlist.Delays  // of the frame in hand

	sorter  drawlist.Sorter
	seams   drawlist.Seams
	list    *drawlist.List // being played
	canvas  canvas
	program *program // the one that is bound, or nil
	blend   drawlist.Blend

	own              objects
	quads, shapes    stream
	triangles, swept stream
	touching         stream // the table of seams, read beside the shapes
	seamTexture      uint32 // the same buffer, for looking up
	instances        uint32
	noVertices       uint32 // a vertex array for shaders that make their own
	sweptQuads       []sweptQuad
	smearClip        drawlist.Clip // the pixels that the present smear can reach
	smears           int           // the layers blurred as one in this frame
	white            *drawlist.Texture
	builtIn          *drawlist.Shader

	// Whatever GL is given the address of escapes, so these live here.
	binding   int32
	integers  []int32       // a uniform's value
	camera    [2]mgl32.Mat4 // the stage's matrix and its rate, the way up of the canvas
	clipEdges [drawlist.MaxEdges]mgl32.Vec3

	shaders  map[*drawlist.Shader]*shader
	textures map[*drawlist.Texture]*texture
	meshes   map[*drawlist.Mesh]*mesh
	surfaces map[surfaceKey]*surface

	collector collector
}

var errClosed = errors.New("opengl: the renderer is closed")

// New makes a renderer for the current context.
func New() (*Renderer, error) {
	if err := gl.Init(); err != nil {
		return nil, fmt.Errorf("opengl: the driver lacks %w: OpenGL 4.1 is needed", err)
	}
	version := gl.GetString(gl.VERSION)
	if version == nil {
		return nil, errors.New("opengl: no GL context is current on this thread: open a window first")
	}
	if major, minor := integer(gl.MAJOR_VERSION), integer(gl.MINOR_VERSION); major < 4 || major == 4 && minor < 1 {
		return nil, fmt.Errorf("opengl: the context is OpenGL %s: 4.1 is needed", gl.GoStr(version))
	}
	r := &Renderer{
		glsl:       shaders.FS(),
		maxSize:    integer(gl.MAX_TEXTURE_SIZE),
		maxSamples: integer(gl.MAX_SAMPLES),
		white:      &drawlist.Texture{Size: image.Pt(1, 1), Pix: []byte{255, 255, 255, 255}},
		scratch:    &drawlist.Texture{Size: image.Pt(1, 1), Format: drawlist.Drawn},
		builtIn:    drawlist.NewShader(new(drawlist.Source)),
		shaders:    map[*drawlist.Shader]*shader{},
		textures:   map[*drawlist.Texture]*texture{},
		meshes:     map[*drawlist.Mesh]*mesh{},
		surfaces:   map[surfaceKey]*surface{},
	}
	if os.Getenv("ISOTICK_GL_DEBUG") == "1" {
		r.debug.start()
	}
	r.builtIn.Name = "the built-in shader"
	r.white.Changed(image.Rect(0, 0, 1, 1))
	r.makeStreams()
	r.warmUps.plan()
	return r, nil
}

func integer(name uint32) int {
	var v int32
	gl.GetIntegerv(name, &v)
	return int(v)
}

// Render draws f. After an error, such as a shader that does not compile, it
// has drawn all that it could, and can be used again.
func (r *Renderer) Render(f *render.Frame) error {
	if r.closed {
		return errClosed
	}
	r.timer.read()
	r.timer.stamp(0)
	r.begin(drawlist.Of(f))
	r.draw(r.sorter.Sort(r.list))
	r.timer.stamp(1)
	r.end()
	r.fail(r.debug.check())
	return r.err
}

// begin takes the context over, to work for a frame.
func (r *Renderer) begin(l *drawlist.List) {
	r.list, r.delays, r.screen, r.canvas, r.err = l, &l.Delays, l.Screen.Size(), canvas{}, nil
	resetState()
}

func (r *Renderer) end() {
	r.list, r.delays = nil, nil
	r.unbind() // GL puts off deleting what is bound
	r.collect()
}

// draw plays a list whose commands are in drawing order.
func (r *Renderer) draw(l *drawlist.List) {
	r.frame++
	r.list, r.shown = l, l.Framebuffer
	upload(r.quads.buffer, l.Quads)
	upload(r.shapes.buffer, l.Shapes)
	upload(r.triangles.buffer, l.Triangles)
	upload(r.instances, l.Instances)
	r.seams.Find(l)
	upload(r.touching.buffer, r.seams.Table)

	// A rehearsal is drawn in the window itself, so that the driver prepares for just
	// that framebuffer. The frame proper then covers it.
	rehearsed := span(l.Commands, func(c *drawlist.Command) bool { return c.Rehearsed })
	if r.rehearsing = rehearsed > 0; r.rehearsing {
		r.playPasses(l.Commands[:rehearsed])
		r.rehearsing = false
	}
	r.playPasses(l.Commands[rehearsed:])
}

func (r *Renderer) playPasses(commands []drawlist.Command) {
	r.smears = 0
	for len(commands) > 0 && commands[0].Target != nil {
		// A target is drawn even for a window with no pixels: it may be drawn only once.
		n := span(commands, func(c *drawlist.Command) bool { return c.Pass == commands[0].Pass })
		r.playTarget(commands[:n])
		commands = commands[n:]
	}
	if r.shown.X > 0 && r.shown.Y > 0 && r.findOutput() {
		r.playWindow(commands)
		if r.hooksUseWindow && r.output != 0 { // That has only just been found out.
			r.output = 0
			r.playWindow(commands)
		}
	}
}

func (r *Renderer) fail(err error) { r.err = cmp.Or(r.err, err) }

// span returns how many commands at the start pass a test.
func span(commands []drawlist.Command, test func(*drawlist.Command) bool) int {
	for i := range commands {
		if !test(&commands[i]) {
			return i
		}
	}
	return len(commands)
}

func (r *Renderer) playTarget(commands []drawlist.Command) {
	target, area := commands[0].Target, image.Rectangle{Max: commands[0].Target.Size}
	if r.rehearsing {
		target = r.scratch
	}
	if t := r.texture(target); t.framebuffer != 0 {
		r.setCanvas(canvas{framebuffer: t.framebuffer, area: area, topDown: true})
		r.play(commands)
		t.staleMipmaps = target.Filter == drawlist.FilterMipmap
	}
}

func (r *Renderer) playWindow(commands []drawlist.Command) {
	window := canvas{framebuffer: r.output, kind: surfaceKind{purpose: forOutput}, area: image.Rectangle{Max: r.shown}}
	screen := window
	screen.area = r.list.Screen.Add(image.Pt(0, r.shown.Y-r.list.Screen.Max.Y-r.list.Screen.Min.Y))
	if screen != window || len(commands) == 0 || commands[0].Kind != drawlist.Clear || commands[0].Clip != 0 {
		r.setCanvas(window)
		r.clear(0, 0, 0, 1)
	}
	n := span(commands, func(c *drawlist.Command) bool { return c.Pass == drawlist.ScreenPass })
	if !screen.area.Empty() {
		r.setCanvas(screen)
		r.play(commands[:n])
	}
	r.setCanvas(window)
	r.play(commands[n:])
}

// play draws the commands of one pass.
func (r *Renderer) play(commands []drawlist.Command) {
	for len(commands) > 0 {
		c, done := &commands[0], 1
		r.canvas.clip = r.clipOf(c)
		switch c.Kind {
		case drawlist.Clear:
			r.clear(c.Color.Elem())
		case drawlist.Sprites, drawlist.Shapes, drawlist.Polygon, drawlist.Triangles:
			done = r.draw2D(commands)
		case drawlist.Meshes, drawlist.Raw3D:
			done = span(commands, func(next *drawlist.Command) bool { return next.Kind.OnStage() && next.Stage == c.Stage })
			blurs := r.list.Stages[c.Stage].Blurs
			if r.drawStage(commands[:done], blurs); r.list.Views[c.View].RehearsesBlur {
				r.drawStage(commands[:done], !blurs)
			}
		case drawlist.Raw:
			r.callHook(c, r.viewMatrix(&r.list.Views[c.View]))
		case drawlist.Post:
			r.postProcess(c)
		}
		commands = commands[done:]
	}
}

// Close deletes the renderer's GL objects. Call it before the window is closed.
// The game's resources stay valid for another renderer, though targets lose
// their content. Close may be called twice.
func (r *Renderer) Close() {
	if r.closed {
		return
	}
	r.closed = true
	r.collect()
	r.own.delete()
}
