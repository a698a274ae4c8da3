package opengl_test

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render"
)

func always() bool { return true }
func never() bool  { return false }

// prepare calls Prepare at the start of a frame, as the loop does.
func (r *rig) prepare(hasTime func() bool) {
	r.Helper()
	r.frame.Begin(r.viewport)
	r.renderer.Prepare(&r.frame, hasTime)
	check(r, r.renderer.Err())
}

func (r *rig) isPrepared() bool {
	made, ready := r.renderer.Progress()
	return ready >= made
}

// newPreparedRig has prepared the standard shaders. What other tests have dropped
// is collected first, so that it need not be prepared too.
func newPreparedRig(t *testing.T, width, height int) *rig {
	t.Helper()
	runtime.GC()
	r := newRig(t, width, height)
	r.prepare(always)
	if !r.isPrepared() {
		t.Fatal("Prepare had all the time, and has not finished")
	}
	return r
}

// wantReady draws a frame, which must compile and upload nothing.
func (r *rig) wantReady(what string, draw func(f *render.Frame)) {
	r.Helper()
	check(r, r.render(draw))
	if d := r.frame.Delays(); d.Compile != 0 || d.Upload != 0 {
		r.Errorf("%s was not ready: %+v", what, d)
	}
}

func noise(seed uint64, width, height int) *image.RGBA {
	img, random := image.NewRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(seed, 1))
	for i := range img.Pix {
		if img.Pix[i] = byte(random.Uint32()); i%4 == 3 {
			img.Pix[i] = 255
		}
	}
	return img
}

func lookAtOrigin(f *render.Frame) {
	f.SetCamera3D(render.Camera3D{Pose: render.Transform{Position: vec3{0, 0, 3}}.Pose()})
}

func TestWhatWasMadeIsReadyWhenFirstDrawn(t *testing.T) {
	r := newPreparedRig(t, 40, 30)
	cube, target := r.mesh(render.Cube()), must(render.NewTarget(20, 20, render.TextureOptions{}))(r)
	textures := []*render.Texture{
		must(render.NewTexture(noise(1, 20, 20), render.TextureOptions{Filter: render.FilterMipmap, Repeat: true}))(r),
		r.texture(render.TextureOptions{Filter: render.FilterPixelArt}, []render.Color{red, {}}),
	}
	r.prepare(always)
	r.draw(func(f *render.Frame) { f.Text("a", vec2{}, 12, white) })
	if d := r.frame.Delays(); d.Compile != 0 {
		t.Errorf("text was not ready: %+v", d)
	}
	for name, canvas := range map[string]*render.Target{"the screen": nil, "a target": target} {
		r.wantReady("2D on "+name, func(f *render.Frame) {
			f.SetTarget(canvas)
			f.Rect(vec2{0.3, 0}, vec2{5, 5}, red)
			f.Rect(vec2{5.3, 0}, vec2{5, 5}, red)
			f.Text("a", vec2{}, 12, white)
			f.Triangles(nil, make([]render.Vertex, 3), nil)
			for _, texture := range textures {
				f.Triangles(texture, make([]render.Vertex, 3), nil)
			}
			for _, blend := range []render.Blend{render.BlendAlpha, render.BlendAdd} {
				f.SetBlend(blend)
				f.Circle(vec2{9, 9}, 4, red)
				for _, region := range []image.Rectangle{{}, image.Rect(0, 0, 1, 1)} {
					for _, texture := range textures {
						f.Sprite(render.Sprite{Texture: texture, Region: region}, vec2{}, vec2{4, 4}, 0, white)
					}
				}
			}
		})
	}
	for range 700 { // Buffers that are not used are let go after 600 frames.
		check(t, r.render(func(*render.Frame) {}))
	}
	r.wantReady("3D", func(f *render.Frame) {
		lookAtOrigin(f)
		for _, texture := range append(textures, nil, target.Texture()) {
			f.Mesh(cube, render.Material{Texture: texture}, render.Pose{}, white)
			f.Mesh(cube, render.Material{Texture: texture, Unlit: true}, render.Pose{}, white)
		}
	})
}

