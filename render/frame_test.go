package render

import (
	"image"
	"math"
	"strconv"
	"testing"
	"time"
	"unsafe"

	"github.com/isotick/isotick/render/internal/drawlist"
	"github.com/isotick/isotick/render/internal/glyph"
)

var (
	testViewport = Screen{}.Fit(image.Pt(1280, 720), image.Pt(1280, 720))
	testMoment   = Moment{Tick: 2, Alpha: 0.5, Step: time.Second / 60, Advance: 1}
)

func newFrame() *Frame { return restart(new(Frame)) }

func restart(f *Frame) *Frame {
	f.Begin(testViewport)
	f.BeginScene(testMoment)
	return f
}

func newSprite(name string) Sprite {
	return Sprite{Texture: must(NewTexture(image.NewGray(image.Rect(0, 0, 8, 8)), TextureOptions{Name: name}))}
}

func put(f *Frame, s Sprite) { f.Sprite(s, vec2{}, vec2{8, 8}, 0, White) }

func TestBadCallsAreNamed(t *testing.T) {
	nan := float32(math.NaN())
	hero, cube := newSprite("hero"), must(NewMesh("cube", Cube()))
	newTarget := func() *Target { return must(NewTarget(4, 4, TextureOptions{Name: "map"})) }
	newShader := func() *Shader { return must(NewShader("wave", "", "text")) }
	region := func(r image.Rectangle) func(*Frame) {
		return func(f *Frame) { put(f, Sprite{Texture: hero.Texture, Region: r}) }
	}
	for want, draw := range map[string]func(f *Frame){
		"PopClip: there is no PushClip": func(f *Frame) { f.PopClip() },
		"PushClip: a number is NaN":     func(f *Frame) { f.PushClip(vec2{}, vec2{nan, 1}) },
		"PushClip: the nested clips are turned by three": func(f *Frame) {
			for i := range 3 {
				f.SetCamera(Camera{Rotation: 0.1 * Angle(1+i)})
				f.PushClip(vec2{}, vec2{9, 9})
			}
		},
		"TextIn: a number is NaN":                                 func(f *Frame) { f.TextIn("a", TextBox{Align: vec2{nan, 0}}, 9, White) },
		"Triangles: there are 4 corners":                          func(f *Frame) { f.Triangles(nil, make([]Vertex, 4), nil) },
		"Triangles: index 3, at indices[2], is out of range":      func(f *Frame) { f.Triangles(nil, make([]Vertex, 3), []uint32{0, 1, 3}) },
		"Triangles: vertex 1: a number is NaN":                    func(f *Frame) { f.Triangles(nil, []Vertex{{}, {UV: vec2{nan, 0}}, {}}, nil) },
		"Triangles: the Texture is a zero value":                  func(f *Frame) { f.Triangles(&Texture{}, make([]Vertex, 3), nil) },
		"Sprite: the texture is nil":                              func(f *Frame) { put(f, Sprite{}) },
		"Sprite: the Texture is a zero value":                     func(f *Frame) { put(f, Sprite{Texture: &Texture{}}) },
		`region (4,4)-(9,8) is empty or outside texture "hero"`:   region(image.Rect(4, 4, 9, 8)),
		`region (4,4)-(4,8) is empty or outside texture "hero"`:   region(image.Rect(4, 4, 4, 8)),
		`region (-1,0)-(70000,8) is empty or outside texture "he`: region(image.Rect(-1, 0, 70000, 8)),

		"Sprite: a number is NaN":    func(f *Frame) { f.Sprite(hero, vec2{}, vec2{}, Angle(nan), White) },
		"Circle: a number is NaN":    func(f *Frame) { f.Circle(vec2{nan, 0}, 1, White) },
		"Line: a number is NaN":      func(f *Frame) { f.Line(vec2{}, vec2{float32(math.Inf(1)), 0}, 1, White) },
		"Polygon: a number is NaN":   func(f *Frame) { f.Polygon([]vec2{{}, {1, nan}, {}}, White) },
		"Text: a number is NaN":      func(f *Frame) { f.Text("a", vec2{}, nan, White) },
		"Moving: a number is NaN":    func(f *Frame) { f.Moving(Motion{Grow: nan}) },
		"SetCamera: a number is NaN": func(f *Frame) { f.SetCamera(Camera{Zoom: nan}) },
		"SetLight: a number is NaN":  func(f *Frame) { f.SetLight(Light{Direction: vec3{nan}}) },
		"too concave": func(f *Frame) {
			f.Polygon([]vec2{{0, 0}, {90, 0}, {90, 10}, {10, 10}, {10, 90}, {0, 90}}, White)
		},
		"Camera.Zoom is -1":         func(f *Frame) { f.SetCamera(Camera{Zoom: -1}) },
		"Camera3D.FOV is 60":        func(f *Frame) { f.SetCamera3D(Camera3D{FOV: 60}) },
		"Near is 5 and Far is 2":    func(f *Frame) { f.SetCamera3D(Camera3D{Near: 5, Far: 2}) },
		"the angle is 180 radians":  func(f *Frame) { f.SetShutter(180) },
		"no blend mode 77":          func(f *Frame) { f.SetBlend(77) },
		"call SetCamera3D first":    func(f *Frame) { f.Mesh(cube, Material{}, Pose{}, White) },
		"Mesh: the mesh is nil":     func(f *Frame) { f.Mesh(nil, Material{}, Pose{}, White) },
		"Raw: the function is nil":  func(f *Frame) { f.Raw(nil) },
		"the shader is nil":         func(f *Frame) { f.PostProcess(nil) },
		"the Target is a zero valu": func(f *Frame) { f.SetTarget(&Target{}) },

		`Sprite: texture "old" was freed`: func(f *Frame) { s := newSprite("old"); put(f, s); s.Texture.Free(); put(f, s) },
		`Mesh: mesh "old" was freed`: func(f *Frame) {
			m := must(NewMesh("old", Cube()))
			m.Free()
			m.Free()
			f.Mesh(m, Material{}, Pose{}, White)
		},
		`Text: the built-in font was fre`: func(f *Frame) { var old Font; old.Free(); f.SetFont(&old); f.Text("a", vec2{}, 9, White) },
		`Sprite: shader "wave" was freed`: func(f *Frame) { s := newShader(); f.SetShader(s); put(f, hero); s.Free(); put(f, hero) },
		`Clear: target "map" was freed`:   func(f *Frame) { m := newTarget(); f.SetTarget(m); m.Free(); f.Clear(White) },
		`Sprite: target "map" was freed`:  func(f *Frame) { m := newTarget(); f.SetTarget(m); put(f, hero); m.Free(); put(f, hero) },
		`Sprite: target "map" cannot be drawn into itself`: func(f *Frame) {
			m := newTarget()
			f.SetTarget(m)
			put(f, Sprite{Texture: m.Texture()})
		},
		`uniform "last" of shader "wave": target "map" cannot be drawn into itself`: func(f *Frame) {
			m, s := newTarget(), newShader()
			s.SetTexture("last", m.Texture())
			f.PostProcess(s)
			f.SetTarget(m)
			f.PostProcess(s)
		},
	} {
		f := newFrame()
		draw(f)
		f.SetBlend(99) // only the first is kept
		wantError(t, f.Err(), "render: Frame.", want)
		check(t, restart(f).Err())
	}
}

