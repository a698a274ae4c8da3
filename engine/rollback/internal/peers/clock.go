package peers

import (
	"math"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/rollback/internal/wire"
)

const (
	// countdown is the time from the last seat's being taken to the start, on
	// top of the round trip. Guests hear of it many times, even if most is lost.
	countdown = 300 * time.Millisecond
	// leadSmoothing is the time over which jitter is averaged out of a lead.
	leadSmoothing = 300 * time.Millisecond

	// A peer that is ahead runs slow, and one that is behind runs fast. Each tick
	// of lead changes its speed by gentleGain, up to gentleLimit, which no player
	// can notice and which outweighs the drift of any two clocks.
	gentleGain  = 0.01
	gentleLimit = 0.008
	// Only a stall makes a lead of over farLead ticks. Each further tick adds
	// farGain, up to farLimit, so that the peers are together again in a second or two.
	farLead  = 1.5
	farGain  = 0.03
	farLimit = 0.25

	// cushion is how far a spectator stays behind the input that it has, so that lost
	// packets do not stop its picture.
	cushion = 100 * time.Millisecond
)

// A gameClock tells the game's position, in ticks, at any time near the present.
type gameClock struct {
	// counting is set from the start of the countdown, and the rest is then valid.
	counting bool
	position float64
	at       time.Duration // when it had that position
	nominal  float64       // ticks a second
	waiting  bool
}

func (c *gameClock) positionAt(t time.Duration) float64 {
	if !c.counting || c.waiting {
		return c.position
	}
	return c.position + (t-c.at).Seconds()*c.nominal
}

// measures are the times that a peer has measured on a link.
type measures struct {
	theirClock wire.Microseconds // in their last packet
	arrived    time.Duration     // when that came

	timed     bool // there is a round trip
	roundTrip time.Duration
	// echoed is this peer's clock, as the other knew it when it last sent.
	echoed time.Duration
	// target is where this peer's game would be, were it level with the other.
	target gameClock
	// lead is how many ticks this peer is ahead of the other, at one instant.
	lead float64
}

func microseconds(d time.Duration) wire.Microseconds { return wire.Microseconds(d.Microseconds()) }

// Locate tells where the game is: its position in ticks at a time, how many
// ticks it makes in a second, and whether it is waiting for input.
func (g *Group) Locate(at time.Duration, position, rate float64, waiting bool) {
	g.clock = gameClock{true, position, at, rate, waiting}
	if g.hosting() || g.Alone || !g.host.open {
		return
	}
	behind := g.host.target.positionAt(at) - position
	if g.config.Request.Watch {
		g.catchingUp = g.catchingUp && behind >= 1 || behind > g.config.Identity.StepRate.Float()
	} else {
		g.catchingUp = g.from == 0 || g.from > 1 && g.confirmed <= g.from
	}
	if g.behind = 0; g.catchingUp && behind >= 1 {
		g.behind, g.host.lead = int(min(behind, History)), 0
	}
}

// pursuit is how far a guest is from the present. It catches up by running extra steps,
// when it has come late, and as a spectator whenever it is a second behind.
type pursuit struct {
	catchingUp bool
	behind     int
}

// CatchingUp reports whether this peer has yet to play or to watch in the present, and
// how many extra steps it should run for that. A guest that is being sent a state has.
func (g *Group) CatchingUp() (steps int, catchingUp bool) {
	return g.behind, g.catchingUp || !g.hosting() && !g.Alone && !g.host.open
}

func (g *Group) writeTimes(l *link, p *wire.Play) {
	p.Started, p.Waiting, p.Position = g.clock.counting, g.clock.waiting, g.clock.positionAt(g.now)
	p.Sent, p.Echoes, p.Echo = microseconds(g.now), l.received != 0, l.theirClock+microseconds(g.now-l.arrived)
}

func (g *Group) readTimes(l *link, p *wire.Play, arrived time.Duration) {
	since := arrived - l.arrived
	l.theirClock, l.arrived = p.Sent, arrived
	if p.Echoes {
		trip := max(time.Duration(int32(microseconds(arrived)-p.Echo))*time.Microsecond, 0)
		l.addRoundTrip(trip)
		l.echoed = arrived - trip
	}
	if !p.Started {
		return
	}
	theirs := p.Position
	if !p.Waiting {
		theirs += l.roundTrip.Seconds() / 2 * g.clock.nominal
	}
	l.target = gameClock{true, theirs, arrived, g.clock.nominal, p.Waiting}
	if g.config.Request.Watch {
		l.target.position, l.target.waiting = float64(slices.Min(p.Known[:g.Terms.Players]))-cushion.Seconds()*g.clock.nominal, true
	}
	switch {
	case g.Started:
		weight := min(max(float64(since)/float64(leadSmoothing), 0), 1)
		l.lead += (g.clock.positionAt(arrived) - l.target.position - l.lead) * weight
	case g.hosting():
	case g.clock.counting: // a guest's countdown follows the host's
		g.clock.position += (theirs - g.clock.positionAt(arrived)) / 4
	default:
		g.clock.counting, g.clock.position, g.clock.at = true, theirs, arrived
	}
}

func (m *measures) addRoundTrip(sample time.Duration) {
	if !m.timed {
		m.timed, m.roundTrip = true, sample
		return
	}
	// A packet that lay unread while the process was stopped says nothing of the link.
	sample = min(sample, 2*m.roundTrip+100*time.Millisecond)
	m.roundTrip += (sample - m.roundTrip) / 16
}

// countDown starts the match at the same instant on every peer.
func (g *Group) countDown() {
	if g.hosting() && !g.clock.counting {
		if !g.lobbyIsReady() {
			return
		}
		g.closeLobby()
		g.clock.counting, g.clock.at = true, g.now+countdown+g.RoundTrip()+g.headStart()
	}
	g.Started = g.Started || g.Outcome == nil && g.clock.counting && g.Countdown(g.now) <= g.headStart()
}

// headStart is how long before the countdown's end the group counts as started:
// enough for a slow frame and a step, so that tick 0 can be run in good time.
func (g *Group) headStart() time.Duration {
	return 50*time.Millisecond + g.config.Identity.StepRate.Period()
}

// Countdown returns what is left of the countdown at a time. It is valid until
// the first call of Locate.
func (g *Group) Countdown(at time.Duration) time.Duration {
	return time.Duration(-g.clock.positionAt(at) / g.clock.nominal * float64(time.Second))
}

// Speed returns the factor on this peer's speed that brings it level with the others.
func (g *Group) Speed() float64 {
	var sum, count float64
	for _, l := range g.links {
		if g.counts(l) && g.now-l.heard <= silence {
			sum, count = sum+l.lead, count+1
		}
	}
	lead := sum / max(count, 1)
	change := min(math.Abs(lead)*gentleGain, gentleLimit) + max(math.Abs(lead)-farLead, 0)*farGain
	return 1 - math.Copysign(min(change, farLimit), lead)
}
