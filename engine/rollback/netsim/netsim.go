// Package netsim makes bad networks, so that a game which uses package rollback
// can be tried on one. A [Network] is simulated in memory, on any clock. [Spoil]
// makes a real connection worse.
package netsim

import (
	"math/rand/v2"
	"time"
)

// Conditions are what happens to packets on their way. The zero value is a
// perfect link.
type Conditions struct {
	// Lag is the time that a packet takes, one way.
	Lag time.Duration
	// Jitter is the most that a packet takes on top of Lag. Packets that are
	// sent closer together than that can change places.
	Jitter time.Duration
	// Loss and Duplicates are the shares of packets, from 0 to 1, that never
	// arrive and that are sent twice.
	Loss, Duplicates float64
}

// send calls deliver with the delay of each copy of a packet that arrives.
func (c Conditions) send(random *rand.Rand, deliver func(delay time.Duration)) {
	copies := 1
	if random.Float64() < c.Duplicates {
		copies++
	}
	for range copies {
		if random.Float64() >= c.Loss {
			deliver(max(c.Lag+time.Duration(random.Float64()*float64(c.Jitter)), 0))
		}
	}
}
