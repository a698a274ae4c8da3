package gate

// HasAction reports whether an action is bound. Asking for one that is not is no mistake.
func (v *View) HasAction(name string) bool {
	_, ok := v.bound().Actions[name]
	return ok
}
