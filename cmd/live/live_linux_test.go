package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

const playerFile = "internal/game/player.go"

// walk starts the game, and runs a little way to the right.
func (r *rig) walk() (from, to sight) {
	r.start()
	r.see("playing")
	r.inWindow("windowmove %1 140 90 sleep 0.3 key --window 0 Return sleep 0.5")
	from = r.ask()
	r.inWindow("keydown --window 0 Right sleep 0.3 keyup --window 0 Right sleep 0.5")
	if to = r.ask(); to.X < from.X+5 {
		r.Fatalf("the player has gone from %v to %v", from.X, to.X)
	}
	return from, to
}

func TestAnEditShowsAtTheSameTick(t *testing.T) {
	r := newRig(t)
	from, to := r.walk()
	r.set(playerFile, "runSpeed", "11")
	before, after := r.see("stop"), r.see("start")
	if after.Tick != before.Tick || after.Process == before.Process || after.Replaying {
		t.Errorf("the game stopped as %+v, and goes on as %+v", before, after)
	}
	if share := (after.X - from.X) / (to.X - from.X); share <= 0 || share > 0.5 {
		t.Errorf("at a tenth of the speed, the player has come %.2f of the way", share)
	}
	r.see("playing")
	r.inWindow("keydown --window 0 Right sleep 0.5 keyup --window 0 Right")
	last := r.ask()
	if last.X <= after.X || last.Left != 140 || last.Top != 90 {
		t.Errorf("after the edit, the keys or the window's place are lost: %+v", last)
	}

	r.must(r.command.Process.Signal(syscall.SIGTERM))
	r.see("stop")
	r.must(r.command.Wait())
	if left, err := os.ReadDir(r.scratch); len(left) > 0 || err != nil || syscall.Kill(last.Process, 0) == nil {
		t.Errorf("the game's process is still there, or these files: %v, %v", left, err)
	}
}

func TestABrokenBuildIsShownAndTheOldGamePlaysOn(t *testing.T) {
	r := newRig(t)
	_, before := r.walk()
	r.set(playerFile, "runSpeed", "nonsense")
	r.await("undefined: nonsense")
	if during := r.ask(); during.Process != before.Process || during.Tick <= before.Tick {
		t.Errorf("the game was %+v, and is %+v", before, during)
	}
	r.set(playerFile, "runSpeed", "112")
	if stopped, after := r.see("stop"), r.see("start"); after.Tick != stopped.Tick || after.X != before.X {
		t.Errorf("the game stopped as %+v, and goes on as %+v", stopped, after)
	}
}

func TestAPanicWaitsForTheNextEdit(t *testing.T) {
	r := newRig(t)
	r.walk()
	// The first panic is on the way to the present, and the second lies ahead of it.
	r.set("main.go", "crashAt", "5")
	reached := r.see("stop").Tick
	r.await("panic: planted")
	r.await("the game has stopped")
	r.set("main.go", "crashAt", fmt.Sprint(reached+30))
	if after := r.see("start"); after.Tick != reached {
		t.Errorf("the game had reached tick %d, and goes on from %d", reached, after.Tick)
	}
	r.await("the game has stopped")
	r.set("main.go", "crashAt", "-1")
	if after := r.see("start"); after.Tick != reached+30 {
		t.Errorf("the game panicked at tick %d, and goes on from %d", reached+30, after.Tick)
	}
	fmt.Fprintln(r.terminal)
	if after := r.see("start"); after.Tick != 0 {
		t.Errorf("after Enter, the game goes on from tick %d", after.Tick)
	}
}

func TestAStretchPlaysOverAndOver(t *testing.T) {
	r := newRig(t)
	r.walk()
	r.inWindow("key --window 0 F1 keydown --window 0 Left sleep 0.3 keyup --window 0 Left sleep 0.3 key --window 0 F2")
	end, start := r.see("stop"), r.see("start")
	for range 2 {
		if back := r.see("back"); !back.Replaying || back.Tick != start.Tick || back.X != start.X || back.Tick >= end.Tick {
			t.Errorf("the stretch from %+v to %+v goes back to %+v", start, end, back)
		}
	}
	r.set(playerFile, "runSpeed", "11")
	if edited := r.see("start"); !edited.Replaying || edited.Tick != start.Tick || edited.X >= start.X {
		t.Errorf("the stretch began as %+v, and after the edit as %+v", start, edited)
	}
	r.see("back")
	r.inWindow("key --window 0 F4 sleep 1.5")
	if last := r.ask(); last.Replaying || last.Tick <= end.Tick {
		t.Errorf("after F4 the game is %+v", last)
	}
}

// BenchmarkEditTenMinutesIn times from saving a file until the new code draws a step
// under the player's control, in turn with go build alone after a like edit.
func BenchmarkEditTenMinutesIn(b *testing.B) {
	r, plain := newRig(b), newRig(b)
	recording := filepath.Join(b.TempDir(), "ten.replay")
	plain.do("go", "run", "./bot", recording)
	plain.do("go", "build", "-o", "game")
	r.start("-replay", recording, "-size", "1280x720")
	if s := r.see("playing"); s.Tick < 36000 {
		b.Fatalf("the game is at tick %d", s.Tick)
	}
	var builds, edits []time.Duration
	for b.Loop() {
		// Each value is new, and changes the machine code, so that both builds must compile and link.
		value := fmt.Sprintf("112.%06d", time.Now().Nanosecond()/1000)
		began := time.Now()
		plain.set(playerFile, "runSpeed", value)
		plain.do("go", "build", "-o", "game")
		builds = append(builds, time.Since(began))

		began = time.Now()
		r.set(playerFile, "runSpeed", value)
		r.see("playing")
		edits = append(edits, time.Since(began))
	}
	slices.Sort(builds)
	slices.Sort(edits)
	b.ReportMetric(builds[len(builds)/2].Seconds(), "s/build")
	b.ReportMetric((edits[len(edits)/2] - builds[len(builds)/2]).Seconds(), "s/more")
}
