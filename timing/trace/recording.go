package trace

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/isotick/isotick/timing"
)

// A Recording is the frames of one window, in the order of the file. Several
// goroutines may read it at once.
type Recording struct {
	// Format names the kind of file for people, as in "PresentMon 2.0".
	Format string
	// Header holds the rates that the file states. Captures state none.
	Header Header

	// Process, PID and SwapChain tell a capture's windows apart. They are zero
	// in other formats. The strings are the file's, and may hold any bytes.
	// The runs of a CapFrameX capture have the SwapChain "run1", "run2" and so on.
	Process   string
	PID       int
	SwapChain string

	// Paced is true if the rows hold a pacer's decisions. Otherwise their
	// Frame has only Raw.
	Paced bool
	// Sampled is true if the file logs frames at intervals, not every one. Each
	// row's Frame.Raw is then the length of the frame that was sampled.
	Sampled bool
	// Notes are sentences for people on what was odd in the file, such as a
	// last line that was cut short.
	Notes []string

	times     []times
	decisions []decision      // if Paced
	samples   []time.Duration // if Sampled
	syncs     []sync          // of a capture
	backward  backward
}

// Rows are stored in parts, without what the format lacks: a Row is 88 bytes,
// and a capture needs 16.
type (
	times struct{ cpu, display time.Duration }

	decision struct {
		alpha            float64
		delta            time.Duration
		steps, refreshes int32
		mode             timing.Mode
		lateCause        string
	}

	sync struct {
		interval int8
		tearing  bool
	}
)

// unstated is the sync interval of a frame that has none in the file.
const unstated = -1

// unshown is the display time of a frame that has none.
const unshown time.Duration = math.MinInt64

// backward counts the rows that start before the one above, and says where the first is.
type backward struct{ rows, first int }

// Len returns the number of frames.
func (r *Recording) Len() int { return len(r.times) }

// Row returns frame i, counting from 0. It panics if there is none. Frame.Raw
// is the time since the frame before, or 0 if the clock jumped back.
func (r *Recording) Row(i int) Row {
	if i < 0 || i >= r.Len() {
		panic(fmt.Sprintf("trace: row %d of a recording of %d", i, r.Len()))
	}
	t := r.times[i]
	row := Row{CPU: t.cpu}
	if t.display != unshown {
		row.Display, row.Shown = t.display, true
	}
	if r.decisions != nil {
		d := r.decisions[i]
		row.Frame = timing.Frame{Steps: int(d.steps), Alpha: d.alpha, Refreshes: int(d.refreshes), Mode: d.mode, Delta: d.delta}
		row.LateCause = d.lateCause
	}
	if r.samples != nil {
		row.Frame.Raw = r.samples[i]
	} else if i > 0 {
		row.Frame.Raw = max(t.cpu-r.times[i-1].cpu, 0)
	}
	return row
}

// Sync returns what the file states of how frame i was presented: the number of
// refreshes that the game asked to wait for, which is 0 with vsync off and -1
// if the file does not say, and whether the frame was allowed to tear.
func (r *Recording) Sync(i int) (interval int, tearing bool) {
	if r.syncs == nil {
		return unstated, false
	}
	return int(r.syncs[i].interval), r.syncs[i].tearing
}

// add appends the frame found at a place in the file.
func (r *Recording) add(t times, place int) {
	if n := r.Len(); n > 0 && t.cpu < r.times[n-1].cpu {
		r.backward = backward{r.backward.rows + 1, cmp.Or(r.backward.first, place)}
	}
	r.times = append(r.times, t)
}

func (r *Recording) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}
