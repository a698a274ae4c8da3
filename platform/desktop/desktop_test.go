package desktop

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/desktop/desktoptest"
)

func open(t testing.TB) *Window {
	t.Helper()
	desktoptest.Require(t)
	w, err := Open(platform.Config{Width: 160, Height: 120, Invisible: true})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestOneWindowAtATime(t *testing.T) {
	for range 2 {
		w := open(t)
		if _, err := Open(platform.Config{}); err == nil || !strings.Contains(err.Error(), "already open") {
			t.Errorf("a second window gave %v", err)
		}
		if got := w.State(); got.Size != image.Pt(160, 120) || got.Hidden() {
			t.Errorf("the state is %+v", got)
		}
		if w.Apply(platform.Settings{Cursor: 9}) == nil {
			t.Error("an unknown cursor mode was accepted")
		}
		if got := w.Label(platform.KeySemicolon) + w.Label(platform.KeyQ) + w.Label(platform.KeySpace) + w.Label(platform.PadA); got != ";QSpacePadA" {
			t.Errorf("in a US layout the labels are %s", got)
		}
		w.Poll(platform.Poll{})
		if allocs := testing.AllocsPerRun(100, func() { w.Poll(platform.Poll{}); w.Swap(); readGamepad(0) }); allocs != 0 {
			t.Errorf("a frame allocates %v times", allocs)
		}
		if w.Close() != nil || w.Close() != nil { //nolint:staticcheck // closing twice is the point
			t.Error("closing failed")
		}
	}
}

func TestEveryKeyIsMappedOnce(t *testing.T) {
	mapped := slices.DeleteFunc(slices.Sorted(slices.Values(keys[:])), func(c platform.Control) bool { return c == 0 })
	if n := len(slices.Compact(slices.Clone(mapped))); n != len(mapped) || n != int(platform.KeyNumpadEqual) {
		t.Errorf("%d codes map to %d keys, of %d", len(mapped), n, platform.KeyNumpadEqual)
	}
}

func describePadEvents(events []platform.Event) string {
	var words []string
	for _, e := range events {
		if word, ok := map[platform.EventKind]string{
			platform.EventConnect:    fmt.Sprint("+", e.Pad),
			platform.EventDisconnect: fmt.Sprint("-", e.Pad),
			platform.EventControl:    fmt.Sprint(e.Control, "=", e.Value),
		}[e.Kind]; ok {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func TestGamepadsComeAndGo(t *testing.T) {
	plugged := map[int]gamepad{}
	p := pads{read: func(slot int) (gamepad, bool) { g, ok := plugged[slot]; return g, ok }}
	expect := func(focused bool, want string) {
		t.Helper()
		if got := describePadEvents(p.poll(nil, focused)); got != want {
			t.Errorf("the events are %v, want %s", got, want)
		}
	}
	idle := gamepad{axes: [6]float32{glfw.AxisLeftTrigger: -1, glfw.AxisRightTrigger: -1}}
	busy := idle
	busy.buttons[glfw.ButtonDpadLeft], busy.axes[glfw.AxisRightTrigger] = true, 0.5
	busy.axes[glfw.AxisLeftY], busy.axes[glfw.AxisRightX] = -0.25, 1
	const pressed = "PadLeft@2=1 PadRightTrigger@2=0.75 PadLeftStickUp@2=0.25 PadRightStickRight@2=1"

	plugged[3], plugged[5] = idle, busy
	expect(true, "+1 +2 "+pressed)
	expect(true, "")
	delete(plugged, 3)
	p.blur()
	expect(false, "-1")
	plugged[9], p.scanned = gamepad{}, false // it has no triggers
	expect(true, pressed+" +1")
}

// p99 is in microseconds.
func p99(errors []time.Duration) float64 {
	slices.Sort(errors)
	return float64(errors[len(errors)*99/100]) / float64(time.Microsecond)
}

// BenchmarkSleep compares how late Window.Sleep and time.Sleep meet the deadlines
// of a frame cap. The two take turns, so that they meet the same load.
func BenchmarkSleep(b *testing.B) {
	for _, fps := range []time.Duration{60, 240} {
		b.Run(fmt.Sprint(int(fps), "fps"), func(b *testing.B) {
			w := open(b)
			defer func() { _ = w.Close() }()
			var late [2][]time.Duration
			var spun, slept time.Duration
			precise := func(d time.Duration) {
				w.Sleep(d)
				spun, slept = spun+w.sleeper.spun, slept+d
			}
			deadline := time.Now()
			for i := range 2000 * b.N {
				deadline = deadline.Add(time.Second / fps)
				[...]func(time.Duration){precise, time.Sleep}[i%2](time.Until(deadline))
				late[i%2] = append(late[i%2], time.Since(deadline))
				if time.Since(deadline) > time.Second/fps/2 {
					deadline = time.Now()
				}
			}
			b.ReportMetric(p99(late[0]), "p99-µs")
			b.ReportMetric(p99(late[1]), "time.Sleep-p99-µs")
			b.ReportMetric(p99(late[0])/p99(late[1]), "ratio")
			b.ReportMetric(100*float64(spun)/float64(slept), "spin-%")
		})
	}
}
