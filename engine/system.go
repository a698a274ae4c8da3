package engine

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A System is a part of a game: usually a pointer to a struct, with the hooks
// that it needs from [Starter], [Stepper], [Updater], [Drawer], [Keeper],
// [Hasher] and [Stopper]. Each hook runs on the systems in the order in which they
// were given, and Stop in reverse.
//
// A value with no hook is an error, and so is a method with a hook's name and
// another signature, so a slip cannot silently leave a system out. Go promotes
// methods, so a system that embeds another has its hooks too.
//
// A system goes by its type's name in errors, recordings, the overlay and
// profiles, unless it is a [Namer].
type System interface{}

// A Starter has Start, which runs once, between steps, before its other hooks.
// The time that it takes is not played. An error ends the run, and then its Stop
// is not called.
type Starter interface{ Start(t *Tick) error }

// A Stepper has Step, which advances it by one fixed step, while its scene is on top.
type Stepper interface{ Step(t *Tick) }

// An Updater has Update, which runs once a frame while its scene is on top,
// before the frame's steps, and also while the game is paused or hidden. It must
// not change what steps read, except through [Update.Send].
type Updater interface{ Update(u *Update) }

// A Drawer has Draw, which runs once a frame while its scene can be seen, and
// sometimes again for the same frame. It must not change what steps read.
type Drawer interface{ Draw(f *render.Frame) }

// A Hasher has Hash, which writes the state that its steps keep. While recording
// or replaying it runs after every step, which is how a replay knows the tick
// and the system where it diverged. A [Keeper] needs none.
type Hasher interface{ Hash(h *Hash) }

// A Stopper has Stop, which runs once: when it is removed, its scene ends or the
// run does, even by a panic. If a restore brings the system back, Start and Stop
// run once more.
type Stopper interface{ Stop() error }

// A Namer gives a system a name of its own. SystemName is called once, and must
// give the same name in a replay.
type Namer interface{ SystemName() string }

// A SystemError is what ended a run, when a system caused it.
type SystemError struct {
	System string
	// Tick counts the run's steps, up to and including any that was running.
	Tick timing.Tick
	Err  error
}

func (e *SystemError) Error() string {
	return fmt.Sprintf("system %q at tick %d: %v", e.System, e.Tick, e.Err)
}

func (e *SystemError) Unwrap() error { return e.Err }

// typeName leaves out the package, which is "main" in a program and something
// else in the same program's tests.
func typeName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	if name == "" {
		return "unnamed"
	}
	return name
}

// checkHooks looks for methods that were meant as hooks and are not.
func checkHooks(t reflect.Type) error {
	if t.Kind() == reflect.Slice && t.Name() == "" {
		return errors.New("to pass a slice of systems, follow it with three dots")
	}
	pointer := t
	if t.Kind() != reflect.Pointer {
		pointer = reflect.PointerTo(t)
	}
	// Constant names let the linker go on dropping other unused methods.
	found := func(_ reflect.Method, ok bool) bool { return ok }
	hooks := [...]struct {
		kind      reflect.Type
		named     bool
		signature string
	}{
		{reflect.TypeFor[Starter](), found(pointer.MethodByName("Start")), "Start(*engine.Tick) error"},
		{reflect.TypeFor[Stepper](), found(pointer.MethodByName("Step")), "Step(*engine.Tick)"},
		{reflect.TypeFor[Updater](), found(pointer.MethodByName("Update")), "Update(*engine.Update)"},
		{reflect.TypeFor[Drawer](), found(pointer.MethodByName("Draw")), "Draw(*render.Frame)"},
		{reflect.TypeFor[Hasher](), found(pointer.MethodByName("Hash")), "Hash(*engine.Hash)"},
		{reflect.TypeFor[Keeper](), takesState(pointer.MethodByName("State")), "State(*engine.State)"},
		{reflect.TypeFor[Stopper](), found(pointer.MethodByName("Stop")), "Stop() error"},
	}
	hooked := false
	for _, hook := range hooks {
		switch {
		case t.Implements(hook.kind):
			hooked = true
		case pointer.Implements(hook.kind):
			return fmt.Errorf("pass a pointer to it, whose hook is %s", hook.signature)
		case hook.named:
			return fmt.Errorf("it has, or embeds, a method with a hook's name that must be %s", hook.signature)
		}
	}
	if !hooked {
		return errors.New("it has none of the hooks Start, Step, Update, Draw, State, Hash and Stop")
	}
	return nil
}

// takesState reports whether a method was found, and has a [State] among its
// parameters. Any other method named State is the game's own, and no slip.
func takesState(m reflect.Method, found bool) bool {
	if !found {
		return false
	}
	for in := range m.Type.Ins() {
		if in == reflect.TypeFor[State]() || in == reflect.TypeFor[*State]() {
			return true
		}
	}
	return false
}
