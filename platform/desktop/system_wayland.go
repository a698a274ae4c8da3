//go:build wayland && !windows && !darwin

package desktop

/*
#cgo freebsd netbsd pkg-config: wayland-client
#include "system_wayland.h"
*/
import "C"

import (
	"cmp"
	"slices"
	"time"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

const windowSystem = wayland

// system is what the window asks of Wayland without GLFW.
type system struct {
	listener     *C.listener
	keymapAtOpen bool
}

func (w *Window) openSystem() {
	l := C.isotick_listen(unsafe.Pointer(glfw.GetWaylandDisplay()), unsafe.Pointer(w.glfw.GetWaylandWindow()))
	w.system = system{listener: l, keymapAtOpen: l.has_keymap != 0}
}

func (s *system) close() {
	if s.listener != nil {
		C.isotick_stop_listening(s.listener)
	}
	s.listener = nil
}

func (s *system) beforeSwap(swap uint64) { C.isotick_ask(s.listener, C.uint64_t(swap)) }

// hasKeymap reports whether GLFW is known to have the keymap without which it
// crashes when it is asked for a key's name.
func (s *system) hasKeymap() bool { return s.keymapAtOpen }

func (*system) exactRate(*glfw.Monitor) timing.Rate { return timing.Rate{} }

func (w *Window) readReports() {
	l := w.system.listener
	C.isotick_receive(l)
	offset := C.isotick_clock_offset(l)
	for i := range l.frames {
		f := &l.frames[i]
		if f.swap == 0 || f.feedback != nil {
			continue
		}
		p := platform.Presentation{Swap: uint64(f.swap), Discarded: f.discarded != 0}
		if !p.Discarded {
			p.At, p.Period = timing.Reading(f.at+offset), time.Duration(f.period)
		}
		w.reports = append(w.reports, p)
		f.swap = 0
	}
	slices.SortFunc(w.reports, func(a, b platform.Presentation) int { return cmp.Compare(a.Swap, b.Swap) })
}

// leftButton is the kernel's number for it. The others follow in GLFW's order.
const leftButton = 0x110

// appendStamps appends those that have arrived since the last call.
func (s *system) appendStamps(to []stamp) []stamp {
	l := s.listener
	C.isotick_receive(l)
	for _, e := range l.stamps[:l.stamp_count] {
		code := int(e.code)
		if e.mouse != 0 {
			code = mouseCode(glfw.MouseButton(code - leftButton))
		}
		to = append(to, stamp{code, e.down != 0, uint32(e.millis)})
	}
	l.stamp_count = 0
	return to
}

func (*system) setSwapInterval(refreshes int) { glfw.SwapInterval(refreshes) }
