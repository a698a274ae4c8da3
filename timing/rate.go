package timing

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// A Rate is an exact frequency: Num events in Den seconds. NTSC video is
// Rate{60000, 1001}. The zero value means that no rate is given.
type Rate struct{ Num, Den int64 }

// Hz returns the rate of n events a second.
func Hz(n int) Rate { return Rate{Num: int64(n), Den: 1} }

// ParseRate reads a rate in hertz, written as a whole number ("60"), a decimal
// ("59.94") or a ratio ("60000/1001"). The result is exact and in lowest terms.
// "0" gives Hz(0), which is an unknown refresh rate and an invalid step rate.
func ParseRate(s string) (Rate, error) {
	num, den, isRatio := strings.Cut(strings.TrimSpace(s), "/")
	if !isRatio {
		whole, fraction, _ := strings.Cut(num, ".")
		num, den = whole+fraction, "1"+strings.Repeat("0", len(fraction))
	}
	n, numErr := strconv.ParseUint(num, 10, 63)
	d, denErr := strconv.ParseUint(den, 10, 63)
	if numErr != nil || denErr != nil || d == 0 {
		return Rate{}, fmt.Errorf("timing: %q is not a rate; want hertz above 0 in at most 18 digits, such as 60, 59.94 or 60000/1001", s)
	}
	g := gcd(n, d)
	return Rate{Num: int64(n / g), Den: int64(d / g)}, nil
}

// IsZero reports whether the rate has no events, as Rate{} and Hz(0) do.
func (r Rate) IsZero() bool { return r.Num == 0 }

// Float returns the rate in hertz, or 0 if Den is 0.
func (r Rate) Float() float64 {
	if r.Den == 0 {
		return 0
	}
	return float64(r.Num) / float64(r.Den)
}

// Period returns the time between two events to the nearest nanosecond, or 0
// if the rate is not positive. A sum of periods drifts; a [Resampler] does not.
func (r Rate) Period() time.Duration {
	if !r.positive() {
		return 0
	}
	nanos := math.Round(nanosPerSecond * float64(r.Den) / float64(r.Num))
	if nanos >= math.MaxInt64 {
		return math.MaxInt64
	}
	return time.Duration(nanos)
}

// String returns the rate as [ParseRate] reads it, with no unit: a decimal
// where a short one is exact, and otherwise a ratio.
func (r Rate) String() string {
	if r.IsZero() {
		return "0"
	}
	if r.Den > 0 {
		const maxPlaces, maxLength = 6, 18
		exact := big.NewRat(r.Num, r.Den)
		if places, finite := exact.FloatPrec(); finite && places <= maxPlaces {
			if s := exact.FloatString(places); len(s) <= maxLength {
				return s
			}
		}
	}
	return fmt.Sprintf("%d/%d", r.Num, r.Den)
}

// MarshalText returns the text of [Rate.String].
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText sets the rate as [ParseRate] does, so a Rate works with
// flag.TextVar and in JSON.
func (r *Rate) UnmarshalText(text []byte) error {
	parsed, err := ParseRate(string(text))
	if err == nil {
		*r = parsed
	}
	return err
}

func (r Rate) positive() bool { return r.Num > 0 && r.Den > 0 }

// A Speed is the exact ratio of game time to real time: Speed{1, 4} is slow
// motion. The zero value is normal speed.
type Speed struct{ Num, Den int64 }

// Float returns the ratio: 1 for the zero value, and otherwise 0 if Den is 0.
func (s Speed) Float() float64 {
	if s == (Speed{}) {
		return 1
	}
	return Rate(s).Float()
}

// String returns the ratio as "2", "0.25" or "1/3".
func (s Speed) String() string { return Rate(cmp.Or(s, Speed{1, 1})).String() }

// MarshalText returns the text of [Speed.String].
func (s Speed) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a ratio above 0, in any form that [Speed.String] writes.
func (s *Speed) UnmarshalText(text []byte) error {
	ratio, err := ParseRate(string(text))
	if err != nil || ratio.IsZero() {
		return fmt.Errorf("timing: %.40q is not a speed; want a ratio above 0, such as 2, 0.25 or 1/3", text)
	}
	*s = Speed(ratio)
	return nil
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
