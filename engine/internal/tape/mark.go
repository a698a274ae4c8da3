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
	m.chunk, m.left, m.steps = r.chunks.current, len(r.records.B), r.Steps
	m.hashes.Set(r.roster.Hashes)
	r.Held(&m.held)
	return r.records.Err == nil
}

// Held fills in the input that the last step left: what is held, with no presses.
func (r *Reader) Held(in *gate.Input) {
	in.Set(&r.next)
	in.Settle()
}

// Return goes to a mark, which may be before or after the present place.
func (r *Reader) Return(m *Mark) error {
	if _, err := r.seeker.Seek(r.origin+m.chunk.offset, io.SeekStart); err != nil {
		return err
	}
	r.chunks.following = m.chunk
	payload, err := r.chunks.next()
	if err != nil || len(payload) < m.left {
		return errors.Join(errors.New("the recording has changed while it was being played"), err)
	}
	r.records.B, r.records.Err, r.Steps, r.End = payload[len(payload)-m.left:], nil, m.steps, nil
	r.roster.Set(m.hashes)
	r.next.Set(&m.held)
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
	if errors.Is(r.err(), io.EOF) {
		return r.lastTick(), nil
	}
	return r.lastTick(), r.err()
}
