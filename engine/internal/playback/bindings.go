package playback

import (
	"fmt"
	"maps"
	"slices"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/replay"
)

// parseBindings completes bindings of which a recording has given only the text.
func (p *Replay) parseBindings(recorded *gate.Bindings) error {
	var b input.Bindings
	if err := b.UnmarshalText(recorded.Text); err != nil {
		return fmt.Errorf("%w: %w", replay.ErrDamaged, err)
	}
	FillBindings(recorded, b)
	if !p.options.NoCheck {
		return nil
	}
	// Changed code may ask for new actions. The old ones keep their recorded controls,
	// so that what the player did means the same.
	b.Actions, b.Axes = union(p.options.Bindings.Actions, b.Actions), union(p.options.Bindings.Axes, b.Axes)
	FillBindings(recorded, b)
	var err error
	recorded.Text, err = b.MarshalText()
	return err
}

// union returns the entries of two maps. Those of the second win.
func union[V any](first, second map[string]V) map[string]V {
	both := maps.Collect(maps.All(first))
	maps.Copy(both, second)
	return both
}

// FillBindings fills in the gate's form of some bindings.
func FillBindings(into *gate.Bindings, b input.Bindings) {
	into.Actions, into.Axes = map[string]gate.Binding{}, map[string]gate.Binding{}
	for name, controls := range b.Actions {
		into.Actions[name] = gate.Binding{Positive: slices.Clone(controls)}
	}
	for name, axis := range b.Axes {
		into.Axes[name] = gate.Binding{Negative: slices.Clone(axis.Negative), Positive: slices.Clone(axis.Positive)}
	}
}
