package render

import (
	"errors"
	"fmt"
)

// A BadCall is a call of a Frame's method that was skipped, such as one with a NaN
// for a position, a freed resource, or a region outside its texture. The loop warns
// of it once and plays on, but package enginetest fails the test.
type BadCall struct {
	Method string
	Err    error
}

func (b BadCall) Error() string { return fmt.Sprintf("render: Frame.%s: %v", b.Method, b.Err) }

func (b BadCall) Unwrap() error { return b.Err }

// Err returns the first [BadCall] since Begin or TakeBadCall, or nil.
func (f *Frame) Err() error {
	if f.bad.Err == nil {
		return nil
	}
	return f.bad
}

// TakeBadCall returns what Err would, if there is any, and forgets it. It is for the
// loop to call after each Draw hook.
func (f *Frame) TakeBadCall() (call BadCall, found bool) {
	if f.bad.Err != nil {
		call, f.bad = f.bad, BadCall{}
	}
	return call, call.Err != nil
}

// failed reports whether there is an error, and if so counts the call as a bad one.
func (f *Frame) failed(call string, err error) bool {
	if err != nil && f.bad.Err == nil {
		f.bad = BadCall{call, err}
	}
	return err != nil
}

var errNotFinite = errors.New("a number is NaN or infinite")

// checkFinite refuses NaN and infinity. A sum is finite only if its terms are, so
// one call checks all of a draw call's numbers.
func checkFinite(sum float32) error {
	if sum*0 != 0 {
		return errNotFinite
	}
	return nil
}
