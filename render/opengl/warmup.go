package opengl

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// A driver puts off much of a shader's compilation until the first draw call, and
// some compile again for each blend mode, kind of texture and kind of framebuffer.
// So the only way to have a draw call ready is to make one like it: a warm-up.

// textureKind is all that a driver may compile into a shader about its texture.
type textureKind struct {
	format        drawlist.Format
	filter        drawlist.Filter
	repeat, holes bool
	size          image.Point // 4 for a side that is a power of two, and otherwise 3
}

func kindOf(t *drawlist.Texture) textureKind {
	side := func(n int) int { return 4 - min(n&(n-1), 1) }
	return textureKind{t.Format, t.Filter, t.Repeat, t.Holes, image.Pt(side(t.Size.X), side(t.Size.Y))}
}

var (
	whiteKind = textureKind{size: image.Pt(4, 4)}
	glyphKind = textureKind{format: drawlist.Coverage, size: image.Pt(4, 4)}
)

// warmUp describes one draw call.
type warmUp struct {
	kind                                   drawlist.Kind
	texture                                textureKind
	blend                                  drawlist.Blend
	cropped, touching, meshHoles, onTarget bool
}

// warmUps works out which draw calls a game's resources imply.
type warmUps struct {
	textures                   []textureKind // those that the game has
	meshes, meshHoles, targets bool          // whether it has any
	calls                      []warmUp
	done                       int // how many of those have been made
}

func (w *warmUps) addTexture(t *drawlist.Texture) {
	if kind := kindOf(t); !slices.Contains(w.textures, kind) {
		w.textures, w.targets = append(w.textures, kind), w.targets || t.Format == drawlist.Drawn
		w.plan()
	}
}

func (w *warmUps) addMesh(m *drawlist.Mesh) {
	if !w.meshes || m.Holes && !w.meshHoles {
		w.meshes, w.meshHoles = true, m.Holes
		w.plan()
	}
}

// plan adds each implied draw call that is not yet known.
func (w *warmUps) plan() {
	add := func(wanted bool, call warmUp) {
		for _, call.onTarget = range [...]bool{false, w.targets} {
			if wanted && !slices.Contains(w.calls, call) {
				w.calls = append(w.calls, call)
			}
		}
	}
	add(true, warmUp{kind: drawlist.Shapes})
	add(true, warmUp{kind: drawlist.Shapes, touching: true})
	add(true, warmUp{kind: drawlist.Shapes, blend: drawlist.BlendAdd})
	add(true, warmUp{kind: drawlist.Sprites, texture: glyphKind})
	add(true, warmUp{kind: drawlist.Triangles, texture: whiteKind})
	add(true, warmUp{kind: drawlist.Meshes, texture: whiteKind})
	add(w.meshHoles, warmUp{kind: drawlist.Meshes, texture: whiteKind, meshHoles: true})
	for _, texture := range w.textures {
		add(w.meshes, warmUp{kind: drawlist.Meshes, texture: texture})
		add(w.meshHoles, warmUp{kind: drawlist.Meshes, texture: texture, meshHoles: true})
		add(true, warmUp{kind: drawlist.Triangles, texture: texture})
		for _, blend := range [...]drawlist.Blend{drawlist.BlendAlpha, drawlist.BlendAdd} {
			add(true, warmUp{kind: drawlist.Sprites, texture: texture, blend: blend})
			add(!texture.repeat, warmUp{kind: drawlist.Sprites, texture: texture, blend: blend, cropped: true})
		}
	}
}

// warmUpNext makes the next draw call that is waiting, and reports whether there was one.
func (r *Renderer) warmUpNext() bool {
	if r.warmUps.done == len(r.warmUps.calls) {
		return false
	}
	call, frame := r.warmUps.calls[r.warmUps.done], r.list
	r.warmUps.done++

	k := call.texture
	texture := &drawlist.Texture{Size: k.size, Format: k.format, Filter: k.filter, Repeat: k.repeat, Holes: k.holes}
	mesh := &drawlist.Mesh{Vertices: make([]drawlist.MeshVertex, 1), Indices: make([]uint32, 3), Holes: call.meshHoles}
	defer texture.Free()
	defer mesh.Free()
	c := drawlist.Command{
		Order: drawlist.Order{Pass: drawlist.ScreenPass},
		State: drawlist.State{Kind: call.kind, Blend: call.blend, Texture: texture, Mesh: mesh},
		Range: drawlist.Range{Count: 1}, Cropped: call.cropped,
	}
	if call.onTarget {
		c.Target = r.scratch
	}
	if call.touching {
		c.Count = 2
	}
	// The screen has its real size, so that a mesh's surface has too. All the vertices
	// are in one place, so nothing is filled in, but the two boxes count as touching.
	size := image.Pt(max(frame.Screen.Dx(), 1), max(frame.Screen.Dy(), 1))
	one, box := mgl32.Vec2{1, 1}, drawlist.Shape{{Half: mgl32.Vec2{0.01, 0.01}}}
	r.draw(&drawlist.List{
		Framebuffer: image.Pt(max(frame.Framebuffer.X, 1), max(frame.Framebuffer.Y, 1)), Screen: image.Rectangle{Max: size},
		Commands: []drawlist.Command{c}, Views: []drawlist.View{{Size: one, Pixels: one, Zoom: 1, Pixel: 1}},
		Quads: []drawlist.Quad{{}}, Shapes: []drawlist.Shape{box, box}, Triangles: []drawlist.Triangle{{}},
		Stages: []drawlist.Stage{{}}, Lights: []drawlist.Light{{}}, Instances: []drawlist.Instance{{}},
	})
	r.list = frame
	return true
}
