package playback

import "github.com/isotick/isotick/timing"

const (
	MaxKeyframes     = maxKeyframes
	MaxKeyframeBytes = maxKeyframeBytes
	FirstKeyframeGap = firstKeyframeGap
	UntimedSpread    = untimedSpread
)

// Keyframes returns how many there are, and how far apart.
func (p *Replay) Keyframes() (int, timing.Tick) { return len(p.keyframes.list), p.keyframes.gap }

// KeyframeBefore returns the tick of the one that a seek would start from.
func (p *Replay) KeyframeBefore(tick timing.Tick) timing.Tick {
	return p.keyframes.before(tick).inRun.Ticks()
}
