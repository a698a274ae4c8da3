package app_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/sys/unix"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

// The tests run a real program, with flags, signals and the main thread: this
// same binary, as the game below.
const probeVariable = "ISOTICK_TEST_PROBE"

func TestMain(m *testing.M) {
	mode := os.Getenv(probeVariable)
	if mode == "" {
		os.Exit(m.Run())
	}
	p := &probe{random: rand.New(rand.NewPCG(1, 1))}
	flag.DurationVar(&p.work, "work", 0, "the least work in a frame")
	flag.DurationVar(&p.spread, "spread", 0, "the most extra work in a frame")
	flag.BoolVar(&p.churn, "churn", false, "make garbage")
	flag.BoolVar(&p.polls, "polls", false, "report when each frame polled")
	flag.BoolVar(&p.goexit, "goexit", false, "end the goroutine in tick 20")
	config := engine.Config{Title: "probe", Width: 320, Height: 240, NoQuantize: mode == "raw deltas"}
	if mode == "first use" {
		thing := os.Args[1]
		os.Args = os.Args[:1]
		app.Main(config, &firstUser{thing: thing})
		return
	}
	if mode == "few flags" {
		flag.String("size", "", "the game's own flag of that name")
		a := app.App{Config: config, Headless: true, Frames: 1}
		a.ParseFlags("record")
		a.Launch(p)
		return
	}
	app.Main(config, p)
}

// A report is a line of the probe's output.
type report struct {
	At       time.Duration // on the system's monotonic clock
	Stats    engine.Stats
	Size     mgl32.Vec2
	Seen     seen
	Polls    []time.Duration
	Presses  []pressTime
	Heap     uint64
	Hopped   bool // the loop has been on another thread than the main one
	Stopping bool
}

// seen is the input that steps have had.
type seen struct {
	Spaces, Clicks        int
	Held                  bool
	Text                  string
	Cursor, Motion, Wheel mgl32.Vec2
}

// probe draws a moving ball, does as much work as it is told, and reports ten
// times a second. C captures the cursor, W ends the work, and P panics.
type probe struct {
	work, spread time.Duration
	churn, polls bool
	goexit       bool
	random       *rand.Rand
	garbage      [][]byte
	x            render.Smooth[float32]
	report       report
}

func monotonic() time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &now); err != nil {
		panic(err)
	}
	return time.Duration(now.Nano())
}

func (p *probe) Update(u *engine.Update) {
	now, r := monotonic(), &p.report
	if p.polls {
		r.Polls = append(r.Polls, now)
	}
	if u.Input.Control(platform.KeyC).Pressed() {
		u.Settings.Cursor = platform.CursorCaptured - u.Settings.Cursor
	}
	if u.Input.Control(platform.KeyW).Pressed() {
		p.work, p.spread = 0, 0
	}
	if p.churn {
		p.garbage = append(p.garbage[max(len(p.garbage)-8, 0):], make([]byte, 2<<20))
		runtime.Gosched()
	}
	if p.goexit && u.Stats().Ticks >= 20 {
		runtime.Goexit()
	}
	r.Hopped = r.Hopped || unix.Gettid() != os.Getpid()
	if now-r.At >= 100*time.Millisecond {
		r.At, r.Stats, r.Size = now, u.Stats(), u.Size
		if u.Input.Control(platform.KeyM).Held {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			r.Heap = memory.HeapAlloc
		}
		u.Fail(p.send())
	}
	for end := now + p.work + time.Duration(p.random.Int64N(int64(p.spread)+1)); monotonic() < end; {
		continue
	}
}

func (p *probe) send() error {
	err := json.NewEncoder(os.Stdout).Encode(p.report)
	p.report.Polls = p.report.Polls[:0]
	return err
}

func (p *probe) Step(t *engine.Tick) {
	s, in := &p.report.Seen, t.Input
	s.Spaces += in.Control(platform.KeySpace).Presses
	s.Clicks += in.Control(platform.MouseRight).Presses
	s.Held, s.Text = in.Control(platform.KeyLeft).Held, s.Text[max(len(s.Text)-40, 0):]+string(in.Text())
	s.Cursor, s.Motion, s.Wheel = in.Cursor(), s.Motion.Add(in.Motion()), s.Wheel.Add(in.Wheel())
	p.timePress(t)
	p.x.Set(t.N, float32(t.N%200)+t.Rand.Float32())
	if in.Control(platform.KeyP).Pressed() {
		panic("the probe was told to")
	}
}

func (p *probe) Hash(h *engine.Hash) {
	h.Text(fmt.Sprint(p.report.Seen))
	h.Float32(p.x.Get())
}

func (p *probe) Draw(f *render.Frame) {
	f.Clear(render.RGB(0x204060))
	f.Circle(mgl32.Vec2{p.x.At(f), 60}, 20, render.White)
}

func (p *probe) Stop() error {
	p.report.Stopping = true
	return p.send()
}
