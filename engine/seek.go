package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/isotick/isotick/engine/internal/overlay"
	"github.com/isotick/isotick/engine/replay"
)

// Seek moves a replay to another place, as fast as it can. It runs the steps on
// the way with no Update, Draw or sound, and checks their hashes. Cancelling ctx
// stops it short, and is no error.
//
// To go back, every system that steps must be a [Keeper], Config.Replay must be an
// [io.Seeker], and the run must not be recorded. If it cannot go back, the run
// goes on from where it is. Any other error ends the run, such as a divergence, or
// a place beyond the recording's end.
func (l *Loop) Seek(ctx context.Context, to replay.Position) error {
	switch {
	case l.replay == nil:
		return errors.New("only a replay can seek")
	case l.run.Ended():
		return errors.Join(errors.New("cannot seek, since the run has ended"), l.run.Err())
	}
	target := to.At(l.config.StepRate)
	if err := l.replay.Seek(ctx, target); err != nil {
		return err
	}
	if at := l.run.Ticks(); at < target && l.run.Ended() && !l.run.Failed() {
		l.run.Fail(fmt.Errorf("cannot seek to tick %d: the recording ends at tick %d, after %s", target, at, overlay.ClockText(nil, at, l.config.StepRate)))
	}
	l.schedule.Loaded()
	return l.run.Err()
}
