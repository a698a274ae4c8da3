package playback

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/timing"
)

// Keyframes start close together. Whenever they exceed a limit, every second one
// is dropped, so a replay of any length needs bounded memory.
const (
	firstKeyframeGap = 64
	maxKeyframes     = 1024
	maxKeyframeBytes = 48 << 20
	// untimedSpread multiplies the gap in a replay that runs as fast as it can. That
	// is a check, which spends its time on steps and seldom goes back.
	untimedSpread = 8
)

// A keyframe is a place in a replay that it can go straight to.
type keyframe struct {
	inRun  runner.Mark
	inFile tape.Mark
}

func (k *keyframe) size() int { return k.inRun.Size() + k.inFile.Size() }

// keyframes are taken as a replay passes each place for the first time.
type keyframes struct {
	list    []*keyframe // in the order of their ticks
	gap     timing.Tick
	untimed bool        // the steps that are being played ignore the clock
	next    timing.Tick // when the next is due
	bytes   int
	whyNone error // the reason for the first that could not be taken
}

// before returns the last keyframe before a tick, or at it if that is the start.
// At least one step then follows a jump, so that there is a step to draw.
func (ks *keyframes) before(tick timing.Tick) *keyframe {
	for _, k := range slices.Backward(ks.list) {
		if k.inRun.Ticks() < max(tick, 1) {
			return k
		}
	}
	return nil
}

// takeKeyframe takes the one that is due.
func (p *Replay) takeKeyframe(pass listen.Pass) {
	ks := &p.keyframes
	if !p.tape.Seekable() {
		ks.whyNone, ks.next = errors.New("its file can be read only once"), math.MaxUint64
		return
	}
	ks.next = p.run.Ticks() + ks.gap
	if ks.untimed && pass == listen.Played {
		ks.next = p.run.Ticks() + untimedSpread*ks.gap
	}
	k, err := p.newKeyframe()
	if err != nil {
		ks.whyNone = cmp.Or(ks.whyNone, err)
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

func (p *Replay) newKeyframe() (*keyframe, error) {
	for m := range p.run.All {
		if m.HidesState {
			return nil, fmt.Errorf("system %q steps, and has no State hook", m.Name)
		}
	}
	k := new(keyframe)
	if marked := p.tape.Mark(&k.inFile); !marked {
		return nil, errors.New("its file ends too soon")
	}
	return k, p.run.MarkForSeek(&k.inRun)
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
