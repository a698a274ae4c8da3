package render_test

import (
	"fmt"
	"image"
	"log"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

func ExampleSmooth() {
	var x render.Smooth[float32]
	x.Set(1, 100) // in step 1
	x.Set(2, 110) // in step 2

	f := &render.Frame{Moment: render.Moment{Tick: 2, Alpha: 0.25}}
	fmt.Println(x.Get(), x.At(f), x.Ahead(f), x.Delta(f)) // 110 102.5 112.5 10
	// Output: 110 102.5 112.5 10
}

func ExampleSmooth_Shift() {
	const width = 640
	var x render.Smooth[float32]
	x.Set(1, 635)
	x.Set(2, 645)
	if x.Get() >= width {
		x.Shift(-width)
	}
	fmt.Println(x.At(&render.Frame{Moment: render.Moment{Tick: 2, Alpha: 0.75}}))
	// Output: 2.5
}

func ExampleScreen() {
	screen := render.Screen{Width: 320, Height: 180, Scaling: render.ScaleInteger}
	viewport := screen.Fit(image.Pt(1000, 700), image.Pt(1000, 700))
	fmt.Println(viewport.Size(), viewport.FromWindow(mgl32.Vec2{500, 350}))
	// Output: [320 180] [160 90]
}

func ExampleFrame_Sprite() {
	atlas, err := render.LoadTexture(os.DirFS("art"), "atlas.png", render.TextureOptions{Filter: render.FilterPixelArt})
	if err != nil {
		log.Fatal(err)
	}
	hero := render.Sprite{Texture: atlas, Region: image.Rect(16, 0, 32, 24), Origin: mgl32.Vec2{0.5, 1}}

	var feet, center render.Smooth[mgl32.Vec2]
	draw := func(f *render.Frame) {
		f.SetCamera(render.Camera{Center: center.At(f), Zoom: 2})
		f.Sprite(hero, feet.At(f), hero.Size(), 0, render.White)
		f.ResetCamera()
		f.Text("3 lives", mgl32.Vec2{8, 8}, 16, render.White)
	}
	draw(new(render.Frame))
}

func ExampleFont_Measure() {
	f := new(render.Frame)
	size := f.Font().Measure("Game over", 48)
	f.Text("Game over", f.Size().Sub(size).Mul(0.5), 48, render.White)
	fmt.Printf("%.0f\n", size)
	// Output: [237 55]
}

func ExampleFrame_Moving() {
	var ball, center render.Smooth[mgl32.Vec2]
	f := new(render.Frame)

	f.SetShutter(180 * render.Degree)
	f.Moving(render.Motion{Move: center.Delta(f)}).SetCamera(render.Camera{Center: center.At(f)})
	f.Moving(render.Motion{Move: ball.Delta(f)}).Circle(ball.At(f), 8, render.White)

	fmt.Println(f.Err())
	// Output: <nil>
}

func ExampleFrame_Mesh() {
	ball, err := render.NewMesh("ball", render.Sphere(32))
	if err != nil {
		log.Fatal(err)
	}
	up := mgl32.Vec3{0, 1, 0}
	var arm render.Smooth[render.Transform] // steps turn it
	arm.Set(1, render.Transform{})
	arm.Set(2, render.Transform{Rotation: mgl32.QuatRotate(mgl32.DegToRad(90), up)})
	f := &render.Frame{Moment: render.Moment{Tick: 2, Alpha: 0.5}}

	f.SetCamera3D(render.Camera3D{Pose: render.LookAt(mgl32.Vec3{0, 4, 9}, mgl32.Vec3{}, up).Pose(), Samples: 4})
	f.SetLight(render.Light{Direction: mgl32.Vec3{1, -2, -1}, Color: render.White, Ambient: render.RGB(0x404858)})
	moon := f.Pose(&arm).Child(render.Transform{Position: mgl32.Vec3{3, 0, 0}}.Pose())
	f.Mesh(ball, render.Material{Gloss: 0.4}, moon, render.RGB(0xc8c8d0))

	fmt.Printf("%.2f, still %.2f from the middle\n", moon.Position(), moon.Position().Len())
	// Output: [2.12 0.00 -2.12], still 3.00 from the middle
}

func ExampleShader_Watch() {
	flash, err := render.LoadShader(os.DirFS("art"), "", "flash.frag")
	if err != nil {
		log.Fatal(err)
	}
	if err := flash.Watch("art", nil); err != nil { // during development
		log.Fatal(err)
	}

	draw := func(f *render.Frame) {
		flash.Set("strength", 0.8)
		f.SetShader(flash)
		f.Circle(mgl32.Vec2{100, 100}, 40, render.RGB(0xff4040))
		f.SetShader(nil)
	}
	draw(new(render.Frame))
}

func ExampleFrame_PostProcess() {
	vignette, err := render.NewShader("vignette", "", `
		vec4 fragment(Fragment f) {
			float shade = 1.0 - smoothstep(0.3, 0.8, distance(f.uv, vec2(0.5)));
			return vec4(texel(f.uv).rgb * shade, 1.0);
		}`)
	if err != nil {
		log.Fatal(err)
	}
	f := new(render.Frame)

	f.PostProcess(vignette) // over layer 0 and below
	f.SetLayer(1)
	f.Text("not darkened", mgl32.Vec2{8, 8}, 16, render.White)

	fmt.Println(f.Err())
	// Output: <nil>
}

func ExampleTarget() {
	minimap, err := render.NewTarget(128, 128, render.TextureOptions{Name: "minimap"})
	if err != nil {
		log.Fatal(err)
	}
	f := new(render.Frame)

	f.SetTarget(minimap)
	f.Clear(render.Black.Fade(0.6))
	f.Circle(f.Size().Mul(0.5), 3, render.White)
	f.SetTarget(nil)
	f.Sprite(render.Sprite{Texture: minimap.Texture()}, mgl32.Vec2{8, 8}, mgl32.Vec2{128, 128}, 0, render.White)

	minimap.Free()
	f.SetTarget(minimap)
	fmt.Println(f.Err())
	// Output: render: Frame.SetTarget: target "minimap" was freed
}

func ExampleFrame_PushClip() {
	f, rows, scroll := new(render.Frame), []string{"Volume", "Controls"}, float32(12)
	panel, size := mgl32.Vec2{40, 40}, mgl32.Vec2{200, 120}

	f.PushClip(panel, size)
	for i, row := range rows {
		f.Text(row, panel.Add(mgl32.Vec2{0, 24*float32(i) - scroll}), 16, render.White)
	}
	f.PopClip()

	fmt.Println(f.Err())
	// Output: <nil>
}

func ExampleFrame_Triangles() {
	f := new(render.Frame)

	dusk, night := render.RGB(0xff8844), render.RGB(0x101040)
	f.Triangles(nil, []render.Vertex{
		{Pos: mgl32.Vec2{0, 0}, Color: night}, {Pos: mgl32.Vec2{320, 0}, Color: night},
		{Pos: mgl32.Vec2{320, 180}, Color: dusk}, {Pos: mgl32.Vec2{0, 180}, Color: dusk},
	}, []uint32{0, 1, 2, 0, 2, 3})

	fmt.Println(f.Err())
	// Output: <nil>
}

func ExampleFrame_TextIn() {
	f, speech := new(render.Frame), "The bridge is out. Find another way across the river."

	box := render.TextBox{Pos: mgl32.Vec2{20, 20}, Size: mgl32.Vec2{200, 100}, Align: mgl32.Vec2{0.5, 0.5}}
	pos, extent := f.Font().MeasureIn(speech, box, 16)
	f.Rect(pos, extent, render.Black)
	f.TextIn(speech, box, 16, render.White)

	fmt.Printf("%.0f lines\n", extent[1]/f.Font().Measure("", 16)[1])
	// Output: 3 lines
}

// A step makes its camera from the game's state. The camera of Draw depends on
// when the frame fell, so a step that used it would not replay.
func ExampleCamera_ToWorld() {
	var center render.Smooth[mgl32.Vec2]
	center.Set(1, mgl32.Vec2{0, 0})
	center.Set(2, mgl32.Vec2{10, 0})
	cursor, size := mgl32.Vec2{420, 180}, mgl32.Vec2{640, 360}
	f := &render.Frame{Moment: render.Moment{Tick: 2, Alpha: 0.3}}

	cameraAt := func(center mgl32.Vec2) render.Camera { return render.Camera{Center: center, Zoom: 2} }

	aim := cameraAt(center.Get()).ToWorld(cursor, size) // in Step, with t.Input.Cursor() and t.Size
	f.SetCamera(cameraAt(center.At(f)))                 // in Draw

	fmt.Println(aim)
	// Output: [60 0]
}
