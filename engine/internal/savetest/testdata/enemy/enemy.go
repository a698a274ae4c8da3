// Package enemy has types of the same names as those of the package beside it.
package enemy

import "github.com/isotick/isotick/engine"

// System keeps a number.
type System struct{ Health int }

// State keeps all of the system.
func (s *System) State(state *engine.State) { state.Keep("", s) }

// Idle is for an interface to hold.
type Idle struct{ For int }
