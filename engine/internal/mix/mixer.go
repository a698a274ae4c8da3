package mix

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// MaxVoices is the number of sounds from which a short one gives way to each new one.
	MaxVoices = 256
	// MaxLasting is the number of lasting sounds that can play at once. They never
	// give way, so only a game that starts loops and never stops them gets there.
	MaxLasting = 4 * MaxVoices
	// Now is the At of a command that has no place on the timeline. It is
	// carried out at once, and is not late.
	Now int64 = -1 << 62

	// queueSize is how many commands can wait before any memory is allocated for more.
	queueSize = 1 << 11
	// block is the most samples that are mixed with the same settings. Gains
	// move in a straight line within it.
	block = 128
	// declick is the shortest fade: 5 ms. A faster change is heard as a click.
	declick = Rate / 200
	// stale is how late a short sound may start. Any later, it would be taken for
	// the sound of something else.
	stale = Rate / 2
	// limiterRelease is the gain that the limiter gives back in each sample.
	limiterRelease = 2.0 / Rate
)

// A Mixer turns commands into samples. The game's goroutine may call Send,
// SetHorizon and Trouble, and one other goroutine the rest.
type Mixer struct {
	// Patient makes Mix wait for decoders, so that its result depends on the
	// commands alone. That is for exports: a device cannot wait.
	Patient bool

	sending sync.Mutex // guards the queue, and is never held while mixing
	queue   []Command

	pending []Command // in order of At
	now     int64     // the next sample to mix
	speed   float64
	voices  []voice
	limit   float32 // the limiter's gain

	groups [MaxGroups]ramp

	cubic   cubicTable
	scratch [block*maxStep + taps + 1]Sample

	horizon    atomic.Int64
	gameIsAway bool // the mixer has passed the horizon

	lateInARow, refused atomic.Int64
}

// NewMixer returns a mixer at sample 0 of its timeline.
func NewMixer() *Mixer {
	m := &Mixer{queue: make([]Command, 0, queueSize), pending: make([]Command, 0, queueSize), voices: make([]voice, 0, MaxLasting+MaxVoices), speed: 1, limit: 1}
	for i := range m.groups {
		m.groups[i].jump(1)
	}
	m.cubic.fill()
	m.horizon.Store(math.MaxInt64)
	return m
}

// Send passes a command to the mixer. It does not wait for that to be mixed.
func (m *Mixer) Send(c Command) {
	m.sending.Lock()
	defer m.sending.Unlock()
	m.queue = append(m.queue, c)
}

// SetHorizon gives the sample by which the game will have been heard from again,
// unless it has stalled. Voices that keep their place in the game wait there,
// since whatever they played beyond it would have to be paid back in silence.
func (m *Mixer) SetHorizon(sample int64) { m.horizon.Store(sample) }

// Trouble returns how many of the latest sounds in a row have come too late to
// start at their sample, and how many in all found no free voice.
func (m *Mixer) Trouble() (lateInARow, refused int64) {
	return m.lateInARow.Load(), m.refused.Load()
}

// Position returns the next sample that Mix will give.
func (m *Mixer) Position() int64 { return m.now }

// MoveTo moves along the timeline without mixing. Voices go on from where they
// are, except that those which keep their place in the game move with it.
func (m *Mixer) MoveTo(to int64) {
	for i := range m.voices {
		m.voices[i].slip(float64(m.now-to) * m.voices[i].speed(m.speed))
	}
	m.now = to
}

// Mix overwrites out with the timeline's next samples.
func (m *Mixer) Mix(out []Sample) {
	m.sending.Lock()
	m.pending, m.queue = append(m.pending, m.queue...), m.queue[:0]
	m.sending.Unlock()
	slices.SortStableFunc(m.pending, func(a, b Command) int { return cmp.Compare(a.At, b.At) })
	clear(out)
	for len(out) > 0 {
		m.gameIsAway = m.now > m.horizon.Load()
		n := int(min(m.obey(), block, int64(len(out))))
		m.mixBlock(out[:n])
		m.now += int64(n)
		out = out[n:]
	}
}

// obey carries out the commands that are due, and returns the number of samples
// until the next.
func (m *Mixer) obey() int64 {
	done := 0
	for ; done < len(m.pending) && m.pending[done].At <= m.now; done++ {
		m.carryOut(&m.pending[done])
	}
	m.pending = slices.Delete(m.pending, 0, done)
	if len(m.pending) == 0 {
		return block
	}
	return m.pending[0].At - m.now
}

