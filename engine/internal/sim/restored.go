package sim

// Restored reports whether the game restored one of its snapshots in the last step.
func (s *Sim) Restored() bool { return s.restored }
