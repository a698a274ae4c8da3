package input

// HasAction reports whether the bindings have an action. A replay uses the bindings
// that were recorded, so a game that gains an action asks this first, and its
// earlier recordings go on playing.
func (s *State) HasAction(name string) bool { return s.view().HasAction(name) }
