package score

import (
	"slices"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine/internal/listen"
)

// saveAfter runs a game whose first step does one thing and whose 20th does another, and saves it at its 30th.
func saveAfter(t *testing.T, first, later func(*run)) []byte {
	r := newRun(t)
	r.step(listen.Played, func() { first(r) })
	r.runTo(19, listen.Played)
	r.step(listen.Played, func() { later(r) })
	r.runTo(30, listen.Played)
	return r.Save()
}

func TestALoadPlaysWhatWasPlayingAndNothingElse(t *testing.T) {
	motor, alarm, title := hum("motor", 100), hum("alarm", 100), hum("title", 100)
	var stopped, ringing Voice
	save := saveAfter(t, func(r *run) { stopped = r.play(motor, onTheLeft) }, func(r *run) {
		r.set(stopped, stop)
		ringing = r.play(alarm, onTheRight)
		r.set(ringing, volume(2))
	})
	r := newRun(t)
	r.step(listen.Played, func() { r.play(title, music) })
	r.load(listen.Played, save, func() { r.play(motor, onTheLeft) }, "another resource", &alarm)
	r.settle()
	r.expect("after the load", 0, 0.5)
	r.step(listen.Played, func() { r.set(ringing, stop) })
	r.settle()
	r.expect("once the saved voice has been stopped", 0, 0)
}

func TestTwoCarsThatShareAMotorKeepTheirOwnVoices(t *testing.T) {
	motor := hum("motor", 100)
	for _, name := range []string{"saved voices", "voices that are not saved", "a save with no list"} {
		var right Voice
		start := func(r *run) { r.play(motor, onTheLeft); right = r.play(motor, onTheRight) }
		save := saveAfter(t, func(r *run) { r.hook.SceneClock = 0; start(r) }, func(*run) {})
		if name == "a save with no list" {
			save = nil
		}
		r, saved := newRun(t), right
		r.load(listen.Played, save, func() { r.hook.SceneClock = 30; start(r) })
		if name != "voices that are not saved" {
			right = saved
		}
		r.settle()
		r.expect(name+": after the load", 0.25, 0.25)
		r.step(listen.Played, func() { r.set(right, stop) })
		r.settle()
		r.expect(name+": with the right one stopped", 0.25, 0)
	}
}

func TestASaveWithNoListStillControlsALoopFromTheMiddleOfAScene(t *testing.T) {
	r, motor := newRun(t), hum("motor", 100)
	r.load(listen.Played, nil, func() { r.set(r.play(motor, loop), volume(2)) })
	r.settle()
	r.expect("after the load", 0.5, 0.5)
	r.step(listen.Played, func() { r.set(name("motor", 77), stop) })
	r.settle()
	r.expect("once it has been stopped", 0, 0)
}

func TestASongGoesOnFromItsPlaceInTheSave(t *testing.T) {
	song := ruler()
	through := newRun(t)
	through.step(listen.Played, func() { through.play(song, Request{}) })
	through.runTo(30, listen.Played)
	save := through.Save()
	through.runTo(41, listen.Played)

	r := newRun(t)
	r.runTo(100, listen.Played)
	r.load(listen.Played, save, doesNothing, &song)
	r.settle()
	r.expect("eleven steps after the save", through.last[0], through.last[1])
}

func TestBackgroundMusicPlaysThroughALoad(t *testing.T) {
	theme, radio := ruler(), hum("radio", 100)
	var saved Voice
	save := saveAfter(t, func(*run) {}, func(r *run) { saved = r.play(theme, music) })
	r := newRun(t)
	r.step(listen.Played, func() {
		r.play(theme, music)
		r.hook.OutsideSaves = true
		r.play(radio, onTheLeft)
		r.hook.OutsideSaves = false
		r.tracks[1].scene = listen.Scene{} // It is a global system's.
	})
	r.runTo(100, listen.Played)
	r.load(listen.Played, save, func() { r.play(theme, music) })
	r.settle()
	r.expect("after the load", 0.25+0.1095, 0.1095)
	r.step(listen.Played, func() { r.set(saved, stop) })
	r.settle()
	r.expect("once the saved voice has been stopped", 0.25, 0)
	if string(r.Save()) != "[]" {
		t.Errorf("a save now holds %s", r.Save())
	}
}

