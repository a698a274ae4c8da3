package timing

import (
	"cmp"
	"fmt"
	"math"
	"time"
)

// An accumulator turns real time into steps and alpha, exactly.
type accumulator struct {
	game     Resampler // real nanoseconds to game nanoseconds, at the speed
	steps    Resampler // game nanoseconds to steps
	alpha    float64   // steps.Alpha(), kept because it takes a division and is read often
	step     float64   // the real nanoseconds in a step, at the speed
	rounding float64   // the real nanoseconds by which rounding to game time can move a step
}

// SetSpeed sets the ratio of game time to real time, above 0 and at most 256.
// It changes how many steps run, never their length. To stop, use
// [Pacer.SetPaused].
func (p *Pacer) SetSpeed(speed Speed) error {
	speed = cmp.Or(speed, Speed{Num: 1, Den: 1})
	if !Rate(speed).positive() || speed.Float() > MaxSpeed {
		return fmt.Errorf("timing: Speed is %d/%d; want a ratio above 0 and at most %d", speed.Num, speed.Den, MaxSpeed)
	}
	a, g := &p.accumulator, gcd(uint64(speed.Num), uint64(speed.Den))
	if gain, cost := uint64(speed.Num)/g, uint64(speed.Den)/g; gain != a.game.gain || cost != a.game.cost {
		a.game = Resampler{gain: gain, cost: cost}
	}
	a.step, a.rounding = float64(a.steps.cost)/float64(a.steps.gain)/speed.Float(), 0
	if a.game.cost > 1 {
		a.rounding = 2 / speed.Float()
	}
	return nil
}

// Play moves the game on by real time that has been issued, and returns the steps that fall
// due. A loop whose steps may change the speed plays a frame in pieces, up to [Pacer.UntilStep].
func (p *Pacer) Play(d time.Duration) (steps int) {
	a := &p.accumulator
	steps = int(a.steps.Add(a.game.Add(uint64(max(d, 0)))))
	a.alpha = a.steps.Alpha()
	return steps
}

// UntilStep returns how much real time must be played before the next step falls due.
func (p *Pacer) UntilStep() time.Duration {
	a := &p.accumulator
	return time.Duration(math.Ceil(clamp((1-a.alpha)*a.step, 1, math.MaxInt64/4)))
}

// Alpha returns where to draw after what has been played, as [Frame.Alpha] does.
func (p *Pacer) Alpha() float64 {
	// Playing up to a step overshoots it by a nanosecond or two, which is not motion.
	if a := &p.accumulator; a.alpha*a.step > 2+a.rounding {
		return a.alpha
	}
	return 0
}
