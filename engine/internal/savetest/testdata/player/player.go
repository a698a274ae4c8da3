// Package player has types of the same names as those of the package beside it.
package player

import "github.com/isotick/isotick/engine"

// System keeps a number.
type System struct{ Health int }

// State keeps all of the system.
func (s *System) State(state *engine.State) { state.Keep("", s) }

// Idle is for an interface to hold.
type Idle struct{ For int }

// A Bag is an exported struct with an unexported slice, as the engine's resources are.
type Bag struct{ items []int }

// Add puts an item in the bag.
func (b *Bag) Add(item int) { b.items = append(b.items, item) }

// Len returns the number of items.
func (b *Bag) Len() int { return len(b.items) }
