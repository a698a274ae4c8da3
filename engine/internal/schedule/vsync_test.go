package schedule

import (
	"testing"
	"time"
)

// experiment feeds the probe fast frames until one experiment is over. Delayed
// swaps get shorter if blocks is set.
func experiment(p *vsyncProbe, blocks bool) {
	const frame, swap = 2 * time.Millisecond, time.Millisecond
	for p.stage != delaying {
		p.observe(frame, swap, time.Second/60)
	}
	for p.stage == delaying {
		if blocks {
			p.observe(frame, swap-p.delay, time.Second/60)
		} else {
			p.observe(frame+p.delay, swap, time.Second/60)
		}
	}
}

func TestOneOddExperimentDecidesNothing(t *testing.T) {
	for blocks, verdict := range map[bool]stage{true: watching, false: absent} {
		var p vsyncProbe
		experiment(&p, !blocks)
		experiment(&p, blocks)
		experiment(&p, blocks)
		if p.stage != verdict {
			t.Errorf("blocks %v: after an odd first experiment the stage is %d", blocks, p.stage)
		}
		experiment(&p, !blocks)
		if p.stage != measuring {
			t.Errorf("blocks %v: after one odd experiment the stage is %d, want another experiment", blocks, p.stage)
		}
		experiment(&p, blocks)
		if p.stage != verdict || p.trust != 2*trustBatches {
			t.Errorf("blocks %v: stage %d for %d batches, want the first verdict upheld", blocks, p.stage, p.trust)
		}
		experiment(&p, !blocks)
		experiment(&p, !blocks)
		if p.stage == verdict || p.stage == measuring || p.trust != trustBatches {
			t.Errorf("blocks %v: stage %d for %d batches, want a new verdict", blocks, p.stage, p.trust)
		}
	}
}
