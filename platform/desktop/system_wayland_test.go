//go:build linux && wayland

package desktop

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// inputVariable names a build of testdata/mutterinput.c. The Wayland rig in
// engine/app sets it, and runs this test on a mutter of its own.
const inputVariable = "ISOTICK_TEST_MUTTER_INPUT"

func TestOnMutter(t *testing.T) {
	if os.Getenv(inputVariable) == "" {
		t.Skip("make rigs runs this")
	}
	w, err := Open(platform.Config{Width: 160, Height: 120})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	var reports []platform.Presentation
	var events []platform.Event
	until := func(what string, met func() bool) {
		t.Helper()
		for start := time.Now(); !met(); {
			events = append(events, w.Poll(platform.Poll{})...)
			w.Swap()
			reports = append(reports, w.Presented()...)
			if time.Since(start) > 30*time.Second {
				t.Fatalf("waiting for %s, the state is %+v", what, w.State())
			}
		}
	}
	if got := w.Label(platform.KeySemicolon); got != "Semicolon" {
		t.Errorf("with no keyboard, the label is %q", got)
	}

	began := w.Now()
	until("reports", func() bool { return len(reports) >= 60 })
	last := began
	for i, p := range reports {
		if p.Swap != uint64(i+1) || !p.Discarded && (p.At <= last || w.since(p.At) < -time.Second || (p.Period-16683*time.Microsecond).Abs() > 100*time.Microsecond) {
			t.Errorf("after the time %d, report %d is %+v", last, i+1, p)
		}
		last = max(last, p.At)
	}
	if allocs := testing.AllocsPerRun(20, func() { w.Swap(); w.Presented() }); allocs != 0 {
		t.Errorf("a report allocates %v times", allocs)
	}

	if err := w.SetSize(image.Pt(200, 100)); err != nil {
		t.Fatal(err)
	}
	w.SetPosition(image.Pt(5, 5))
	until("the new size", func() bool { return w.State().Size == image.Pt(200, 100) })
	icon := &platform.Icon{Image: image.NewRGBA(image.Rect(0, 0, 4, 4))}
	if err := w.Apply(platform.Settings{Fullscreen: true, Borderless: true, Monitor: 1, MinSize: image.Pt(50, 50), Icon: icon, CursorIcon: icon}); err != nil {
		t.Fatal(err)
	}
	until("fullscreen", func() bool { return w.State().Size == w.Monitors()[0].Bounds.Size() })

	typist := exec.CommandContext(t.Context(), os.Getenv(inputVariable))
	typist.Stderr = os.Stderr
	keys, err := typist.StdinPipe()
	if err != nil || typist.Start() != nil {
		t.Fatal("cannot start the typist")
	}
	send := func(line string) {
		if _, err := fmt.Fprintln(keys, line); err != nil {
			t.Fatal(err)
		}
	}
	send("key 30 1 key 30 0 button 273 1 button 273 0") // The devices appear with their first use.
	until("the keyboard", func() bool { return w.Label(platform.KeySemicolon)+w.Label(platform.KeyWorld1) == ";<" })

	if err := w.Apply(platform.Settings{Fullscreen: true}); err != nil {
		t.Fatal(err)
	}
	// Clicks go nowhere until the compositor has seen the pointer over the window.
	until("the pointer", func() bool {
		send("move 1 1")
		return slices.ContainsFunc(events, func(e platform.Event) bool { return e.Kind == platform.EventMotion })
	})
	const unpolled = 100 * time.Millisecond
	for control, line := range map[platform.Control]string{platform.KeyB: "key 48 %d", platform.MouseLeft: "button 272 %d"} {
		var late []time.Duration
		for i := range 6 {
			events = nil
			sent := w.Now()
			send(fmt.Sprintf(line, 1-i%2))
			w.Sleep(unpolled)
			var at timing.Reading
			until(control.String(), func() bool {
				return slices.ContainsFunc(events, func(e platform.Event) bool { at = e.At; return e.Control == control })
			})
			late = append(late, w.Counter().Duration(sent, at).Abs())
		}
		slices.Sort(late)
		t.Logf("the times of %v are off by %v", control, late)
		if late[len(late)/2] > unpolled/2 {
			t.Errorf("%v does not have the compositor's times", control)
		}
	}
	if err := w.Apply(platform.Settings{}); err != nil {
		t.Fatal(err)
	}
	until("the window again", func() bool { return w.State().Size == image.Pt(200, 100) })
}
