package score

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/timing"
)

func TestASoundThatARollbackMovesIsHeardOnce(t *testing.T) {
	for _, sound := range []Sound{hum("coin", Rate/2), hum("fanfare", 3*Rate)} {
		// The run has guessed tick 20, and learns better at the present tick.
		for present := timing.Tick(20); present <= 26; present++ {
			for truth := timing.Tick(16); truth <= 28; truth++ {
				r, at := newRun(t), timing.Tick(20)
				r.script = func(tick timing.Tick) {
					if tick == at {
						r.play(sound, Request{})
					}
				}
				r.runTo(present, listen.Played)
				at = truth
				for range 8 { // The same stretch is corrected again as later inputs arrive.
					now := r.hook.Tick
					r.jump(listen.Rollback, 15)
					r.runTo(now, listen.Repeated)
					r.step(listen.Played)
				}
				r.runTo(40, listen.Played)
				if len(r.played) != 1 || r.last[0] != 0.25 {
					t.Errorf("%s, moved to %d at tick %d: played %d times, at a level of %g", sound.clip.Name, truth, present, len(r.played), r.last[0])
				}
			}
		}
	}
}

func TestAMistakenSoundDoesNotSilenceAnotherOrALaterOne(t *testing.T) {
	r, coin, jump := newRun(t), hum("coin", 100), hum("jump", 100)
	r.step(listen.Played, func() { r.play(coin, Request{}) })
	r.jump(listen.Rollback, 0)
	r.step(listen.Repeated, func() { r.play(jump, Request{}) })
	r.runTo(30, listen.Played)
	r.step(listen.Played, func() { r.play(coin, Request{}) })
	if !slices.Equal(r.played, []string{"coin", "jump", "coin"}) {
		t.Error(r.played)
	}
}

// Rollbacks move each of many pick-ups about at random, until its tick is certain.
func TestHoweverRollbacksMoveSoundsEachIsHeardOnce(t *testing.T) {
	const window, pickUps = 8, 40
	coin := hum("coin", 100)
	for seed := range uint64(50) {
		r, random := newRun(t), rand.New(rand.NewPCG(seed, 0))
		ticks := make([]timing.Tick, pickUps)
		for i := range ticks {
			ticks[i] = timing.Tick(20 + random.IntN(200))
		}
		planned := slices.Clone(ticks)
		r.script = func(tick timing.Tick) {
			for _, at := range ticks {
				if at == tick {
					r.play(coin, Request{})
				}
			}
		}
		for r.runTo(window, listen.Played); r.hook.Tick < 250; r.step(listen.Played) {
			now := r.hook.Tick
			for i, at := range ticks {
				if moved := planned[i] + timing.Tick(random.IntN(4)); min(at, moved) > now-window {
					ticks[i] = moved
				}
			}
			r.jump(listen.Rollback, now-window)
			r.runTo(now, listen.Repeated)
		}
		if len(r.played) != pickUps {
			t.Errorf("seed %d: %d sounds for %d pick-ups", seed, len(r.played), pickUps)
		}
	}
}

func TestScenesThatGetTheSameVoiceEachStopTheirOwnSound(t *testing.T) {
	r, wind := newRun(t), hum("wind", 100)
	var below, above Voice
	r.step(listen.Played, func() { below = r.play(wind, onTheLeft) })
	r.scenes, r.hook.SceneClock = append(r.scenes, listen.Scene{Height: 2, Pushed: 2}), 0
	r.step(listen.Played, func() { above = r.play(wind, onTheRight) })
	r.step(listen.Played, func() { r.set(above, stop) })
	r.scenes = r.scenes[:1]
	if r.settle(); above != below {
		t.Fatal("the voices differ, so this shows nothing")
	}
	r.expect("back in the first scene", 0.25, 0)
}

func TestASeekToAMarkBringsBackItsSoundsAndVolumes(t *testing.T) {
	r, song := newRun(t), ruler()
	var voice Voice
	r.script = func(tick timing.Tick) {
		switch tick {
		case 10:
			voice = r.play(song, Request{Group: Given("music")})
		case 50:
			_ = r.ChangeGroup("music", volume(2))
		case 100:
			r.set(voice, stop)
		}
	}
	var marks []any
	for tick := range timing.Tick(4) {
		r.runTo(40*tick, listen.Played)
		marks = append(marks, r.Mark(nil))
	}
	// After this long, the song's track has been forgotten.
	r.runTo(3*undoableSteps, listen.Played)
	for _, c := range []struct {
		mark int
		want float32
	}{{2, 2 * 0.0805}, {0, 0.0005}, {3, 0}, {1, 0.0405}, {2, 2 * 0.0805}} {
		r.jumpTo(marks[c.mark], listen.Seek, timing.Tick(40*c.mark))
		r.step(listen.Skipped)
		r.settle()
		if c.mark == 1 {
			c.want *= 2 // It has just passed the change of volume.
		}
		r.expect("after a seek", c.want, c.want)
	}
}

