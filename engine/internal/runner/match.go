package runner

import "github.com/isotick/isotick/engine/internal/sim"

// This file has the saves of an online match. No step sees them end, so they are not jobs.

// SaveMatch takes a save of the match's own scenes, as they were at a mark, or with nil
// as they are. The mark must not be filled again until the encoder has returned.
func (r *Runner) SaveMatch(at *Mark) sim.Encoder {
	options := sim.SaveOptions{MatchOnly: true}
	if at != nil {
		options.From = &at.snapshot
	}
	return r.sim.BeginSave(options)
}

// WriteSave writes a save in its turn, from another goroutine, and delivers the outcome.
func (r *Runner) WriteSave(name string, encode sim.Encoder) <-chan error {
	outcome, files := make(chan error, 1), r.config.Files
	r.startInTurn(func() ([]byte, error) {
		err := write(files, name, nil, encode)
		outcome <- err
		return nil, err
	}, true)
	return outcome
}

// ReadSave waits for a save's payload. If that then fails to load, call keep, which
// puts a copy out of the way of later saves.
func (r *Runner) ReadSave(name string) (payload []byte, keep func(), err error) {
	if last := r.files.last; last != nil {
		<-last.done
	}
	files := r.config.Files
	save, err := files.Read(name)
	keep = func() { r.startInTurn(func() ([]byte, error) { return nil, files.KeepUnread(name, save) }, true) }
	return save.Payload, keep, explain(err, "load the save", name)
}
