package tape

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/timing"
)

// Systems come, go, return, change places and take over each other's serials.
func TestAnyRunOfRostersIsReadBack(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		var file bytes.Buffer
		w := NewWriter(Header{StepRate: timing.Hz(60)})
		w.Release(&file)
		written := make([]sim.Hashes, 40)
		var serials []uint64
		for step := range written {
			for range random.IntN(12) {
				serial := random.Uint64N(80)
				if i := slices.Index(serials, serial); i >= 0 {
					serials = slices.Delete(serials, i, i+1)
				}
				if random.IntN(4) > 0 {
					serials = slices.Insert(serials, random.IntN(len(serials)+1), serial)
				}
			}
			h := &written[step]
			for _, serial := range serials {
				name, sum := []string{"a", "b"}[(serial+uint64(step/10))%2], serial+uint64(random.IntN(1+step%2*20)/19)+uint64(step/8)
				h.Names, h.Sums, h.Serials = append(h.Names, name), append(h.Sums, sum), append(h.Serials, serial)
			}
			if err := errors.Join(w.Step(new(gate.Input)), w.Hashes(*h)); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Close(nil); err != nil {
			t.Fatal(err)
		}
		r, err := NewReader(&file)
		for step := 0; err == nil && step < len(written); step++ {
			err = r.Step(new(gate.Input))
			if read, ok := r.Hashes(); !ok || Differ(read, written[step]) >= 0 {
				t.Fatalf("seed %d, step %d: read %v, want %v", seed, step, read, written[step])
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
