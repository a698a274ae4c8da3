package state

import (
	"encoding"
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// A Root is a variable that is state, with all that can be reached from it.
type Root struct {
	// Name starts the path of every field within the root. It may be empty.
	Name string
	// System is the name of the system that keeps it, for errors.
	System string

	at      unsafe.Pointer
	plan    *plan
	encoded *library // in place of the other two
}

// A library is shared by a root and its copies, so that all can [Root.MoveTo] another value.
type library struct{ Encoded }

// extent returns the root's block. An encoded root has no plan.
func (r Root) extent() extent {
	if r.encoded != nil {
		return extent{at: unsafe.Pointer(r.encoded)}
	}
	return extent{r.at, r.plan, 1}
}

// memory returns where the root's variable lies, or its library if that is behind a pointer.
func (r Root) memory() addressRange {
	if r.encoded == nil {
		return rangeOf(r.at, r.plan.size)
	}
	if v := reflect.ValueOf(r.encoded.Encoded); v.Kind() == reflect.Pointer {
		return rangeOf(v.UnsafePointer(), v.Type().Elem().Size())
	}
	return addressRange{}
}

func (r Root) form() form {
	if r.encoded != nil {
		return encodedForm
	}
	return rootForm
}

// MoveTo makes a root stand for the variable that its system lists now, after it has
// started again, and reports whether it can. A copy holds the addresses of ordinary
// data, so that must not have moved.
func (r Root) MoveTo(now Root) bool {
	if r.encoded != nil && now.encoded != nil {
		*r.encoded = *now.encoded
		return true
	}
	return r.at == now.at && r.plan == now.plan
}

// Covers reports whether another root's variable is a part of this one that is kept.
func (r Root) Covers(other Root) bool {
	offset := uintptr(other.at) - uintptr(r.at)
	if r.encoded != nil || other.encoded != nil || offset >= r.plan.size {
		return false
	}
	_, ok := r.plan.stepsTo(nil, offset, other.plan.typ)
	return ok
}

// Encoded is state that makes its own copy, as bytes. Equal states must give
// equal bytes.
type Encoded interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// badField says which field cannot be handled, and why.
func badField(path, reason string) error {
	return fmt.Errorf("%s: %s", strings.TrimSuffix("state field "+path, " field "), reason)
}

// fieldError is badField for a field of a known system.
func fieldError(system, path, reason string) error {
	return &SystemError{system, badField(path, reason)}
}

// A SystemError is a fault in one system's state.
type SystemError struct {
	Name string
	Err  error
}

func (e *SystemError) Error() string { return fmt.Sprintf("system %q: %v", e.Name, e.Err) }
func (e *SystemError) Unwrap() error { return e.Err }

// NewRoot returns the root for the variable that pointer points at. It checks
// what the type alone can tell. What lies behind a pointer or an interface is
// checked when it is reached, since it may turn out to be another system.
func (w *Walker) NewRoot(name string, pointer any) (Root, error) {
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer {
		return Root{}, badField(name, fmt.Sprintf("got a %T, and not a pointer to the variable", pointer))
	}
	if v.IsNil() {
		return Root{}, badField(name, fmt.Sprintf("got a nil %T, and not a pointer to the variable", pointer))
	}
	w.prepare()
	p := w.plans.of(v.Type().Elem())
	if err := w.checkType(p, name, map[*plan]bool{}); err != nil {
		return Root{}, err
	}
	return Root{Name: name, at: v.UnsafePointer(), plan: p}, nil
}

// NewEncodedRoot returns a root for state that makes its own copy.
func NewEncodedRoot(name string, e Encoded) (Root, error) {
	if v := reflect.ValueOf(e); e == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return Root{}, badField(name, "it is nil")
	}
	return Root{Name: name, encoded: &library{e}}, nil
}

func (w *Walker) checkType(p *plan, path string, checked map[*plan]bool) error {
	if p.plain() || checked[p] {
		return nil
	}
	checked[p] = true
	switch p.kind {
	case refusedKind:
		return badField(path, p.reason)
	case structKind:
		for _, f := range p.fields {
			if err := w.checkType(f.plan, join(path, f.name), checked); err != nil {
				return err
			}
		}
	case arrayKind, sliceKind:
		return w.checkType(w.plans.target(p), path+"[]", checked)
	case mapKind:
		if w.plans.target(p).gaps {
			return badField(path, gapInMap)
		}
		return w.checkType(p.elem.fields[1].plan, path+"[]", checked)
	}
	return nil
}

// gapInMap is an error because a map is restored by filling it anew, which would
// lose the fields that are left out.
const gapInMap = "a map's keys and values cannot have fields that are left out: hold pointers to them"

func join(path, field string) string {
	if path == "" || field == "" {
		return path + field
	}
	return path + "." + field
}
