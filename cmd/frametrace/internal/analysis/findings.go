package analysis

import (
	"fmt"
	"math"
	"strings"
)

// A Finding is one cause of stutter, or one thing to know, with what to do about it.
type Finding struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// findings lists what the figures mean, the most visible faults first.
func (r *Report) findings() []Finding {
	all := []Finding{}
	add := func(kind string, when bool, format string, args ...any) {
		if when {
			all = append(all, Finding{kind, fmt.Sprintf(format, args...)})
		}
	}
	if strings.EqualFold(r.Process, "dwm.exe") {
		return []Finding{{"compositor", "dwm.exe is the Windows compositor, not a game. It draws only when something changes, " +
			"so its long frames need not be stutter. Pick the game with -process."}}
	}
	const noticeable = 0.02 // a share of the time

	add("stalls", len(r.Stalls) > 0,
		"The picture stood still %s. Look there for loading, shader compiling or a blocked window.", times(len(r.Stalls)))
	if s := r.Steps; s != nil && s.RateHz > 0 {
		add("speed", r.Frames >= minFrames && !near(s.PerSecond, s.RateHz, noticeable),
			"The game ran at %.0f%% of real time. Unless it was paused or scaled, it stalled or its steps cost too much.", 100*s.PerSecond/s.RateHz)
	}
	switch {
	case r.Vsync == Off && r.RefreshHz > 0 && r.Displayed:
		add("vsync-off", true,
			"The game ran at %.1f fps without waiting for the %.2f Hz display, so frames were repeated or never shown. Turn vsync on.", r.FPS, r.RefreshHz)
	case r.Vsync == Off && r.VsyncStated && r.Even:
		add("capped", true,
			"The file says that vsync was off, so the even %.1f fps come from a frame cap or a steady load. That suits variable refresh; on a fixed-rate display, turn vsync on.", r.FPS)
	case r.Vsync == Off && r.VsyncStated:
		add("vsync-off", true, "The file says that vsync was off. That suits variable refresh; on a fixed-rate display, turn vsync on.")
	case r.Vsync == Off:
		add("no-beat", true,
			"Frames follow no refresh beat: vsync is off, or the display's refresh is variable. On a fixed-rate display, turn vsync on.")
	}
	add("vsync-lost", r.Vsync == Partly && r.Displayed,
		"Frames were off the beat for %.0f%% of the time. Look for heavy load, a change of window mode, or a driver setting.", 100*(1-r.VsyncShare))
	add("missed", r.Missed > 0,
		"A frame came late %s, so the one before stayed on screen. Shorten the slowest frames, or hold a lower rate.", times(len(r.Misses)))
	add("early", len(r.Early) > 0,
		"A frame left the screen sooner than those around it %s. A swap interval holds a lower rate more evenly than a frame cap does.", times(len(r.Early)))
	add("spikes", len(r.Spikes) > 0,
		"A frame took far longer than its neighbours %s. Profile those moments.", times(len(r.Spikes)))
	add("lower-rate", r.LowerRateShare > noticeable,
		"For %.0f%% of the time each frame lasted several refreshes: the game is capped or too slow for the full rate, or is on a slower monitor.", 100*r.LowerRateShare)
	add("rate-change", len(r.Rates) > 1 && r.Displayed,
		"The refresh rate changed, as when a window moves to another monitor. A timer must measure it again.")
	add("rate-change", len(r.Rates) > 1 && !r.Displayed,
		"The beat changed: the window moved to another monitor, or a frame cap changed.")
	wrong := r.ReportedHz > 0 && len(r.Rates) > 0 && !r.reportedRight()
	add("wrong-rate", wrong && r.Displayed,
		"The system reported %.5g Hz, but the display ran at %.2f Hz. A timer must not trust the report; isotick measures.", r.ReportedHz, r.RefreshHz)
	add("wrong-rate", wrong && !r.Displayed,
		"The system reported %.5g Hz, but the beat is %.2f Hz: the report is wrong, or a frame cap sets the pace.", r.ReportedHz, r.RefreshHz)

	if len(r.Animation) > 0 && r.Frames >= minFrames {
		// A tenth of a millisecond is a tenth of a pixel at a brisk 1,000 pixels a second.
		const visibleUs, visibleDriftMs = 100, 20
		raw, rounded, isotick := r.Animation[0], r.Animation[1], r.Animation[2]
		add("jitter", raw.MeanUs > visibleUs && isotick.MeanUs < raw.MeanUs/2,
			"Moving by raw clock deltas puts each frame %.0f µs out on average. isotick's pacer leaves %.0f µs.", raw.MeanUs, isotick.MeanUs)
		add("rounding-drift", r.Vsync == Held && !wrong && len(r.Rates) == 1 && math.Abs(rounded.DriftMs) > visibleDriftMs,
			"Rounding deltas to %.5g Hz is no cure: game time would be %.0f ms out by the end.", rounded.AssumedHz, math.Abs(rounded.DriftMs))
	}
	return all
}

// times spells a count of occasions.
func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return fmt.Sprintf("%d times", n)
}
