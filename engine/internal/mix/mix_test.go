package mix

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func clipOf(length int, value func(i int) float64) *Clip {
	c := &Clip{Samples: make([]Sample, length)}
	for i := range c.Samples {
		c.Samples[i] = Sample{float32(value(i)), float32(value(i))}
	}
	return c
}

func steady(length int) *Clip { return clipOf(length, func(int) float64 { return 0.5 }) }

func sine(hz float64) *Clip {
	return clipOf(Rate, func(i int) float64 { return math.Sin(2*math.Pi*hz*float64(i)/Rate) / 2 })
}

// ruler is a lasting clip whose every sample gives its own position.
func ruler() *Clip { return clipOf(4*Rate, func(i int) float64 { return float64(i) / (1 << 18) }) }

func position(s Sample) int { return int(math.Round(float64(s[0]) * (1 << 18))) }

var plain = Settings{Volume: 1, Pitch: 1}

func start(at int64, p Playback) Command {
	return Command{Kind: Start, At: at, Settings: plain, Playback: p}
}

func run(m *Mixer, samples int, commands ...Command) []Sample {
	for _, c := range commands {
		m.Send(c)
	}
	out := make([]Sample, samples)
	m.Mix(out)
	return out
}

func TestASoundStartsAtItsSampleUnchanged(t *testing.T) {
	clip := sine(1000)
	out := run(NewMixer(), Rate+2000, start(777, Playback{Clip: clip}))
	if !slices.Equal(out, slices.Concat(make([]Sample, 777), clip.Samples, make([]Sample, 2000-777))) {
		t.Error("the output is not the clip, 777 samples in")
	}
}

func TestPitchAndSpeedThroughALoop(t *testing.T) {
	for _, c := range []struct {
		pitch, speed, want float64
		realTime           bool
	}{{1.5, 1, 1.5, false}, {0.75, 0.5, 0.375, false}, {2, 4, 8, false}, {1.25, 0.5, 1.25, true}} {
		command := start(0, Playback{Clip: sine(440), Loop: true, RealTime: c.realTime})
		command.Pitch = float32(c.pitch)
		for i, s := range run(NewMixer(), 2*Rate, Command{Kind: SetSpeed, Speed: c.speed}, command)[4:] {
			if want := math.Sin(2*math.Pi*440*c.want*float64(i+4)/Rate) / 2; math.Abs(float64(s[0])-want) > 1e-4 {
				t.Fatalf("%+v: sample %d is %g, not %g", c, i+4, s[0], want)
			}
		}
	}
}

func TestNoChangeClicks(t *testing.T) {
	half := Sample{0.25, 0.25}
	for name, c := range map[string]struct {
		Command
		want Sample
	}{
		"volume":    {Command{Kind: Change, Settings: Settings{Volume: 0.5, Pitch: 1}}, half},
		"pan":       {Command{Kind: Change, Settings: Settings{Volume: 1, Pan: 1, Pitch: 1}}, Sample{0, 0.5}},
		"cover":     {Command{Kind: Change, Settings: Settings{Volume: 1, Pitch: 1, Covered: true}}, Sample{}},
		"stop":      {Command{Kind: Stop}, Sample{}},
		"pause":     {Command{Kind: SetSpeed}, Sample{}},
		"hold":      {Command{Kind: Hold, Length: 300}, Sample{0.5, 0.5}},
		"its group": {Command{Kind: SetGroupVolume, Settings: Settings{Volume: 0.5}, Playback: Playback{Group: 3}}, half},
		"another":   {Command{Kind: SetGroupVolume, Settings: Settings{Volume: 0.5}, Playback: Playback{Group: 4}}, Sample{0.5, 0.5}},
		"master":    {Command{Kind: SetGroupVolume, Settings: Settings{Volume: 0.5}}, half},
	} {
		c.At = 1000
		out := run(NewMixer(), 3000, start(0, Playback{Clip: steady(100), Loop: true, Group: 3}), c.Command)
		for i := 1; i < len(out); i++ {
			if jump := math.Abs(float64(out[i][0] - out[i-1][0])); jump > 0.501/declick || i <= 1000 && jump > 0 {
				t.Fatalf("%s: the level jumps by %g at sample %d", name, jump, i)
			}
		}
		if got := out[len(out)-1]; got != c.want {
			t.Errorf("%s: it ends at %v, not %v", name, got, c.want)
		}
	}
}

