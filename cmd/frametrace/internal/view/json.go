package view

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
)

// maxListed is the most events of a kind that JSON lists.
const maxListed = 10_000

// JSON returns the report for programs.
func JSON(r *analysis.Report) ([]byte, error) {
	short := *r
	first := func(name string, list []analysis.Event) []analysis.Event {
		if len(list) > maxListed {
			short.Notes = append(slices.Clip(short.Notes), fmt.Sprintf("Only the first %d of %d %s are listed.", maxListed, len(list), name))
		}
		return list[:min(len(list), maxListed)]
	}
	short.Misses, short.Stalls, short.Spikes = first("misses", r.Misses), first("stalls", r.Stalls), first("spikes", r.Spikes)
	short.Early = first("early frames", r.Early)
	text, err := json.MarshalIndent(&short, "", "  ")
	return append(text, '\n'), err
}
