package timing_test

import (
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/isotick/isotick/timing"
	"pgregory.net/rapid"
)

const oddHz = 3_233_539

func ratio(r timing.Rate) *big.Rat { return big.NewRat(r.Num, r.Den) }

// exactly returns the whole events, and the fraction of one, in some ticks.
func exactly(ticks *big.Int, frequency uint64, rate timing.Rate) (*big.Int, float64) {
	events := new(big.Rat).SetFrac(ticks, new(big.Int).SetUint64(frequency))
	events.Mul(events, ratio(rate))
	whole := new(big.Int).Quo(events.Num(), events.Denom())
	fraction, _ := events.Sub(events, new(big.Rat).SetInt(whole)).Float64()
	return whole, fraction
}

func TestResamplerAgreesWithBig(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		frequency := rapid.Uint64Range(1, 1e10).Draw(t, "frequency")
		rate := timing.Rate{Num: rapid.Int64Range(1, 1e12).Draw(t, "num"), Den: rapid.Int64Range(1, 1e9).Draw(t, "den")}
		r := must(timing.NewResampler(timing.Counter{Frequency: frequency}, rate))
		ticks, before := new(big.Int), new(big.Int)
		for _, piece := range rapid.SliceOf(rapid.Uint64()).Draw(t, "pieces") {
			total, fraction := exactly(ticks.Add(ticks, new(big.Int).SetUint64(piece)), frequency, rate)
			want := uint64(math.MaxUint64)
			if events := new(big.Int).Sub(total, before); events.IsUint64() {
				want = events.Uint64()
			}
			before = total
			if got := r.Add(piece); got != want || r.Alpha() >= 1 || math.Abs(r.Alpha()-fraction) > 1e-15 {
				t.Fatalf("got %d events and alpha %v; want %d and %v", got, r.Alpha(), want, fraction)
			}
		}
	})
}

func TestResamplerSpreadsEvenly(t *testing.T) {
	for _, c := range []struct{ frequency, hz int }{{oddHz, 1e6}, {1e6, 3}, {1e6, 60}} {
		r := must(timing.NewResampler(timing.Counter{Frequency: uint64(c.frequency)}, timing.Hz(c.hz)))
		events, last, shortest := 0, 0, c.frequency/c.hz
		for tick := 1; tick <= c.frequency; tick++ {
			if r.Add(1) == 0 {
				continue
			}
			if n := tick - last; n != shortest && n != shortest+1 {
				t.Fatalf("%+v: an interval of %d ticks", c, n)
			}
			events, last = events+1, tick
		}
		if events != c.hz || last != c.frequency {
			t.Errorf("%+v: %d events in a second, the last at tick %d", c, events, last)
		}
	}
}

func TestResamplerOverCenturies(t *testing.T) {
	const total = 500 * 365 * 86400 * oddHz
	for _, rate := range []timing.Rate{ntsc, timing.Hz(1e6), timing.Hz(1e9)} {
		r, random := must(timing.NewResampler(timing.Counter{Frequency: oddHz}, rate)), seeded(1)
		var got uint64
		for left := uint64(total); left > 0; {
			piece := min(left, random.Uint64N(total/50))
			got, left = got+r.Add(piece), left-piece
		}
		if want, _ := exactly(big.NewInt(total), oddHz, rate); got != want.Uint64() {
			t.Errorf("%v Hz: got %d, want %v", rate, got, want)
		}
	}
}

func TestResamplerAlphaStaysBelowOne(t *testing.T) {
	r := must(timing.NewResampler(timing.Counter{Frequency: math.MaxUint64}, timing.Hz(1)))
	if events := r.Add(math.MaxUint64 - 1); events != 0 || r.Alpha() >= 1 {
		t.Errorf("got %d events and alpha %v", events, r.Alpha())
	}
}

func TestNewResamplerRefuses(t *testing.T) {
	for _, rate := range []timing.Rate{{}, timing.Hz(-1), {Num: 1}, {Num: 1, Den: math.MaxInt64}} {
		if _, err := timing.NewResampler(timing.Counter{}, rate); err == nil {
			t.Errorf("%#v was accepted", rate)
		}
	}
}

func TestCounterDuration(t *testing.T) {
	for _, c := range []struct {
		counter  timing.Counter
		from, to timing.Reading
		want     time.Duration
	}{
		{timing.Counter{}, 5, 12, 7},
		{timing.Counter{}, 12, 5, -7},
		{timing.Counter{}, math.MaxUint64 - 1, 3, 5},
		{timing.Counter{Frequency: 1000, Bits: 32}, math.MaxUint32, 9, 10 * ms},
		{timing.Counter{Frequency: 1000, Bits: 32}, 9, math.MaxUint32, -10 * ms},
		{timing.Counter{Frequency: 3}, 0, 2, 666_666_666},
		{timing.Counter{Frequency: 1}, 0, 1 << 62, math.MaxInt64},
	} {
		if got := c.counter.Duration(c.from, c.to); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestStopwatchAgreesWithBig(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counter := timing.Counter{Frequency: rapid.Uint64Range(1000, 1e10).Draw(t, "frequency"), Bits: rapid.IntRange(32, 64).Draw(t, "bits")}
		s := must(timing.NewStopwatch(counter))
		now := timing.Reading(rapid.Uint64().Draw(t, "start"))
		mask := timing.Reading(math.MaxUint64) >> (64 - counter.Bits)
		s.Lap(now & mask)
		var forward int64
		var withdrawn time.Duration
		for _, move := range rapid.SliceOf(rapid.Int64Range(-1e9, 2e9)).Draw(t, "moves") {
			now, forward = now+timing.Reading(move), forward+max(move, 0)
			lap, ok := s.Lap(now & mask)
			if ok != (move >= 0) || !s.Withdraw(lap/3) {
				t.Fatalf("a move of %d gave %v, %v", move, lap, ok)
			}
			withdrawn += lap / 3
		}
		if want, _ := exactly(big.NewInt(forward), counter.Frequency, timing.Hz(1e9)); int64(s.Balance()+withdrawn) != want.Int64() {
			t.Fatalf("%v withdrawn and %v left; want %v ns in all", withdrawn, s.Balance(), want)
		}
	})
}

func TestStopwatchRefusesOverdraft(t *testing.T) {
	var s timing.Stopwatch
	s.Lap(100)
	s.Lap(110)
	if s.Withdraw(11) || s.Withdraw(-1) || s.Balance() != 10 {
		t.Errorf("the balance is %d, want 10", s.Balance())
	}
}
