package desktop

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

var _ interface {
	platform.Window
	platform.Presenter
	platform.Placer
	platform.Clipboard
	platform.Warner
} = (*Window)(nil)

func TestSwapCountsBecomeReports(t *testing.T) {
	r := newSyncReader()
	for _, c := range []struct {
		name   string
		values syncValues
		swaps  uint64
		want   platform.Presentation
	}{
		{"no times yet", syncValues{}, 0, platform.Presentation{}},
		{"GLFW's own swap", syncValues{10, 1, 10}, 1, platform.Presentation{At: 10_000}},
		{"the first frame", syncValues{30, 2, 20}, 2, platform.Presentation{Swap: 1, At: 20_000}},
		{"nothing new", syncValues{30, 2, 0}, 3, platform.Presentation{}},
		{"two at once", syncValues{50, 4, 50}, 4, platform.Presentation{Swap: 3, At: 50_000}},
		{"more swaps than the window made", syncValues{60, 9, 60}, 5, platform.Presentation{Swap: 5, At: 60_000}},
		{"and the one after", syncValues{70, 10, 70}, 6, platform.Presentation{Swap: 6, At: 70_000}},
	} {
		if got, ok := r.report(c.values, c.swaps, timing.Rate{}); got != c.want || ok != (c.want.At != 0) {
			t.Errorf("%s: %+v, %v, want %+v", c.name, got, ok, c.want)
		}
	}
}

func TestTheCompositorIsBelievedOnlyOfItsOwnMonitor(t *testing.T) {
	const now, period = 1_000_000, 166_833 // 59.94 Hz
	counter, last := timing.Counter{Frequency: 10_000_000}, composition{refreshes: 7}
	for _, c := range []struct {
		name    string
		says    composition
		monitor int
		want    timing.Reading
	}{
		{"a new refresh", composition{8, now - 5, period}, 59, now - 5},
		{"the coming refresh", composition{8, now + 5, period}, 60, now + 5 - period},
		{"a count that stands still", composition{7, now - 5, period}, 60, 0},
		{"another monitor's rate", composition{8, now - 5, period}, 144, 0},
		{"a period of 29 µs", composition{8, now - 5, 290}, 60, 0},
		{"a failed call", composition{}, 60, 0},
	} {
		got, ok := c.says.report(last, now, counter, timing.Hz(c.monitor))
		if got.At != c.want || ok != (c.want != 0) || ok && got.Period != 16683300*time.Nanosecond {
			t.Errorf("%s: %+v, %v, want the time %d", c.name, got, ok, c.want)
		}
	}
}

func TestStampsAreRightToHalfAMillisecond(t *testing.T) {
	const millisecond = timing.Reading(time.Millisecond)
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		// The times lie round the day on which the stamps wrap.
		first := (1<<32-20)*millisecond + timing.Reading(random.Int64N(20e6))
		second := first + timing.Reading(random.Int64N(20e6))
		now := second + timing.Reading(random.Int64N(20e6))
		s := stamps{previousPoll: first - millisecond, waiting: []stamp{
			{9, true, 0}, {5, true, uint32(first / millisecond)}, {5, false, 0}, {5, true, uint32(second / millisecond)},
			{6, true, uint32(now/millisecond) + 2}, {7, true, uint32(now/millisecond) - 5000},
		}}
		for _, want := range []timing.Reading{first, second} {
			if got := s.take(5, true, now); (timing.Counter{}).Duration(want, got).Abs() > time.Millisecond/2 || got > now {
				t.Fatalf("a press at %d got the time %d at %d", want, got, now)
			}
		}
		if none, future, past := s.take(5, true, now), s.take(6, true, now), s.take(7, true, now); none|future|past != 0 {
			t.Fatalf("presses with no stamp, or one on another clock, got %d, %d and %d", none, future, past)
		}
	}
}

func TestOnlyMappingsReachGLFW(t *testing.T) {
	const id, oldID = "030000005e0400008e02000014010000", "5e048e02000000000000504944564944"
	usable, bad := cleanMappings(strings.Join([]string{
		"", "# a comment", "xinput,XInput Controller,a:b0,", "default,Any,a:b0",
		"  " + oldID + "," + strings.Repeat("n", 200) + ",a:b0 ",
		id, id + ",Name", id[1:] + ",Name,a:b0", id + ",Name,a:\x00", id + ",Name," + strings.Repeat("a:b0,", 300),
	}, "\n"))
	if !slices.Equal(usable, []mapping{{oldID, strings.Repeat("n", maxMappingName), "a:b0"}}) || !slices.Equal(bad, []int{6, 7, 8, 9, 10}) {
		t.Errorf("the mappings are %q, and the bad lines %v", usable, bad)
	}

	// Whatever the damage, GLFW is left with no error to panic over.
	w := open(t)
	defer func() { _ = w.Close() }()
	random := rand.New(rand.NewPCG(1, 1))
	var damaged []byte
	for range 2000 {
		line := []byte(id + ",Name,a:b0,dpup:h0.1,leftx:-a0~,platform:Linux,")
		const noise = ",:\x00\r\xff+-h 0é"
		line[random.IntN(len(line))] = noise[random.IntN(len(noise))]
		damaged = append(append(damaged, line[:len(line)-random.IntN(len(line))/2]...), '\n')
	}
	if err := w.Apply(platform.Settings{GamepadMappings: string(damaged)}); err != nil || len(w.Warnings()) != 1 {
		t.Errorf("damaged mappings gave %v, or not one warning", err)
	}
	for _, m := range w.pads.mappings {
		glfw.UpdateGamepadMappings(m.fittedTo(11, 6, 1))
	}
	glfw.PollEvents()
}

func TestWhichDeviceAMappingIsFor(t *testing.T) {
	const xinput, usb = "78696e70757401000000000000000000", "03000000790000000600000000000000"
	for _, c := range []struct{ written, device, givenToGLFW string }{
		{xinput, xinput, xinput},
		{strings.ToUpper(xinput), xinput, xinput},
		{"0300ab12" + usb[8:], usb, usb},
		{"79000600000000000000504944564944", usb, "79000600000000000000504944564944"},
		{"79000000000000000600000000000000", usb, "79000000000000000600000000000000"},
	} {
		usable, _ := cleanMappings(c.written + ",Pad,a:b0,+leftx:h0.2,b:b1")
		if len(usable) != 1 || !usable[0].isFor(c.device) || usable[0].isFor("03000000790000000700000000000000") {
			t.Fatalf("%s is read as %v, which is not for %s alone", c.written, usable, c.device)
		}
		if got := usable[0].fittedTo(2, 0, 1); got != c.givenToGLFW+",Pad,a:b0,b:b1,\n" {
			t.Errorf("for %s, GLFW is given %q", c.written, got)
		}
	}
}

func TestEveryControlHasALabel(t *testing.T) {
	w := open(t)
	defer func() { _ = w.Close() }()
	for c := range platform.PadRightStickDown.On(2) {
		if w.Label(c) == "" {
			t.Errorf("%v has no label", c)
		}
	}
}
