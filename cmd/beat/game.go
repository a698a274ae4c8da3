package main

import (
	"math"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/timing"
)

const (
	tempo       = 500 * time.Millisecond // from one beat to the next
	beatsInABar = 4
	firstBeat   = beatsInABar          // The first bar is silent.
	calibration = 5 * time.Millisecond // for each press of an arrow
	// Clicks are played this much early, and the mixer's Delay is as much longer. That is
	// enough for every system's buffers, so presses are judged in the same way on all.
	lead = 200 * time.Millisecond
	// A press within good of its beat keeps the streak going.
	perfect, good = 20 * time.Millisecond, 50 * time.Millisecond
)

type game struct {
	click *audio.Sound
	steps timing.Tick   // in a beat
	beat  time.Duration // the length of that many
	// latency is what the machine adds to the mixer's delay, as the player has set it.
	latency time.Duration

	errors  [16]time.Duration // of the latest presses, as a ring; positive is late
	presses int
	streak  int
	lastHit int // the beat of the last good press
}

func (g *game) Start(t *engine.Tick) (err error) {
	g.steps = timing.Tick(max(t.Steps(tempo), 1))
	g.beat = time.Duration(float64(g.steps) * float64(t.DT) * float64(time.Second)).Round(time.Microsecond)
	g.click, err = audio.LoadSource("click", clickRate, &click{})
	return err
}

func (g *game) State(s *engine.State) { s.Keep("", g) }

func (g *game) Step(t *engine.Tick) {
	if n := t.N + timing.Tick(t.Steps(lead)); n%g.steps == 0 && n/g.steps >= firstBeat {
		pitch := float32(1)
		if n/g.steps%beatsInABar == 0 {
			pitch = 1.5
		}
		g.click.Play(t, audio.Pitch(pitch))
	}
	g.latency += calibration * time.Duration(t.Input.Action("later").Presses-t.Input.Action("earlier").Presses)

	now := time.Duration(t.N/g.steps)*g.beat + time.Duration(t.N%g.steps)*g.beat/time.Duration(g.steps)
	if press := t.Input.Action("press"); press.Pressed() {
		g.judge(g.heard(now - press.Age))
	}
	if missed := g.heard(now) > time.Duration(g.lastHit+1)*g.beat+g.beat/2; missed {
		g.streak = 0
	}
}

// heard returns the game time whose sound reaches the player while another is seen.
func (g *game) heard(seen time.Duration) time.Duration { return seen - audio.DefaultDelay - g.latency }

// judge compares a press with the nearest beat.
func (g *game) judge(at time.Duration) {
	nearest := max(at.Round(g.beat), firstBeat*g.beat)
	off, beat := at-nearest, int(nearest/g.beat)
	g.errors[g.presses%len(g.errors)] = off
	g.presses++
	if off.Abs() <= good && beat != g.lastHit {
		g.streak, g.lastHit = g.streak+1, beat
	} else {
		g.streak = 0
	}
}

// latest returns the error of the press that came age presses before the last.
func (g *game) latest(age int) time.Duration { return g.errors[(g.presses-1-age)%len(g.errors)] }

// average returns the mean of the latest errors, and their standard deviation.
func (g *game) average() (mean, deviation float64) {
	latest := g.errors[:min(g.presses, len(g.errors))]
	for _, off := range latest {
		mean += milliseconds(off) / float64(len(latest))
	}
	for _, off := range latest {
		deviation += math.Pow(milliseconds(off)-mean, 2) / float64(len(latest))
	}
	return mean, math.Sqrt(deviation)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

const clickRate = 48000

// A click is an audio.Source: a tone that dies away in 50 ms.
type click struct{ done int }

func (c *click) Stream(samples [][2]float64) (n int, ok bool) {
	for ; n < len(samples) && c.done < clickRate/20; n, c.done = n+1, c.done+1 {
		seconds := float64(c.done) / clickRate
		value := 0.5 * math.Sin(2*math.Pi*880*seconds) * math.Exp(-120*seconds)
		samples[n] = [2]float64{value, value}
	}
	return n, n > 0
}

func (*click) Err() error { return nil }
