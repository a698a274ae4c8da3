package engine

import (
	"fmt"
	"reflect"
)

// likelyMistakes lists what is probably wrong with a type of system that is
// valid all the same. They are warnings, since a game may run well in spite of them.
func likelyMistakes(t reflect.Type) (mistakes []string) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	if stepsOnACopy(t) {
		mistakes = append(mistakes, "Step has a value receiver, so its changes to the fields are lost: use a pointer receiver")
	}
	for _, hook := range []reflect.Type{
		reflect.TypeFor[Starter](), reflect.TypeFor[Stepper](), reflect.TypeFor[Updater](), reflect.TypeFor[Drawer](),
		reflect.TypeFor[Keeper](), reflect.TypeFor[Hasher](), reflect.TypeFor[Stopper](),
	} {
		// Go promotes no method that two embedded types both have.
		if owners := embeddedWith(t, hook); len(owners) > 1 && !reflect.PointerTo(t).Implements(hook) {
			mistakes = append(mistakes, fmt.Sprintf(
				"its embedded %s and %s are both a %s, so neither's hook runs: give it a hook of its own that calls both",
				owners[0].Name, owners[1].Name, hook.Name()))
		}
	}
	return mistakes
}

// stepsOnACopy reports whether a struct's Step has a value receiver, although
// the struct has fields that a step might mean to change.
func stepsOnACopy(t reflect.Type) bool {
	stepper := reflect.TypeFor[Stepper]()
	if t.Kind() != reflect.Struct || !t.Implements(stepper) {
		return false
	}
	if owners := embeddedWith(t, stepper); len(owners) > 0 {
		return stepsOnACopy(owners[0].Type)
	}
	for field := range t.Fields() {
		switch field.Type.Kind() {
		case reflect.Pointer, reflect.Map, reflect.Func, reflect.Chan, reflect.Interface:
		default:
			return true
		}
	}
	return false
}

// embeddedWith returns a struct's embedded fields that have a hook.
func embeddedWith(t, hook reflect.Type) (owners []reflect.StructField) {
	for field := range t.Fields() {
		if field.Anonymous && (field.Type.Implements(hook) || reflect.PointerTo(field.Type).Implements(hook)) {
			owners = append(owners, field)
		}
	}
	return owners
}
