package schedule

const (
	// surveyFrames at the full rate let the pacer find any grid, and measure it
	// well enough to be followed blind for minutes.
	surveyFrames = 180
	// Three early swaps close together call for a survey. One may be noise.
	earlyWeight, earlyLimit = 4, 10
	// blockingFrames in a row that end on their refresh show that swaps block.
	blockingFrames = 8
)

// A survey keeps a held cadence honest. When a held frame's swap returns early,
// the governor sleeps the rest of the way, and the pacer sees only those sleeps.
// That is sound behind a queue, on a grid that was measured beforehand. But the
// grid may be a mere report, or the display may have changed. Then frames must
// go unheld for a while, so that the pacer can see the display again.
type survey struct {
	left     int // frames of the survey in progress
	unheld   int // frames, since swaps were last seen to block held ones
	onTarget int // held frames in a row
	early    int // a leaky count of early swaps
}

func (s *survey) observe(held, early bool) {
	switch {
	case !held:
		s.left, s.unheld = max(s.left-1, 0), min(s.unheld+1, surveyFrames)
	case !early:
		s.early = max(s.early-1, 0)
		if s.onTarget++; s.onTarget == blockingFrames {
			s.unheld = 0 // on this display, an early swap would be news
		}
	case s.unheld < surveyFrames:
		if s.onTarget, s.early = 0, s.early+earlyWeight; s.early >= earlyLimit {
			*s = survey{left: surveyFrames}
		}
	default:
		s.onTarget = 0
	}
}
