package savetest

import (
	"bytes"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/timing"
)

func TestARunCanGoBackAcrossSavesAndLoads(t *testing.T) {
	const ticks = 200
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		var first, second bytes.Buffer
		r := start(t, engine.Config{Seed: seed, Record: &first, SyncTest: 3}, &cave{})
		hashes := []uint64{r.Loop.Hash()}
		for i := range ticks {
			if i%11 == 0 {
				r.ask([]string{"save", "load"}[i/11%2], strconv.Itoa(random.IntN(2)))
			}
			hashes = append(hashes, r.play(seed, i))
		}
		r.Close()

		// The replay is recorded again, and it is that copy which is sought.
		c := new(run).configure(engine.Config{Record: &second, SaveFolder: t.TempDir()})
		enginetest.ReplayUnevenly(t, &first, c, &cave{})
		viewer := start(t, engine.Config{Replay: bytes.NewReader(second.Bytes()), SaveFolder: c.SaveFolder}, &cave{})
		for range 12 {
			to := random.IntN(ticks)
			if err := viewer.Loop.Seek(t.Context(), replay.Position{Tick: timing.Tick(to)}); err != nil || viewer.Loop.Hash() != hashes[to] {
				t.Fatalf("seed %d: the seek to tick %d gives another state, and the error %v", seed, to, err)
			}
		}
		if files, _ := os.ReadDir(c.SaveFolder); len(files) > 0 {
			t.Errorf("seed %d: the replays wrote %v", seed, files)
		}
	}
}
