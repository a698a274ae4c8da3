package playback

import (
	"context"
	"fmt"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/timing"
)

// MaySeek reports whether the recording's file allows going back.
func (p *Replay) MaySeek() bool { return p.tape.Seekable() }

// Seek goes to the nearest keyframe before a tick, if that helps, and runs on to
// the tick. Cancelling ctx stops it short. It returns an error only if it cannot
// go back, and then changes nothing.
func (p *Replay) Seek(ctx context.Context, target timing.Tick) error {
	now, nearest := p.run.Ticks(), p.keyframes.before(target)
	if nearest == nil && target < now {
		return fmt.Errorf("cannot go back in this replay: %w", p.keyframes.whyNone)
	}
	if p.done && target >= now {
		return nil
	}
	p.done = false
	p.run.Resume()
	var from *runner.Mark
	if nearest != nil && (target < now || nearest.inRun.Ticks() > now) {
		from = &nearest.inRun
		p.run.Fail(p.tape.Return(&nearest.inFile))
	}
	p.run.Rerun(from, listen.Seek, func() bool {
		return p.run.Ticks() < target && !p.run.Ended() && ctx.Err() == nil && p.step(listen.Skipped)
	})
	p.run.TakeSlowWork() // The whole seek counts as loading.
	return nil
}
