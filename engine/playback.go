package engine

import (
	"errors"
	"fmt"
	"io"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/engine/replay"
)

func (l *Loop) openPlayback() error {
	c := &l.config
	if c.Replay == nil {
		return nil
	}
	reader, err := tape.NewReader(c.Replay)
	if err != nil {
		return err
	}
	h := reader.Header
	if h.Game != tape.Clip(c.Name) {
		return fmt.Errorf("%w: it was made by %.80q, and this is %q", replay.ErrForeign, h.Game, c.Name)
	}
	if build := buildID(); h.Build != build {
		c.Warn(fmt.Errorf("the recording is from another build (%.80q, not %q), so it may diverge", h.Build, build))
	}
	c.Seed, c.StepRate, l.playback = h.Seed, h.StepRate, reader
	return nil
}

// playInput loads the next step's input, and reports whether there is such a step.
func (l *Loop) playInput() bool {
	text, err := l.playback.Step(&l.gate.Step)
	if errors.Is(err, io.EOF) {
		l.endPlayback()
		return false
	}
	if err == nil && text != nil {
		var b input.Bindings
		if err = b.UnmarshalText(text); err != nil {
			err = fmt.Errorf("%w: %w", replay.ErrDamaged, err)
		}
		l.bindSteps(b, text)
	}
	if err != nil {
		l.fail(fmt.Errorf("after tick %d: %w", l.ticks, err))
	}
	return err == nil
}

func (l *Loop) endPlayback() {
	l.ended = true
	switch end := l.playback.End; {
	case l.playback.Steps == 0:
		l.fail(fmt.Errorf("%w: it ends before the game starts", replay.ErrDamaged))
	case end == nil:
		l.config.Warn(fmt.Errorf("the recording was cut short after tick %d: its game may have crashed or been killed", l.ticks))
	case end.Hash != l.hashes.total():
		l.diverged("", fmt.Sprintf("the final hash is %016x, and the recording's is %016x", l.hashes.total(), end.Hash))
	}
	l.stats.ReplayDone = l.err == nil
}

// checkHashes compares the step that has just run with the recording.
func (l *Loop) checkHashes() {
	run := l.hashes.Hashes
	if recorded, ok := l.playback.Hashes(); ok {
		switch i := recorded.Differ(run); {
		case i < 0:
		case i >= len(run.Names):
			l.diverged(recorded.Names[i], "the recording has this system, and the run does not")
		case i >= len(recorded.Names):
			l.diverged(run.Names[i], "the run has this system, and the recording does not")
		case run.Names[i] != recorded.Names[i]:
			l.diverged(run.Names[i], fmt.Sprintf("the recording has %.80q in its place", recorded.Names[i]))
		default:
			l.diverged(run.Names[i], "its state differs from the recording's")
		}
	}
	if l.err == nil && (l.quit || l.playback.AtEnd()) && l.playInput() {
		l.diverged("", "the game quit, and the recording goes on")
	}
}

func (l *Loop) diverged(system, reason string) {
	l.fail(&replay.DivergenceError{Tick: l.ticks, System: system, Reason: reason})
}
