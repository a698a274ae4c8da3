package mix

import (
	"errors"
	"math"
	"sync/atomic"
)

const (
	feedSize  = 1 << 16 // 1.4 s, which is how long a disk may stall unheard
	feedChunk = 1 << 11
)

// A Feed decodes one playback of a streamed clip, on a goroutine of its own, a
// little ahead of the mixer.
type Feed struct {
	clip *Clip
	ring [feedSize]Sample

	// These count samples from the start of the playback, through any loops.
	written atomic.Int64 // the ring has those before this one
	needed  atomic.Int64 // the mixer has no more use for those before this one
	end     atomic.Int64 // the greatest int64 until the decoder reaches it

	closed   atomic.Bool
	err      atomic.Pointer[error]
	room     chan struct{} // wakes the decoder
	progress chan struct{} // wakes a mixer that waits for it; closed once the decoder has returned
}

// NewFeed starts to decode a streamed clip from the given sample. The mixer
// closes the feed when its voice ends.
func NewFeed(clip *Clip, from int64, loop bool) *Feed {
	f := &Feed{clip: clip, room: make(chan struct{}, 1), progress: make(chan struct{}, 1)}
	from = max(from-tapsBefore, int64(len(clip.Samples)))
	f.written.Store(from)
	f.needed.Store(from)
	f.end.Store(math.MaxInt64)
	go func() {
		if err := f.decode(from, loop); err != nil {
			f.err.Store(&err)
		}
		if !f.Closed() {
			f.end.Store(f.written.Load())
		}
		close(f.progress)
	}()
	return f
}

func (f *Feed) decode(at int64, loop bool) (err error) {
	reader := f.clip.Open(at, loop)
	defer func() { err = errors.Join(err, reader.Close()) }()
	for !f.closed.Load() {
		if !f.hasRoom() {
			<-f.room
			continue
		}
		start := at % feedSize
		chunk := f.ring[start:min(start+feedChunk, feedSize)]
		n, err := reader.Read(chunk)
		at += int64(n)
		f.written.Store(at)
		signal(f.progress)
		if n < len(chunk) || err != nil {
			return err
		}
	}
	return nil
}

func (f *Feed) hasRoom() bool { return f.written.Load()+feedChunk <= f.needed.Load()+feedSize }

// release lets the decoder overwrite the samples before the given one.
func (f *Feed) release(before int64) {
	f.needed.Store(max(before, f.needed.Load()))
	if f.hasRoom() {
		signal(f.room)
	}
}

// copy fills out with the samples from the given one. Those that have not been
// decoded are silent, so that a slow disk leaves a gap and the music keeps time.
func (f *Feed) copy(out []Sample, from int64, wait bool) {
	f.release(from)
	for wait && f.written.Load() < from+int64(len(out)) {
		_, wait = <-f.progress
	}
	head, needed, written := f.clip.Samples, f.needed.Load(), f.written.Load()
	for i := range out {
		switch at := from + int64(i); {
		case at >= 0 && at < int64(len(head)):
			out[i] = head[at]
		case at >= needed && at < written:
			out[i] = f.ring[at%feedSize]
		default:
			out[i] = Sample{}
		}
	}
}

// Close stops the decoder, without waiting for it. Any goroutine may call it, also on a nil feed.
func (f *Feed) Close() {
	if f != nil {
		f.closed.Store(true)
		signal(f.room)
	}
}

// Closed reports whether the feed has been closed.
func (f *Feed) Closed() bool { return f.closed.Load() }

// End returns the number of samples in the playback, or the greatest int64 if
// the decoder has not come to its end.
func (f *Feed) End() int64 { return f.end.Load() }

// Err returns what made the decoder stop early, if anything has.
func (f *Feed) Err() error {
	if err := f.err.Load(); err != nil {
		return *err
	}
	return nil
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