// A driver draws a texture that lacks its mipmaps with another shader, so that would warm nothing up.
func TestAWarmUpsTextureHasItsMipmaps(t *testing.T) {
	r := newPreparedRig(t, 40, 30)
	defer must(render.NewTexture(noise(1, 20, 20), render.TextureOptions{Filter: render.FilterMipmap}))(r).Free()
	warmUps := 0
	r.prepare(func() bool { // What a warm-up has just drawn is still bound.
		var filter, width, halved int32
		gl.GetTexParameteriv(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, &filter)
		gl.GetTexLevelParameteriv(gl.TEXTURE_2D, 0, gl.TEXTURE_WIDTH, &width)
		gl.GetTexLevelParameteriv(gl.TEXTURE_2D, 1, gl.TEXTURE_WIDTH, &halved)
		if filter == gl.LINEAR_MIPMAP_LINEAR && width < 20 {
			if warmUps++; halved == 0 {
				t.Errorf("warm-up %d has no mipmaps", warmUps)
			}
		}
		return true
	})
	if warmUps == 0 {
		t.Error("no warm-up was seen")
	}
}

func TestDelaysTellOfWhatWasNotReady(t *testing.T) {
	r := newRig(t, 8, 8)
	sprite := func(s render.Sprite) func(*render.Frame) {
		return func(f *render.Frame) { f.Sprite(s, vec2{}, f.Size(), 0, white) }
	}
	r.draw(sprite(r.solid(red)))
	if d := r.frame.Delays(); d.Compile == 0 || d.Upload == 0 {
		t.Errorf("the first sprite: %+v", d)
	}
	second := r.solid(green)
	r.draw(sprite(second))
	if d := r.frame.Delays(); d.Compile != 0 || d.Upload == 0 {
		t.Errorf("a second texture: %+v", d)
	}
	r.wantReady("the same again", sprite(second))
}

func TestLargeResourcesGoInSlices(t *testing.T) {
	r := newPreparedRig(t, 512, 512)
	img := noise(2, 512, 512)
	texture := must(render.NewTexture(img, render.TextureOptions{}))(r)
	geometry := render.Plane()
	geometry.Positions, geometry.Normals, geometry.UVs = append(make([]vec3, 20_000), geometry.Positions...), nil, nil
	for i := range geometry.Indices {
		geometry.Indices[i] += 20_000
	}
	plane := r.mesh(geometry)
	uploads := 0
	for ; !r.isPrepared(); r.draw(func(*render.Frame) {}) {
		if r.prepare(never); r.frame.Delays().Upload > 0 {
			uploads++
		}
	}
	if uploads < 8 { // 1 MiB and 0.7 MiB
		t.Errorf("they were uploaded in %d frames", uploads)
	}
	r.wantReady("the texture", func(f *render.Frame) { f.Sprite(render.Sprite{Texture: texture}, vec2{}, f.Size(), 0, white) })
	if worst := r.picture().difference(picture{img, t}); worst > 0 {
		t.Errorf("the texture is out by %d", worst)
	}
	r.wantReady("the mesh", func(f *render.Frame) {
		f.SetCamera3D(render.Camera3D{Pose: render.LookAt(vec3{0, 2, 1}, vec3{}, vec3{0, 1, 0}).Pose()})
		f.Mesh(plane, render.Material{Unlit: true}, render.Pose{}, red)
	})
	r.picture().want(256, 256, red)
}

// Writes, slices and draws come in any order, and a draw always shows the latest pixels.
func TestASliceNeverLeavesStalePixels(t *testing.T) {
	r := newPreparedRig(t, 301, 403)
	random := rand.New(rand.NewPCG(3, 3))
	for _, filter := range []render.Filter{render.FilterLinear, render.FilterMipmap} {
		img, options := noise(4, 301, 403), render.TextureOptions{Filter: filter}
		texture := must(render.NewTexture(img, options))(r)
		for step := range 120 {
			switch random.IntN(5) {
			case 0, 1:
				r.prepare(never)
			case 2, 3:
				at := image.Pt(random.IntN(301), random.IntN(403)>>random.IntN(6))
				patch := noise(random.Uint64(), 1+random.IntN(301-at.X), 1+random.IntN(403-at.Y))
				draw.Draw(img, patch.Rect.Add(at), patch, image.Point{}, draw.Src)
				check(t, texture.Write(patch, at))
			default:
				size := vec2{301, 403}.Mul(1 / float32(int(1)<<random.IntN(5)))
				show := func(texture *render.Texture) picture {
					return r.draw(func(f *render.Frame) { f.Sprite(render.Sprite{Texture: texture}, vec2{}, size, 0, white) })
				}
				fresh := must(render.NewTexture(img, options))(r)
				if worst := show(texture).difference(show(fresh)); worst > 0 {
					t.Fatalf("filter %d, step %d: the texture is out by %d", filter, step, worst)
				}
				fresh.Free()
			}
		}
	}
}

