package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// A fetcher loads something in the background, from a disk of a given speed.
type fetcher struct {
	job    engine.Job
	doneAt timing.Tick
	failed string

	delay   time.Duration
	err     error
	texture *int
}

func (f *fetcher) State(s *engine.State) {
	s.Keep("job", &f.job)
	s.Keep("doneAt", &f.doneAt)
	s.Keep("failed", &f.failed)
}

func (f *fetcher) Step(t *engine.Tick) {
	if t.N == 3 {
		f.job = t.Go(func(ctx context.Context) error {
			select {
			case <-time.After(f.delay):
			case <-ctx.Done():
				return ctx.Err()
			}
			f.texture = new(int)
			return f.err
		})
	}
	if f.job.Done(t) && f.doneAt == 0 {
		f.doneAt, f.failed = t.N+timing.Tick(*f.texture), fmt.Sprint(f.job.Err(t))
	}
}

// playFetcher runs a second of frames, each of which takes its share of the test's fake time.
func playFetcher(t *testing.T, c engine.Config, f *fetcher) error {
	r := newRig(t, headless.Config{}, c, f)
	for n := 0; n < 60 && r.Frame(); n++ {
		time.Sleep(time.Second / 60)
	}
	return r.Close()
}

func TestAReplayWaitsForBackgroundWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, failure := range []error{nil, fs.ErrNotExist} {
			var file bytes.Buffer
			original := &fetcher{delay: 205 * ms, err: failure}
			if err := playFetcher(t, engine.Config{Record: &file}, original); err != nil || original.doneAt != 16 || original.failed != fmt.Sprint(failure) {
				t.Fatalf("the run gave %v, and the work ended at %d with %s", err, original.doneAt, original.failed)
			}
			for _, delay := range []time.Duration{0, time.Minute} {
				again := &fetcher{delay: delay}
				err := playFetcher(t, engine.Config{Replay: bytes.NewReader(file.Bytes())}, again)
				if err != nil || again.doneAt != original.doneAt || again.failed != original.failed {
					t.Errorf("with a delay of %v the replay gave %v, and the work ended at %d with %s", delay, err, again.doneAt, again.failed)
				}
			}
			err := playFetcher(t, engine.Config{Replay: &file}, &fetcher{err: fs.ErrPermission})
			if errors.Is(err, fs.ErrPermission) != (failure == nil) {
				t.Errorf("work that ended with %v, and now fails, gives %v", failure, err)
			}
		}
	})
}

func TestBackgroundWorkIsCancelledWhenTheRunEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, f := time.Now(), &fetcher{delay: time.Hour}
		if err := playFetcher(t, engine.Config{}, f); err != nil || f.doneAt != 0 || time.Since(began) > 2*time.Second {
			t.Errorf("the run gave %v after %v", err, time.Since(began))
		}
	})
}

func TestATestSeesBackgroundWorkEndInTheNextStep(t *testing.T) {
	for _, depth := range []int{0, 4} {
		f := &fetcher{delay: ms}
		enginetest.New(t, engine.Config{SyncTest: depth}, f).Run(10)
		if f.doneAt != 4 {
			t.Errorf("with a sync test of %d, the work ended at %d", depth, f.doneAt)
		}
	}
}

func TestSendIsSafeFromAnyGoroutine(t *testing.T) {
	const senders, each = 4, 500
	var (
		file    bytes.Buffer
		started sync.Once
		group   sync.WaitGroup
		seen    []string
	)
	game := func() *hooks {
		return &hooks{step: func(t *engine.Tick) {
			for _, m := range t.Messages {
				seen = append(seen, fmt.Sprint(t.N, m.Name, string(m.Data)))
			}
		}}
	}
	g := enginetest.New(t, engine.Config{Record: &file}, game(), &hooks{update: func(u *engine.Update) {
		started.Do(func() {
			for sender := range senders {
				group.Go(func() {
					for n := range each {
						if err := u.Send(fmt.Sprint(sender), fmt.Append(nil, n)); err != nil {
							t.Error(err)
						}
					}
				})
			}
		})
	}})
	g.Run(200)
	group.Wait()
	g.Run(1)
	g.Close()
	live := seen
	seen = nil
	enginetest.Replay(t, &file, engine.Config{}, game())
	if len(live) != senders*each || fmt.Sprint(seen) != fmt.Sprint(live) {
		t.Errorf("steps saw %d messages, and the replay's saw %d or others", len(live), len(seen))
	}
}

func TestARecordingOpensHoweverSoonItsProcessDies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{room: 1 << 20}
		var atDeath []byte
		newRig(t, headless.Config{}, engine.Config{Record: d}, &hooks{start: func(*engine.Tick) error { atDeath = d.content(); return nil }})
		if info, err := replay.Inspect(bytes.NewReader(atDeath)); err != nil || info.Complete {
			t.Errorf("the file is %+v, with the error %v", info, err)
		}
		r := newRig(t, headless.Config{}, engine.Config{Replay: bytes.NewReader(atDeath)}, &hooks{})
		if err := r.Run(t.Context()); err != nil || !strings.Contains(fmt.Sprint(r.warnings), "cut short") {
			t.Errorf("its replay gives %v, and the warnings %v", err, r.warnings)
		}
	})
}

// A mayfly has a hash that never changes, and is replaced when its time is up.
type mayfly struct{ dies timing.Tick }

func (m *mayfly) Hash(h *engine.Hash) { h.Uint64(uint64(m.dies)) }

func (m *mayfly) Step(t *engine.Tick) {
	if t.N == m.dies {
		t.Remove(m)
		t.Add(&mayfly{dies: t.N + 1 + timing.Tick(t.Rand.IntN(2000))})
	}
}

func TestARecordingGrowsWithTheChangesAndNotWithTheRoster(t *testing.T) {
	const ticks = 300
	flies := func(extra int) (systems []engine.System) {
		for i := range ticks + extra {
			// Those that die are spread through the list, and one dies in each tick.
			systems = append(systems, &mayfly{dies: timing.Tick(i*7919%(ticks+extra) + 1)})
		}
		return systems
	}
	for _, extra := range []int{0, 700} {
		var file bytes.Buffer
		g := enginetest.New(t, engine.Config{Record: &file}, flies(extra)...)
		g.Run(ticks)
		g.Close()
		if each := (file.Len() - 11*(ticks+extra)) / ticks; each > 40 {
			t.Errorf("with %d systems, a tick takes %d bytes", ticks+extra, each)
		}
		enginetest.Replay(t, &file, engine.Config{}, flies(extra)...)
	}
}
