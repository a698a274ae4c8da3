package opengl

import (
	"image"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// reachTiles is how many tiles away a 3D blur looks. With blurTile, it
// bounds a streak to about a third of the screen's height.
const reachTiles = 4

func blurTile(size image.Point) int { return max(16, size.Y/24) }

// drawStage draws all that one 3D camera sees on a surface of its own, and lays
// that over the canvas. So 3D needs nothing of the window's framebuffer, and its
// blur and multisampling leave the 2D beneath it alone.
func (r *Renderer) drawStage(commands []drawlist.Command, blurs bool) {
	dest, stage := r.canvas, &r.list.Stages[commands[0].Stage]
	kind := surfaceKind{purpose: forStage}
	if blurs {
		kind.purpose = forBlurred
	}
	flat := r.surface(kind, dest.area.Size())
	drawn := flat
	if kind.samples = min(stage.Samples, r.maxSamples); kind.samples > 1 {
		drawn = r.surface(kind, dest.area.Size())
	}
	if flat == nil || drawn == nil {
		return
	}

	r.camera = [2]mgl32.Mat4{stage.Matrix, stage.Rate}
	if dest.topDown {
		flip := mgl32.Scale3D(1, -1, 1)
		r.camera = [2]mgl32.Mat4{flip.Mul4(stage.Matrix), flip.Mul4(stage.Rate)}
	}
	// A clip that all the meshes share is applied last, and so cuts their blur too.
	ownClips := span(commands, func(c *drawlist.Command) bool { return c.Clip == commands[0].Clip }) < len(commands)
	if ownClips {
		dest.clip = nil
	}
	blend := r.startStage(drawn, commands)
	for i := range commands {
		c := &commands[i]
		if ownClips {
			r.canvas.clip = r.clipOf(c)
		}
		if c.Kind == drawlist.Meshes {
			r.drawMeshes(c, stage, kind.purpose == forBlurred)
		} else {
			gl.DrawBuffer(gl.COLOR_ATTACHMENT0)
			r.setSurface(drawlist.Surface{TwoSided: true})
			r.callHook(c, r.camera[0].Mul4(mgl32.Translate3D(stage.Eye.Mul(-1).Elem())))
			drawOnStage(drawn)
		}
	}
	r.canvas.clip = nil
	gl.Disable(gl.DEPTH_TEST)
	gl.Disable(gl.CULL_FACE)
	gl.FrontFace(gl.CCW)
	gl.DepthMask(true)

	if drawn != flat {
		resolve(drawn, flat)
	}
	finish := drawCopy
	if kind.purpose == forBlurred && r.findStreaks(flat) {
		finish = drawGather
	}
	r.setCanvas(dest)
	if p := r.standard(variant{job: finish}); p != nil {
		gl.Uniform1i(p.at("isoTile"), int32(blurTile(flat.size)))
		gl.Uniform1i(p.at("isoVelocities"), velocitiesUnit)
		gl.Uniform1i(p.at("isoReach"), reachUnit)
		r.drawScreen(flat.images[0], blend)
	}
}

// startStage makes s the canvas, ready for meshes, and returns the blend with
// which to lay it over the present one. It starts transparent, unless something
// multiplies, screens or replaces: that needs a copy of what lies beneath.
func (r *Renderer) startStage(s *surface, commands []drawlist.Command) drawlist.Blend {
	var beneath *surface
	if span(commands, func(c *drawlist.Command) bool { return c.Blend <= drawlist.BlendAdd }) < len(commands) {
		beneath = r.copyCanvas()
	}
	r.setCanvas(s.canvas(r.canvas))
	drawOnStage(s)
	gl.ClearColor(0, 0, 0, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	if beneath == nil || r.standard(variant{job: drawCopy}) == nil {
		return drawlist.BlendAlpha
	}
	gl.Disable(gl.DEPTH_TEST)
	gl.DrawBuffer(gl.COLOR_ATTACHMENT0)
	r.drawScreen(beneath.images[0], drawlist.BlendReplace)
	drawOnStage(s)
	return drawlist.BlendReplace
}

var colorAttachments = [...]uint32{gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1}

// drawOnStage sets the state in which meshes are drawn on s, which is bound.
func drawOnStage(s *surface) {
	gl.DrawBuffers(int32(len(formats[s.purpose].colors)), &colorAttachments[0])
	gl.Enable(gl.DEPTH_TEST)
}

// resolve averages the samples of one surface into another.
func resolve(from, to *surface) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from.framebuffer)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to.framebuffer)
	for i := range formats[from.purpose].colors {
		gl.ReadBuffer(colorAttachments[i])
		gl.DrawBuffer(colorAttachments[i])
		blit(image.Rectangle{Max: from.size})
	}
}

