package savetest

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/internal/sim"
)

func TestMain(m *testing.M) {
	// Go would otherwise spend a minute on shortening each input that reaches new code.
	_ = flag.Set("test.fuzzminimizetime", "0s")
	os.Exit(m.Run())
}

// FuzzLoad gives payloads straight to one running game, as a peer in a match can, so no
// checksum keeps them from the reader.
func FuzzLoad(f *testing.F) {
	fixtures, _ := filepath.Glob("testdata/*.save")
	var payloads [][]byte
	for _, path := range fixtures {
		file, err := os.ReadFile(path)
		must(f, err)
		save, err := savefile.Open(caveGame, file)
		must(f, err)
		payloads = append(payloads, save.Payload)
		f.Add(save.Payload)
		f.Add(file)
	}
	var tick *engine.Tick
	p := launch(f, engine.Config{Global: []engine.System{&diary{}}, SaveChanges: engine.SaveChanges{{"cave.torch": "lamp", "owl": "bat"}}})
	p.step(func(t *engine.Tick) { tick = t })
	run, _ := plug.Of(tick).ForSource()
	request := sim.Load{Make: func(names []string) []*sim.Member {
		tick.Add(newSystems(tick, names)...)
		return nil
	}}
	for _, payload := range payloads {
		must(f, run.Load(request, payload))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = savefile.Open(caveGame, data) // It must not panic.
		before := run.Hash().Total()
		err := run.Load(request, data)
		if after := run.Hash().Total(); err != nil && after != before || run.Failed() {
			t.Errorf("the game has changed, despite the error %v, or has failed with %v", err, run.Err())
		}
	})
}
