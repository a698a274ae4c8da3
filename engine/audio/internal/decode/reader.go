package decode

import (
	"errors"
	"io"
	"math"

	"github.com/isotick/isotick/engine/internal/mix"
)

// A reader gives a sound at the mixer's rate. It goes round a loop before it
// converts the rate, so the filter runs across the seam as across any other place.
type reader struct {
	open   Opener
	filter *filter
	loop   *Loop // nil unless it loops
	// loopFromFile is set if the file named the loop. It then repeats whole if that starts past its end.
	loopFromFile bool

	// The next sample is the source's at origin + at*step, counted through any loops.
	origin, step float64
	at           int64

	// upcoming is for the loop's next round. It decodes its way through the intro a little
	// at a time, since to do that when the loop ends would leave a gap.
	current, upcoming *Decoder

	window []mix.Sample // the source's latest samples
	given  int64        // the number of the one after them
	end    int64        // the source's length, once it has ended; silence follows
	err    error
}

func newReader(open Opener, f *filter, loop *Loop, from int64) *reader {
	return &reader{open: open, filter: f, loop: loop, step: f.step, at: from, window: make([]mix.Sample, f.reach), end: math.MaxInt64}
}

func (r *reader) Read(out []mix.Sample) (int, error) {
	reach := r.filter.reach
	for i := range out {
		position := r.origin + float64(r.at)*r.step
		whole := int64(position)
		for r.given <= whole+reach {
			r.extend(whole - reach)
		}
		if position+r.step/2 > float64(r.end) {
			return i, r.err
		}
		out[i] = r.filter.between(r.window[int64(len(r.window))-(r.given-whole+reach):], position-float64(whole))
		r.at++
	}
	return len(out), nil
}

// extend adds to the window, and drops from it the samples before the one that is needed first.
func (r *reader) extend(needed int64) {
	kept := min(max(r.given-needed, 0), int64(len(r.window)))
	r.window = r.window[:copy(r.window, r.window[int64(len(r.window))-kept:])]
	if r.end <= r.given {
		r.window, r.given = append(r.window, mix.Sample{}), max(r.given, needed)+1
		return
	}
	samples, err := r.decode()
	r.window, r.given = append(r.window, samples...), r.given+int64(len(samples))
	if errors.Is(err, io.EOF) && r.loop != nil {
		err = r.goRound(needed)
	}
	if err != nil {
		r.end = r.given
	}
	if !errors.Is(err, io.EOF) {
		r.err = err
	}
}

func (r *reader) decode() ([]mix.Sample, error) {
	if err := r.begin(&r.current); err != nil {
		return nil, err
	}
	if r.loop == nil {
		return r.current.take(math.MaxInt64)
	}
	if r.loop.Start > 0 {
		if err := r.begin(&r.upcoming); err != nil {
			return nil, err
		}
		// It gets there within the loop's first quarter if the two are of a length.
		const pace = 4
		if err := r.upcoming.skipTo(min(pace*(r.current.at-r.loop.Start), r.loop.Start)); err != nil {
			return nil, err
		}
	}
	return r.current.take(r.loop.End)
}

// begin opens a decoder, unless it is open.
func (r *reader) begin(d **Decoder) (err error) {
	if *d == nil {
		*d, err = r.open()
	}
	return err
}

// goRound goes from the loop's end to its start. Whole rounds before the sample that is needed are left out.
func (r *reader) goRound(needed int64) error {
	if r.loopFromFile && r.current.at <= r.loop.Start {
		r.loop = &Loop{End: math.MaxInt64}
	}
	length := r.current.at - r.loop.Start
	if length <= 0 {
		return errors.New("its loop starts at or after its end")
	}
	r.given += max(needed-r.given, 0) / length * length
	err := r.current.Close()
	r.current, r.upcoming = r.upcoming, nil
	if err = errors.Join(err, r.begin(&r.current)); err != nil {
		return err
	}
	return r.current.skipTo(r.loop.Start)
}

func (r *reader) Close() (err error) {
	for _, d := range [...]*Decoder{r.current, r.upcoming} {
		if d != nil {
			err = errors.Join(err, d.Close())
		}
	}
	return err
}
