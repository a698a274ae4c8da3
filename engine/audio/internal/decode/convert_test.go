package decode

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gopxl/beep/v2"

	"github.com/isotick/isotick/engine/internal/mix"
)

// computed is a source that works out each sample from its number.
type computed struct {
	at, length int
	value      func(i int) float64
}

func (c *computed) Stream(samples [][2]float64) (n int, ok bool) {
	for ; n < len(samples) && c.at < c.length; n, c.at = n+1, c.at+1 {
		samples[n] = [2]float64{c.value(c.at), c.value(c.at)}
	}
	return n, n > 0
}

func (*computed) Err() error { return nil }

func formula(rate, length int, loop Loop, value func(i int) float64) Opener {
	return func() (*Decoder, error) {
		d := FromSource(&computed{length: length, value: value}, rate)
		d.loop = loop
		return d, nil
	}
}

// tries returns how many random cases to try.
func tries(n int) int {
	if testing.Short() {
		return n / 8
	}
	return n
}

func mustLoad(t testing.TB, r Request) *mix.Clip {
	t.Helper()
	clip, err := r.Clip()
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

// looped returns what a mixer makes of a clip that loops.
func looped(clip *mix.Clip, samples int) []mix.Sample {
	m, out := mix.NewMixer(), make([]mix.Sample, samples)
	c := mix.Command{Kind: mix.Start, Settings: mix.Settings{Volume: 1, Pitch: 1}, Playback: mix.Playback{Clip: clip, Loop: true}}
	if m.Patient = true; clip.Open != nil {
		c.Feed = mix.NewFeed(clip, 0, true)
		defer c.Feed.Close()
	}
	m.Send(c)
	m.Mix(out)
	return out
}

func TestConvertingARateAddsNothing(t *testing.T) {
	worst := math.Inf(-1)
	for _, rate := range []int{4000, 8000, 11025, 22050, 32000, 44100, 47999, 50000, 88200, 96000, 384000} {
		lower := float64(min(rate, mix.Rate))
		for _, hz := range []float64{100, 8000, 0.42 * lower, 0.49 * lower, 24100, 30000, 0.49 * float64(rate)} {
			if hz >= float64(rate)/2 {
				continue
			}
			clip := mustLoad(t, Request{Open: formula(rate, rate/10, Loop{}, func(i int) float64 { return math.Sin(2 * math.Pi * hz * float64(i) / float64(rate)) })})
			// Whatever is not the tone, at the level that fits best, has been added.
			middle, phase := clip.Samples[1000:3800], func(i int) float64 { return math.Sin(2 * math.Pi * hz * float64(i+1000) / mix.Rate) }
			var level, norm, added float64
			for i, s := range middle {
				level, norm = level+float64(s[0])*phase(i), norm+phase(i)*phase(i)
			}
			if level /= norm; hz > mix.Rate/2 {
				level = 0
			}
			for i, s := range middle {
				added += math.Pow(float64(s[0])-level*phase(i), 2)
			}
			decibels := 10 * math.Log10(2*added/float64(len(middle)))
			if worst = max(worst, decibels); decibels > -70 || hz <= 0.42*lower && math.Abs(level-1) > 1e-3 {
				t.Errorf("%g Hz at a rate of %d: its level is %g, and %.1f dB is added", hz, rate, level, decibels)
			}
		}
	}
	t.Logf("at most %.1f dB is added", worst)
}

func TestASeamlessCosineLoopsWithNoDip(t *testing.T) {
	for _, rate := range []int{22050, 44100, 48000} {
		for _, streamed := range []bool{false, true} {
			open := formula(rate, rate/2, Loop{}, func(i int) float64 { return math.Cos(2*math.Pi*100*float64(i)/float64(rate)) / 2 })
			for i, s := range looped(mustLoad(t, Request{Open: open, Streamed: streamed}), 2*mix.Rate)[200:] {
				if want := math.Cos(2*math.Pi*100*float64(i+200)/mix.Rate) / 2; math.Abs(float64(s[0])-want) > 1e-4 {
					t.Fatalf("%d Hz, streamed %v: sample %d is %g, not %g", rate, streamed, i+200, s[0], want)
				}
			}
		}
	}
}

// The intro and what follows the loop are a steady level, and the loop is a tone. So
// from some way into the loop, each sample must follow from the two before it.
func TestAnIntroPlaysOnceAndAnyLoopHasNoSeam(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range tries(60) {
		rate := []int{8000, 22050, 44100, 48000, 96000}[random.IntN(5)]
		intro, length, outro := random.IntN(2)*random.IntN(rate/3), 20+int(float64(rate)/3*math.Pow(random.Float64(), 3)), random.IntN(2)*random.IntN(rate/3)
		turn := 2 * math.Pi * float64(1+length/40) / float64(length)
		open := formula(rate, intro+length+outro, Loop{int64(intro), int64(intro + length)}, func(i int) float64 {
			if i < intro || i >= intro+length {
				return 0.9
			}
			return math.Cos(turn*float64(i-intro)) / 2
		})
		step, streamed := float64(rate)/mix.Rate, random.IntN(2) == 0
		name := fmt.Sprintf("%d Hz, an intro of %d, a loop of %d and then %d, streamed %v", rate, intro, length, outro, streamed)
		out, start := looped(mustLoad(t, Request{Open: open, Streamed: streamed}), 3*mix.Rate/2), int(float64(intro)/step)
		if start > 600 && math.Abs(float64(out[start-300][0])-0.9) > 1e-3 {
			t.Errorf("%s: the intro is at %g", name, out[start-300][0])
		}
		for i := start + 300; i < len(out); i++ {
			follows := 2*math.Cos(turn*step)*float64(out[i-1][0]) - float64(out[i-2][0])
			// A loop in memory may be half a sample off in each 50 ms.
			inTime, slack := math.Cos(turn*(float64(i)*step-float64(intro)))/2, turn*step*float64(i)/seamLength/4
			if got := float64(out[i][0]); math.Abs(got-follows) > 2e-4 || math.Abs(got-inTime) > 1e-3+slack {
				t.Fatalf("%s: sample %d is %g, where %g follows on and %g is in time", name, i, got, follows, inTime)
			}
		}
	}
}

func TestWhereLoopPointsComeFrom(t *testing.T) {
	ramp := wavFile{rate: 48000, channels: 1, bits: 32, float: true, tenths: 5, value: func(_ int, t float64) float64 { return t }}
	smpl := func(start, last uint32) []byte {
		return chunk("smpl", pack(make([]byte, 28), uint32(1), make([]byte, 12), start, last, uint64(0)))
	}
	for name, c := range map[string]struct {
		chunk      []byte
		option     Request
		start, end int
	}{
		"none":              {nil, Request{}, 0, 24000},
		"the file's":        {smpl(4800, 19199), Request{}, 4800, 19200},
		"an end too far":    {smpl(4800, 24000), Request{}, 4800, 24000},
		"past the end":      {smpl(30000, 40000), Request{}, 0, 24000},
		"backwards":         {smpl(4800, 100), Request{}, 0, 24000},
		"an option":         {smpl(4800, 19199), Request{LoopStart: 200 * time.Millisecond}, 9600, 24000},
		"with an early end": {nil, Request{LoopStart: time.Millisecond, LoopEnd: 100 * time.Millisecond}, 48, 4800},
	} {
		for _, c.option.Streamed = range []bool{false, true} {
			ramp.last = c.chunk
			c.option.Open = opener(ramp.bytes())
			clip := mustLoad(t, c.option)
			for i, s := range looped(clip, 60000) {
				if i >= c.end {
					i = c.start + (i-c.end)%(c.end-c.start)
				}
				if s[0] != float32(float64(i)/48000) {
					t.Fatalf("%s, streamed %v: sample %g plays in place of %d", name, c.option.Streamed, s[0]*48000, i)
				}
			}
			if !c.option.Streamed && len(clip.Samples) != 24000 {
				t.Errorf("%s: played once, it has %d samples", name, len(clip.Samples))
			}
		}
	}
	for _, r := range []Request{{LoopStart: time.Second}, {LoopStart: -time.Second}, {LoopStart: time.Second / 4, LoopEnd: time.Second / 5}} {
		r.Open = opener(ramp.bytes())
		if _, err := r.Clip(); err == nil || !strings.Contains(err.Error(), "LoopStart is") {
			t.Errorf("from %v to %v: %v", r.LoopStart, r.LoopEnd, err)
		}
	}
}

// A stream has only a second or so in hand, so it cannot decode a long intro all at once.
func TestAStreamNeverStopsToDecodeItsIntroAgain(t *testing.T) {
	decoded := 0
	clip := mustLoad(t, Request{Streamed: true, Open: formula(mix.Rate, 12*mix.Rate, Loop{Start: 8 * mix.Rate}, func(int) float64 { decoded++; return 0 })})
	r, out := clip.Open(0, true), make([]mix.Sample, mix.Rate/10)
	var costs []int
	for range 250 {
		decoded = 0
		if _, err := r.Read(out); err != nil {
			t.Fatal(err)
		}
		costs = append(costs, decoded/2)
	}
	if most := slices.Max(costs); most > 6*len(out) {
		t.Errorf("%d samples were decoded for %d", most, len(out))
	}
}

func BenchmarkConvertASecond(b *testing.B) {
	value := func(int) float64 { return 0.5 }
	b.Run("filter", func(b *testing.B) {
		for b.Loop() {
			mustLoad(b, Request{Open: formula(44100, 44100, Loop{}, value)})
		}
	})
	b.Run("beep", func(b *testing.B) {
		out := make([][2]float64, mix.Rate)
		for b.Loop() {
			beep.Resample(4, 44100, mix.Rate, &computed{length: 44100, value: value}).Stream(out)
		}
	})
}
