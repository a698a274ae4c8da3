package timing_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/timing"
	"pgregory.net/rapid"
)

func TestParseRate(t *testing.T) {
	for _, c := range []struct {
		text, shown string
		want        timing.Rate
		period      time.Duration
	}{
		{"60", "60", timing.Hz(60), 16_666_667},
		{" 60.00 ", "60", timing.Hz(60), 16_666_667},
		{"120/2", "60", timing.Hz(60), 16_666_667},
		{"59.94", "59.94", timing.Rate{Num: 2997, Den: 50}, 16_683_350},
		{"60000/1001", "60000/1001", ntsc, 16_683_333},
		{".5", "0.5", timing.Rate{Num: 1, Den: 2}, 2 * time.Second},
		{"0", "0", timing.Hz(0), 0},
		{"1/999999999999", "1/999999999999", timing.Rate{Num: 1, Den: 999999999999}, math.MaxInt64},
	} {
		got, err := timing.ParseRate(c.text)
		if err != nil || got != c.want || got.String() != c.shown || got.Period() != c.period {
			t.Errorf("ParseRate(%q) = %#v (%v, period %d), %v", c.text, got, got, got.Period(), err)
		}
	}
}

func TestParseRateRefuses(t *testing.T) {
	for _, text := range []string{"", ".", "-60", "+60", "NaN", "Inf", "1e3", "60/0", "60/", "1.5/2", "1.2.3", "60Hz", "1_0", "99999999999999999999", "0.00000000000000000001"} {
		if _, err := timing.ParseRate(text); err == nil || !strings.Contains(err.Error(), "60000/1001") {
			t.Errorf("ParseRate(%q): %v; want an error with an example", text, err)
		}
	}
}

func TestRateSurvivesText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		positive := rapid.Int64Range(1, math.MaxInt64)
		rate := timing.Rate{Num: positive.Draw(t, "num"), Den: positive.Draw(t, "den")}
		var back timing.Rate
		if err := json.Unmarshal(must(json.Marshal(rate)), &back); err != nil || ratio(back).Cmp(ratio(rate)) != 0 {
			t.Fatalf("%#v came back as %#v, %v", rate, back, err)
		}
	})
}

func TestBadTextKeepsRate(t *testing.T) {
	rate := ntsc
	if err := rate.UnmarshalText([]byte("fast")); err == nil || rate != ntsc {
		t.Errorf("got %v, %v", rate, err)
	}
}

func TestZeroValues(t *testing.T) {
	if r := (timing.Rate{}); !r.IsZero() || r.Float() != 0 || r.Period() != 0 || r.String() != "0" {
		t.Errorf("the zero Rate is %v, %v Hz, period %v", r, r.Float(), r.Period())
	}
	if got := (timing.Speed{}).Float(); got != 1 {
		t.Errorf("the zero Speed is %v", got)
	}
}

func TestModeString(t *testing.T) {
	for mode, want := range map[timing.Mode]string{timing.Locked: "locked", timing.Free: "free", timing.Raw: "raw", 9: "Mode(9)"} {
		if got := mode.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSpeedAsText(t *testing.T) {
	for text, speed := range map[string]timing.Speed{"1": {}, "0.25": {Num: 1, Den: 4}, "1/3": {Num: 1, Den: 3}} {
		var back timing.Speed
		if got := string(must(speed.MarshalText())); got != text || back.UnmarshalText([]byte(text)) != nil || back.Float() != speed.Float() {
			t.Errorf("%q was written as %q, and read as %v", text, got, back)
		}
	}
	if new(timing.Speed).UnmarshalText([]byte("0")) == nil {
		t.Error("a speed of 0 was read")
	}
}
