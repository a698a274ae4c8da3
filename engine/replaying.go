package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/playback"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/engine/replay"
)

// openRecording opens Config.Replay, or returns nil if there is none. The run takes
// the recording's seed, rate and rules.
func (l *Loop) openRecording(game *sim.Config) (*tape.Reader, error) {
	c := &l.config
	if c.Replay == nil {
		return nil, nil
	}
	recording, err := playback.Open(c.Replay, c.Name, c.playback())
	if err != nil {
		return nil, err
	}
	h := recording.Header
	c.Seed, c.StepRate, game.FirstRules, game.SecondRules = h.Seed, h.StepRate, h.FirstRules, h.SecondRules
	return recording, nil
}

func (c Config) playback() playback.Options {
	return playback.Options{NoCheck: c.NoCheck, Bindings: c.Bindings, Warn: c.Warn}
}

// sourceOf returns the source that plays a recording, or with none the player's.
func (l *Loop) sourceOf(recording *tape.Reader) runner.Source {
	if recording == nil {
		return runner.NewLive(l.run)
	}
	l.replay = playback.New(l.run, recording, l.config.playback())
	l.controls.viewer = &playback.Viewer{Replay: l.replay}
	if l.replay.MaySeek() {
		l.run.ExpectSeeks()
	}
	return l.replay
}

func (l *Loop) replayDone() bool { return l.replay != nil && l.replay.Done() }

// Seek moves a replay to another place, as fast as it can. It runs the steps on
// the way with no Update, Draw or sound, and checks their hashes. Cancelling ctx
// stops it short, and is no error. It also works once a replay has reached its end.
//
// To go back, every system that steps must be a [Keeper], and Config.Replay must be
// an [io.Seeker]. If it cannot go back, the run goes on from where it is. Any other
// error ends the run, such as a divergence, or a place beyond the recording's end
// other than [replay.End]. A recording of the run goes back with it.
func (l *Loop) Seek(ctx context.Context, to replay.Position) error {
	defer l.reportPanic()
	if err := l.checkReplayIsOpen("seek"); err != nil {
		return err
	}
	target := to.At(l.config.StepRate)
	if err := l.replay.Seek(ctx, target); err != nil {
		return err
	}
	if at := l.run.Ticks(); at < target && l.replay.Done() && to != replay.End() {
		length := (time.Duration(at) * l.config.StepRate.Period()).Truncate(100 * time.Millisecond)
		l.run.Fail(fmt.Errorf("cannot seek to tick %d: the recording ends at tick %d, after %v", target, at, length))
	}
	l.schedule.Loaded()
	return l.run.Err()
}

// TakeControl ends a replay at the present tick, and hands the game to the player.
// It also works once the replay has reached its end, unless the game has quit there.
// A recording of the run then holds the old input up to here, and the new after it.
//
// Steps see the release of whatever was held in the replay. An online match ends. A
// load that the replay had begun is made now, and a save or a deletion that it had begun fails.
func (l *Loop) TakeControl() error {
	if err := l.checkReplayIsOpen("hand the game over"); err != nil {
		return err
	}
	var held gate.Input
	if err := l.replay.HandOver(&held); err != nil {
		return fmt.Errorf("cannot take control: %w", err)
	}
	l.inputs.gate.Resume(&held)
	l.replay, l.controls.viewer, l.controls.debugPaused = nil, nil, false
	l.setSource(runner.NewLive(l.run))
	l.schedule.Loaded()
	return nil
}

func (l *Loop) checkReplayIsOpen(action string) error {
	switch {
	case l.replay == nil:
		return errors.New("only a replay can " + action)
	case l.closed || l.run.Failed() || l.run.Ended() && !l.replay.Done():
		return errors.Join(fmt.Errorf("cannot %s, since the run has ended", action), l.run.Err())
	}
	return nil
}
