package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/timing"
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
	case l.steps.playback == nil:
		return errors.New("only a replay can seek")
	case l.outcome.ended:
		return errors.Join(errors.New("cannot seek, since the run has ended"), l.outcome.err)
	}
	target := to.At(l.config.StepRate)
	if err := l.steps.seek(ctx, target); err != nil {
		return err
	}
	if at := l.sim.Ticks(); at < target && l.outcome.ended && !l.outcome.failed() {
		l.outcome.fail(fmt.Errorf("cannot seek to tick %d: the recording ends at tick %d, after %s", target, at, clockText(nil, at, l.config.StepRate)))
	}
	l.schedule.Loaded()
	return l.outcome.err
}

// seek goes to the nearest keyframe before a tick, if that helps, and runs on to
// the tick. It returns an error only if it cannot go back.
func (s *steps) seek(ctx context.Context, target timing.Tick) error {
	now, nearest := s.sim.Ticks(), s.keyframes.before(target)
	if nearest == nil && target < now {
		return fmt.Errorf("cannot go back in this replay: %w", s.keyframes.whyNone)
	}
	if nearest != nil && (target < now || nearest.snapshot.Ticks() > now) {
		s.inside.Pass = plug.Skipped
		s.sim.Abandon()
		s.outcome.fail(errors.Join(s.restore(&nearest.snapshot), s.playback.tape.Return(&nearest.mark)))
		s.sim.Hash()
	}
	for s.sim.Ticks() < target && !s.outcome.ended && ctx.Err() == nil {
		s.runOnce(plug.Skipped)
	}
	s.takeLoad()
	s.syncTest.restart()
	return nil
}

// Keyframes start close together. Whenever they exceed a limit, every second one
// is dropped, so a replay of any length needs bounded memory.
const (
	firstKeyframeGap = 64
	maxKeyframes     = 1024
	maxKeyframeBytes = 48 << 20
)

// A keyframe is a place in a replay that it can go straight to.
type keyframe struct {
	snapshot sim.Snapshot
	mark     tape.Mark
}

func (k *keyframe) size() int { return k.snapshot.Size() + k.mark.Size() }

// keyframes are taken as a replay passes each place for the first time.
type keyframes struct {
	list    []*keyframe // in the order of their ticks
	gap     timing.Tick
	next    timing.Tick // when the next is due
	bytes   int
	whyNone error // the reason for the first that could not be taken
}

// before returns the last keyframe before a tick, or at it if that is the start.
// At least one step then follows a jump, which tells listeners that there was one.
func (ks *keyframes) before(tick timing.Tick) *keyframe {
	for _, k := range slices.Backward(ks.list) {
		if k.snapshot.Ticks() < max(tick, 1) {
			return k
		}
	}
	return nil
}

// takeKeyframe takes one if it is due.
func (s *steps) takeKeyframe() {
	ks := &s.keyframes
	if s.sim.Ticks() < ks.next || s.outcome.ended {
		return
	}
	ks.gap = max(ks.gap, firstKeyframeGap)
	ks.next = s.sim.Ticks() + ks.gap
	k, err := s.newKeyframe()
	if err != nil {
		if ks.whyNone == nil {
			ks.whyNone = err
		}
		return
	}
	ks.list, ks.bytes = append(ks.list, k), ks.bytes+k.size()
	if ks.bytes > maxKeyframeBytes {
		ks.recount()
	}
	if len(ks.list) > maxKeyframes || ks.bytes > maxKeyframeBytes {
		ks.thin()
	}
}

var (
	errNotSeekable   = errors.New("its file can be read only once")
	errBeingRecorded = errors.New("it is being recorded")
)

func (s *steps) newKeyframe() (*keyframe, error) {
	switch {
	case !s.playback.tape.Seekable():
		return nil, errNotSeekable
	case s.recording != nil:
		return nil, errBeingRecorded
	}
	for m := range s.sim.All {
		if m.HidesState {
			return nil, missingState(m.Name)
		}
	}
	k := new(keyframe)
	if marked := s.playback.tape.Mark(&k.mark); !marked {
		return nil, errors.New("its file ends too soon")
	}
	return k, s.sim.Capture(&k.snapshot)
}

// recount adds up the keyframes' sizes again. They shrink as the game releases the
// snapshots that they hold.
func (ks *keyframes) recount() {
	ks.bytes = 0
	for _, k := range ks.list {
		ks.bytes += k.size()
	}
}

// thin drops every second keyframe, and keeps the first.
func (ks *keyframes) thin() {
	kept := ks.list[:0]
	for i := 0; i < len(ks.list); i += 2 {
		kept = append(kept, ks.list[i])
	}
	clear(ks.list[len(kept):])
	ks.list, ks.gap = kept, 2*ks.gap
	ks.recount()
}

// missingState is the error for a system, by its name, that steps and is no Keeper.
type missingState string

func (name missingState) Error() string {
	return fmt.Sprintf("system %q steps, and has no State hook", string(name))
}
