package opengl_test

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"os"
	"testing"

	"github.com/isotick/isotick/render"
)

var scriptsPicture = flag.String("scripts-picture", "", "write the picture of docs/text.md to this `file`")

func TestScriptsAreWrappedInTheirBoxes(t *testing.T) {
	var fallbacks []*render.Font
	for _, name := range []string{
		"truetype/noto/NotoSans-Regular.ttf", "truetype/noto/NotoSansArabic-Regular.ttf",
		"truetype/noto/NotoSansDevanagari-Regular.ttf", "truetype/noto/NotoSansThai-Regular.ttf",
		"opentype/noto/NotoSansCJK-Regular.ttc",
	} {
		font, err := render.LoadFont(os.DirFS("/usr/share/fonts"), name)
		if err != nil && os.Getenv("CI") == "" {
			t.Skipf("%v: run scripts/deps test", err)
		}
		check(t, err)
		fallbacks = append(fallbacks, font)
	}
	font := fallbacks[0].WithFallbacks(fallbacks[1:]...)
	const size = 22
	panels := []struct {
		text  string
		align float32
	}{
		{"مرحبًا يا Player 2! لقد جمعت 150 قطعة ذهبية في المرحلة (3). اضغط على Enter للمتابعة.", 1},
		{"नमस्ते! आपने तीसरे स्तर में 150 स्वर्ण मुद्राएँ इकट्ठी कीं। आगे बढ़ने के लिए Enter दबाएँ, फिर किताब पढ़िए।", 0},
		{"สวัสดี! คุณเก็บเหรียญทองได้ 150 เหรียญ ที่น้ำตกในด่านที่ 3 กดปุ่ม Enter เพื่อเล่นต่อ", 0},
		{"こんにちは！ステージ3で金貨を150枚集めました。「Enter」キーを押して、冒険を続けましょう。", 0},
	}
	r := newRig(t, 720, 330)
	text := func(f *render.Frame, i int) render.TextBox {
		box := render.TextBox{Pos: vec2{25 + 355*float32(i%2), 20 + 160*float32(i/2)}, Size: vec2{315, 130}, Align: vec2{panels[i].align, 0.5}}
		f.SetFont(font)
		f.TextIn(panels[i].text, box, size, white)
		return box
	}
	for i, panel := range panels {
		var box render.TextBox
		ink := r.draw(func(f *render.Frame) { box = text(f, i) }).blob().bounds
		pos, extent := font.MeasureIn(panel.text, box, size)
		if !font.Has(panel.text) || extent[0] > box.Size[0] || extent[1] < 3*size {
			t.Errorf("%s measures %v, or has a character missing", panel.text, extent)
		}
		end := pos.Add(extent)
		want := image.Rect(int(pos[0]), int(pos[1]), int(end[0]), int(end[1]))
		if !ink.In(want.Inset(-size/4)) || !want.Inset(size).In(ink) {
			t.Errorf("%s covers %v, but measures %v", panel.text, ink, want)
		}
	}
	if *scriptsPicture != "" {
		var file bytes.Buffer
		check(t, png.Encode(&file, r.draw(func(f *render.Frame) {
			f.Clear(render.RGB(0x10131f))
			for i := range panels {
				f.SetLayer(1)
				box := text(f, i)
				f.SetLayer(0)
				f.RoundRect(box.Pos.Sub(vec2{12, 8}), box.Size.Add(vec2{24, 16}), 8, render.RGB(0x262c48))
			}
		})))
		check(t, os.WriteFile(*scriptsPicture, file.Bytes(), 0o644))
	}
}
