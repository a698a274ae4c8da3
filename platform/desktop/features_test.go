//go:build linux && !wayland

package desktop

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
)

// TestOnADesktop tries each feature in a new window, under a window manager.
func TestOnADesktop(t *testing.T) {
	need(t, "xprop", "xclip", "xrdb")
	startServer(t, "Xvfb", "-screen", "0", "1280x720x24")
	startWindowManager(t)
	xclient := compile(t, "testdata/xclient.c", "-lX11", "-lXfixes")
	for name, test := range map[string]func(*testing.T, *watched){
		"size and position": testSizeAndPosition,
		"borderless":        testBorderless,
		"icon":              testIcon,
		"clipboard":         testClipboard,
		"resting pointer":   testRestingPointer,
		"captured pointer":  testCapturedPointer,
		"keys":              testKeys,
		"event times":       testEventTimes,
		"cursors":           func(t *testing.T, w *watched) { testCursors(t, w, xclient) },
		"dropped files":     func(t *testing.T, w *watched) { testDrop(t, w, xclient) },
	} {
		t.Run(name, func(t *testing.T) {
			w := watch(t, platform.Config{Width: 320, Height: 240})
			w.xdotool("windowactivate --sync ID mousemove 600 350")
			w.input("", 0)
			test(t, w)
		})
	}
}

// reach waits until the window and the X server agree on these bounds.
func (w *watched) reach(x, y, width, height int) {
	w.t.Helper()
	w.until(fmt.Sprintf("%dx%d at %d,%d", width, height, x, y), func() bool {
		s := w.State()
		return s.Position == image.Pt(x, y) && s.Framebuffer == image.Pt(width, height) &&
			image.Pt(w.glfw.GetPos()) == s.Position && image.Pt(w.glfw.GetSize()) == s.Framebuffer
	})
}

func (w *watched) resize(width, height int) {
	w.t.Helper()
	if err := w.SetSize(image.Pt(width, height)); err != nil {
		w.t.Fatal(err)
	}
}

func (w *watched) property(name string) string {
	w.t.Helper()
	return run(w.t, "xprop", "-id", w.id, "-notype", "-f", name, "32c", name)
}

func testSizeAndPosition(t *testing.T, w *watched) {
	w.SetPosition(image.Pt(111, 222))
	w.resize(400, 300)
	w.reach(111, 222, 400, 300)
	if err := w.SetSize(image.Pt(-1, 5)); err == nil {
		t.Error("a negative size was accepted")
	}

	w.change(func(s *platform.Settings) { s.MinSize = image.Pt(500, 200) })
	w.reach(111, 222, 500, 300)
	w.xdotool("windowsize ID 50 50")
	w.reach(111, 222, 500, 200)
	w.change(func(s *platform.Settings) { s.MinSize = image.Point{} })
	w.resize(100, 80)
	w.reach(111, 222, 100, 80)

	w.SetPosition(image.Pt(5000, 0)) // as if saved on a monitor that has gone
	w.reach(590, 320, 100, 80)

	w.change(func(s *platform.Settings) { s.Fullscreen = true })
	w.SetPosition(image.Pt(50, 60))
	w.resize(200, 100)
	w.reach(0, 0, 1280, 720)
	w.change(func(s *platform.Settings) { s.Fullscreen = false })
	w.reach(50, 60, 200, 100)

	w.change(func(s *platform.Settings) { s.Monitor = 1 })
	w.reach(540, 310, 200, 100)

	// The settings that follow a request at once must allow for it.
	w.change(func(s *platform.Settings) { s.Monitor = 0 })
	w.resize(600, 400)
	w.change(func(s *platform.Settings) { s.Monitor, s.MinSize = 1, image.Pt(300, 200) })
	w.reach(340, 160, 600, 400)
	w.resize(500, 300)
	w.SetPosition(image.Pt(70, 80))
	w.change(func(s *platform.Settings) { s.Fullscreen = true })
	w.reach(0, 0, 1280, 720)
	w.change(func(s *platform.Settings) { s.Fullscreen = false })
	w.reach(70, 80, 500, 300)

	whole := image.Rect(0, 0, 1280, 720)
	if m := w.Monitors(); len(m) != 1 || m[0] != (platform.Monitor{Name: "screen", Bounds: whole, WorkArea: whole, Scale: 1}) || w.State().Monitor != 1 {
		t.Errorf("the window is on monitor %d of %+v", w.State().Monitor, m)
	}
}

