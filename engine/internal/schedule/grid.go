package schedule

import (
	"math"
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	// guessWeight is how many refreshes of measurement a first guess of the period
	// is worth, and longestBaseline how many are remembered. Crystals warm up, so
	// the oldest are let go.
	guessWeight, longestBaseline = 16, 8192
	// samePeriod is the share by which two measures of one period may differ. It
	// allows for 60 against 59.94, and for a short measurement.
	samePeriod = 0.005
)

// A grid is a row of evenly spaced refreshes. The zero value has none.
type grid struct {
	period   float64       // in nanoseconds
	refresh  time.Duration // the latest refresh that was seen
	baseline float64       // the number of refreshes that period was measured over
}

func newGrid(refresh, period time.Duration) grid {
	return grid{period: float64(period), refresh: refresh, baseline: guessWeight}
}

func isRefreshPeriod(d time.Duration) bool {
	return time.Second/timing.MaxRefreshHz <= d && d <= time.Second/timing.MinRefreshHz
}

func (g *grid) hasPeriod(period time.Duration) bool {
	return math.Abs(float64(period)-g.period) <= samePeriod*g.period
}

// after returns the first refresh that is later than t.
func (g *grid) after(t time.Duration) time.Duration {
	return g.refresh + time.Duration(math.Ceil((math.Floor(float64(t-g.refresh)/g.period)+1)*g.period))
}

// confirm reports whether t is within an eighth of a period of a refresh. If so,
// it corrects the grid by it.
func (g *grid) confirm(t time.Duration) bool {
	refreshes := math.Round(float64(t-g.refresh) / g.period)
	expected := refreshes * g.period
	late := float64(t-g.refresh) - expected
	if math.Abs(late) > g.period/8 {
		return false
	}
	// One observation counts for little, unless it is the first for a long time.
	// One that is early counts for more, since threads wake late and never early.
	gain := min(max(refreshes/32, 1.0/8), 1)
	if late < 0 {
		gain = max(gain, 1.0/2)
	}
	g.refresh += time.Duration(math.Round(expected + late*gain))
	g.baseline = min(g.baseline+max(refreshes, 0), longestBaseline)
	g.period += late * gain / g.baseline
	return true
}

// refreshesIn returns d as the nearest whole number of periods.
func refreshesIn(d, period time.Duration) int { return int((d + period/2) / period) }
