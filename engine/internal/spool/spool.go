// Package spool moves writes off the frame's thread, so that a slow disk never
// stalls a frame.
package spool

import (
	"errors"
	"io"
	"sync"
	"time"
)

const (
	// interval bounds what a killed process loses.
	interval = 200 * time.Millisecond
	// batch is the backlog that is worth writing without waiting.
	batch = 32 << 10
	// maxBacklog is hours of a recording: a disk this far behind is not coming back.
	maxBacklog = 64 << 20
)

var errBacklog = errors.New("the disk has fallen 64 MiB behind")

// A Writer gathers bytes in memory, and passes them on from its own goroutine.
type Writer struct {
	mutex   sync.Mutex
	backlog []byte
	err     error

	wake, wrote, stop, stopped chan struct{}
}

// New starts a writer to w. The caller must close it.
func New(w io.Writer) *Writer {
	s := &Writer{
		backlog: make([]byte, 0, 2*batch),
		wake:    make(chan struct{}, 1),
		wrote:   make(chan struct{}, 1),
		stop:    make(chan struct{}),
		stopped: make(chan struct{}),
	}
	go s.drain(w, make([]byte, 0, 2*batch), time.NewTicker(interval))
	return s
}

// Write never waits for the disk. It returns the error of an earlier write, if
// one failed, and from then on takes nothing.
func (s *Writer) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.err == nil && len(s.backlog)+len(p) > maxBacklog {
		s.err = errBacklog
	}
	if s.err != nil {
		return 0, s.err
	}
	s.backlog = append(s.backlog, p...)
	if len(s.backlog) >= batch {
		signal(s.wake)
	}
	return len(p), nil
}

// signal sends on a channel that has room for one value, unless it is full.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Push hurries the first bytes on their way, and waits up to limit for them to
// be written. Call it once, after the first Write.
func (s *Writer) Push(limit time.Duration) {
	signal(s.wake)
	select {
	case <-s.wrote:
	case <-s.stopped:
	case <-time.After(limit):
	}
}

// Close waits until all is written, and returns the first error.
func (s *Writer) Close() error {
	close(s.stop)
	<-s.stopped
	return s.err
}

func (s *Writer) drain(w io.Writer, data []byte, ticker *time.Ticker) {
	defer close(s.stopped)
	defer ticker.Stop()
	for last := false; !last; {
		select {
		case <-ticker.C:
		case <-s.wake:
		case <-s.stop:
			last = true
		}
		s.mutex.Lock()
		data, s.backlog = s.backlog, data[:0]
		s.mutex.Unlock()
		if len(data) == 0 {
			continue
		}
		if _, err := w.Write(data); err != nil {
			s.mutex.Lock()
			s.err = err
			s.mutex.Unlock()
			return
		}
		signal(s.wrote)
	}
}