func TestAFadeTakesItsTimeAndFreesTheVoice(t *testing.T) {
	m, in := NewMixer(), start(0, Playback{Clip: steady(100), Loop: true})
	in.Fade = 4000
	out := run(m, 20000, in, Command{Kind: Stop, At: 10000, Fade: 8000})
	for at, want := range map[int]float64{0: 0, 1000: 0.125, 5000: 0.5, 14000: 0.25, 18200: 0} {
		if math.Abs(float64(out[at][0])-want) > 1e-3 {
			t.Errorf("sample %d is %g, not %g", at, out[at][0], want)
		}
	}
	if len(m.voices) != 0 {
		t.Error("the voice is still there")
	}
}

// However late the commands come, a lasting sound ends up where the game is.
func TestALastingSoundKeepsItsPlaceInTheGame(t *testing.T) {
	clip := ruler()
	for seed := range uint64(60) {
		random, m := rand.New(rand.NewPCG(seed, 1)), NewMixer()
		send := func(c Command) {
			run(m, max(int(c.At-m.Position())+random.IntN(2000)-1000, 0))
			m.Send(c)
		}
		at, stood := int64(2000), int64(2000)
		send(start(at, Playback{Clip: clip}))
		for range 5 {
			at += 1500 + random.Int64N(5000)
			length := 1 + random.Int64N(5000)
			covered := Settings{Volume: 1, Pitch: 1, Covered: true}
			switch random.IntN(4) {
			case 0:
				send(Command{Kind: SetSpeed, At: at})
				send(Command{Kind: SetSpeed, At: at + length, Speed: 1})
			case 1:
				send(Command{Kind: Change, At: at, Settings: covered})
				send(Command{Kind: Change, At: at + length, Settings: plain})
			case 2:
				send(Command{Kind: Hold, At: at, Length: length})
			case 3:
				m.MoveTo(m.Position() + random.Int64N(2000) - 1000)
				length = 0
			}
			at, stood = at+length, stood+length
		}
		out := run(m, 20000)
		if got, want := position(out[len(out)-1]), int(m.Position()-1-stood); got != want {
			t.Errorf("seed %d: it is at sample %d, and the game at %d", seed, got, want)
		}
	}
}

func TestALateShortSoundIsPlayedWholeOrNotAtAll(t *testing.T) {
	m, clip := NewMixer(), steady(100)
	run(m, Rate)
	out := run(m, 200, start(0, Playback{Clip: clip}), start(Rate-500, Playback{Clip: clip}))
	if late, _ := m.Trouble(); !slices.Equal(out[:100], clip.Samples) || out[100] != (Sample{}) || late != 2 {
		t.Errorf("got %v, with %d late", out, late)
	}
}

func TestTooLoudASumIsLimited(t *testing.T) {
	out := run(NewMixer(), 1000, slices.Repeat([]Command{start(0, Playback{Clip: sine(440)})}, 50)...)
	if peak := slices.MaxFunc(out, func(a, b Sample) int { return int(1e7 * (a[0] - b[0])) })[0]; peak > 1.00001 || peak < 0.99 {
		t.Errorf("a peak of %g", peak)
	}
}

// faint returns the command for a steady sound, so faint that a thousand can be added up.
func faint(at int64, volume, pan float32, p Playback) Command {
	c := start(at, p)
	c.Volume, c.Pan = volume/1024, pan
	return c
}