func (m *Mixer) carryOut(c *Command) {
	late := float64(m.now - c.At)
	if c.At == Now {
		late = 0
	}
	switch c.Kind {
	case Start:
		m.start(c, late)
	case SetGroupVolume:
		if len(m.voices) == 0 && c.Fade == 0 {
			m.groups[c.Group].jump(c.Volume) // There is nothing that could click.
		} else {
			m.groups[c.Group].aim(c.Volume, c.Fade)
		}
	}
	for i := range m.voices {
		v := &m.voices[i]
		before := v.speed(m.speed)
		switch {
		case c.Kind == SetSpeed:
			v.slip(late * (before - v.speed(c.Speed)))
		case c.Kind == Hold:
			v.slip(float64(c.Length) * before)
		case c.Kind == Change && v.id == c.Voice:
			v.change(c.Settings, c.Fade)
			v.slip(late * (before - v.speed(m.speed)))
		case c.Kind == Stop && v.id == c.Voice:
			v.stop(c.Fade)
		}
	}
	if c.Kind == SetSpeed {
		m.speed = c.Speed
	}
}

func (m *Mixer) start(c *Command, late float64) {
	if late > 0 {
		m.lateInARow.Add(1)
	} else if c.At != Now {
		m.lateInARow.Store(0)
	}
	v := newVoice(c)
	if late > stale && !v.Lasting() {
		return
	}
	v.slip(-late * v.speed(m.speed))
	if v.ahead != 0 || v.speed(m.speed) == 0 {
		v.gate.jump(0)
	}
	if m.voices = append(m.voices, v); len(m.voices) > MaxVoices {
		m.makeRoom()
	}
}

// makeRoom ends the short sound that will be missed least, if too many are playing.
// That is the one with the lowest volume, times the share of it that is still to come.
// If there is none, and too many lasting ones, the newest is left out.
func (m *Mixer) makeRoom() {
	playing, weakest, least := 0, -1, float32(math.MaxFloat32)
	for i := range m.voices {
		v := &m.voices[i]
		if v.gaveWay {
			continue
		}
		if playing++; v.Lasting() {
			continue
		}
		importance := v.volume.target * (1 - float32(v.whole)/float32(len(v.Clip.Samples)))
		if v.Group != 0 {
			importance *= m.groups[v.Group].target
		}
		if importance < least {
			weakest, least = i, importance
		}
	}
	switch {
	case weakest < 0 && playing > MaxLasting:
		m.refused.Add(1)
		m.voices[len(m.voices)-1].feed.Close()
		m.voices = m.voices[:len(m.voices)-1]
	case playing <= MaxVoices || weakest < 0:
	case m.voices[weakest].whole == 0: // None of it has been heard, so it cannot click.
		m.voices = slices.Delete(m.voices, weakest, weakest+1)
	default:
		m.voices[weakest].gaveWay = true
		m.voices[weakest].stop(0)
	}
}

func (m *Mixer) mixBlock(out []Sample) {
	for i := range m.groups {
		m.groups[i].advance(len(out))
	}
	if len(m.voices) == 0 {
		m.limit = 1
		return
	}
	for i := 0; i < len(m.voices); {
		if v := &m.voices[i]; v.mix(m, out) {
			i++
		} else {
			v.feed.Close()
			m.voices = slices.Delete(m.voices, i, i+1)
		}
	}
	master := &m.groups[0]
	gain, slope := master.before, (master.value-master.before)/float32(len(out))
	for i := range out {
		left, right := out[i][0]*gain, out[i][1]*gain
		gain += slope
		// The limiter turns a sum that is too loud down at once, and back slowly,
		// which is far less harsh than clipping each peak.
		if m.limit < 1 {
			m.limit = min(m.limit+limiterRelease, 1)
		}
		if left*left > 1 || right*right > 1 {
			m.limit = min(m.limit, 1/max(left, -left, right, -right))
		}
		out[i] = Sample{left * m.limit, right * m.limit}
	}
}

// A ramp is a value that moves in a straight line to a target.
type ramp struct {
	before, value float32 // at the start and the end of the latest block
	target        float32
	left          int64 // samples until it gets there
}

func (r *ramp) jump(to float32) { *r = ramp{before: to, value: to, target: to} }

// aim sets a new target. If the ramp already has that one, it keeps its pace.
func (r *ramp) aim(target float32, fade int64) {
	if target != r.target {
		r.target, r.left = target, max(fade, declick)
	}
}

func (r *ramp) advance(samples int) {
	r.before = r.value
	if r.left <= int64(samples) {
		r.value, r.left = r.target, 0
		return
	}
	r.value += (r.target - r.value) * float32(samples) / float32(r.left)
	r.left -= int64(samples)
}
