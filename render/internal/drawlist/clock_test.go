package drawlist

import (
	"testing"
	"time"
)

func TestTheClockIsFineAndAllocatesNothing(t *testing.T) {
	least := time.Hour
	for range 100 {
		before := Now()
		after := before
		for after == before {
			after = Now()
		}
		least = min(least, after-before)
	}
	if allocs := testing.AllocsPerRun(10, func() { Now() }); least <= 0 || least > 100*time.Microsecond || allocs != 0 {
		t.Errorf("its least step is %v, and it allocates %g times", least, allocs)
	}
}
