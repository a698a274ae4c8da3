package rollback_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
)

// A saver starts a job of each kind, as a game made for one machine might.
type saver struct {
	jobs   [4]engine.Job
	failed int
	worked bool
}

func (s *saver) State(st *engine.State) { st.Keep("", s) }

func (s *saver) Step(t *engine.Tick) {
	if t.N != 30 {
		return
	}
	s.jobs = [...]engine.Job{
		t.Save("quick"),
		t.CheckSave("quick"),
		t.Load("quick", func(*engine.Tick, []string) []engine.System { return nil }),
		t.Go(func(context.Context) error { s.worked = true; return nil }),
	}
	for _, job := range s.jobs {
		if err := job.Err(t); job.Done(t) && err != nil && strings.Contains(err.Error(), "online match") {
			s.failed++
		}
	}
}

func TestJobsFailAndTheMatchGoesOn(t *testing.T) {
	var savers []*saver
	s := usual
	s.record = true
	s.more = func() []engine.System {
		savers = append(savers, &saver{})
		return []engine.System{savers[len(savers)-1]}
	}
	r := newRig(t, lagging, 1, s, s).start()
	r.run(2 * time.Second)
	for _, p := range r.peers {
		if status := p.status(); status.Phase.String() != "playing" || status.Confirmed < 60 || len(p.warnings) != 4 {
			t.Errorf("the status is %+v, with the warnings %v", status, p.warnings)
		}
	}
	r.replay(r.peers[0])
	for _, s := range savers {
		if s.failed != len(s.jobs) || s.worked {
			t.Errorf("%d jobs failed; the work was done: %v", s.failed, s.worked)
		}
	}
}
