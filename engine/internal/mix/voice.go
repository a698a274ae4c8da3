package mix

import "math"

const (
	// maxStep is the most samples of a clip that one mixed sample can cover. A
	// voice that goes faster is silent, and keeps its place.
	maxStep = 16
	// A position in a clip has this many bits after the point.
	fractionBits = 32
	wholeSample  = 1 << fractionBits
)

// A voice is one playback of a clip.
type voice struct {
	id uint64
	Playback
	feed              *Feed // if the clip is streamed
	covered, stopping bool
	gaveWay           bool // it is fading out, to make room for another

	volume, pan, pitch ramp
	// gate fades the voice out and in, round a pause or a change of place.
	gate ramp

	whole    int64 // its position in the clip
	fraction uint32
	// ahead is how many samples of game time it has played that it should not
	// have yet. It will wait for that long, or if this is negative, leave them out.
	ahead float64
	// lastSpeed is the speed at which it fades out when the game pauses.
	lastSpeed float64
}

func newVoice(c *Command) voice {
	v := voice{id: c.Voice, Playback: c.Playback, feed: c.Feed, covered: c.Covered, whole: c.From, lastSpeed: 1}
	v.pan.jump(c.Pan)
	v.pitch.jump(c.Pitch)
	v.gate.jump(1)
	if c.Fade > 0 || c.From > 0 {
		v.volume.aim(c.Volume, c.Fade)
	} else {
		v.volume.jump(c.Volume) // A fade would blunt the sound's own attack.
	}
	return v
}

func (v *voice) change(s Settings, fade int64) {
	v.covered = s.Covered
	v.pan.aim(s.Pan, fade)
	v.pitch.aim(s.Pitch, fade)
	if !v.stopping {
		v.volume.aim(s.Volume, fade)
	}
}

func (v *voice) stop(fade int64) {
	v.stopping = true
	v.volume.aim(0, fade)
	v.volume.left = min(v.volume.left, max(fade, declick))
}

// speed returns how fast the voice's time passes, given the game's speed.
func (v *voice) speed(game float64) float64 {
	switch {
	case v.RealTime:
		return 1
	case v.covered:
		return 0
	}
	return game
}

// slip notes that the voice is ahead of the game, if it is one that keeps its place.
func (v *voice) slip(samples float64) {
	if v.KeepsPlace() {
		v.ahead += samples
	}
}

// mix adds the voice to a block, and reports whether it goes on.
func (v *voice) mix(m *Mixer, out []Sample) bool {
	speed := v.speed(m.speed)
	if speed > 0 {
		v.lastSpeed = speed
	}
	if m.gameIsAway && v.KeepsPlace() {
		// It falls behind, until the game says how much of this time was lost.
		v.ahead -= float64(len(out)) * speed
		speed = 0
	}
	if v.gate.value == 0 {
		if speed == 0 {
			return !v.stopping
		}
		out = out[v.regainPlace(speed, len(out)):]
		if len(out) == 0 {
			return true
		}
	}
	if speed == 0 {
		v.ahead += float64(len(out)) * v.lastSpeed
	}
	if v.ahead == 0 && speed > 0 {
		v.gate.aim(1, declick)
	} else {
		v.gate.aim(0, declick)
	}
	v.volume.advance(len(out))
	v.pan.advance(len(out))
	v.pitch.advance(len(out))
	v.gate.advance(len(out))

	step := uint64(float64(v.pitch.value) * v.lastSpeed * wholeSample)
	from, to := v.volume.before*v.gate.before, v.volume.value*v.gate.value
	if v.Group != 0 {
		from, to = from*m.groups[v.Group].before, to*m.groups[v.Group].value
	}
	if (from != 0 || to != 0) && step <= maxStep*wholeSample {
		g := newGains(balance(from, v.pan.before), balance(to, v.pan.value), len(out))
		if step == wholeSample && v.fraction == 0 {
			add(out, v.window(m, v.whole, len(out)), g)
		} else {
			span := int((uint64(v.fraction)+step*uint64(len(out)-1))>>fractionBits) + taps
			m.cubic.add(out, v.window(m, v.whole-tapsBefore, span), uint64(v.fraction), step, g)
		}
	}
	v.move(step * uint64(len(out)))
	return !v.ended() && (!v.stopping || v.volume.left > 0)
}

// regainPlace makes a silent voice wait or jump, so that it is no longer ahead
// or behind. It returns how many of the block's samples it waits for.
func (v *voice) regainPlace(speed float64, samples int) int {
	wait := math.Ceil(v.ahead / speed)
	if wait >= float64(samples) {
		v.ahead -= float64(samples) * speed
		return samples
	}
	wait = max(wait, 0)
	v.whole += int64(math.Round((wait*speed - v.ahead) * float64(v.pitch.value)))
	v.ahead = 0
	return int(wait)
}

func (v *voice) move(by uint64) {
	by += uint64(v.fraction)
	v.whole, v.fraction = v.whole+int64(by>>fractionBits), uint32(by)
	if v.feed != nil {
		v.feed.release(v.whole - tapsBefore)
	}
}

func (v *voice) ended() bool {
	if v.feed != nil {
		return v.whole >= v.feed.end.Load()
	}
	return !v.Loop && v.whole >= int64(len(v.Clip.Samples))
}

// window returns n samples of the playback. Those outside it are silent.
func (v *voice) window(m *Mixer, from int64, n int) []Sample {
	out := m.scratch[:n]
	if v.feed != nil {
		v.feed.copy(out, from, m.Patient)
		return out
	}
	for filled := 0; filled < n; {
		run := v.Clip.from(from+int64(filled), v.Loop)
		switch {
		case filled == 0 && len(run) >= n:
			return run[:n]
		case len(run) == 0:
			out[filled] = Sample{}
			filled++
		default:
			filled += copy(out[filled:], run)
		}
	}
	return out
}

// balance turns one channel down as the pan moves toward the other.
func balance(gain, pan float32) Sample {
	if pan > 0 {
		return Sample{gain * (1 - pan), gain}
	}
	return Sample{gain, gain * (1 + pan)}
}