func TestEmptyThingsDrawNothing(t *testing.T) {
	f := newFrame()
	f.Circle(vec2{}, -3, White)
	f.Ring(vec2{}, 5, 0, White)
	f.Rect(vec2{}, vec2{0, 5}, White)
	f.Line(vec2{}, vec2{5, 5}, 0, White)
	f.Polygon([]vec2{{}, {1, 1}}, White)
	f.Polygon([]vec2{{1, 1}, {1, 1}, {1, 1}}, White)
	f.Text(" \n\t", vec2{}, 12, White)
	f.Text("a", vec2{}, 0, White)
	check(t, f.Err())
	equal(t, "the number of quads", len(f.list().Quads)+len(f.list().Shapes), 0)
}

func TestZeroFrameWorks(t *testing.T) {
	var f Frame
	f.Circle(vec2{}, 3, White)
	f.Text("a\xff", vec2{}, 12, White)
	check(t, f.Err())
	equal(t, "the number of quads", len(f.list().Quads)+len(f.list().Shapes), 3)
}

func TestBatching(t *testing.T) {
	f := newFrame()
	sprites, cube := []Sprite{newSprite("a"), newSprite("b")}, must(NewMesh("cube", Cube()))
	f.SetCamera3D(Camera3D{})
	for range 100 {
		f.Mesh(cube, Material{}, Pose{}, White)
	}
	for i := range 1000 {
		f.SetLayer(i % 2 * (1 + i)) // all of one texture beneath all of the other
		put(f, sprites[i%2])
	}
	var sorter drawlist.Sorter
	equal(t, "the number of batches", len(sorter.Sort(f.list()).Commands), 3)
}