func (r *Renderer) setSurface(s drawlist.Surface) {
	gl.DepthMask(!s.Translucent)
	enable(gl.CULL_FACE, !s.TwoSided)
	if s.Mirrored != r.canvas.topDown {
		gl.FrontFace(gl.CW)
	} else {
		gl.FrontFace(gl.CCW)
	}
}

// lighting tells one setting of the camera's and the light's uniforms from another.
type lighting struct {
	frame        uint64
	stage, light int32
}

func (r *Renderer) drawMeshes(c *drawlist.Command, stage *drawlist.Stage, blurred bool) {
	for r.copyMesh(c.Mesh, math.MaxInt) {
		continue
	}
	m := r.meshes[c.Mesh]
	if m == nil {
		return
	}
	// A shader that can discard is slower even when it does not.
	cuts := !c.Surface.Translucent && (c.Mesh.Holes || c.Texture != nil && (c.Texture.Holes || c.Texture.Format == drawlist.Drawn) || c.Shader != nil)
	o := velocity.when(blurred) | unlit.when(c.Surface.Unlit) | translucent.when(c.Surface.Translucent) | cutout.when(cuts)
	p := r.useTextured(c, variant{drawMeshes, o})
	if p == nil {
		return
	}
	if now := (lighting{r.frame, c.Stage, c.Light}); p.lighting != now {
		p.lighting = now
		light := &r.list.Lights[c.Light]
		gl.UniformMatrix4fv(p.at("isoCamera"), 1, false, &r.camera[0][0])
		gl.UniformMatrix4fv(p.at("isoCameraRate"), 1, false, &r.camera[1][0])
		gl.Uniform3fv(p.at("eye"), 1, &stage.Eye[0])
		gl.Uniform3fv(p.at("toLight"), 1, &light.Toward[0])
		gl.Uniform3fv(p.at("isoLight"), 1, &light.Color[0])
		gl.Uniform3fv(p.at("isoAmbient"), 1, &light.Ambient[0])
	}
	size := r.canvas.area.Size()
	gl.Uniform1f(p.at("isoGloss"), c.Surface.Gloss)
	gl.Uniform3f(p.at("isoStreak"), c.Surface.Shutter*float32(size.X)/2, c.Surface.Shutter*float32(size.Y)/2, float32(2*reachTiles*blurTile(size)))

	r.setSurface(c.Surface)
	if !c.Surface.Translucent {
		r.setBlend(drawlist.BlendReplace)
	} else if r.setBlend(c.Blend); blurred {
		gl.BlendFunci(1, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	}

	// GL 4.1 has no base instance, so the attributes move instead.
	gl.BindVertexArray(m.array)
	describe(len(meshLayout), r.instances, c.First, instanceLayout)
	r.drawCall(0, func() {
		gl.DrawElementsInstanced(gl.TRIANGLES, int32(len(c.Mesh.Indices)), gl.UNSIGNED_INT, nil, c.Count)
	})
}

// findStreaks runs the passes that gather.frag needs, and binds their results.
// It reports false after an error.
func (r *Renderer) findStreaks(s *surface) bool {
	tile := blurTile(s.size)
	size := s.size.Add(image.Pt(tile-1, tile-1)).Div(tile)
	input := s.images[1]
	for _, pass := range [...]struct {
		purpose purpose
		job     job
	}{{forTiles, findTiles}, {forReach, findReach}} {
		output, p := r.surface(surfaceKind{purpose: pass.purpose}, size), r.standard(variant{job: pass.job})
		if output == nil || p == nil {
			return false
		}
		r.setCanvas(output.canvas(r.canvas))
		gl.Uniform1i(p.at("isoTile"), int32(tile))
		r.drawScreen(input, drawlist.BlendReplace)
		input = output.images[0]
	}
	bindTexture(velocitiesUnit, s.images[1])
	bindTexture(reachUnit, input)
	return true
}
