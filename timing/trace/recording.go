package trace

import (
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
	// in other formats. The strings are the file's, and may hold any character.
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

	times     paged[times]
	decisions paged[decision]      // if Paced
	samples   paged[time.Duration] // if Sampled
	backward  backward
}

// Rows are stored in parts, without what the format lacks: a Row is 72 bytes,
// and a capture needs 16.
type (
	times struct{ cpu, display time.Duration }

	decision struct {
		alpha            float64
		delta            time.Duration
		steps, refreshes int32
		mode             timing.Mode
	}
)

// unshown is the display time of a frame that has none.
const unshown time.Duration = math.MinInt64

// backward counts the rows that start before the one above.
type backward struct{ rows, firstLine int }

// Len returns the number of frames.
func (r *Recording) Len() int { return r.times.len }

// Row returns frame i, counting from 0. It panics if there is none. Frame.Raw
// is the time since the frame before, or 0 if the clock jumped back.
func (r *Recording) Row(i int) Row {
	if i < 0 || i >= r.Len() {
		panic(fmt.Sprintf("trace: row %d of a recording of %d", i, r.Len()))
	}
	t := r.times.at(i)
	row := Row{CPU: t.cpu}
	if t.display != unshown {
		row.Display, row.Shown = t.display, true
	}
	if r.decisions.len > 0 {
		d := r.decisions.at(i)
		row.Frame = timing.Frame{Steps: int(d.steps), Alpha: d.alpha, Refreshes: int(d.refreshes), Mode: d.mode, Delta: d.delta}
	}
	if r.samples.len > 0 {
		row.Frame.Raw = *r.samples.at(i)
	} else if i > 0 {
		row.Frame.Raw = max(t.cpu-r.times.at(i-1).cpu, 0)
	}
	return row
}

// add appends the frame found on a line of the file.
func (r *Recording) add(t times, line int) {
	if n := r.Len(); n > 0 && t.cpu < r.times.at(n-1).cpu {
		if r.backward.rows++; r.backward.rows == 1 {
			r.backward.firstLine = line
		}
	}
	r.times.add(t)
}

func (r *Recording) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// paged is a list that grows without copying, and so without needing twice its size.
type paged[T any] struct {
	pages [][]T
	len   int
}

const pageSize = 4096

func (p *paged[T]) add(v T) {
	if p.len == 0 {
		p.pages = append(p.pages, nil) // grows by append: most of a capture's windows have few frames
	} else if p.len%pageSize == 0 {
		p.pages = append(p.pages, make([]T, 0, pageSize))
	}
	last := &p.pages[len(p.pages)-1]
	*last = append(*last, v)
	p.len++
}

func (p *paged[T]) at(i int) *T { return &p.pages[i/pageSize][i%pageSize] }
