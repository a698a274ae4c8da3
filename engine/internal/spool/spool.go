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

	wake, stop, stopped chan struct{}
}

// New starts a writer to w, which the caller must close. It waits up to a second for
// any first pieces to be written. They may be of any size, and must not be changed.
func New(w io.Writer, first ...[]byte) *Writer {
	s := &Writer{backlog: make([]byte, 0, 2*batch), wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{})}
	spare, ticker, begun := make([]byte, 0, 2*batch), time.NewTicker(interval), make(chan struct{})
	go func() {
		defer close(s.stopped)
		defer ticker.Stop()
		ok := s.pass(w, first...)
		close(begun)
		for last := false; ok && !last; {
			select {
			case <-ticker.C:
			case <-s.wake:
			case <-s.stop:
				last = true
			}
			s.mutex.Lock()
			spare, s.backlog = s.backlog, spare[:0]
			s.mutex.Unlock()
			ok = len(spare) == 0 || s.pass(w, spare)
		}
	}()
	select {
	case <-begun:
	case <-time.After(time.Second):
	}
	return s
}

// pass writes pieces to w, and reports whether that went well. If not, it keeps the error.
func (s *Writer) pass(w io.Writer, pieces ...[]byte) bool {
	for _, piece := range pieces {
		if _, err := w.Write(piece); err != nil {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.err = err
			return false
		}
	}
	return true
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
	if len(s.backlog) >= batch && len(s.wake) == 0 {
		s.wake <- struct{}{} // It has room, since only the holder of the mutex sends.
	}
	return len(p), nil
}

// Close waits until all is written, and returns the first error.
func (s *Writer) Close() error {
	close(s.stop)
	<-s.stopped
	return s.err
}
