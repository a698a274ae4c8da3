package savetest

import (
	"bytes"
	"context"
	"os"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
)

// The release recorded this game, which does everything that the rules have changed for:
// its systems share memory, one has no State hook, it restores a snapshot that was waiting
// for a job, and it loads a save of the cave, of whose diary it keeps only a part.

type commons struct{ grass []*int }

type grazer struct {
	commons *commons
	job     engine.Job
	fetched int `state:"-"`
}

func (g *grazer) State(s *engine.State) { s.Keep("", g) }

func (g *grazer) Step(t *engine.Tick) {
	if t.N == 2 {
		g.job = t.Go(func(context.Context) error { g.fetched = 5; return nil })
	}
	if g.job.Done(t) {
		g.commons.grass, g.fetched = append(g.commons.grass, new(g.fetched)), 0
	}
}

type warden struct {
	steps    int
	snapshot *engine.Snapshot
}

func (w *warden) Step(t *engine.Tick) {
	switch w.steps++; w.steps {
	case 2:
		w.snapshot = t.Snapshot()
	case 6:
		t.Restore(w.snapshot)
	case 12:
		t.Load("version1", newSystems)
	}
}

type shortDiary struct{ sum int }

func (*shortDiary) SystemName() string      { return "diary" }
func (d *shortDiary) State(s *engine.State) { s.Keep("sum", &d.sum) }

func newPasture() (engine.Config, []engine.System) {
	shared := &commons{}
	c := engine.Config{Name: "cave", SaveFolder: "testdata", Global: []engine.System{&shortDiary{}, &warden{}}}
	return c, []engine.System{&grazer{commons: shared}, &grazer{commons: shared}}
}

func TestAnOldRecordingKeepsItsRulesAlsoWhenRecordedAgain(t *testing.T) {
	file, err := os.ReadFile("testdata/rules2.replay")
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		var again bytes.Buffer
		c, systems := newPasture()
		c.Record = &again
		enginetest.Replay(t, bytes.NewReader(file), c, systems...)
		if file = again.Bytes(); c.Global[0].(*shortDiary).sum == 0 {
			t.Error("the save was not loaded")
		}
	}
}
