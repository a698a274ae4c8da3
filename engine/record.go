package engine

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/isotick/isotick/engine/internal/spool"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// hashes is the state of the systems when they were last asked for it.
type hashes struct {
	tape.Hashes
	hash Hash // here so that handing it to a hook allocates nothing
}

func (l *Loop) hashSystems() {
	h := &l.hashes
	h.Names, h.Sums = h.Names[:0], h.Sums[:0]
	for m := range l.scenes.all {
		if m.hasher != nil {
			h.hash = Hash{}
			l.enter(m)
			m.hasher.Hash(&h.hash)
			l.leave(&m.meter.cost.Step)
			h.Names, h.Sums = append(h.Names, m.name), append(h.Sums, h.hash.sum)
		}
	}
}

func (h *hashes) total() uint64 {
	var all Hash
	all.Uint64(h.Sums...)
	return all.sum
}

// Hash returns one hash of the present state of every [Hasher], in all scenes.
// Call it before the loop is closed.
func (l *Loop) Hash() uint64 {
	if l.recording == nil && l.playback == nil { // otherwise every step has done it
		l.hashSystems()
	}
	return l.hashes.total()
}

// buildID identifies the running program by its content, since floating-point
// results are certain to repeat only for one binary.
func buildID() string {
	id := fmt.Sprintf("%s %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	path, err := os.Executable()
	if err != nil {
		return id
	}
	file, err := os.Open(path)
	if err != nil {
		return id
	}
	defer func() { _ = file.Close() }() // it was only read
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return id
	}
	return fmt.Sprintf("%s sha256:%.8x", id, sum.Sum(nil))
}

// An output is a file whose failure must not stop the game.
type output struct {
	name string
	err  error // once set, nothing more is written
}

func (l *Loop) checkOutput(o *output, err error) {
	if err != nil && o.err == nil {
		o.err = fmt.Errorf("the %s is incomplete: %w", o.name, err)
		if !l.closed {
			l.config.Warn(fmt.Errorf("%w; the game goes on", o.err))
		}
	}
}

type recording struct {
	output
	tape     *tape.Writer
	bindings []byte // to record before the next step
}

type tracer struct {
	output
	spool *spool.Writer
	rows  *trace.Writer
	// shown is set if the window knows when its frames appear.
	shown interface{ Shown() timing.Reading }
	cpu   time.Duration
}

func (l *Loop) openOutputs() {
	c := &l.config
	if c.Record != nil {
		header := tape.Header{Game: c.Name, Build: buildID(), Seed: c.Seed, StepRate: c.StepRate}
		l.recording = &recording{output: output{name: "recording"}, tape: tape.NewWriter(c.Record, header)}
	}
	if c.Trace != nil {
		t := &tracer{output: output{name: "trace"}, spool: spool.New(c.Trace)}
		t.rows = trace.NewWriter(t.spool, trace.Header{StepRate: c.StepRate, Refresh: l.state.Refresh})
		t.shown, _ = l.window.(interface{ Shown() timing.Reading })
		l.tracer = t
	}
}

func (l *Loop) recordInput() {
	if r := l.recording; r != nil && r.err == nil {
		if r.bindings != nil {
			r.tape.Bindings(r.bindings)
			r.bindings = nil
		}
		l.checkOutput(&r.output, r.tape.Step(&l.gate.Step))
	}
}

func (l *Loop) recordHashes() {
	if r := l.recording; r != nil && r.err == nil {
		l.checkOutput(&r.output, r.tape.Hashes(l.hashes.Hashes))
	}
}

func (l *Loop) traceFrame(f timing.Frame) {
	t := l.tracer
	if t == nil || t.err != nil {
		return
	}
	t.cpu += f.Raw
	row := trace.Row{CPU: t.cpu, Frame: f}
	if t.shown != nil {
		row.Display = t.cpu + l.counter.Duration(l.began, t.shown.Shown())
		row.Shown = row.Display >= t.cpu && !l.state.Hidden()
	}
	l.checkOutput(&t.output, t.rows.Write(row))
	l.checkOutput(&t.output, t.rows.Flush()) // only as far as the spool
}

func (l *Loop) closeOutputs() {
	if r := l.recording; r != nil {
		// A recording that ends inside a step has no end mark, and replays the fault.
		var end *tape.End
		if !l.stepping && r.err == nil && len(l.scenes.stack) > 0 {
			end = &tape.End{Ticks: l.ticks, Hash: l.hashes.total()}
		}
		l.checkOutput(&r.output, r.tape.Close(end))
		l.fail(r.err)
	}
	if t := l.tracer; t != nil {
		l.checkOutput(&t.output, t.rows.Flush())
		l.checkOutput(&t.output, t.spool.Close())
		l.fail(t.err)
	}
}
