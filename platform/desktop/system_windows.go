package desktop

/*
#cgo LDFLAGS: -ldwmapi
#include <stdint.h>
#include <windows.h>
#include <dwmapi.h>

typedef struct { uint64_t refreshes, at, period; } composition;

static composition readComposition(void) {
	DWM_TIMING_INFO info = {.cbSize = sizeof info};
	if (FAILED(DwmGetCompositionTimingInfo(NULL, &info))) return (composition){0};
	return (composition){info.cRefresh, info.qpcVBlank, info.qpcRefreshPeriod};
}

// keepXInput stops GLFW from unloading the gamepad library as it ends. Wine's
// has a thread that runs on, and would then crash the program now and then.
static void keepXInput(void) {
	HMODULE unused;
	GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"xinput1_4.dll", &unused);
}

// setDriverInterval calls wglSwapIntervalEXT, and reports whether the driver accepted it.
static int setDriverInterval(void *function, int refreshes) { return ((BOOL(WINAPI *)(int))function)(refreshes); }

// deliverInput hands waiting keyboard and mouse messages to GLFW. It returns 0
// on meeting any other kind, which must wait for Poll: a click on the title
// bar, for one, holds the thread for as long as the window is dragged.
static int deliverInput(void) {
	MSG m;
	while (PeekMessageW(&m, NULL, 0, 0, PM_NOREMOVE)) {
		int key = m.message >= WM_KEYFIRST && m.message <= WM_KEYLAST;
		int mouse = m.message >= WM_MOUSEFIRST && m.message <= WM_MOUSELAST;
		if (!key && !mouse && m.message != WM_INPUT) return 0;
		if (!PeekMessageW(&m, NULL, m.message, m.message, PM_REMOVE)) return 0;
		TranslateMessage(&m);
		DispatchMessageW(&m);
	}
	return 1;
}

// awaitInput reports whether a key or a button was used before the timer ran out.
static int awaitInput(uintptr_t timer, int64_t nanoseconds) {
	HANDLE handle = (HANDLE)timer;
	LARGE_INTEGER due = {.QuadPart = -(nanoseconds / 100)};
	if (!SetWaitableTimer(handle, &due, 0, NULL, NULL, FALSE)) return 0;
	return MsgWaitForMultipleObjects(1, &handle, FALSE, INFINITE, QS_KEY | QS_MOUSEBUTTON) == WAIT_OBJECT_0 + 1;
}

// newTimer returns 0 before Windows 10 version 1803, which has no precise timer.
static uintptr_t newTimer(void) {
	const DWORD highResolution = 2;
	return (uintptr_t)CreateWaitableTimerExW(NULL, NULL, highResolution, TIMER_ALL_ACCESS);
}

static void closeTimer(uintptr_t timer) { CloseHandle((HANDLE)timer); }
*/
import "C"

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/timing"
)

const windowSystem = win32

// system is what the window asks of Windows without GLFW.
type system struct {
	timer C.uintptr_t
	last  composition
}

func (w *Window) openSystem() {
	C.keepXInput()
	w.system.timer = C.newTimer()
}

// setSwapInterval leaves the wait for the display to the driver, as GLFW 3.4 does. For any window
// without a monitor, GLFW 3.3 turns the driver's vsync off and waits for the compositor before each swap.
// That adds a refresh of latency, and a borderless window that bypasses the compositor tears.
func (*system) setSwapInterval(refreshes int) {
	glfw.SwapInterval(0)
	if function := glfw.GetProcAddress("wglSwapIntervalEXT"); function == nil || C.setDriverInterval(function, C.int(refreshes)) == 0 {
		glfw.SwapInterval(refreshes)
	}
}

func (s *system) close() {
	if s.timer != 0 {
		C.closeTimer(s.timer)
	}
	s.timer = 0
}

func (*system) beforeSwap(uint64)                   {}
func (*system) hasKeymap() bool                     { return true }
func (*system) exactRate(*glfw.Monitor) timing.Rate { return timing.Rate{} }

// appendStamps has none to give: Windows times its messages only to 16 ms.
func (*system) appendStamps(to []stamp) []stamp { return to }

func readComposition() composition {
	c := C.readComposition()
	return composition{uint64(c.refreshes), timing.Reading(c.at), uint64(c.period)}
}

func (w *Window) readReports() {
	latest := readComposition()
	if p, ok := latest.report(w.system.last, w.Now(), w.counter, w.state.Refresh); ok {
		w.reports = append(w.reports, p)
	}
	w.system.last = latest
}

// systemSleep sleeps for up to d. It wakes for a key or a button, so that the
// event gets the time at which it came.
func (w *Window) systemSleep(d time.Duration) {
	// What is already waiting came at an unknown time.
	if w.system.timer == 0 || C.deliverInput() == 0 {
		time.Sleep(d)
		return
	}
	if C.awaitInput(w.system.timer, C.int64_t(d)) != 0 {
		w.wokeAt = w.Now()
		C.deliverInput()
		w.wokeAt = 0
	}
}
