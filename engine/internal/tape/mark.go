package tape

import (
	"errors"
	"io"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/timing"
)

// A Mark is a place between two steps of a recording, which a Reader can return to.
type Mark struct {
	chunk  chunkPlace
	left   int // bytes of that chunk's payload that were still to be read
	unread tag
	steps  uint64
	hashes sim.Hashes
	held   gate.Input
}

// Size returns about how many bytes the mark takes.
func (m *Mark) Size() int { return 512 + 24*len(m.hashes.Names) }

// Seekable reports whether the file can be read again from an earlier place, as a
// pipe cannot. Only then may Mark, Return and Length be called.
func (r *Reader) Seekable() bool { return r.seeker != nil }

// Mark fills in the present place. It reports false if the file has ended or failed.
func (r *Reader) Mark(m *Mark) bool {
	c := &r.in.chunks
	m.chunk, m.left, m.unread, m.steps = c.current, len(c.rest), r.unread, r.Steps
	m.hashes.Set(r.hashes)
	r.Held(&m.held)
	return r.in.err == nil
}

// Held fills in the input that the last step left: what is held, with no presses.
func (r *Reader) Held(in *gate.Input) { r.view.Take(in) }

// Return goes to a mark, which may be before or after the present place.
func (r *Reader) Return(m *Mark) error {
	if _, err := r.seeker.Seek(r.origin+m.chunk.offset, io.SeekStart); err != nil {
		return err
	}
	c := &r.in.chunks
	c.offset, c.sum = m.chunk.offset, m.chunk.sum
	if err := c.next(); err != nil || len(c.rest) < m.left {
		return errors.Join(errors.New("the recording has changed while it was being played"), err)
	}
	c.rest = c.rest[len(c.rest)-m.left:]
	r.in.err, r.unread, r.Steps, r.End, r.ended = nil, m.unread, m.steps, nil, nil
	r.hashes.Set(m.hashes)
	r.view.Load(&m.held)
	return nil
}

// Length reads on to the file's end, or to any damage, and returns its last tick. The
// reader is then where it was.
func (r *Reader) Length() (timing.Tick, error) {
	var here Mark
	if marked := r.Mark(&here); !marked {
		return r.lastTick(), nil
	}
	last, _ := r.Skim() // The replay will report any damage when it gets there.
	return last, r.Return(&here)
}

func (r *Reader) lastTick() timing.Tick { return timing.Tick(max(r.Steps, 1) - 1) }

// Skim reads the rest of the recording, and returns its last whole tick. The end
// of the file is no error.
func (r *Reader) Skim() (last timing.Tick, err error) {
	var in gate.Input
	for r.Step(&in) == nil {
		r.Hashes()
	}
	if errors.Is(r.in.err, io.EOF) {
		return r.lastTick(), nil
	}
	return r.lastTick(), r.in.err
}
