package render_test

import (
	"fmt"
	"log"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

func ExampleFont_WithFallbacks() {
	f, assets := new(render.Frame), os.DirFS("fonts")

	// In Start:
	var fonts []*render.Font
	for _, name := range []string{"NotoSans-Regular.ttf", "NotoSansArabic-Regular.ttf", "NotoSansCJK-Regular.ttc"} {
		font, err := render.LoadFont(assets, name)
		if err != nil {
			log.Fatal(err)
		}
		fonts = append(fonts, font)
	}
	font := fonts[0].WithFallbacks(fonts[1:]...)

	// In Draw:
	f.SetFont(font)
	f.Text("Hello, こんにちは", mgl32.Vec2{20, 20}, 22, render.White)
}

func ExampleLoadFontWith() {
	assets := os.DirFS("fonts")

	bold, err := render.LoadFontWith(assets, "Inter.ttf", render.FontOptions{Axes: map[string]float32{"wght": 700}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bold.Measure("Game over", 48))
}

func ExampleFont_Has() {
	var builtIn render.Font
	fmt.Println(builtIn.Has("Привет"), builtIn.Has("こんにちは"))
	// Output: true false
}