func TestMeasure(t *testing.T) {
	var font Font
	line := font.Measure("Hello", 20)
	equal(t, "two lines", font.Measure("Hi\r\nHello", 20), vec2{line[0], 2 * line[1]})
	equal(t, "twice the size", font.Measure("Hello", 40), line.Mul(2))
	equal(t, "no text", font.Measure("", 20), vec2{0, line[1]})
	equal(t, "a nil font", (*Font)(nil).Measure("Hello", 20), line)
	near(t, "a tab", font.Measure("a\tHello", 20)[0], 40+line[0], 1e-3)
}

func TestGlyphPagesAreBounded(t *testing.T) {
	f := newFrame()
	seen := map[*drawlist.Texture]bool{}
	for r := rune('!'); len(seen) <= glyph.MaxPages+2; r++ {
		restart(f).Text(string(r), vec2{}, 300, White)
		for _, c := range f.list().Commands {
			seen[c.Texture] = true
		}
	}
	for page := range seen {
		if page.Freed() {
			delete(seen, page)
		}
	}
	equal(t, "the number of live pages", len(seen), 3)
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	f := newFrame()
	hero, cube := newSprite("hero"), must(NewMesh("cube", Cube()))
	shader, target := must(NewShader("wave", "", "text")), must(NewTarget(4, 4, TextureOptions{}))
	var pos Smooth[vec2]
	var tint Smooth[Color]
	var place Smooth[Transform]
	line := []byte("a line of text that is too long for Go to convert on the stack: ")
	count := 1_234_567_890
	allocs := testing.AllocsPerRun(100, func() {
		pos.Set(2, vec2{1, 2})
		pos.Shift(pos.Delta(f))
		tint.Set(2, White)
		place.Set(2, Transform{Rotation: aboutZ(1)})
		restart(f).Clear(Black)
		f.SetShutter(180 * Degree)
		f.Moving(Motion{Turn: 1}).Sprite(hero, pos.Ahead(f), hero.Size(), 1, tint.At(f))
		f.Polygon([]vec2{{}, {9, 0}, {0, 9}}, White)
		f.SetTarget(target)
		f.SetCamera3D(Camera3D{})
		f.Mesh(cube, Material{}, f.Pose(&place), White)
		f.SetTarget(nil)
		count++
		shader.Set("tone", 1, float32(count%7), 3)
		f.PostProcess(shader)
		var digits [20]byte
		f.Text(string(strconv.AppendInt(digits[:0], int64(count), 10)), vec2{}, 12, White)
		f.Text(unsafe.String(&line[0], len(line)), f.Font().Measure("AV", 12), 12, White)
	})
	check(t, f.Err())
	equal(t, "the number of allocations", allocs, 0)
}

func BenchmarkEmptyFrame(b *testing.B) {
	f := newFrame()
	for b.Loop() {
		if err := restart(f).Err(); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkSprite is the game's side of one sprite: set, interpolated and drawn.
func BenchmarkSprite(b *testing.B) {
	f, hero := newFrame(), newSprite("hero")
	bodies := make([]struct {
		pos   Smooth[vec2]
		angle Smooth[Angle]
	}, 10_000)
	for i := 0; b.Loop(); i++ {
		body := &bodies[i%len(bodies)]
		if body == &bodies[0] {
			tick := f.Tick + 1
			restart(f).Tick = tick
		}
		body.pos.Set(f.Tick, body.pos.Get().Add(vec2{1, 2}))
		body.angle.Set(f.Tick, body.angle.Get()+0.1)
		f.Sprite(hero, body.pos.At(f), vec2{4, 4}, body.angle.At(f), White)
	}
}
