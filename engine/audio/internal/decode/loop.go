package decode

import (
	"errors"
	"io"
	"strconv"

	"github.com/isotick/isotick/engine/internal/mix"
)

// A Loop is the part of a sound that repeats, in samples at the sound's own rate.
// Start is its first sample and End is the one after its last, or 0 for the sound's end.
type Loop struct{ Start, End int64 }

var errLoopStart = errors.New("its loop starts at or after its end")

// tags are the comments in a FLAC or Opus file, by their names in capitals.
type tags map[string]string

// loop returns the loop that the tags name, as RPG Maker and many audio editors write it.
func (t tags) loop() Loop {
	number := func(name string) int64 {
		n, _ := strconv.ParseUint(t[name], 10, 48) // One that is missing is 0.
		return int64(n)
	}
	l := Loop{number("LOOPSTART"), number("LOOPEND")}
	if length := number("LOOPLENGTH"); length > 0 {
		l.End = l.Start + length
	}
	return l
}

// A pass is one decoder's way through a sound.
type pass struct {
	*Decoder
	unread []mix.Sample
	at     int64 // the number of the first of those
	err    error // what follows them
}

// take returns some of the samples that come before the given one. With the last, it returns io.EOF.
func (p *pass) take(before int64) ([]mix.Sample, error) {
	if len(p.unread) == 0 && p.err == nil && p.at < before {
		p.unread, p.err = p.next()
	}
	taken := p.unread[:min(int64(len(p.unread)), before-p.at)]
	p.unread, p.at = p.unread[len(taken):], p.at+int64(len(taken))
	switch {
	case p.at == before:
		return taken, io.EOF
	case len(p.unread) > 0:
		return taken, nil
	}
	return taken, p.err
}

// skipTo passes over the samples before the given one.
func (p *pass) skipTo(sample int64) (err error) {
	for err == nil && p.at < sample {
		_, err = p.take(sample)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
