package savetest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
)

type meadow struct{ sheep int }

// A shepherd keeps a meadow that others look at: by its pointer, or where it is.
type shepherd struct {
	meadow  *meadow
	inPlace bool
	step    func(*engine.Tick)
}

func (s *shepherd) State(st *engine.State) {
	if s.inPlace {
		st.Keep("meadow", s.meadow)
	} else {
		st.Keep("meadow", &s.meadow)
	}
}

func (s *shepherd) Step(t *engine.Tick) { s.step(t) }

// An onlooker has no state, and a guard keeps its pointer.
type (
	onlooker struct{ view struct{ meadow *meadow } }
	guard    struct{ meadow *meadow }
)

func (*onlooker) Update(*engine.Update) {}
func (g *guard) State(s *engine.State)  { s.Keep("", g) }

func TestALoadWarnsOfAFieldThatItLeavesBehind(t *testing.T) {
	for _, inPlace := range []bool{false, true} {
		var warnings []error
		var owner *shepherd
		var looker *onlooker
		newSystems := func(*engine.Tick, []string) []engine.System {
			owner, looker = &shepherd{meadow: &meadow{}, inPlace: inPlace, step: func(*engine.Tick) {}}, &onlooker{}
			looker.view.meadow = owner.meadow
			return []engine.System{owner, looker, &guard{owner.meadow}}
		}
		g := enginetest.New(t, engine.Config{Warn: func(err error) { warnings = append(warnings, err) }}, newSystems(nil, nil)...)
		owner.step = func(t *engine.Tick) {
			owner.meadow.sheep = 7
			t.Save("slot")
			t.Load("slot", newSystems)
		}
		g.Run(2)
		leftBehind := looker.view.meadow != owner.meadow
		warned := len(warnings) == 1 && strings.Contains(fmt.Sprint(warnings), `"onlooker": its field view.meadow points at`)
		if owner.meadow.sheep != 7 || leftBehind == inPlace || warned != leftBehind || inPlace && len(warnings) > 0 {
			t.Errorf("in place %v: left behind %v, with the warnings %v", inPlace, leftBehind, warnings)
		}
	}
}
