package exporttest_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform/desktop/desktoptest"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// The actor's script, in ticks at 60 Hz.
const (
	slowFrom, slowTo = 20, 30 // at half speed
	freezeAt         = 40     // for a tenth of a second
	firstBeep        = 10
	lastBeep         = 50
	lastTick         = 60
	pixelsInAStep    = 4
)

// actor crosses the screen, and plays the script.
type actor struct {
	x       render.Smooth[float32]
	beep    *audio.Sound // nil for a game with no sound
	shutter render.Angle
}

// Update asks for pacing and a size that an export must ignore.
func (a *actor) Update(u *engine.Update) {
	if u.Replaying {
		u.Settings.FrameCap, u.Settings.Cadence, u.Settings.NoVsync, u.Settings.Paused = timing.Hz(20), 2, false, true
		u.Settings.MinSize = image.Pt(50, 50)
		u.Fail(u.SetWindowSize(image.Pt(400, 80)))
	}
}

func (a *actor) Start(t *engine.Tick) error {
	a.x.Set(t.N, 0)
	return nil
}

func (a *actor) Step(t *engine.Tick) {
	a.x.Set(t.N, pixelsInAStep*float32(t.N))
	switch t.N {
	case slowFrom:
		t.SetSpeed(timing.Speed{Num: 1, Den: 2})
	case slowTo:
		t.SetSpeed(timing.Speed{})
	case freezeAt:
		t.Freeze(100 * time.Millisecond)
	case firstBeep, lastBeep:
		if a.beep != nil {
			a.beep.Play(t)
		}
	case lastTick:
		t.Quit()
	}
}

func (a *actor) Hash(h *engine.Hash) { h.Float32(a.x.Get()) }

func (a *actor) Draw(f *render.Frame) {
	f.SetShutter(a.shutter)
	f.Moving(render.Motion{Move: mgl32.Vec2{a.x.Delta(f), 0}}).Rect(mgl32.Vec2{16 + a.x.At(f), 0}, mgl32.Vec2{8, 4}, render.White)
}

// steady is a source of that many samples at half of full scale.
type steady int

func (s *steady) Stream(samples [][2]float64) (int, bool) {
	n := min(len(samples), int(*s))
	for i := range n {
		samples[i] = [2]float64{0.5, 0.5}
	}
	*s -= steady(n)
	return n, n > 0
}

func (*steady) Err() error { return nil }

// take is an export that has been read back.
type take struct {
	files    [][]byte
	pictures []*image.RGBA
	left     []int16 // the sound's left channel
}

// film records the actor, and exports the recording.
func film(t *testing.T, player actor, change func(*app.App)) (result take) {
	t.Helper()
	desktoptest.Require(t)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	run := func(a app.App) {
		if player.beep != nil {
			a.Config.Global = []engine.System{&audio.Mixer{}}
		}
		fresh := player
		check(a.Run(t.Context(), &fresh))
	}
	run(app.App{Headless: true, RecordFile: filepath.Join(dir, "run")})
	a := app.App{Config: engine.Config{Width: 300, Height: 4}, ReplayFile: filepath.Join(dir, "run"), ExportDir: filepath.Join(dir, "out")}
	change(&a)
	run(a)

	entries, err := os.ReadDir(a.ExportDir)
	check(err)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(a.ExportDir, entry.Name()))
		check(err)
		result.files = append(result.files, data)
		if entry.Name() == "sound.wav" {
			for sample := range slices.Chunk(data[44:], 4) {
				result.left = append(result.left, int16(binary.LittleEndian.Uint16(sample)))
			}
			continue
		}
		picture, err := png.Decode(bytes.NewReader(data))
		check(err)
		result.pictures = append(result.pictures, picture.(*image.RGBA))
	}
	return result
}

// tick returns the moment that a frame shows, from where the actor is in it.
func (k take) tick(frame int) float64 {
	picture := k.pictures[frame]
	var moment, mass float64
	for x := range picture.Rect.Dx() {
		light := float64(picture.RGBAAt(x, 2).R)
		moment, mass = moment+light*float64(x), mass+light
	}
	return (moment/mass - 19.5) / pixelsInAStep
}

