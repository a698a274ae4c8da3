package desktop

import (
	"image"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"golang.org/x/sys/windows"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

func show(t *testing.T) *Window {
	t.Helper()
	w, err := Open(platform.Config{Width: 320, Height: 240})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	for range 20 { // Let the window take its place and the focus.
		w.Swap()
		w.Poll(platform.Poll{})
		w.Sleep(10 * time.Millisecond)
	}
	return w
}

func TestBorderlessFullscreenIsAnOrdinaryWindowWithTheDriversVsync(t *testing.T) {
	w := show(t)
	before, monitor := w.State(), w.Monitors()[w.State().Monitor-1].Bounds
	for _, s := range []platform.Settings{
		{Fullscreen: true, Borderless: true}, {}, {Fullscreen: true}, {Fullscreen: true, Borderless: true}, {NoVsync: true},
	} {
		if err := w.Apply(s); err != nil {
			t.Fatal(err)
		}
		want := image.Rectangle{Max: before.Framebuffer}.Add(before.Position)
		if s.Fullscreen {
			want = monitor
		}
		for start, steady := time.Now(), 0; steady < 20; steady++ {
			w.Poll(platform.Poll{})
			w.Sleep(10 * time.Millisecond)
			if got := (image.Rectangle{Max: w.State().Framebuffer}).Add(w.State().Position); got != want {
				steady = 0
				if time.Since(start) > 10*time.Second {
					t.Fatalf("with %+v the window is at %v, want %v", s, got, want)
				}
			}
		}
		exclusive := s.Fullscreen && !s.Borderless
		if (w.glfw.GetMonitor() != nil) != exclusive {
			t.Errorf("with %+v the state is %+v, on monitor %v", s, w.State(), w.glfw.GetMonitor())
		}
		interval, _, _ := syscall.SyscallN(uintptr(glfw.GetProcAddress("wglGetSwapIntervalEXT")))
		if int(interval) != flag(!s.NoVsync) {
			t.Errorf("with %+v the driver's swap interval is %d", s, interval)
		}
	}
}

func TestOnlyCountedRefreshesAreReported(t *testing.T) {
	w := show(t)
	first, reports := readComposition(), 0
	for range 10 {
		w.Swap()
		w.Sleep(20 * time.Millisecond)
		reports += len(w.Presented())
	}
	last := readComposition()
	t.Logf("the compositor said %+v and then %+v, which gave %d reports", first, last, reports)
	if last.period == 0 || w.since(last.at).Abs() > time.Hour || last.refreshes == 0 && reports > 0 {
		t.Error("its answer was not read, or was invented and passed on")
	}
}

func TestAKeyPressedDuringSleepHasItsTime(t *testing.T) {
	const keyF13, keyUp, sleep = 0x7c, 2, 60 * time.Millisecond
	const scancodeF13 = 0x64
	sendKey := windows.NewLazySystemDLL("user32.dll").NewProc("keybd_event")
	w := show(t)
	var errors, overslept []time.Duration
	for i := range 21 {
		sent := make(chan timing.Reading)
		time.AfterFunc(sleep/3, func() {
			at := w.Now()
			_, _, _ = sendKey.Call(keyF13, scancodeF13, uintptr(i%2*keyUp), 0) // It has no result.
			sent <- at
		})
		start := w.Now()
		w.Sleep(sleep)
		overslept = append(overslept, w.since(start)-sleep)
		at := <-sent
		for _, e := range w.Poll(platform.Poll{}) {
			if e.Control == platform.KeyF13 && e.At != 0 {
				errors = append(errors, w.Counter().Duration(at, e.At))
			}
		}
	}
	slices.Sort(errors)
	slices.Sort(overslept)
	if len(errors) < 11 || errors[0] < 0 || errors[len(errors)/2] > sleep/3 || overslept[0] < 0 {
		t.Fatalf("the keys' times are late by %v, and the sleeps by %v", errors, overslept)
	}
	t.Logf("at the median, a key's time is %v late, and a sleep %v", errors[len(errors)/2], overslept[len(overslept)/2])
}

func TestTheClipboardKeepsText(t *testing.T) {
	w := show(t)
	defer w.SetClipboard(w.Clipboard())
	w.SetClipboard("größe 日本")
	if got := w.Clipboard(); got != "größe 日本" {
		t.Errorf("the clipboard holds %q", got)
	}
}