func TestTheLeastImportantSoundGivesWay(t *testing.T) {
	short := Playback{Clip: steady(Rate)}
	crowd := slices.Repeat([]Command{faint(100, 1, -1, short)}, MaxVoices-1)
	// The crowd is on the left. Of the two sounds on the right, only one is to be heard in the end.
	for name, c := range map[string]struct {
		others      []Command
		left, right float32
	}{
		"the quietest":           {[]Command{faint(0, 0.5, 1, short), faint(5000, 2, 1, short)}, MaxVoices - 1, 2},
		"the new one":            {[]Command{faint(0, 2, 1, short), faint(5000, 0.5, 1, short)}, MaxVoices - 1, 2},
		"the nearest to its end": {[]Command{faint(0, 2, 1, Playback{Clip: steady(7000)}), faint(5000, 1, 1, short)}, MaxVoices - 1, 1},
		"in a quiet group": {[]Command{
			{Kind: SetGroupVolume, Settings: Settings{Volume: 0.1}, Playback: Playback{Group: 1}},
			faint(0, 2, 1, Playback{Clip: short.Clip, Group: 1}), faint(5000, 1, 1, short),
		}, MaxVoices - 1, 1},
		"never a lasting one": {[]Command{faint(0, 0.125, 1, Playback{Clip: steady(9), Loop: true}), faint(5000, 0.25, 1, Playback{Clip: steady(3 * Rate)})}, MaxVoices - 2, 0.375},
	} {
		out := run(NewMixer(), 6000, slices.Concat(c.others, crowd)...)
		if got := out[5999]; got != (Sample{c.left / 2048, c.right / 2048}) {
			t.Errorf("%s: the volumes add up to %g and %g", name, got[0]*2048, got[1]*2048)
		}
		for i := 4000; i < len(out); i++ {
			if drop := max(out[i-1][0]-out[i][0], out[i-1][1]-out[i][1]) * 2048; drop > 2.1/declick {
				t.Fatalf("%s: a click at sample %d", name, i)
			}
		}
	}
}

func TestLastingSoundsPlayBeyondTheLimitOfVoices(t *testing.T) {
	m, loop := NewMixer(), faint(0, 1, 0, Playback{Clip: steady(9), Loop: true})
	out := run(m, 10, slices.Repeat([]Command{loop}, MaxLasting+3)...)
	if _, refused := m.Trouble(); refused != 3 || out[9][0] != MaxLasting/2048.0 {
		t.Errorf("%d were refused, and %g play", refused, out[9][0]*2048)
	}
}

func TestSendNeverWaitsForAMixerThatHasStopped(t *testing.T) {
	m := NewMixer()
	for range 3 * queueSize {
		m.Send(Command{Kind: Stop})
	}
	if out := run(m, 1, start(0, Playback{Clip: steady(9)})); out[0][0] != 0.5 {
		t.Error("the command after them was lost")
	}
}

type sliceReader struct {
	samples []Sample
	err     error
	slow    chan struct{} // if set, Read waits for it
	closed  chan struct{}
}

func (r *sliceReader) Read(out []Sample) (int, error) {
	if r.slow != nil {
		<-r.slow
	}
	n := copy(out, r.samples)
	if r.samples = r.samples[n:]; n < len(out) {
		return n, r.err
	}
	return n, nil
}

func (r *sliceReader) Close() error {
	close(r.closed)
	return nil
}

func streamed(at int64, whole *Clip, r *sliceReader) Command {
	r.closed = make(chan struct{})
	clip := &Clip{Samples: whole.Samples[:1000], Open: func(from int64, _ bool) Reader {
		r.samples = whole.Samples[from:]
		return r
	}}
	c := start(at, Playback{Clip: clip})
	c.Feed = NewFeed(clip, 0, false)
	return c
}

func TestAStreamSoundsAsTheWholeClipDoes(t *testing.T) {
	for _, pitch := range []float32{1, 0.9, 3} {
		r, whole := &sliceReader{err: errors.New("the disk is gone")}, ruler()
		a, b := streamed(5, whole, r), start(5, Playback{Clip: whole})
		a.Pitch, b.Pitch = pitch, pitch
		m := NewMixer()
		m.Patient = true
		if !slices.Equal(run(m, 5*Rate, a), run(NewMixer(), 5*Rate, b)) || !a.Feed.Closed() || !errors.Is(a.Feed.Err(), r.err) {
			t.Errorf("pitch %g: they differ, or the feed is open, or its error is %v", pitch, a.Feed.Err())
		}
	}
}

func TestASlowDecoderLeavesAGapAndIsStoppedWithItsVoice(t *testing.T) {
	m, r := NewMixer(), &sliceReader{slow: make(chan struct{})}
	if out := run(m, 2000, streamed(0, ruler(), r)); position(out[999]) != 999 || out[1000] != (Sample{}) {
		t.Error("the beginning should play, and then nothing")
	}
	close(r.slow)
	m.Patient = true
	if out := run(m, 1000, Command{Kind: Stop, At: 2100}); position(out[0]) != 2000 {
		t.Errorf("it went on from sample %d", position(out[0]))
	}
	<-r.closed
}