func TestAMarkMadeDuringASeekHoldsTheMusicThatItPassedOver(t *testing.T) {
	r := newRun(t)
	r.runTo(700, listen.Played)
	r.step(listen.Skipped, func() { r.play(ruler(), Request{RealTime: true}) })
	r.runTo(720, listen.Skipped)
	r.jump(listen.Seek, 710)
	r.settle()
	r.expect("after a seek back to it", 0.0185, 0.0185)
}

func TestASeekLeavesNoPausedSoundInTheMixer(t *testing.T) {
	r := newRun(t)
	r.step(listen.Played, func() { r.play(hum("coin", Rate), Request{}) })
	r.scenes = append(r.scenes, listen.Scene{Height: 2, Pushed: 2})
	r.settle()
	r.jump(listen.Seek, 0)
	r.scenes = r.scenes[:1]
	r.settle()
	// If the mixer still had the voice, this would make it heard.
	r.mixer.Send(mix.Command{Kind: mix.Change, Voice: r.lastID, Settings: plain.Settings})
	r.settle()
	r.expect("after the seek", 0, 0)
}

// The stop that a seek sends has a sample, and the start that per-frame code causes goes ahead of it.
func TestASoundThatPerFrameCodeChangesJustAfterASeekPlaysOn(t *testing.T) {
	r := newRun(t)
	var voice Voice
	r.step(listen.Played, func() { voice = r.play(hum("motor", 100), loop) })
	r.settle()
	r.jump(listen.Seek, 5)
	r.set(voice, volume(2))
	r.settle()
	r.expect("after the seek", 0.5, 0.5)
}

func TestGoingBackKeepsWhatPerFrameCodeHasChanged(t *testing.T) {
	for why, want := range map[listen.Reason]float32{listen.Rollback: 0.75, listen.Seek: 0.375} {
		r, motor := newRun(t), hum("motor", 100)
		var voice Voice
		r.script = func(tick timing.Tick) {
			switch tick {
			case 8:
				voice = r.play(motor, loop)
			case 9:
				r.set(voice, volume(0.5))
			}
		}
		r.runTo(10, listen.Played)
		r.set(voice, volume(1)) // A seek starts the sound afresh, and keeps only the groups' volumes.
		_ = r.ChangeGroup("", volume(3))
		for _, to := range []timing.Tick{5, 8} {
			r.jump(why, to)
			r.runTo(10, listen.Repeated)
		}
		r.settle()
		r.expect("after two jumps", want, want)
	}
}

func TestARollbackAllocatesNothing(t *testing.T) {
	r, motor, click := newRun(t), hum("motor", 100), hum("click", 100)
	r.step(listen.Played, func() { r.play(motor, loop) })
	r.mixer, r.OnPlay = nil, func(string) {}
	r.script = func(tick timing.Tick) {
		if tick%8 == 0 {
			r.play(click, Request{})
		}
	}
	r.runTo(timing.Tick(2*len(r.marks)), listen.Played)
	allocations := testing.AllocsPerRun(100, func() {
		now := r.hook.Tick
		r.jump(listen.Rollback, now-8)
		r.runTo(now, listen.Repeated)
		r.step(listen.Played)
	})
	if allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
}

func TestTenHoursOfChangesNeedBoundedMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs two million steps")
	}
	r, motor, click := newRun(t), hum("motor", 100), hum("click", 100)
	r.mixer, r.OnPlay = nil, func(string) {}
	var voice Voice
	r.step(listen.Played, func() { voice = r.play(motor, loop) })
	r.script = func(tick timing.Tick) {
		r.set(voice, volume(float32(tick%100)/100))
		if _ = r.ChangeGroup("", volume(float32(tick%7))); tick%600 == 0 {
			r.set(voice, stop)
			voice = r.play(motor, loop)
			r.play(click, Request{})
		}
	}
	inUse := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	r.runTo(60*60, listen.Skipped)
	before := inUse()
	r.runTo(10*60*60*60, listen.Skipped)
	if grown := inUse() - before; grown > 1<<20 || len(r.tracks) == 0 {
		t.Errorf("it has grown by %d bytes, with %d tracks", grown, len(r.tracks))
	}
}