func TestALoadThatIsRunAgainIsHeardOnce(t *testing.T) {
	motor := hum("motor", 100)
	save := saveAfter(t, func(r *run) { r.play(motor, onTheLeft) }, func(*run) {})
	r := newRun(t)
	r.runTo(5, listen.Played)
	for _, pass := range []listen.Pass{listen.Played, listen.Repeated} {
		r.jump(listen.SyncTest, 5)
		r.load(pass, save, doesNothing, &motor)
		r.runTo(9, pass)
	}
	if r.settle(); len(r.played) != 1 {
		t.Errorf("%q were played", r.played)
	}
	r.expect("after the load", 0.25, 0)
}

func TestASaveOfAnEarlierMomentLeavesOutLaterSounds(t *testing.T) {
	r, motor := newRun(t), hum("motor", 100)
	r.step(listen.Played, func() { r.play(motor, onTheLeft) })
	r.runTo(40, listen.Played)
	r.step(listen.Played, func() { r.play(motor, onTheRight) })
	r.load(listen.Played, r.Save(), doesNothing)
	r.settle()
	r.expect("after the load", 0.25, 0)
}

func TestALoadBetweenStepsLeavesTheNextStepsVoicesAlone(t *testing.T) {
	r, motor := newRun(t), hum("motor", 100)
	r.hook.Kind, r.hook.SceneClock = listen.Loading, 1
	r.play(motor, loop)
	r.Load(nil, nil)
	r.hook.SceneClock = 0
	r.step(listen.Played, func() {
		if voice := r.play(motor, loop); voice != name("motor", 1) {
			t.Errorf("the voice is %#x", voice)
		}
	})
}

func TestALoadThatFailsPlaysNothing(t *testing.T) {
	r := newRun(t)
	r.step(listen.Played, func() {
		r.hook.Kind = listen.Loading
		r.play(hum("theme", 100), music)
	})
	r.settle()
	r.expect("after the load", 0, 0)
}

func TestASaveHoldsTheLoopsAlsoWhenNothingIsHeard(t *testing.T) {
	motor, click := hum("motor", 100), hum("click", 100)
	play := func(r *run) { r.play(click, Request{}); r.play(motor, loop) }
	heard := saveAfter(t, func(*run) {}, play)
	unheard := saveAfter(t, func(r *run) { r.Silence(); r.OnPlay = nil }, play)
	// This is the format, which later versions must go on reading.
	const want = `[{"Name":"motor","Group":"","Voice":14623333617964215078,"Loop":true,"RealTime":false,"Volume":1,"Pan":0,"Pitch":1,"Scene":1,"Position":8800,"Clock":20}]`
	if string(heard) != want || !slices.Equal(heard, unheard) {
		t.Errorf("the saves hold\n%s and\n%s", heard, unheard)
	}
}

func TestASaveWhoseSoundsCannotBePlayedWarns(t *testing.T) {
	motor := hum("motor", 100)
	save := string(saveAfter(t, func(r *run) { r.play(motor, loop) }, func(*run) {}))
	for edited, want := range map[string]string{
		strings.Replace(save, "motor", "rotor", 1):                 `sound "rotor" was playing`,
		strings.Replace(save, `"Pitch":1`, `"Pitch":0`, 1):         "damaged",
		strings.Replace(save, `"Position":`, `"Position":-`, 1):    "damaged",
		strings.Replace(save, `"Volume":1`, `"Volume":1000000`, 1): "damaged",
		save[:20]: "damaged",
	} {
		r := newRun(t)
		r.load(listen.Played, []byte(edited), doesNothing, &motor)
		if r.settle(); len(r.warnings) != 1 || !strings.Contains(r.warnings[0], want) || len(r.played) > 0 {
			t.Errorf("%s: warned %q, and played %q", edited, r.warnings, r.played)
		}
	}
}
