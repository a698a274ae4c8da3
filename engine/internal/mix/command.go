package mix

import "sync/atomic"

// A Command is something for a [Mixer] to do.
type Command struct {
	Kind Kind
	// At is its sample on the timeline. One that has passed is carried out at once.
	At int64
	// Fade is the number of samples over which a change takes effect.
	Fade int64

	// Voice identifies a playback, for Start, Change and Stop.
	Voice uint64
	Settings
	// Playback is for Start. Its Group is also the one of SetGroupVolume.
	Playback
	// Speed is for SetSpeed, and Length for Hold.
	Speed  float64
	Length int64
}

// A Kind says what a [Command] does.
type Kind uint8

// The kinds of command.
const (
	// Start begins a voice.
	Start Kind = iota
	// Change gives a voice new Settings.
	Change
	// Stop fades a voice out.
	Stop
	// SetGroupVolume gives a group the Volume. Group 0 applies to every voice.
	SetGroupVolume
	// SetSpeed sets the game's speed, which is 0 during a pause.
	SetSpeed
	// Hold says that the game has stood still for Length samples, so lasting
	// voices that follow it must wait for as long.
	Hold
)

// MaxGroups is the number of groups, with group 0.
const MaxGroups = 64

// Settings are what can change while a voice plays.
type Settings struct {
	Volume, Pan, Pitch float32
	// Covered pauses the voice, because its scene is not on top.
	Covered bool
}

// A Playback is what is fixed when a voice starts.
type Playback struct {
	Clip *Clip
	Feed *Feed // if the clip is streamed
	// From is the clip's first sample to play, counted through any loops.
	From  int64
	Group uint8
	Loop  bool
	// RealTime makes the voice ignore the game's pause and speed.
	RealTime bool
}

const queueSize = 1 << 11

// A queue passes commands from one goroutine to one other. Neither ever waits.
type queue struct {
	slots       [queueSize]Command
	sent, taken atomic.Uint64
}

func (q *queue) full() bool { return q.sent.Load()-q.taken.Load() == queueSize }

func (q *queue) put(c Command) bool {
	if q.full() {
		return false
	}
	q.slots[q.sent.Load()%queueSize] = c
	q.sent.Add(1)
	return true
}

func (q *queue) take() (Command, bool) {
	taken := q.taken.Load()
	if taken == q.sent.Load() {
		return Command{}, false
	}
	slot := &q.slots[taken%queueSize]
	c := *slot
	*slot = Command{} // so that the clip can be collected
	q.taken.Add(1)
	return c, true
}
