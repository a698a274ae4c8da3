package render

import (
	"math/big"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/isotick/isotick/timing"
)

func TestTimeIsExactAfterADay(t *testing.T) {
	for _, hz := range []int{30, 60, 90, 144, 165} {
		rate := timing.Hz(hz)
		m := Moment{Tick: timing.Tick(24*3600*hz + 1), Step: rate.Period(), Rate: rate}
		if got := m.Time(); got != 24*time.Hour {
			t.Errorf("a day at %d Hz lasts %v", hz, got)
		}
	}
}

func TestTimeIsExactAtAnyRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		den := rapid.Int64Range(1, 1e15).Draw(t, "den")
		rate := timing.Rate{Num: rapid.Int64Range(den, 1000*den).Draw(t, "num"), Den: den}
		ticks := rapid.Int64Range(1, 1e9).Draw(t, "ticks")
		want := new(big.Int).Mul(big.NewInt(ticks*1e9), big.NewInt(rate.Den))
		want.Div(want, big.NewInt(rate.Num))
		got := Moment{Tick: timing.Tick(ticks), Alpha: 1, Step: rate.Period(), Rate: rate}.Time()
		if off := int64(got) - want.Int64(); off < -1 || off > 1 {
			t.Fatalf("the time is %d ns off", off)
		}
	})
}