// A device's requests come late by a random time, and its clock is off.
func TestDriftIsLearntThroughNoise(t *testing.T) {
	for _, ppm := range []float64{0, 200, -200, 1000, -10000} {
		var d drift
		random := rand.New(rand.NewPCG(1, 2))
		lag, worst, wobble, jumps := 0.0, 0.0, 0.0, 0
		for request := range 360_000 { // an hour
			jump := d.observe(lag+random.ExpFloat64()*Samples(3*time.Millisecond), 480)
			lag += 480*(ppm/1e6-d.ratio) - jump
			if jump != 0 && request > 100 {
				jumps++
			}
			if math.Abs(ppm) <= 200 || request > 12000 {
				worst = max(worst, math.Abs(lag))
			}
			if request > 12000 {
				wobble = max(wobble, math.Abs(d.ratio*1e6-ppm))
			}
		}
		// Only a game that is locked to a display 1% off may jump, while that is learnt.
		if worst > Samples(2*time.Millisecond) || wobble > 100 || jumps > 0 && ppm != -10000 || jumps > 3 {
			t.Errorf("%g ppm: off by up to %.0f samples and %.0f ppm, with %d jumps", ppm, worst, wobble, jumps)
		}
	}
}

func TestFollowingLeavesAToneClean(t *testing.T) {
	for _, hz := range []float64{440, 10000} {
		m := NewMixer()
		f, out := NewFollower(m), make([]Sample, 480)
		m.Send(start(0, Playback{Clip: sine(hz), Loop: true}))
		for request := range 1000 {
			from := f.Position()
			if f.Fill(out, float64(request*480)*1.0002); request == 0 {
				continue
			}
			step := (f.Position() - from) / 480
			for i, s := range out { // The kernel is flat to 0.04 dB.
				if want := math.Sin(2*math.Pi*hz*(from+step*float64(i))/Rate) / 2; math.Abs(float64(s[0])-want) > 0.0025 {
					t.Fatalf("%g Hz, request %d, sample %d: %g, not %g", hz, request, i, s[0], want)
				}
			}
		}
		if f.drift.ratio < 100e-6 || f.Jumps() != 0 {
			t.Errorf("the ratio is %g, after %d jumps", f.drift.ratio, f.Jumps())
		}
	}
}

func TestADeviceThatRanDryFindsItsPlace(t *testing.T) {
	f, out, due := NewFollower(NewMixer()), make([]Sample, 480), 12345.0
	for request := range 205 {
		if request == 200 {
			due += Rate / 10
		}
		f.Fill(out, due)
		due += 480
	}
	if math.Abs(f.Position()-due) > 1 || f.Jumps() != 1 {
		t.Errorf("it is %g samples off, after %d jumps", f.Position()-due, f.Jumps())
	}
}

// crowd returns a function that mixes 10 ms of 64 voices for a device that
// drifts, while one of them is replaced.
func crowd(pitched bool) func() {
	m, next, due := NewMixer(), uint64(0), 0.0
	f, out := NewFollower(m), make([]Sample, Rate/100)
	var clips [16]*Clip
	for i := range clips {
		clips[i] = sine(float64(200 + 50*i))
	}
	add := func() {
		c := start(m.Position()+100, Playback{Clip: clips[next%16], Loop: true, Group: 1})
		c.Voice, c.Volume, c.Pan = next, 0.02, float32(next%9)/4-1
		if pitched {
			c.Pitch = 0.55 + float32(next%10)/10
		}
		m.Send(c)
		next++
	}
	for range 64 {
		add()
	}
	return func() {
		m.Send(Command{Kind: Stop, At: m.Position() + 100, Voice: next - 64})
		add()
		f.Fill(out, due)
		due += float64(len(out)) * 1.0002
	}
}

func TestMixingAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(100, crowd(true)); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func BenchmarkMix64Voices(b *testing.B) {
	for _, pitched := range []bool{false, true} {
		b.Run(fmt.Sprint("pitched=", pitched), func(b *testing.B) {
			mix := crowd(pitched)
			for b.Loop() {
				mix()
			}
			b.ReportMetric(100*b.Elapsed().Seconds()/(float64(b.N)/100), "%core")
		})
	}
}
