//go:build linux && !wayland

package desktop

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

func TestReportsAgreeWithTheVblank(t *testing.T) {
	if !preloaded(t, "../../scripts/vblank.c", "-lX11", "-lXrandr", "-lm") {
		return
	}
	setMode(t, "screen", "296.703") // 239.76 Hz, which GLFW calls 240
	log := filepath.Join(t.TempDir(), "vblank.csv")
	t.Setenv("VBLANK_HZ", "239.76")
	t.Setenv("VBLANK_LOG", log)
	w := watch(t, platform.Config{Width: 32, Height: 32})
	rate := w.State().Refresh
	if rate != (timing.Rate{Num: 5994, Den: 25}) {
		t.Errorf("the monitor's rate is %v", rate)
	}

	const framesEach = 30
	var reports []platform.Presentation
	for queue := range 3 {
		t.Setenv("VBLANK_QUEUE", fmt.Sprint(queue))
		for range framesEach {
			w.Swap()
			for _, p := range w.Presented() {
				if p.At > w.Now() || p.Period != rate.Period() {
					t.Errorf("at %d came %+v", w.Now(), p)
				}
				reports = append(reports, p)
			}
		}
	}
	if allocs := testing.AllocsPerRun(10, func() { w.Swap(); w.Presented() }); allocs != 0 {
		t.Errorf("a report allocates %v times", allocs)
	}
	data, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(string(data), "\n")[1:] // row 0 is GLFW's own swap
	var frames, last uint64
	for _, p := range reports {
		if p.Swap == 0 {
			continue
		}
		var submitted, returned, shown timing.Reading
		if _, err := fmt.Sscanf(rows[p.Swap], "%d,%d,%d", &submitted, &returned, &shown); err != nil || p.At != shown/1000*1000 || p.Swap <= last {
			t.Errorf("after swap %d came %+v, and the log says %s", last, p, rows[p.Swap])
		}
		frames, last = frames+1, p.Swap
	}
	if frames < 2*framesEach { // A stall lets several frames pass between two readings.
		t.Errorf("%d frames of %d were reported", frames, 3*framesEach)
	}

	w.Sleep(50 * time.Millisecond)
	w.Presented()
	w.Sleep(2 * rate.Period())
	if got := w.Presented(); len(got) != 1 || got[0].Swap != 0 || got[0].At <= reports[len(reports)-1].At {
		t.Errorf("with no new frame the reports are %+v, want one refresh", got)
	}
	_ = w.Close()

	t.Setenv("VBLANK_REPORTS", "off")
	w = watch(t, platform.Config{Width: 32, Height: 32})
	w.Swap()
	if got := w.Presented(); len(got) != 0 {
		t.Errorf("a driver without the extension gave %+v", got)
	}
}

const mockID = "03000000dcfe000098ba000001000000"

// The kernel's numbers for kinds of event, and for the mock gamepad's parts.
const (
	evKey, evAbs      = 1, 3
	firstButton       = 0x130
	firstAxis, hatUpY = 0, 0x11
)

// A mockPad is a device of testdata/gamepad.c.
type mockPad struct {
	t    *testing.T
	pipe *os.File
}

func plugIn(t *testing.T) mockPad {
	t.Helper()
	path := filepath.Join(os.Getenv("MOCK_INPUT"), "event0")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	return mockPad{t, pipe}
}

func (p mockPad) unplug() {
	if os.Remove(p.pipe.Name()) != nil || p.pipe.Close() != nil {
		p.t.Fatal("cannot remove the gamepad")
	}
}

func (p mockPad) send(kind, code uint16, value int32) {
	event := struct {
		At         syscall.Timeval
		Kind, Code uint16
		Value      int32
	}{Kind: kind, Code: code, Value: value}
	if err := binary.Write(p.pipe, binary.NativeEndian, event); err != nil {
		p.t.Fatal(err)
	}
}

func TestAGamepadThroughGLFW(t *testing.T) {
	if !preloaded(t, "testdata/gamepad.c") {
		return
	}
	t.Setenv("MOCK_INPUT", t.TempDir())
	t.Setenv(mappingsVariable, "")
	var w *watched
	start := func(mappings string) {
		w = watch(t, platform.Config{Width: 32, Height: 32, Settings: platform.Settings{GamepadMappings: mappings}})
		w.xdotool("windowfocus --sync ID")
	}
	expect := func(want string, warnings ...string) {
		t.Helper()
		if got := describePadEvents(w.Poll(platform.Poll{})); got != want {
			t.Errorf("the events are %q, want %q", got, want)
		}
		got := w.Warnings()
		for i, text := range warnings {
			if len(got) <= i || !strings.Contains(string(got[i]), text) {
				t.Errorf("the warnings are %q, want %q", got, text)
			}
		}
		if len(got) > len(warnings) {
			t.Errorf("the warnings are %q", got)
		}
	}

	start("")
	expect("")
	pad := plugIn(t)
	expect("", `"Mock Pad", with id `+mockID)
	pad.unplug()
	expect("")
	pad = plugIn(t)
	expect("") // one warning is enough

	const games = "\uFEFF# Linux\r\nabc\r\n" + mockID + ",Mock,a:b0,leftx:a0,dpup:h0.1,platform:Linux,\r\n" + mockID + ",Mock,x:b0,platform:Windows,\r\n"
	w.change(func(s *platform.Settings) { s.GamepadMappings = games })
	expect("+1", "GamepadMappings: ignoring 1 of its lines, first line 2")
	pad.send(evKey, firstButton, 1)
	pad.send(evAbs, firstAxis, -50)
	pad.send(evAbs, hatUpY, -1)
	expect("PadA@1=1 PadUp@1=1 PadLeftStickLeft@1=0.5")
	pad.unplug()
	expect("-1")
	_ = w.Close()

	// The player's mapping wins, and may have the checksum that SDL puts in an id.
	t.Setenv(mappingsVariable, "0300ab12"+mockID[8:]+",Mock,y:b0")
	pad = plugIn(t)
	start(mockID + ",Mock,a:b0")
	expect("+1")
	pad.send(evKey, firstButton, 1)
	expect("PadY@1=1")
	_ = w.Close()

	// GLFW would reject the whole mapping for any one of these pairs.
	t.Setenv(mappingsVariable, "")
	for _, unusable := range []string{"+rightx:b2,-rightx:b3", "guide:b11", "guide:b99999999999999999999", "righty:-a6~", "dpleft:h1.8"} {
		start(strings.ToUpper(mockID) + ",Mock,a:b0," + unusable + ",x:b10,lefty:a5,dpup:h0.1")
		expect("+1")
		pad.send(evKey, firstButton, 1)
		pad.send(evAbs, hatUpY, -1)
		expect("PadA@1=1 PadUp@1=1")
		_ = w.Close()
	}
}
