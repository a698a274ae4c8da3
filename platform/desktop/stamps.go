package desktop

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/timing"
)

// A stamp is the time that X11 or Wayland gave to a press or a release. GLFW
// does not pass those times on, so the window reads them beside it.
type stamp struct {
	code   int // a key's scancode, or the result of mouseCode
	down   bool
	millis uint32
}

func mouseCode(b glfw.MouseButton) int { return -1 - int(b) }

// deliveryLimit is how long an event may take to get from the display server to
// the window. A stamp that is older still must be on another clock.
const deliveryLimit = 250 * time.Millisecond

// stamps holds those of the events that GLFW is about to deliver, in order.
type stamps struct {
	waiting []stamp
	// previousPoll is when the last Poll began. Those before it had the older events.
	previousPoll timing.Reading
}

// take returns the time of the next event of that kind, or zero if it has no
// believable stamp. Readings are nanoseconds on both systems that give stamps.
func (s *stamps) take(code int, down bool, now timing.Reading) timing.Reading {
	const millisecond = timing.Reading(time.Millisecond)
	for i, found := range s.waiting {
		if found.code != code || found.down != down {
			continue
		}
		s.waiting = s.waiting[:copy(s.waiting, s.waiting[i+1:])]
		// A stamp wraps every 49 days. It is rounded down, so the best guess is
		// the middle of its millisecond.
		age := timing.Reading(uint32(now/millisecond)-found.millis)*millisecond + now%millisecond
		if age > now-s.previousPoll+timing.Reading(deliveryLimit) {
			return 0
		}
		return min(now-age+millisecond/2, now)
	}
	return 0
}
