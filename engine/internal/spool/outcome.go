package spool

import "fmt"

// An Outcome keeps the first error of a file whose failure must not stop the game.
type Outcome struct {
	// Name says what the file is, such as "recording".
	Name string
	Warn func(error)
	// Err is the first error. Once it is set, nothing more should be written.
	Err error
}

// Note keeps err, if it is the first.
func (o *Outcome) Note(err error) {
	if err != nil && o.Err == nil {
		o.Err = fmt.Errorf("the %s is incomplete: %w", o.Name, err)
	}
}

// Check is Note for while the game runs, when the first error is also a warning.
func (o *Outcome) Check(err error) {
	if err != nil && o.Err == nil {
		o.Note(err)
		o.Warn(fmt.Errorf("%w; the game goes on", o.Err))
	}
}
