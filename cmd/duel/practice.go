package main

import (
	"errors"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

const maxLag = time.Second

// practice is the opponent when there is no other: a whole second peer, played by
// a bot on a virtual display, at the far end of a simulated link.
type practice struct {
	network *netsim.Network
	window  *headless.Window
	loop    *engine.Loop
	session *rollback.Session // the opponent's
	// now is the network's clock, which is that of the peer that is running.
	now time.Duration
}

func newPractice(d *duel, rate timing.Rate, link netsim.Conditions, options rollback.Options) (p *practice, err error) {
	p = &practice{}
	p.network = netsim.New(func() time.Duration { return p.now }, 1)
	p.network.Conditions = link
	here := p.network.Listen("you")
	if err := d.session.Host(here, options); err != nil {
		return nil, err
	}
	opponent := newDuel(d.lastTick)
	p.session, options.Sample = opponent.session, opponent.botSample
	if err := opponent.session.Join(p.network.Listen("bot"), here.LocalAddr(), options); err != nil {
		return nil, err
	}
	c := config()
	c.StepRate, c.Global = rate, []engine.System{opponent.session}
	if p.window, err = headless.New(headless.Config{}); err != nil {
		return nil, err
	}
	p.loop, err = engine.New(p.window, nil, c, lobby{opponent})
	return p, err
}

func (p *practice) Update(u *engine.Update) {
	change := func(down, up platform.Control) int {
		return u.Input.Control(up).Presses - u.Input.Control(down).Presses
	}
	link := &p.network.Conditions
	link.Lag = min(max(link.Lag+time.Duration(change(platform.Key1, platform.Key2))*25*time.Millisecond, 0), maxLag)
	link.Loss = min(max(link.Loss+float64(change(platform.Key3, platform.Key4))*0.05, 0), 1)

	// The opponent runs until it has caught up. Its virtual clock counts nanoseconds.
	present := p.now + u.Delta
	for running := true; running && time.Duration(p.window.Now()) < present; {
		p.now = time.Duration(p.window.Now())
		running = p.loop.Frame()
	}
	p.now = present
	if status := p.session.Status(); status.Player == 0 {
		u.Fail(status.Err) // The bot has given up joining, and nobody else will.
	}
}

func (p *practice) Stop() error { return errors.Join(p.loop.Close(), p.window.Close()) }
