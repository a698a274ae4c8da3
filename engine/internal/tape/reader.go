package tape

import (
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/report"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/platform"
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

	in      decoder
	unread  tag // a tag that was read ahead, and left for Step
	hashes  sim.Hashes
	view    gate.View     // gathers the records of the next step
	spare   sim.Hashes    // working memory for an edit of the roster
	ended   []gate.JobEnd // for the next step
	scratch []byte
	name    string // of the last message, to spare an allocation when it repeats
}

// NewReader reads the header of a recording, or of the one in a crash report.
func NewReader(file io.Reader) (*Reader, error) {
	file, err := report.RecordingIn(file)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	r := &Reader{in: decoder{chunks: chunkReader{r: file}}}
	if seeker, ok := file.(io.Seeker); ok {
		// A pipe is an *os.File too, and only fails to seek.
		if origin, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			r.seeker, r.origin = seeker, origin
		}
	}
	if err := r.in.chunks.open(); err != nil {
		return nil, err
	}
	r.Header = Header{
		Game:     r.string(),
		Build:    r.string(),
		Seed:     r.in.fixed(8),
		StepRate: timing.Rate{Num: int64(r.in.number(math.MaxInt64)), Den: int64(r.in.number(math.MaxInt64))},
	}
	rules := uint64(1) // the version whose rules the run keeps, or 0 for those of the file's own
	if r.in.chunks.version > 1 {
		rules = r.in.number(2)
	}
	r.Header.FirstRules, r.Header.SecondRules = rules == 1, rules > 0 || r.in.chunks.version == 2
	if errors.Is(r.in.err, io.EOF) {
		return nil, errNoHeader
	}
	if r.in.err != nil {
		return nil, r.in.err
	}
	if _, err := timing.NewPacer(timing.Config{StepRate: r.Header.StepRate}); err != nil || r.Header.StepRate.IsZero() {
		return nil, fmt.Errorf("%w: its step rate is %d/%d", ErrDamaged, r.Header.StepRate.Num, r.Header.StepRate.Den)
	}
	return r, nil
}

func (r *Reader) bytes(limit uint64) []byte {
	r.scratch = r.in.bytes(r.scratch[:0], limit)
	return r.scratch
}

func (r *Reader) string() string { return string(r.bytes(maxString)) }

func (r *Reader) tag() (t tag) {
	t, r.unread = r.unread, 0
	if t == 0 {
		t = tag(r.in.byte())
	}
	if t == 0 {
		r.in.damaged("a record has the unknown tag 0")
	}
	return t
}

// Step reads the next step's input, and returns io.EOF after the last step. Of
// the input's Bindings it fills in only the Text.
func (r *Reader) Step(in *gate.Input) error {
	v := &r.view
	for r.in.err == nil {
		switch t := r.tag(); t {
		case tagStep:
			r.Steps++
			v.Take(in)
			in.Ended, r.ended = append(in.Ended, r.ended...), r.ended[:0]
			return nil
		case tagBindings:
			v.Bind(&gate.Bindings{Text: r.in.bytes(nil, maxBindings)})
		case tagSize:
			v.SetSize(mgl32.Vec2{r.in.float(), r.in.float()})
		case tagCursor:
			v.SetCursor(mgl32.Vec2{r.in.float(), r.in.float()})
		case tagPads:
			v.SetPads(gate.PadSet(r.in.fixed(2)))
		case tagLevel, tagControl:
			r.control(t, v)
		case tagText:
			if !v.Type(rune(r.in.number(math.MaxUint32))) {
				r.in.damaged("a step has too much text")
			}
		case tagMessage:
			if name := r.bytes(maxString); string(name) != r.name {
				r.name = string(name)
			}
			if !v.Send(r.name, r.bytes(gate.MaxMessageBytes)) {
				r.in.damaged("a step has too many messages")
			}
		case tagJobEnd:
			r.jobEnd()
		case tagSave:
			r.save()
		case tagMatch:
			r.match()
		case tagMatchState:
			r.matchState()
		case tagPlayer:
			r.player()
		case tagPress:
			r.press()
		case tagDrop:
			if !v.Drop(string(r.bytes(gate.MaxDroppedBytes))) {
				r.in.damaged("a step has too many dropped files")
			}
		case tagEnd:
			r.end()
		default:
			r.in.damaged(fmt.Sprintf("a record has the unexpected tag %d", t))
		}
	}
	return r.in.err
}

func (r *Reader) control(t tag, v *gate.View) {
	c := platform.Control(r.in.number(math.MaxUint16))
	if !c.Valid() {
		r.in.damaged(fmt.Sprintf("it names the unknown control %d", c))
		return
	}
	cell := v.Edit(c)
	if t == tagLevel {
		cell.Value = gate.FromLevel(uint16(r.in.fixed(2)))
		return
	}
	flags := r.in.byte()
	held := flags&flagHeld != 0
	*cell = gate.Cell{Held: held, Value: impliedValue(held)}
	if flags&flagValue != 0 {
		cell.Value = r.in.float()
	}
	for i, count := range [...]*uint32{&cell.Presses, &cell.Releases, &cell.Repeats} {
		if flags&(flagPresses<<i) != 0 {
			*count = uint32(r.in.number(math.MaxUint32))
		}
	}
}

func (r *Reader) press() {
	c := platform.Control(r.in.number(math.MaxUint16))
	modifiers, phase := platform.Modifiers(r.in.byte()), gate.FromLevel(uint16(r.in.fixed(2)))
	age := time.Duration(int32(r.in.fixed(4))) * time.Microsecond
	if !c.Valid() || modifiers&^gate.AllModifiers != 0 || age.Abs() > gate.MaxAge {
		r.in.damaged("a press has an unknown control or modifier, or an age of over a minute")
		return
	}
	cell := r.view.Edit(c)
	cell.Modifiers, cell.Phase, cell.Age = modifiers, phase, age
}

func (r *Reader) jobEnd() {
	if len(r.ended) == MaxJobEnds {
		r.in.damaged("too many jobs end in one step")
	}
	r.ended = append(r.ended, gate.JobEnd{Job: gate.JobID(r.in.number(math.MaxUint64)), Failed: r.in.number(1) == 1, Error: r.string()})
}

func (r *Reader) save() {
	if last := len(r.ended) - 1; last >= 0 {
		r.ended[last].Data = r.in.bytes(nil, savefile.MaxPayload)
	} else {
		r.in.damaged("a save belongs to no job")
	}
}

func (r *Reader) end() {
	end := End{Ticks: timing.Tick(r.in.number(math.MaxUint64)), Hash: r.in.fixed(8)}
	if uint64(end.Ticks)+1 != r.Steps {
		r.in.damaged(fmt.Sprintf("it claims %d ticks, which is not what it holds", end.Ticks))
	}
	if r.in.err != nil {
		return
	}
	r.in.byte() // this must meet the end of the file
	if r.in.err == nil {
		r.in.damaged("there is more after its end")
	}
	r.End = &end
}

// AtEnd reports whether the next record is the one that closes the recording.
func (r *Reader) AtEnd() bool {
	r.unread = r.tag()
	return r.unread == tagEnd
}
