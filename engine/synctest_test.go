package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
)

func TestTheSyncTestChangesNothingInASoundGame(t *testing.T) {
	for seed := range uint64(6) {
		var hashes [2]uint64
		for i, depth := range []int{0, 1 + 3*int(seed)} {
			g := enginetest.New(t, engine.Config{Seed: seed, SyncTest: depth}, &colony{})
			g.Run(250)
			hashes[i] = g.Loop.Hash()
		}
		if hashes[0] != hashes[1] {
			t.Errorf("seed %d: the run ends on %x, and under the sync test on %x", seed, hashes[0], hashes[1])
		}
	}
}

// A sniper has whichever fault a test plants in it, from tick 20.
type sniper struct {
	kept struct {
		aim     float32
		targets map[int]bool
		order   []int
	}
	cooldown int
	camera   float32
	glide    render.Smooth[float32]
	fault    string
}

func (s *sniper) State(st *engine.State) {
	st.Keep("kept", &s.kept)
	st.Keep("glide", &s.glide)
}

func (s *sniper) Step(t *engine.Tick) {
	s.glide.Set(t.N, float32(t.N))
	if t.N < 20 {
		return
	}
	switch k := &s.kept; s.fault {
	case "left out":
		s.cooldown++
		k.aim += float32(s.cooldown)
	case "map order":
		k.targets, k.order = map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true}, nil
		for id := range k.targets {
			k.order = append(k.order, id)
		}
	case "reads the camera":
		k.aim += s.camera
	case "another random source":
		s.cooldown++
		if s.cooldown%2 == 0 {
			t.Rand.Uint64()
		}
	}
}

func (s *sniper) Draw(f *render.Frame) {
	switch {
	case s.fault == "reads the camera":
		s.camera = s.glide.At(f)
	case s.fault == "draw writes" && f.Tick >= 20:
		s.kept.aim++
	}
}

func TestTheSyncTestNamesTheSystemAndTheField(t *testing.T) {
	for _, c := range []struct {
		system engine.System
		name   string
		want   []string
	}{
		{&sniper{fault: "left out"}, "sniper", []string{"tick 20", "field kept.aim is 2, and was 1", "no State hook keeps (sniper.cooldown)"}},
		{&sniper{fault: "map order"}, "sniper", []string{"field kept.order[", "Look for the order of a map"}},
		{&sniper{fault: "reads the camera"}, "sniper", []string{"tick 20", "field kept.aim", "Update or Draw writes (sniper.camera)"}},
		{&sniper{fault: "draw writes"}, "sniper", []string{"tick 20", "Update or Draw has changed", "field kept.aim is 1, and was 0"}},
		{&sniper{fault: "another random source"}, "", []string{"tick 20", "random source has been drawn", "sniper.cooldown"}},
	} {
		r := newRig(t, headless.Config{}, engine.Config{SyncTest: 8}, &runner{}, c.system)
		for n := 0; n < 100 && r.Advance(1); n++ {
			continue
		}
		err := r.Close()
		if named, ok := errors.AsType[*engine.SystemError](err); ok != (c.name != "") || ok && named.System != c.name {
			t.Errorf("the error is %v, want one from %q", err, c.name)
		}
		for _, want := range c.want {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("the error is %v, want one with %q", err, want)
			}
		}
	}
}

// fatalCatcher keeps the message that a test would have failed with.
type fatalCatcher struct {
	testing.TB
	message string
}

func (c *fatalCatcher) Fatal(args ...any) {
	c.message = fmt.Sprint(args...)
	runtime.Goexit()
}

func TestAnUnevenReplayCatchesAStepThatReadsWhatDrawWrote(t *testing.T) {
	var file bytes.Buffer
	g := enginetest.New(t, engine.Config{Record: &file}, &sniper{fault: "reads the camera"})
	g.Run(60)
	g.Close()
	enginetest.Replay(t, bytes.NewReader(file.Bytes()), engine.Config{}, &sniper{fault: "reads the camera"})

	catcher, done := &fatalCatcher{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		enginetest.ReplayUnevenly(catcher, &file, engine.Config{}, &sniper{fault: "reads the camera"})
	}()
	<-done
	if !strings.Contains(catcher.message, `diverged at tick 20 in system "sniper"`) {
		t.Errorf("the uneven replay failed with %q", catcher.message)
	}
}

type hookless struct{ count int }

func (h *hookless) Step(*engine.Tick) { h.count++ }
