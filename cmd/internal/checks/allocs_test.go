package checks

import (
	"testing"

	"github.com/isotick/isotick/timing/testdata/allocs"
)

func TestTheCountOfAllocationsSeesEachOne(t *testing.T) {
	var kept []*[]*int
	for _, want := range []int64{0, 1, 3} {
		kept = make([]*[]*int, want)
		got := allocs.Count(func() {
			for i := range kept {
				kept[i] = new([]*int)
			}
		})
		if got != want {
			t.Errorf("it counts %d of %d", got, want)
		}
	}
}
