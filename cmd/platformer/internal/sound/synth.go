package sound

import "math"

// rate is the mixer's own, so that nothing has to be converted.
const rate = 48000

// A wave gives its value, from -1 to 1, after some number of cycles.
type wave func(cycles float64) float64

func sine(cycles float64) float64 { return math.Sin(2 * math.Pi * cycles) }

// bell has an overtone, which makes it bright.
func bell(cycles float64) float64 { return 0.75*sine(cycles) + 0.25*sine(3*cycles) }

func triangle(cycles float64) float64 { return 4*math.Abs(cycles-math.Floor(cycles)-0.5) - 1 }

// noise takes a new value in each cycle, so a low pitch rumbles and a high one hisses.
func noise(cycles float64) float64 {
	x := uint32(cycles) * 2654435761
	x = (x ^ x>>15) * 2246822519
	return float64(x^x>>13)/(1<<31) - 1
}

// A note rises quickly and dies away. Times are in seconds.
type note struct {
	at, length float64
	wave       wave
	key, slide float64 // in semitones: above middle C, and how far it moves
	volume     float64
	pan        float64
}

func hertz(key float64) float64 { return 440 * math.Exp2((key-9)/12) }

// addTo adds the note to samples, whose first is the given one of the whole tune.
func (n note) addTo(samples [][2]float64, first int) {
	const attack = 0.004
	start, from, to := int(n.at*rate), hertz(n.key), hertz(n.key+n.slide)
	for i := max(start-first, 0); i < min(start+int(n.length*rate)-first, len(samples)); i++ {
		t := float64(first+i-start) / rate
		left := 1 - t/n.length
		value := n.wave(t*(from+(to-from)*t/n.length/2)) * n.volume * min(t/attack, 1) * left * left
		samples[i][0] += value * (1 - n.pan)
		samples[i][1] += value * (1 + n.pan)
	}
}

// A tune is an audio.Source that plays notes.
type tune struct {
	notes        []note
	length, done int // in samples
}

// newTune returns a tune that ends with its last note.
func newTune(notes []note) *tune {
	t := &tune{notes: notes}
	for _, n := range notes {
		t.length = max(t.length, int((n.at+n.length)*rate))
	}
	return t
}

func (t *tune) Stream(samples [][2]float64) (n int, ok bool) {
	samples = samples[:min(len(samples), t.length-t.done)]
	clear(samples)
	for _, note := range t.notes {
		note.addTo(samples, t.done)
	}
	t.done += len(samples)
	return len(samples), len(samples) > 0
}

func (*tune) Err() error { return nil }
