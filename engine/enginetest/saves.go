package enginetest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/timing"
)

// A Setup is a game as its program starts it. The tests of saves start several, so they
// take a function that makes each Setup anew, with new systems.
type Setup struct {
	Config engine.Config
	First  []engine.System
	// NewSystems is the function that the game gives to Tick.Load.
	NewSystems func(t *engine.Tick, names []string) []engine.System
}

// SaveAndLoad runs a game for some ticks, and saves it after each of those in saveAt. It
// loads each save into a fresh game, and fails the test if the rest of that run differs. It
// also fails it if the state points at a package's variable that is not in Config.Names.
//
// Before each tick, counted from 1, script gives that tick's input. It may be nil.
func SaveAndLoad(t testing.TB, newGame func() Setup, script func(g *Game, tick int), ticks int, saveAt ...int) {
	t.Helper()
	if len(saveAt) == 0 || slices.Min(saveAt) < 1 || slices.Max(saveAt) >= ticks {
		t.Fatalf("SaveAndLoad needs ticks to save at, from 1 to %d", ticks-1)
	}
	unbroken, twin := startProbe(t, newGame()), startProbe(t, newGame())
	hashes, saves := make([]sim.Hashes, ticks+1), map[int][]byte{}
	for tick := 1; tick <= ticks; tick++ {
		unbroken.play(script, tick)
		twin.play(script, tick)
		hashes[tick].Set(unbroken.run.Hash())
		if !slices.Contains(saveAt, tick) {
			continue
		}
		payload, err := unbroken.run.Save()
		if err != nil {
			t.Fatalf("the save at tick %d fails: %v", tick, err)
		}
		saves[tick] = payload
		if field := unbroken.run.Walker().Shared(unbroken.run.Holders(), twin.run.Walker(), twin.run.Holders()); field != "" {
			t.Fatalf("at tick %d, %s points at something that every run shares, such as a package's variable. "+
				"A load would make a copy of it: list it in Config.Names, or the map or slice that it is an entry of", tick, field)
		}
	}
	for _, from := range saveAt {
		// Under a scene that ignores it, the fresh game gets the same input, so that the same keys are held.
		fresh := startProbe(t, newGame())
		fresh.inStep(func(t *engine.Tick) { t.Push(&probe{}) })
		for tick := 1; tick <= from; tick++ {
			fresh.play(script, tick)
		}
		fresh.load(saves[from], from)
		for tick := from; tick <= ticks; tick++ {
			if tick > from {
				fresh.play(script, tick)
			}
			if system := firstDifference(hashes[tick], fresh.run.Hash()); system != "" {
				t.Fatalf("loaded from the save at tick %d, system %q differs at tick %d", from, system, tick)
			}
		}
		fresh.game.Close()
	}
}

// firstDifference returns the name of the first system whose hash differs, or "".
func firstDifference(a, b sim.Hashes) string {
	if len(a.Sums) < len(b.Sums) {
		a, b = b, a
	}
	for i, name := range a.Names {
		if i >= len(b.Sums) || a.Sums[i] != b.Sums[i] {
			return name
		}
	}
	return ""
}

// LoadAll loads each save in a folder into a fresh game, and runs that for 60 ticks. It
// fails the test if one cannot be loaded, or there is none. It does not change the folder.
func LoadAll(t testing.TB, newGame func() Setup, folder string) {
	t.Helper()
	copied := t.TempDir()
	err := os.CopyFS(copied, os.DirFS(folder))
	entries, _ := os.ReadDir(copied) // It has none if that has failed.
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) != ".save" })
	if err != nil || len(entries) == 0 {
		t.Fatalf("found no saves in %s: %v", folder, err)
	}
	for _, entry := range entries {
		setup := newGame()
		setup.Config.SaveFolder = copied
		p := startProbe(t, setup)
		var job engine.Job
		p.inStep(func(t *engine.Tick) { job = t.Load(strings.TrimSuffix(entry.Name(), ".save"), setup.NewSystems) })
		if p.inStep(func(t *engine.Tick) { err = job.Err(t) }); err != nil {
			t.Error(err)
		}
		p.game.Run(60)
		p.game.Close()
	}
}

// A probe is a global system through which a test reaches into a run.
type probe struct {
	_ struct{} `state:"resource"`

	game  *Game
	setup Setup
	tick  *engine.Tick
	run   *runner.Runner
	due   map[timing.Tick]func(*engine.Tick) // The sync test may run a tick again, which must then do the same.
}

func startProbe(t testing.TB, setup Setup) *probe {
	t.Helper()
	p := &probe{setup: setup, due: map[timing.Tick]func(*engine.Tick){}}
	setup.Config.Global = append(slices.Clip(setup.Config.Global), p)
	p.game = New(t, setup.Config, setup.First...)
	return p
}

func (*probe) State(*engine.State) {}

func (p *probe) Start(t *engine.Tick) error {
	p.tick = t
	p.run, _ = plug.Of(t).ForSource()
	return nil
}

func (p *probe) Step(t *engine.Tick) {
	if do := p.due[p.run.Ticks()]; do != nil {
		do(t)
	}
}

// inStep runs one tick, and calls a function in it.
func (p *probe) inStep(do func(*engine.Tick)) {
	p.due[p.run.Ticks()+1] = do
	p.game.Run(1)
}

func (p *probe) play(script func(*Game, int), tick int) {
	if script != nil {
		script(p.game, tick)
	}
	if p.game.Run(1); p.game.ended {
		p.game.t.Fatalf("the game has quit, at tick %d", tick)
	}
}

func (p *probe) load(payload []byte, savedAt int) {
	request := sim.Load{Make: func(names []string) []*sim.Member {
		p.tick.Add(p.setup.NewSystems(p.tick, names)...)
		return nil
	}}
	if err := p.run.Load(request, payload); err != nil {
		p.game.t.Fatalf("the save at tick %d cannot be loaded: %v", savedAt, err)
	}
}
