package main

import (
	"math"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
)

// sounds plays what happens on a rink. It just plays each sound in the step that causes
// it: the engine sees to it that a step which a rollback runs again is heard only once.
type sounds struct {
	rink        *rink
	knock, horn *audio.Sound
}

// State keeps nothing, since steps change nothing here.
func (*sounds) State(*engine.State) {}

func (s *sounds) Start(*engine.Tick) (err error) {
	if s.knock, err = audio.LoadSource("knock", toneRate, &tone{pitches: []float64{410, 1130}, decay: 55}); err != nil {
		return err
	}
	s.horn, err = audio.LoadSource("horn", toneRate, &tone{pitches: []float64{262, 330, 392}, decay: 5})
	return err
}

func (s *sounds) Step(t *engine.Tick) {
	switch b := s.rink.bursts[0]; {
	case b.tick != t.N:
	case s.rink.goal == t.N:
		s.horn.Play(t, audio.Pan(0.5*b.at.X()/halfLength))
	default:
		power := min(b.power, 1)
		s.knock.Play(t, audio.Volume(0.3+0.7*power), audio.Pitch(0.8+0.5*power), audio.Pan(0.8*b.at.X()/halfLength))
	}
}

const toneRate = 48000

// A tone is a chord that dies away, by a factor of e as often in a second as decay says.
type tone struct {
	pitches []float64 // in hertz
	decay   float64
	done    int
}

func (c *tone) Stream(samples [][2]float64) (n int, ok bool) {
	for ; n < len(samples) && float64(c.done) < 8/c.decay*toneRate; n, c.done = n+1, c.done+1 {
		seconds, sum := float64(c.done)/toneRate, 0.0
		for _, pitch := range c.pitches {
			sum += math.Sin(2 * math.Pi * pitch * seconds)
		}
		value := 0.5 * sum / float64(len(c.pitches)) * math.Exp(-c.decay*seconds)
		samples[n] = [2]float64{value, value}
	}
	return n, n > 0
}

func (*tone) Err() error { return nil }
