package engine_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// goBackEverywhere records a game that takes no input, under the sync test. It then
// seeks to and fro in the replay, which checks the hashes.
func goBackEverywhere(t *testing.T, newGame func() []engine.System) {
	t.Helper()
	const ticks = 400
	var file bytes.Buffer
	live, err := engine.New(newWindow(t, headless.Config{Refresh: timing.Hz(144)}), nil, engine.Config{Record: &file, SyncTest: 6}, newGame()...)
	if err != nil {
		t.Fatal(err)
	}
	for live.Stats().Ticks < ticks && live.Frame() {
		time.Sleep(time.Second / 144) // Work keeps to the test's clock.
	}
	if err := live.Close(); err != nil {
		t.Fatal(err)
	}
	again, err := engine.New(newWindow(t, headless.Config{}), nil, engine.Config{Replay: bytes.NewReader(file.Bytes())}, newGame()...)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		_ = again.Seek(t.Context(), replay.Position{Tick: timing.Tick(random.IntN(ticks))}) // Close has the error too.
		again.Advance(0)
	}
	if err := again.Close(); err != nil {
		t.Fatal(err)
	}
}

// A streamer is always fetching a part of its world, and uses each one up.
type streamer struct {
	job, watch engine.Job
	sum        int
	part       map[int]int
}

func (s *streamer) State(st *engine.State) {
	st.Keep("job", &s.job)
	st.Keep("watch", &s.watch)
	st.Keep("sum", &s.sum)
}

func (s *streamer) Step(t *engine.Tick) {
	if t.N == 100 { // This work ends only when it is cancelled.
		s.watch = t.Go(func(ctx context.Context) error { <-ctx.Done(); return nil })
	}
	if s.job.Done(t) {
		s.sum, s.part = 3*s.sum+s.part[0], nil
	} else if t.N > 1 {
		return
	}
	n := 1 + t.Rand.IntN(300)
	s.job = t.Go(func(context.Context) error {
		s.part = map[int]int{}
		time.Sleep(time.Duration(n) * ms)
		s.part[0] = n
		return nil
	})
}

func TestWorkIsDoneAgainWhenTheRunGoesBackToBeforeItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		goBackEverywhere(t, func() []engine.System { return []engine.System{&streamer{}} })
	})
}

// A dungeon is replaced by a grave when its hero dies, and the grave brings it back.
type dungeon struct {
	depth, deaths, stepsInAll int
	checkpoint                *engine.Snapshot
}

func (d *dungeon) Start(*engine.Tick) error { d.deaths = 0; return nil }
func (d *dungeon) Stop() error              { return nil }

func (d *dungeon) State(s *engine.State) {
	s.Keep("depth", &d.depth)
	s.KeepThroughRestore("deaths", &d.deaths)
	s.KeepThroughRestore("stepsInAll", &d.stepsInAll)
	s.KeepThroughRestore("checkpoint", &d.checkpoint)
}

func (d *dungeon) Step(t *engine.Tick) {
	d.depth, d.stepsInAll = d.depth+1, d.stepsInAll+1
	if d.depth == 5 {
		d.checkpoint = t.Snapshot()
	}
	if d.depth == 10 {
		d.deaths++
		t.Replace(&grave{checkpoint: d.checkpoint, wait: 30 + d.deaths})
	}
}

type grave struct {
	checkpoint *engine.Snapshot
	wait       int
}

func (g *grave) State(s *engine.State) { s.Keep("", g) }

func (g *grave) Step(t *engine.Tick) {
	if g.wait--; g.wait == 0 {
		t.Restore(g.checkpoint)
	}
}

func TestWhatOutlastsARestoreOutlastsItsSystemsStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var games []*dungeon
		goBackEverywhere(t, func() []engine.System {
			games = append(games, &dungeon{})
			return []engine.System{games[len(games)-1]}
		})
		if d := games[0]; d.deaths != 10 {
			t.Errorf("in %d steps the hero died %d times", d.stepsInAll, d.deaths)
		}
	})
}

// A sandpit stands for a library's world, which is of no use once it is destroyed.
type sandpit struct {
	grains    uint64
	destroyed bool
}

func (s *sandpit) MarshalBinary() ([]byte, error) {
	if s.destroyed {
		return nil, errors.New("it was used after it was destroyed")
	}
	return binary.LittleEndian.AppendUint64(nil, s.grains), nil
}

func (s *sandpit) UnmarshalBinary(b []byte) error {
	s.grains = binary.LittleEndian.Uint64(b)
	return nil
}

// A gallery frees all that it has loaded when it stops, and its state refers to that
// in each way. It gives way to a grave, which brings it back.
type gallery struct {
	skins map[string]*render.Texture
	font  *render.Font
	sand  *sandpit
	// Start makes these too, and a restore brings back the old ones.
	guards []engine.System
	visits *int

	kept struct {
		first      *render.Texture
		hung       map[int]picture
		boxed      []any
		font       *render.Font
		checkpoint *engine.Snapshot
	}
}

type picture struct {
	width int // of the texture that it was given
	skin  *render.Texture
}