// Under the race detector, this also shows that a job may write while it is being copied.
func TestAJobMayWriteWhileItsTextureIsPrepared(t *testing.T) {
	r := newPreparedRig(t, 8, 8)
	texture, done := must(render.NewTexture(noise(5, 512, 512), render.TextureOptions{}))(r), make(chan error)
	go func() {
		row := image.NewRGBA(image.Rect(0, 0, 512, 4))
		draw.Draw(row, row.Rect, image.NewUniform(color.RGBA{0, 255, 0, 255}), image.Point{}, draw.Src)
		for y := 0; y < 512; y += 4 {
			if err := texture.Write(row, image.Pt(0, y)); err != nil {
				done <- err
			}
			time.Sleep(100 * time.Microsecond)
		}
		close(done)
	}()
	for running := true; running || !r.isPrepared(); r.prepare(never) {
		select {
		case err := <-done:
			check(t, err)
			running = false
		default:
		}
	}
	r.wantReady("the texture", func(f *render.Frame) { f.Sprite(render.Sprite{Texture: texture}, vec2{}, f.Size(), 0, white) })
	r.picture().wantQuarters(image.Rect(0, 0, 8, 8), green, green, green, green)
}

func TestATextureThatKeepsChangingHoldsNothingUp(t *testing.T) {
	r := newPreparedRig(t, 8, 8)
	img := noise(6, 512, 512)
	video, later := must(render.NewTexture(img, render.TextureOptions{}))(r), r.solid(red)
	wanted, _ := r.renderer.Progress()
	for frames, ready := 0, uint64(0); ready < wanted; _, ready = r.renderer.Progress() {
		if frames++; frames > 100 {
			t.Fatal("the later texture is still waiting")
		}
		r.prepare(never)
		check(t, video.Write(img, image.Point{}))
	}
	r.wantReady("the later texture", func(f *render.Frame) { f.Sprite(later, vec2{}, f.Size(), 0, white) })
}

func TestARehearsalIsUnseenAndMakesADrawReady(t *testing.T) {
	r := newRig(t, 32, 32)
	tint := r.shader("", "vec4 fragment(Fragment f) { return standard(f).gbra; }")
	cube, target := r.mesh(render.Cube()), must(render.NewTarget(8, 8, render.TextureOptions{}))(r)
	var speed float32 // Nothing moves on a loading screen.
	effects := func(f *render.Frame) {
		f.SetTarget(target)
		f.Clear(blue)
		f.SetTarget(nil)
		f.Clear(blue)
		f.SetShutter(360 * render.Degree)
		f.Moving(render.Motion{Move: vec2{speed, 0}}).Circle(vec2{16, 16}, 9, white)
		f.Moving(render.Motion{Move: vec2{speed, 0}}).Polygon([]vec2{{0, 0}, {9, 0}, {0, 9}}, white)
		eye := f.PoseSince(render.Transform{Position: vec3{speed, 0, 3}}, render.Transform{Position: vec3{0, 0, 3}})
		f.SetCamera3D(render.Camera3D{Pose: eye, Samples: 4})
		f.Mesh(cube, render.Material{}, render.Pose{}, white.Fade(0.5))
		f.SetCamera(render.Camera{Rotation: 1})
		f.PushClip(vec2{-9, -9}, vec2{18, 18})
		f.SetBlend(render.BlendMultiply)
		f.SetShader(tint)
		f.Rect(vec2{-20, -20}, vec2{40, 40}, red)
		f.PostProcess(tint)
	}
	scene := func(between func(f *render.Frame)) picture {
		return r.draw(func(f *render.Frame) {
			f.SetTarget(target)
			f.Rect(vec2{}, vec2{4, 8}, green)
			between(f)
			f.SetLayer(-1)
			f.Rect(vec2{}, vec2{6, 8}, red)
			f.SetTarget(nil)
			f.PushClip(vec2{}, vec2{24, 24})
			between(f)
			f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
			f.PopClip()
		})
	}
	plain := scene(func(*render.Frame) {})
	if worst := plain.difference(scene(func(f *render.Frame) { f.Rehearse(effects) })); worst > 0 {
		t.Errorf("the rehearsal changed the picture by %d", worst)
	}
	if r.frame.Delays().Compile == 0 {
		t.Error("the rehearsal compiled nothing")
	}
	for range 700 {
		check(t, r.render(func(*render.Frame) {}))
	}
	r.wantReady("what was rehearsed, at rest", effects)
	speed = 5
	r.wantReady("what was rehearsed, in motion", effects)
}

func TestPrepareAllocatesNothingInASteadyFrame(t *testing.T) {
	r := newPreparedRig(t, 8, 8)
	if n := testing.AllocsPerRun(20, func() { r.renderer.Prepare(&r.frame, always); r.renderer.Progress() }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