func testBorderless(_ *testing.T, w *watched) {
	framed := func() bool { return !strings.HasSuffix(w.property("_NET_FRAME_EXTENTS"), "0, 0, 0, 0") }
	w.SetPosition(image.Pt(100, 100))
	w.reach(100, 100, 320, 240)
	w.until("a frame", framed)
	w.change(func(s *platform.Settings) { s.Borderless = true })
	w.until("no frame", func() bool { return !framed() })
	w.change(func(s *platform.Settings) { s.Borderless = false })
	w.until("the frame again", framed)
	w.reach(100, 100, 320, 240)

	// A monitor that is not there means the window's own.
	w.change(func(s *platform.Settings) { s.Fullscreen, s.Borderless, s.Monitor = true, true, 7 })
	w.reach(0, 0, 1280, 720)
	w.change(func(s *platform.Settings) { s.Fullscreen, s.Borderless = false, false })
	w.reach(100, 100, 320, 240)
	w.until("the frame after fullscreen", framed)
}

// square returns an opaque picture whose bounds do not start at the origin.
func square(side int, c color.Color) image.Image {
	picture := image.NewRGBA(image.Rect(5, 5, 5+side, 5+side))
	draw.Draw(picture, picture.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return picture
}

func testIcon(t *testing.T, w *watched) {
	w.change(func(s *platform.Settings) { s.Icon = &platform.Icon{Image: square(1, color.RGBA{1, 2, 3, 255})} })
	if got, want := w.property("_NET_WM_ICON"), fmt.Sprint("= 1, 1, ", 0xff010203); !strings.HasSuffix(got, want) {
		t.Errorf("the icon is %.80q, want %q", got, want)
	}
	w.change(func(s *platform.Settings) { s.Icon = nil })
	w.until("the icon to go", func() bool { return !strings.Contains(w.property("_NET_WM_ICON"), "= 1, 1, ") })
}

func testCursors(t *testing.T, w *watched, xclient string) {
	w.input("mousemove --window ID 50 50", 0)
	arrow := run(t, xclient, "cursor")
	looks := []string{arrow}
	for shape := platform.ShapeText; shape <= platform.ShapeResizeY; shape++ {
		w.change(func(s *platform.Settings) { s.CursorShape = shape })
		w.until(fmt.Sprint("a new look for shape ", shape), func() bool { return !slices.Contains(looks, run(t, xclient, "cursor")) })
		looks = append(looks, run(t, xclient, "cursor"))
	}
	w.change(func(s *platform.Settings) {
		s.CursorIcon = &platform.Icon{Image: square(4, color.RGBA{255, 0, 0, 255}), Hotspot: image.Pt(1, 3)}
	})
	w.until("the red square", func() bool { return run(t, xclient, "cursor") == "4x4 at 1,3 sum ffff00000" })
	w.change(func(s *platform.Settings) { s.CursorIcon, s.CursorShape = nil, platform.ShapeArrow })
	w.until("the arrow", func() bool { return run(t, xclient, "cursor") == arrow })
}

func testClipboard(t *testing.T, w *watched) {
	w.SetClipboard("größe\x00 日本\n")
	if got := w.serve("xclip", "-selection", "clipboard", "-out"); got != "größe 日本\n" {
		t.Errorf("another program pasted %q", got)
	}
	for _, c := range []struct{ kind, want string }{{"UTF8_STRING", "žluť"}, {"image/png", ""}} {
		copier := exec.Command("xclip", "-selection", "clipboard", "-quiet", "-target", c.kind)
		copier.Stdin = strings.NewReader("žluť")
		background(t, copier)
		w.until("the clipboard to hold "+c.kind, func() bool { return w.Clipboard() == c.want })
	}
}

func testDrop(t *testing.T, w *watched, xclient string) {
	w.serve(xclient, "drop", w.id, "file:///saves/my%20level.map\r\nfile:///gr%C3%B6%C3%9Fe\r\n")
	var paths []string
	for _, e := range w.seen {
		if e.Kind == platform.EventDrop {
			paths = append(paths, e.Path)
		}
	}
	if !slices.Equal(paths, []string{"/saves/my level.map", "/größe"}) {
		t.Errorf("the dropped files are %q", paths)
	}
}

// pointerSeen returns the last position and the sum of the motion in events.
func pointerSeen(events []platform.Event) (position, motion mgl32.Vec2) {
	for _, e := range events {
		if e.Kind == platform.EventCursor {
			position = e.Vec
		}
		if e.Kind == platform.EventMotion {
			motion = motion.Add(e.Vec)
		}
	}
	return position, motion
}

func testRestingPointer(t *testing.T, w *watched) {
	w.SetPosition(image.Pt(480, 267))
	w.reach(480, 267, 320, 240)
	for _, c := range []struct {
		name   string
		change func()
		bounds [4]int
	}{
		{"fullscreen", func() { w.change(func(s *platform.Settings) { s.Fullscreen = true }) }, [4]int{0, 0, 1280, 720}},
		{"a window again", func() { w.change(func(s *platform.Settings) { s.Fullscreen = false }) }, [4]int{480, 267, 320, 240}},
		{"moved by the game", func() { w.SetPosition(image.Pt(400, 200)) }, [4]int{400, 200, 320, 240}},
		{"moved by the user", func() { w.xdotool("windowmove ID 450 250") }, [4]int{450, 250, 320, 240}},
		{"captured and freed", func() {
			w.change(func(s *platform.Settings) { s.Cursor = platform.CursorCaptured })
			w.seen = append(w.seen, w.Poll(platform.Poll{})...)
			w.change(func(s *platform.Settings) { s.Cursor = platform.CursorHidden })
		}, [4]int{450, 250, 320, 240}},
	} {
		w.input("mousemove 600 350", 0)
		w.seen = nil
		c.change()
		w.reach(c.bounds[0], c.bounds[1], c.bounds[2], c.bounds[3])
		before := w.seen
		w.input("click 1", 0)
		want := mgl32.Vec2{float32(600 - c.bounds[0]), float32(350 - c.bounds[1])}
		if position, motion := pointerSeen(append(before, w.seen...)); position != want || motion != (mgl32.Vec2{}) {
			t.Errorf("%s: a click at %v after a motion of %v, want %v and none", c.name, position, motion, want)
		}
		if _, motion := pointerSeen(w.input("mousemove_relative 1 0", platform.EventMotion)); motion != (mgl32.Vec2{1, 0}) {
			t.Errorf("%s: a motion of one pixel came as %v", c.name, motion)
		}
	}
}

func testCapturedPointer(t *testing.T, w *watched) {
	w.SetPosition(image.Pt(100, 100))
	w.reach(100, 100, 320, 240)
	w.change(func(s *platform.Settings) { s.Cursor = platform.CursorCaptured })
	for _, bounds := range [][4]int{{100, 100, 320, 240}, {0, 0, 1280, 720}, {100, 100, 320, 240}} {
		w.seen = nil
		w.change(func(s *platform.Settings) { s.Fullscreen = bounds[0] == 0 })
		w.reach(bounds[0], bounds[1], bounds[2], bounds[3])
		before := w.seen
		w.xdotool("windowactivate --sync ID")
		before = append(before, w.input("", platform.EventMotion)...)
		if _, motion := pointerSeen(append(before, w.input("mousemove_relative 7 0", platform.EventMotion)...)); motion != (mgl32.Vec2{7, 0}) {
			t.Errorf("at %v a motion of 7 came as %v", bounds, motion)
		}
	}
}

func testKeys(t *testing.T, w *watched) {
	var presses []string
	const isoKey = " 94 "
	for _, e := range w.input("key ctrl+v v ctrl+shift+super+z keydown alt key x keyup alt keydown shift click 1 keyup shift key"+isoKey, platform.EventControl) {
		if e.Value == 1 && (e.Control < platform.KeyLeftShift || e.Control == platform.MouseLeft) {
			presses = append(presses, fmt.Sprint(e.Control, e.Modifiers))
		}
	}
	want := []string{
		fmt.Sprint("V ", platform.ModControl), "V 0", fmt.Sprint("Z ", platform.ModControl|platform.ModShift|platform.ModSuper),
		fmt.Sprint("X ", platform.ModAlt), fmt.Sprint("MouseLeft ", platform.ModShift), "World1 0",
	}
	if !slices.Equal(presses, want) {
		t.Errorf("the presses are %q, want %q", presses, want)
	}
	if got := w.Label(platform.KeyWorld1) + w.Label(platform.KeyWorld2); got != "<<" {
		t.Errorf("the ISO key's labels are %q", got)
	}
}

// The window is not polled until long after the input, which must still get
// times that lie within the run of the program that made it.
func testEventTimes(t *testing.T, w *watched) {
	const gap, rounding = 50 * time.Millisecond, 2 * time.Millisecond
	w.input("mousemove --window ID 50 50", 0)
	before := w.Now()
	w.xdotool("keydown a sleep 0.05 keyup a sleep 0.05 mousedown 3 sleep 0.05 mouseup 3")
	after := w.Now()
	w.Sleep(2 * gap)
	var times []time.Duration
	for _, e := range w.input("", platform.EventControl) {
		times = append(times, w.Counter().Duration(before, e.At))
	}
	if len(times) != 4 || times[0] < -rounding || times[3] > w.Counter().Duration(before, after)+rounding {
		t.Fatalf("input within %v came at %v", w.Counter().Duration(before, after), times)
	}
	for i := range 3 {
		if times[i+1]-times[i] < gap-rounding {
			t.Errorf("input %v apart came at %v", gap, times)
		}
	}
	if i := slices.IndexFunc(w.seen, func(e platform.Event) bool { return e.Rune == 'a' }); i < 0 || w.Counter().Duration(before, w.seen[i].At) != times[0] {
		t.Errorf("the text does not have its key's time: %+v", w.seen)
	}
}

func TestSizesOnAScaledScreen(t *testing.T) {
	startServer(t, "Xvfb", "-screen", "0", "1920x1080x24")
	resources := filepath.Join(t.TempDir(), "resources")
	if err := os.WriteFile(resources, []byte("Xft.dpi: 144\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	run(t, "xrdb", "-nocpp", resources)

	w := watch(t, platform.Config{})
	w.reach(96, 54, 1728, 972) // the default window leaves room for a frame
	w.resize(200, 100)
	w.reach(96, 54, 300, 150)
	w.change(func(s *platform.Settings) { s.MinSize = image.Pt(400, 0) })
	w.reach(96, 54, 600, 150)
	if size, scale := w.State().Size, w.Monitors()[0].Scale; size != image.Pt(400, 100) || scale != 1.5 {
		t.Errorf("the size is %v, at a scale of %v", size, scale)
	}
	_ = w.Close()

	for fit, want := range map[bool]image.Point{false: {960, 720}, true: {864, 648}} {
		w = watch(t, platform.Config{Width: 960, Height: 720, Fit: fit})
		w.until(fmt.Sprint("a size of ", want), func() bool { return w.State().Size == want })
		_ = w.Close()
	}
}
