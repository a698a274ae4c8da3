package opengl_test

import (
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

const invert = "vec4 fragment(Fragment f) { vec4 c = standard(f); return vec4(c.a - c.rgb, c.a); }"

func fillWith(s *render.Shader) func(*render.Frame) {
	return func(f *render.Frame) {
		f.SetShader(s)
		f.Rect(vec2{}, f.Size(), white)
	}
}

func TestOneShaderForEveryKindOfDrawing(t *testing.T) {
	r := newRig(t, 100, 100)
	s := r.shader(
		"uniform vec3 offset; out float echo; void vertex(inout Vertex v) { v.position += offset; echo = 1.0; }",
		"in float echo; vec4 fragment(Fragment f) { return standard(f).gbra * echo; }")
	sprite, card := r.solid(green), r.card(2)
	p := r.draw(func(f *render.Frame) {
		f.SetShader(s)
		s.Set("offset", 0, 50, 0)
		f.Sprite(sprite, vec2{}, vec2{10, 10}, 0, white)
		f.Circle(vec2{25, 5}, 5, green)
		f.Text("█", vec2{80, 0}, 20, green)
		s.Set("offset", 0, 3, 0)
		f.SetCamera3D(front())
		f.Mesh(card, unlit, render.Pose{}, green)
		f.SetShader(nil)
		f.Sprite(sprite, vec2{}, vec2{10, 10}, 0, white)
	})
	for _, at := range []image.Point{{5, 55}, {25, 55}, {86, 62}, {50, 20}} {
		p.want(at.X, at.Y, red)
	}
	p.want(5, 5, green)
}

func TestTheManualsShaderWorks(t *testing.T) {
	r := newRig(t, 32, 32)
	blocks := regexp.MustCompile("(?s)```glsl\\s(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile("../../docs/shaders.md"))(t)), -1)
	if len(blocks) != 2 {
		t.Fatalf("the manual has %d blocks of GLSL, want a fragment and then a vertex part", len(blocks))
	}
	s := r.shader(blocks[1][1], blocks[0][1])
	s.Set("strength", 0.5)
	r.draw(func(f *render.Frame) {
		f.SetShader(s)
		f.Rect(vec2{}, f.Size(), red)
	}).want(16, 16, render.RGB(0xff8080))
}

func TestUniforms(t *testing.T) {
	r := newRig(t, 32, 16)
	s := r.shader("", `
		uniform float level, unused;
		uniform ivec2 pair;
		uniform uint count;
		uniform bool on;
		uniform mat4 matrix;
		uniform vec2 list[3];
		uniform sampler2D map, unset;
		vec4 fragment(Fragment f) {
			bool right = pair == ivec2(-3, 4) && count == 7u && on && matrix[3].y == 2.0 && list[1].y == 4.0 && screenSize == vec2(32, 16);
			return right ? vec4(level * texture(map, f.uv).rgb, 1) * texture(unset, f.uv) * standard(f) : vec4(0);
		}`)
	matrix := mgl32.Translate3D(1, 2, 3)
	s.Set("unused", 1)
	s.Set("pair", -3, 4)
	s.Set("count", 7)
	s.Set("on", 1)
	s.Set("matrix", matrix[:]...)
	s.Set("list", 1, 2, 3, 4, 5, 6)
	s.SetTexture("map", r.quarters(nearest))
	sprite := r.solid(white)
	p := r.draw(func(f *render.Frame) {
		f.SetShader(s)
		s.Set("level", 1)
		f.Sprite(sprite, vec2{}, vec2{16, 16}, 0, white)
		s.Set("level", 0.5) // for later calls only
		f.Sprite(sprite, vec2{16, 0}, vec2{16, 16}, 0, white)
	})
	p.wantQuarters(image.Rect(0, 0, 16, 16), red, green, blue, white)
	p.want(28, 12, grey)
}

func TestShaderMistakes(t *testing.T) {
	r := newRig(t, 8, 8)
	const plain = "uniform vec3 tone; uniform sampler2D map; vec4 fragment(Fragment f) { return vec4(tone, 1) * texture(map, f.uv); }"
	for _, c := range []struct {
		vertex, fragment string
		set              func(s *render.Shader)
		want             string
	}{
		{fragment: "vec4 fragment(Fragment f) {\n\n\treturn nothing;\n}", want: "test.frag:3:"},
		{fragment: "\ufeff#version 410 core\r\n// é\r\nvec4 fragment(Fragment f) {\r\n\treturn vec4(1)\r\n}", want: "test.frag:5:"},
		{vertex: "\nvoid vertex(inout Vertex v) { v.size = 1; }", want: "test.vert:2:"},
		{fragment: "vec4 misnamed(Fragment f) { return vec4(1); }", want: `shader "test"`},
		{fragment: "uniform samplerCube sky; vec4 fragment(Fragment f) { return texture(sky, f.normal); }", want: `"sky" has a type`},
		{fragment: plain, set: func(s *render.Shader) { s.Set("ton", 1, 1, 1) }, want: `no uniform "ton"`},
		{fragment: plain, set: func(s *render.Shader) { s.Set("tone", 1, 1) }, want: `"tone" takes 3 numbers, and was given 2`},
		{fragment: plain, set: func(s *render.Shader) { s.Set("tone", 1, 1, 1, 1, 1, 1) }, want: `"tone" takes 3 numbers, and was given 6`},
		{fragment: plain, set: func(s *render.Shader) { s.Set("map", 1) }, want: `"map" is a texture`},
		{fragment: plain, set: func(s *render.Shader) { s.SetTexture("tone", r.solid(red).Texture) }, want: `"tone" takes 3 numbers`},
	} {
		s := r.shader(c.vertex, c.fragment)
		if c.set != nil {
			c.set(s)
		}
		for range 2 {
			if err := r.render(fillWith(s)); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("the error is %q, want one line with %q", err, c.want)
			}
		}
		r.draw(fillWith(nil)).want(4, 4, white)
	}
}

func TestReloadOnSave(t *testing.T) {
	r := newRig(t, 8, 8)
	dir := t.TempDir()
	path := filepath.Join(dir, "paint.frag")
	paint := func(color string) []byte {
		return []byte("uniform float level;\nvec4 fragment(Fragment f) {\n\treturn vec4(level * vec3(" + color + "), 1);\n}\n")
	}
	check(t, os.WriteFile(path, paint("1, 0, 0"), 0o600))
	s := must(render.LoadShader(os.DirFS(dir), "", "paint.frag"))(t)
	defer s.Free()
	s.Set("level", 1)
	reports := make(chan error, 100)
	check(t, s.Watch(dir, func(err error) { reports <- err }))
	until := func(what string, done func(picture) bool) picture {
		t.Helper()
		for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if p := r.draw(fillWith(s)); done(p) {
				return p
			}
		}
		t.Fatal("timed out waiting for", what)
		return picture{}
	}
	reported := func(text string) func(picture) bool {
		return func(picture) bool { return len(reports) > 0 && strings.Contains((<-reports).Error(), text) }
	}
	r.draw(fillWith(s)).want(4, 4, red)

	check(t, os.WriteFile(path, paint("0, 1, 0"), 0o600))
	until("an edit", func(p picture) bool { return p.RGBAAt(4, 4).G == 255 }).want(4, 4, green)

	check(t, os.WriteFile(path, paint("0, 0, oops"), 0o600))
	until("a broken edit's report", reported("paint.frag:3:")).want(4, 4, green)
	r.draw(func(f *render.Frame) { // a kind of drawing that had no program yet
		f.SetShader(s)
		f.Sprite(r.solid(white), vec2{}, f.Size(), 0, white)
	}).want(4, 4, green)
	if len(reports) > 0 {
		t.Errorf("the edit was reported again: %v", <-reports)
	}

	check(t, os.Remove(path))
	until("a missing file's report", reported("paint.frag")).want(4, 4, green)

	check(t, os.WriteFile(path+"~", paint("0, 0, 1"), 0o600))
	check(t, os.Rename(path+"~", path))
	until("a save by renaming", func(p picture) bool { return p.RGBAAt(4, 4).B == 255 }).want(4, 4, blue)

	check(t, os.RemoveAll(dir))
	check(t, os.Mkdir(dir, 0o700))
	check(t, os.WriteFile(path, paint("1, 0, 0"), 0o600))
	until("a new folder", func(p picture) bool { return p.RGBAAt(4, 4).R == 255 }).want(4, 4, red)
}