// secondsTo returns when the picture reaches a tick, which it passes at full speed.
func (k take) secondsTo(tick, fps float64) float64 {
	for frame := range k.pictures {
		if at := k.tick(frame); at >= tick {
			return float64(frame)/fps - (at-tick)/60
		}
	}
	return math.NaN()
}

// beeps returns when each sound starts, in seconds.
func (k take) beeps() (starts []float64) {
	for i := 1; i < len(k.left); i++ {
		if k.left[i] > 8000 && k.left[i-1] <= 8000 {
			starts = append(starts, float64(i)/48000)
		}
	}
	return starts
}

func newBeep(t *testing.T) *audio.Sound {
	length := steady(2000)
	beep, err := audio.LoadSource("beep", 48000, &length)
	if err != nil {
		t.Fatal(err)
	}
	return beep
}

func TestExportKeepsPictureAndSoundOnTheGamesClock(t *testing.T) {
	player := actor{beep: newBeep(t)}
	for _, rate := range []timing.Rate{{}, timing.Hz(24), {Num: 30000, Den: 1001}, timing.Hz(144)} {
		fps := 60.0
		if !rate.IsZero() {
			fps = rate.Float()
		}
		k := film(t, player, func(a *app.App) { a.Config.Settings.FrameCap = rate })
		if size := k.pictures[len(k.pictures)-1].Rect.Size(); size != image.Pt(300, 4) || len(k.left) != int(float64(len(k.pictures))*48000/fps+1e-6) {
			t.Errorf("%.2f fps: %d frames of %v have %d samples", fps, len(k.pictures), size, len(k.left))
		}
		// The slow motion adds ten steps' time, and the freeze six. There is a frame at each end.
		if frames, want := float64(len(k.pictures)), (lastTick+10+6)/60.0*fps; frames < want || frames > want+2 {
			t.Errorf("%.2f fps: there are %g frames, want %.1f", fps, frames, want)
		}
		for frame := 1; frame < len(k.pictures); frame++ {
			from, to := k.tick(frame-1), k.tick(frame)
			speed := (to - from) / 60 * fps
			slow := from > slowFrom && to < slowTo-1
			normal := from > 0.01 && to < slowFrom-1 || from > freezeAt+0.01 && to < lastTick-0.01
			if slow && math.Abs(speed-0.5) > 0.02 || normal && math.Abs(speed-1) > 0.02 || speed < -0.02 {
				t.Errorf("%.2f fps: frame %d goes from tick %.2f to %.2f", fps, frame, from, to)
			}
		}
		// A step is first seen as the picture sets out from the tick before it.
		first, last := k.secondsTo(firstBeep-1, fps), k.secondsTo(lastBeep-1, fps)
		if want := (lastBeep - firstBeep + 10 + 6) / 60.0; !(math.Abs(last-first-want) < 0.001) {
			t.Errorf("%.2f fps: the beeps are seen %.4f s apart, want %.4f", fps, last-first, want)
		}
		if heard := k.beeps(); len(heard) != 2 || math.Abs(heard[0]-first) > 0.001 || math.Abs(heard[1]-last) > 0.001 {
			t.Errorf("%.2f fps: the beeps are seen at %.4f and %.4f s, and heard at %.4f", fps, first, last, heard)
		}
	}
}

func TestExportStartsWhereItSeeksTo(t *testing.T) {
	for _, fps := range []int{24, 144} {
		k := film(t, actor{beep: newBeep(t)}, func(a *app.App) {
			a.Config.Settings.FrameCap, a.Seek.Tick = timing.Hz(fps), 45
		})
		if first, second := k.tick(0), k.tick(1); math.Abs(first-44.5) > 0.51 || math.Abs(second-first-60/float64(fps)) > 0.01 {
			t.Errorf("%d fps: the first frames show ticks %.2f and %.2f", fps, first, second)
		}
		if seen, heard := k.secondsTo(lastBeep-1, float64(fps)), k.beeps(); len(heard) != 1 || !(math.Abs(heard[0]-seen) < 0.001) {
			t.Errorf("%d fps: the beep is seen at %.4f s, and heard at %.4f", fps, seen, heard)
		}
	}
}

