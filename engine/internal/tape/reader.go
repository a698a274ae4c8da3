package tape

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/isotick/isotick/engine/internal/codec"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/report"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/timing"
)

// A Reader plays a recording back, a step at a time, in bounded memory.
type Reader struct {
	Header Header
	// Steps counts the steps read. The first is the start, before tick 1.
	Steps uint64
	// End is set once the mark that closes a complete recording has been read.
	End *End

	seeker io.Seeker // nil if the file can be read only once
	origin int64     // where in it the recording starts

	chunks  chunkReader
	records codec.Coder
	next    gate.Input // gathers the records of the next step
	roster  roster
	message gate.Message // the last, to spare an allocation when its name repeats
}

// NewReader reads the header of a recording, or of the one in a crash report.
func NewReader(file io.Reader) (*Reader, error) {
	file, err := report.RecordingIn(file)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	r := &Reader{chunks: chunkReader{r: file}}
	r.records = codec.Coder{Reading: true, More: r.chunks.next}
	if seeker, ok := file.(io.Seeker); ok {
		// A pipe is an *os.File too, and only fails to seek.
		if origin, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			r.seeker, r.origin = seeker, origin
		}
	}
	version, err := r.chunks.open()
	if err != nil {
		return nil, err
	}
	r.Header.code(&r.records, version)
	if err := r.err(); errors.Is(err, io.EOF) {
		return nil, errNoHeader
	} else if err != nil {
		return nil, err
	}
	if _, err := timing.NewPacer(timing.Config{StepRate: r.Header.StepRate}); err != nil || r.Header.StepRate.IsZero() {
		return nil, fmt.Errorf("%w: its step rate is %d/%d", ErrDamaged, r.Header.StepRate.Num, r.Header.StepRate.Den)
	}
	return r, nil
}

// err returns why no more can be read, or nil.
func (r *Reader) err() error {
	if fault, ok := errors.AsType[codec.Fault](r.records.Err); ok {
		return fmt.Errorf("%w: before byte %d, %w", ErrDamaged, r.chunks.following.offset, fault)
	}
	return r.records.Err
}

// accept reads the next record's tag only if it is t, and reports whether it was.
func (r *Reader) accept(t tag) bool {
	if tag(r.records.Peek()) != t {
		return false
	}
	r.records.B = r.records.B[1:]
	return true
}

// AtEnd reports whether the next record is the one that closes the recording.
func (r *Reader) AtEnd() bool { return tag(r.records.Peek()) == tagEnd }

// Step reads the next step's input, and returns io.EOF after the last step. Of
// the input's Bindings it fills in only the Text.
func (r *Reader) Step(in *gate.Input) error {
	for !r.accept(tagStep) {
		if r.record(tag(r.records.Uint(0, 1))); r.records.Err != nil {
			return r.err()
		}
	}
	r.Steps++
	in.Set(&r.next)
	r.next.Settle()
	return nil
}

// record reads the fields of one of the records that come before a step.
func (r *Reader) record(t tag) {
	switch c, in := &r.records, &r.next; t {
	case tagBindings:
		in.Bindings = &gate.Bindings{Text: r.copyOfBytes(maxBindings)}
	case tagSize:
		c.Float(&in.Size[0], &in.Size[1])
	case tagCursor:
		c.Float(&in.Cursor[0], &in.Cursor[1])
	case tagPads:
		codec.Fixed(c, 2, &in.Pads)
	case tagLevel, tagControl, tagPress:
		codeCell(c, t, in.Edit(codeControl(c, 0)))
	case tagText:
		var char uint32
		codec.Number(c, &char, 0, math.MaxUint32)
		c.Require(in.Type(rune(char)), "a step has too much text")
	case tagDrop:
		c.Require(in.Drop(string(r.copyOfBytes(gate.MaxDroppedBytes))), "a step has too many dropped files")
	case tagMessage:
		codeMessage(c, &r.message)
		c.Require(in.Messages.Add(r.message.Name, r.message.Data), "a step has too many messages")
	case tagJobEnd:
		c.Require(len(in.Ended) < MaxJobEnds, "too many jobs end in one step")
		in.Ended = append(in.Ended, gate.JobEnd{})
		codeJobEnd(c, &in.Ended[len(in.Ended)-1])
	case tagSave:
		if c.Require(len(in.Ended) > 0, "a save belongs to no job") {
			in.Ended[len(in.Ended)-1].Data = r.copyOfBytes(savefile.MaxPayload)
		}
	case tagMatch:
		var m gate.Match
		c.Require(r.Steps > 0, "a match comes before the game starts")
		if codeMatch(c, &m); m.Number == 0 {
			in.SetMatch(nil)
		} else {
			in.SetMatch(m.Bind())
		}
	case tagMatchState:
		if c.Require(in.Match != nil, "a state belongs to no match") {
			in.Match = new(*in.Match) // Earlier steps may share the old one.
			in.Match.State = r.copyOfBytes(savefile.MaxPayload)
		}
	case tagPlayer:
		r.player()
	case tagEnd:
		r.end()
	default:
		c.Require(false, fmt.Sprintf("a record has the unexpected tag %d", t))
	}
}

func (r *Reader) copyOfBytes(limit int) (b []byte) {
	r.records.Bytes(&b, limit)
	return slices.Clone(b)
}

func (r *Reader) player() {
	c, change := &r.records, codec.Coder{Reading: true}
	if i := int(c.Uint(0, 1)); c.Require(i < len(r.next.Players), "it has the input of a player who is not in the match") {
		c.Bytes(&change.B, gate.MaxPlayerBytes)
		r.next.Players[i].Code(&change, &r.next.Players[i])
		c.Require(change.Err == nil && len(change.B) == 0, "a player's input makes no sense")
	}
}

func (r *Reader) end() {
	c, end := &r.records, new(End)
	end.code(c)
	c.Require(uint64(end.Ticks)+1 == r.Steps, fmt.Sprintf("it claims %d ticks, which is not what it holds", end.Ticks))
	if c.Err == nil {
		r.End = end
		c.Peek() // This must meet the end of the file.
		c.Require(false, "there is more after its end")
	}
}