func TestShaderTimeStaysFine(t *testing.T) {
	r := newRig(t, 8, 8)
	// Red goes round once in 10 ms, so one of its levels is 39 µs.
	s := r.shader("", "vec4 fragment(Fragment f) { return vec4(cycle(0.01), cycle(2.5), cycle(3600.0), 1); }")
	for _, hours := range []timing.Tick{0, 24, 24 * 3650} {
		for frame := range 5 {
			r.moment.Tick, r.moment.Alpha = 51+50*3600*hours, 0.3+0.01*float32(frame)
			into := 1006*time.Millisecond + time.Duration(frame)*200*time.Microsecond
			phase := func(period time.Duration) float32 { return float32(into%period) / float32(period) }
			r.draw(fillWith(s)).want(4, 4, render.Color{R: phase(10 * time.Millisecond), G: phase(2500 * time.Millisecond), A: 1})
		}
	}
}

func TestPostProcess(t *testing.T) {
	r := newRig(t, 64, 32)
	r.viewport = render.Screen{Width: 2, Height: 2}.Fit(image.Pt(64, 32), image.Pt(64, 32))
	screen := image.Rect(16, 0, 48, 32)
	q := render.Sprite{Texture: r.quarters(nearest)}
	inverted := r.shader("", invert)
	topRow := r.shader("", "vec4 fragment(Fragment f) { return texel(vec2(f.position.x / screenSize.x, f.uv.y / 2.0)); }")
	cyan, magenta := render.RGB(0x00ffff), render.RGB(0xff00ff)

	p := r.draw(func(f *render.Frame) {
		f.SetCamera(render.Camera{Center: vec2{101, 101}})
		f.PostProcess(inverted) // applies to all of its layer
		f.PostProcess(topRow)
		f.Sprite(q, vec2{100, 100}, vec2{2, 2}, 0, white)
		f.SetLayer(1)
		f.Rect(vec2{101, 101}, vec2{1, 1}, red)
		f.BeginOverlay(r.moment)
		f.Rect(vec2{}, vec2{4, 4}, green)
	})
	p.wantQuarters(screen, cyan, magenta, cyan, red)
	p.want(2, 2, green)
	p.want(8, 16, black)

	target := must(render.NewTarget(8, 8, nearest))(t)
	r.draw(func(f *render.Frame) {
		f.SetTarget(target)
		f.Sprite(q, vec2{}, f.Size(), 0, white)
		f.PostProcess(topRow)
		f.SetTarget(nil)
		f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
	}).wantQuarters(screen, red, green, red, green)
}

func TestTargets(t *testing.T) {
	r := newRig(t, 32, 32)
	first, second := must(render.NewTarget(20, 20, nearest))(t), must(render.NewTarget(10, 10, render.TextureOptions{Filter: render.FilterMipmap}))(t)
	card := r.card(5)
	show := func(f *render.Frame, target *render.Target) {
		f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
	}
	p := r.draw(func(f *render.Frame) {
		f.Clear(blue)
		show(f, second) // targets are drawn before the screen
		f.SetTarget(first)
		f.Rect(vec2{}, vec2{10, 10}, red.Fade(0.5))
		f.SetCamera3D(front())
		f.Mesh(card, unlit, at(2.5, 2.5, 0), green)
		f.SetTarget(second)
		show(f, first)
	})
	p.wantQuarters(p.Rect, render.RGB(0x800080), green, blue, blue)

	r.draw(func(f *render.Frame) {
		f.SetTarget(first)
		f.Rect(vec2{0, 10}, vec2{10, 10}, white) // over what it held
		f.SetTarget(nil)
		show(f, first)
	}).wantQuarters(p.Rect, render.RGB(0x800000), green, white, black)
}