func TestTwoExportsAreIdentical(t *testing.T) {
	player := actor{beep: newBeep(t), shutter: 180 * render.Degree}
	first, second := film(t, player, func(*app.App) {}), film(t, player, func(*app.App) {})
	if !slices.EqualFunc(first.files, second.files, bytes.Equal) || len(first.beeps()) != 2 {
		t.Errorf("the exports of %d and %d files differ, or are silent", len(first.files), len(second.files))
	}
}

func TestExportBlursByItsOwnFrameRateAndMayBeSilent(t *testing.T) {
	for fps, streak := range map[int]int{60: 4, 20: 12} {
		k := film(t, actor{shutter: 360 * render.Degree}, func(a *app.App) { a.Config.Settings.FrameCap, a.Frames = timing.Hz(fps), 5 })
		lit := 0
		for x := range 300 {
			if k.pictures[3].RGBAAt(x, 2).R > 4 {
				lit++
			}
		}
		if lit < 8+streak-1 || lit > 8+streak+2 {
			t.Errorf("%d fps: the actor covers %d pixels, want %d", fps, lit, 8+streak)
		}
		if len(k.pictures) != 5 || !slices.Equal(k.left, make([]int16, 5*48000/fps)) {
			t.Errorf("%d fps: there are %d frames, and %d samples that should be silent", fps, len(k.pictures), len(k.left))
		}
	}
}

func TestExportNeedsARecordingAndLeavesNothingIfItFails(t *testing.T) {
	desktoptest.Require(t)
	dir := filepath.Join(t.TempDir(), "out")
	var recording bytes.Buffer
	if err := (&app.App{Headless: true, Config: engine.Config{Record: &recording}}).Run(t.Context(), &actor{}); err != nil {
		t.Fatal(err)
	}
	for want, a := range map[string]app.App{
		"nothing to export": {Seek: replay.Position{Tick: lastTick}, Config: engine.Config{Replay: &recording}},
		"-replay":           {},
		"-realtime":         {Headless: true, RealTime: true, Config: engine.Config{Replay: strings.NewReader("")}},
		"-take-control":     {TakeControl: true, Config: engine.Config{Replay: strings.NewReader("")}},
		"not a recording":   {Config: engine.Config{Replay: strings.NewReader("some other kind of file")}},
	} {
		a.ExportDir = dir
		err := a.Run(t.Context(), &actor{})
		if _, errDir := os.Stat(dir); err == nil || !strings.Contains(err.Error(), want) || errDir == nil {
			t.Errorf("got %v, want an error with %q and no folder", err, want)
		}
	}
}

// spy notes whether the last frame was drawn into the window itself.
type spy struct{ framebuffer int32 }

func (s *spy) Draw(f *render.Frame) {
	f.Raw(func(render.Canvas) { gl.GetIntegerv(gl.DRAW_FRAMEBUFFER_BINDING, &s.framebuffer) })
}

// The pixels of a hidden or covered window are undefined, though Mesa gives them.
func TestSavedPicturesComeFromAFramebufferObject(t *testing.T) {
	desktoptest.Require(t)
	dir := t.TempDir()
	recording := filepath.Join(dir, "run")
	for _, a := range []app.App{
		{ScreenshotFile: filepath.Join(dir, "window.png")},
		{ScreenshotFile: filepath.Join(dir, "headless.png"), Headless: true, RecordFile: recording},
		{ExportDir: filepath.Join(dir, "out"), ReplayFile: recording},
	} {
		var s spy
		a.Frames, a.Config.Width, a.Config.Height = 3, 32, 32
		if err := a.Run(t.Context(), &s); err != nil || s.framebuffer == 0 {
			t.Errorf("%s%s is from framebuffer %d, and the error is %v", a.ScreenshotFile, a.ExportDir, s.framebuffer, err)
		}
	}
}
