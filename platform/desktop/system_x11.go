//go:build !wayland && !windows && !darwin

package desktop

/*
#cgo freebsd netbsd openbsd pkg-config: x11
#include <dlfcn.h>
#include <stdint.h>
#include <X11/Xlib.h>
#include <X11/extensions/Xrandr.h>

typedef Bool (*getSyncValues)(Display *, XID, int64_t *, int64_t *, int64_t *);
typedef Bool (*waitForSwap)(Display *, XID, int64_t, int64_t *, int64_t *, int64_t *);
typedef struct { int64_t refreshAt, swapsShown, swapAt; } syncValues;

// readSync asks about the latest swap only if it is later than the known one.
// That swap is complete, so the call that would wait for it returns at once.
static syncValues readSync(Display *display, XID drawable, void *get, void *wait, int64_t known) {
	syncValues v = {0};
	int64_t refreshes;
	if (!((getSyncValues)get)(display, drawable, &v.refreshAt, &refreshes, &v.swapsShown))
		return (syncValues){0, known, 0};
	if (v.swapsShown > known &&
	    !((waitForSwap)wait)(display, drawable, v.swapsShown, &v.swapAt, &refreshes, &v.swapsShown))
		v.swapAt = 0;
	return v;
}

typedef struct { int64_t pixelsPerSecond, pixelsPerFrame; } modeRate;

// libXrandr is opened at run time, as GLFW opens it, so a program starts without it.
static void *openRandR(void) {
	void *library = dlopen("libXrandr.so.2", RTLD_LAZY);
	return library ? library : dlopen("libXrandr.so", RTLD_LAZY);
}

#define RANDR(function) ((__typeof__(function) *)dlsym(randr, #function))

static modeRate readModeRate(void *randr, Display *display, RRCrtc crtc) {
	modeRate rate = {0};
	XRRScreenResources *screen = RANDR(XRRGetScreenResourcesCurrent)(display, DefaultRootWindow(display));
	if (!screen) return rate;
	XRRCrtcInfo *info = RANDR(XRRGetCrtcInfo)(display, screen, crtc);
	for (XRRModeInfo *m = screen->modes; info && m < screen->modes + screen->nmode; m++) {
		if (m->id != info->mode) continue;
		rate.pixelsPerSecond = (int64_t)m->dotClock * (m->modeFlags & RR_Interlace ? 2 : 1);
		rate.pixelsPerFrame = (int64_t)m->hTotal * m->vTotal * (m->modeFlags & RR_DoubleScan ? 2 : 1);
	}
	if (info) RANDR(XRRFreeCrtcInfo)(info);
	RANDR(XRRFreeScreenResources)(screen);
	return rate;
}

typedef struct { int mouse, code, down; uint32_t millis; } stamp;
typedef struct { int count; stamp list[64]; } stampList;

static Bool noteStamp(Display *display, XEvent *e, XPointer to) {
	stampList *s = (stampList *)to;
	if (s->count == sizeof s->list / sizeof *s->list) return False;
	if (e->type == KeyPress || e->type == KeyRelease)
		s->list[s->count++] = (stamp){0, e->xkey.keycode, e->type == KeyPress, e->xkey.time};
	if (e->type == ButtonPress || e->type == ButtonRelease)
		s->list[s->count++] = (stamp){1, e->xbutton.button, e->type == ButtonPress, e->xbutton.time};
	return False;
}

// peekStamps searches for an event and accepts none, which visits all that are
// waiting and leaves them for GLFW.
static stampList peekStamps(Display *display) {
	stampList s = {0};
	XEvent unused;
	XCheckIfEvent(display, &unused, noteStamp, (XPointer)&s);
	return s;
}
*/
import "C"

import (
	"math/big"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/timing"
)

const windowSystem = x11

// system is what the window asks of X11 without GLFW.
type system struct {
	display  *C.Display
	drawable C.XID
	randr    unsafe.Pointer // the library, or nil
	// These two are nil if the driver lacks GLX_OML_sync_control.
	getSyncValues, waitForSwap unsafe.Pointer
	sync                       syncReader
}

func (w *Window) openSystem() {
	s := &w.system
	s.display, s.drawable = (*C.Display)(unsafe.Pointer(glfw.GetX11Display())), C.XID(w.glfw.GetGLXWindow())
	s.randr = C.openRandR()
	// The functions resolve even where they do not work.
	if glfw.ExtensionSupported("GLX_OML_sync_control") {
		s.getSyncValues, s.waitForSwap = glfw.GetProcAddress("glXGetSyncValuesOML"), glfw.GetProcAddress("glXWaitForSbcOML")
		s.sync = newSyncReader()
	}
}

func (*system) close()            {}
func (*system) beforeSwap(uint64) {}
func (*system) hasKeymap() bool   { return true }

func (w *Window) readReports() {
	s := &w.system
	if s.getSyncValues == nil || s.waitForSwap == nil {
		return
	}
	v := C.readSync(s.display, s.drawable, s.getSyncValues, s.waitForSwap, C.int64_t(s.sync.last.swapsShown))
	if p, ok := s.sync.report(syncValues{int64(v.refreshAt), int64(v.swapsShown), int64(v.swapAt)}, w.swaps, w.state.Refresh); ok {
		w.reports = append(w.reports, p)
	}
}

// exactRate returns the rate of the monitor's video mode, or zero.
func (s *system) exactRate(m *glfw.Monitor) timing.Rate {
	crtc := C.RRCrtc(m.GetX11Adapter())
	if crtc == 0 || s.randr == nil { // There is no working RandR.
		return timing.Rate{}
	}
	mode := C.readModeRate(s.randr, s.display, crtc)
	if mode.pixelsPerSecond <= 0 || mode.pixelsPerFrame <= 0 {
		return timing.Rate{}
	}
	reduced := big.NewRat(int64(mode.pixelsPerSecond), int64(mode.pixelsPerFrame))
	return timing.Rate{Num: reduced.Num().Int64(), Den: reduced.Denom().Int64()}
}

// x11Buttons leaves out 4 to 7, which are turns of the wheel.
var x11Buttons = map[C.int]glfw.MouseButton{
	1: glfw.MouseButtonLeft, 2: glfw.MouseButtonMiddle, 3: glfw.MouseButtonRight,
	8: glfw.MouseButton4, 9: glfw.MouseButton5, 10: glfw.MouseButton6, 11: glfw.MouseButton7, 12: glfw.MouseButton8,
}

// appendStamps appends those of the events that wait for GLFW.
func (s *system) appendStamps(to []stamp) []stamp {
	found := C.peekStamps(s.display)
	for _, e := range found.list[:found.count] {
		if e.mouse == 0 {
			to = append(to, stamp{int(e.code), e.down != 0, uint32(e.millis)})
		} else if button, ok := x11Buttons[e.code]; ok {
			to = append(to, stamp{mouseCode(button), e.down != 0, uint32(e.millis)})
		}
	}
	return to
}

func (*system) setSwapInterval(refreshes int) { glfw.SwapInterval(refreshes) }
