package playback

import (
	"fmt"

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
	FillBindings(recorded, b, p.run.StepInput())
	return nil
}

// FillBindings fills in the gate's form of some bindings, for a view to look them up in.
func FillBindings(into *gate.Bindings, b input.Bindings, view *gate.View) {
	into.Actions, into.Axes = map[string]gate.Binding{}, map[string]gate.Binding{}
	for name, controls := range b.Actions {
		into.Actions[name] = gate.Binding{Positive: view.EachKeyOnce(controls)}
	}
	for name, axis := range b.Axes {
		into.Axes[name] = gate.Binding{Negative: view.EachKeyOnce(axis.Negative), Positive: view.EachKeyOnce(axis.Positive)}
	}
}
