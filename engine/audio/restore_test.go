package audio_test

import (
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
)

// A room plays a loop from its start, and acts at some of its ticks.
type room struct {
	sound *audio.Sound
	acts  when `state:"-"`
}

func (r *room) State(s *engine.State) { s.Keep("", r) }

func (r *room) Start(t *engine.Tick) error {
	r.sound.Play(t, audio.Loop())
	return nil
}

func (r *room) Step(t *engine.Tick) {
	if act := r.acts[t.N]; act != nil {
		act(t)
	}
}

// A checkpoint goes back once, from tick 30 to tick 10.
type checkpoint struct {
	snapshot *engine.Snapshot
	used     bool
}

func (c *checkpoint) State(s *engine.State) { s.KeepThroughRestore("", c) }

func (c *checkpoint) Step(t *engine.Tick) {
	if t.N == 10 {
		c.snapshot = t.Snapshot()
	} else if t.N == 30 && !c.used {
		c.used = true
		t.Restore(c.snapshot)
	}
}

func TestALoopEndsWhenARestoreUndoesItsStart(t *testing.T) {
	wind, alarm := hum(t, "wind", time.Second), hum(t, "alarm", time.Second)
	for _, depth := range []int{0, 5} {
		for _, isGlobal := range []bool{false, true} {
			c := engine.Config{SyncTest: depth}
			level := &room{sound: wind, acts: when{25: func(t *engine.Tick) { alarm.Play(t, audio.Loop(), audio.Volume(0.2)) }}}
			scene := []engine.System{&checkpoint{}}
			if isGlobal {
				c.Global = []engine.System{level}
			} else {
				scene = append(scene, level)
			}
			s := newStudio(t, c, scene...)
			s.record(60)
			s.expect(map[int]float32{20: 0.5, 28: 0.6, 40: 0.5, 55: 0.6})
		}
	}
}