func (g *gallery) Start(t *engine.Tick) (err error) {
	g.guards, g.visits = []engine.System{&prey{}}, new(int)
	t.Add(g.guards...)
	g.skins, g.font, g.sand, g.kept.hung = map[string]*render.Texture{}, new(render.Font), &sandpit{}, map[int]picture{}
	for width := 1; width <= 3 && err == nil; width++ {
		g.skins[fmt.Sprint(width)], err = render.NewTexture(image.NewRGBA(image.Rect(0, 0, width, 1)), render.TextureOptions{})
	}
	return err
}

func (g *gallery) Stop() error {
	for _, skin := range g.skins {
		skin.Free()
	}
	g.font.Free()
	g.sand.destroyed = true
	return nil
}

func (g *gallery) State(s *engine.State) {
	s.Keep("kept", &g.kept)
	s.Keep("visits", g.visits)
	s.KeepEncoded("sand", g.sand)
}

func (g *gallery) Step(t *engine.Tick) {
	width := 1 + t.Rand.IntN(3)
	p := picture{width, g.skins[fmt.Sprint(width)]}
	g.kept.hung[int(t.N)], g.kept.boxed = p, append(g.kept.boxed, p)
	g.kept.first, g.kept.font = g.kept.boxed[0].(picture).skin, g.font
	*g.visits += g.guards[0].(*prey).age
	g.sand.grains += uint64(width + *g.visits)
	if t.N == 10 {
		g.kept.checkpoint = t.Snapshot()
	}
	if t.N == 50 {
		t.Replace(&grave{checkpoint: g.kept.checkpoint, wait: 40})
	}
}

func (g *gallery) Draw(f *render.Frame) {
	draw := func(skin *render.Texture, width int) {
		if skin != nil && skin.Size().X != width {
			skin = new(render.Texture) // which is an error to draw
		}
		f.Sprite(render.Sprite{Texture: skin}, mgl32.Vec2{}, mgl32.Vec2{1, 1}, 0, render.White)
	}
	for i, boxed := range g.kept.boxed {
		p := boxed.(picture)
		draw(p.skin, p.width)
		draw(g.kept.hung[i+1].skin, p.width)
		draw(g.kept.first, g.kept.boxed[0].(picture).width)
		if g.kept.font != g.font {
			draw(new(render.Texture), 0)
		}
	}
}

func TestStateFindsWhatItsSystemHasLoadedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		goBackEverywhere(t, func() []engine.System { return []engine.System{&gallery{}} })
	})
}

// A hunter goes on pointing at its prey, which is a system, after removing it.
type hunter struct{ prey *prey }

type prey struct {
	age    int
	frames int // Draw's own
}

func (h *hunter) State(s *engine.State) { s.Keep("", h) }
func (p *prey) State(s *engine.State)   { s.Keep("age", &p.age) }
func (p *prey) Step(*engine.Tick)       { p.age++ }
func (p *prey) Draw(*render.Frame)      { p.frames++ }

func (h *hunter) Step(t *engine.Tick) {
	switch t.N % 20 {
	case 1:
		h.prey = &prey{}
		t.Add(h.prey)
	case 10:
		t.Remove(h.prey)
	}
}

func TestWhatDrawWroteInAStoppedSystemIsNotHashed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		goBackEverywhere(t, func() []engine.System { return []engine.System{&hunter{}} })
	})
}

// A pack has the hooks of the hunter that it embeds, and is ordinary data.
type pack struct {
	*hunter
	size int
}

// A lister lists whatever a test asks it to. Its Start hook makes its pack anew.
type lister struct {
	hooks
	pack *pack
	list func(*lister, *engine.State)
}

func (l *lister) Start(*engine.Tick) error { l.pack = &pack{}; return nil }
func (l *lister) State(s *engine.State)    { l.list(l, s) }

func TestDataThatEmbedsASystemIsHashed(t *testing.T) {
	l := &lister{list: func(l *lister, s *engine.State) { s.Keep("pack", &l.pack) }}
	r := newRig(t, headless.Config{}, engine.Config{}, l)
	before := r.Hash()
	if l.pack.size++; r.Hash() == before {
		t.Error("the hash does not see the pack's size")
	}
}

func TestStateThatARestoreWouldGetWrongIsNamed(t *testing.T) {
	for want, list := range map[string]func(*lister, *engine.State){
		`has moved the state "pack"`: func(l *lister, s *engine.State) { s.Keep("pack", l.pack) },
		`"size" is to outlast a restore, but is part of what Keep was given`: func(l *lister, s *engine.State) {
			s.KeepThroughRestore("size", &l.pack.size)
			s.Keep("pack", l.pack)
		},
	} {
		l := &lister{list: list}
		l.stop = func() error { l.pack = nil; return nil }
		l.step = func(t *engine.Tick) { t.Replace(&hunter{}) }
		loop, err := engine.New(newWindow(t, headless.Config{}), nil, engine.Config{SyncTest: 2}, &hooks{step: func(t *engine.Tick) { t.Replace(l) }})
		if err != nil {
			t.Fatal(err)
		}
		loop.Advance(5)
		if err := loop.Close(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the error is %v, want one with %s", err, want)
		}
	}
}
