package sound

import (
	"math"
	"testing"
)

func TestTheMusicLoopsInTimeWithRoomForEffects(t *testing.T) {
	music := newTune(musicNotes())
	var samples [4096][2]float64
	var total int
	var peak, last, steepest float64
	for n, ok := music.Stream(samples[:]); ok; n, ok = music.Stream(samples[:]) {
		for _, s := range samples[:n] {
			peak, steepest, last = max(peak, math.Abs(s[0]), math.Abs(s[1])), max(steepest, math.Abs(s[0]-last)), s[0]
		}
		total += n
	}
	if want := int(6*eighth*rate) * len(bars); math.Abs(float64(total-want)) > 1 {
		t.Errorf("it lasts %d samples, and its bars %d", total, want)
	}
	if peak < 0.2 || peak > 0.5 || steepest > 0.05 || math.Abs(last) > 1e-4 {
		t.Errorf("its peak is %g, its steepest change %g, and it ends at %g", peak, steepest, last)
	}
}
