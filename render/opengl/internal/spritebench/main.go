// Spritebench draws the same sprites with bare GL, with isotick and, given the
// program in the folder ebitengine, with Ebitengine. scripts/bench-sprites runs it.
package main

import (
	"bytes"
	"encoding/gob"
	"flag"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/desktop"
	"github.com/isotick/isotick/render/opengl"
)

// result holds a contestant's timed frames. The Ebitengine program sends one by gob.
type result struct {
	Whole  []time.Duration // with the swap
	Game   []time.Duration // stepping, interpolating and the draw calls
	Allocs []uint64
}

func (r *result) add(more result) {
	r.Whole, r.Game, r.Allocs = append(r.Whole, more.Whole...), append(r.Game, more.Game...), append(r.Allocs, more.Allocs...)
}

// row is the results for one number of sprites.
type row struct {
	sprites                   int
	bare, isotick, ebitengine result
}

type bench struct {
	window     *desktop.Window
	renderer   *opengl.Renderer
	ebitengine string
	rounds     int
}

func main() {
	var b bench
	flag.StringVar(&b.ebitengine, "ebitengine", "", "the Ebitengine `program`; without it, that is left out")
	flag.IntVar(&b.rounds, "rounds", 3, "how many turns each contestant has")
	flag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "spritebench:", err)
		os.Exit(1)
	}
}

func (b *bench) run() (err error) {
	if b.rounds < 1 {
		return fmt.Errorf("-rounds is %d: it must be 1 or more", b.rounds)
	}
	if b.window, err = desktop.Open(platform.Config{Width: 1280, Height: 720, Settings: platform.Settings{Title: "spritebench", NoVsync: true}}); err != nil {
		return err
	}
	defer func() { _ = b.window.Close() }() // the figures are out by then
	if b.renderer, err = opengl.New(); err != nil {
		return err
	}
	defer b.renderer.Close()
	size := b.window.State().Framebuffer
	fmt.Printf("Turning, textured, blended 4×4 px sprites at %d×%d on %s; medians.\n\n", size.X, size.Y, gl.GoStr(gl.GetString(gl.RENDERER)))
	var rows []row
	for _, plan := range []struct{ sprites, frames int }{{10_000, 50}, {100_000, 12}, {1_000_000, 2}} {
		r, err := b.measure(size, plan.sprites, plan.frames)
		if err != nil {
			return err
		}
		rows = append(rows, r)
	}
	return report(os.Stdout, rows)
}

// measure alternates the contestants, so that a busy machine slows them alike.
func (b *bench) measure(window image.Point, sprites, frames int) (row, error) {
	s, r := newScene(window, sprites), row{sprites: sprites}
	s.Warmup, s.Frames = 1+frames/5, frames
	theirs, err := newBare(s)
	if err != nil {
		return r, err
	}
	defer theirs.close()
	ours, err := newIsotick(b.renderer, s)
	if err != nil {
		return r, err
	}
	for range b.rounds {
		for frame := range s.Warmup + frames {
			for i, draw := range []func() (time.Duration, error){theirs.draw, ours.draw} {
				one, err := b.timeFrame(draw)
				if err != nil {
					return r, err
				}
				if frame >= s.Warmup {
					[]*result{&r.bare, &r.isotick}[i].add(one)
				}
			}
		}
		if b.ebitengine != "" && sprites <= 100_000 {
			turn, err := runEbitengine(b.ebitengine, *s)
			if err != nil {
				return r, err
			}
			r.ebitengine.add(turn)
		}
	}
	return r, nil
}

func (b *bench) timeFrame(draw func() (time.Duration, error)) (result, error) {
	b.window.Poll(platform.Poll{})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	game, err := draw()
	b.window.Swap()
	b.renderer.Finish()
	whole := time.Since(start)
	runtime.ReadMemStats(&after)
	return result{[]time.Duration{whole}, []time.Duration{game}, []uint64{after.Mallocs - before.Mallocs}}, err
}

func runEbitengine(program string, s scene) (r result, err error) {
	s.Warmup = max(s.Warmup, 20) // it starts afresh each time, and its pools fill slowly
	var input bytes.Buffer
	if err := gob.NewEncoder(&input).Encode(s); err != nil {
		return r, err
	}
	cmd := exec.Command(program)
	cmd.Stdin, cmd.Stderr = &input, os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return r, fmt.Errorf("%s: %w", program, err)
	}
	err = gob.NewDecoder(bytes.NewReader(output)).Decode(&r)
	return r, err
}

func median[T time.Duration | uint64](values []T) float64 {
	return float64(slices.Sorted(slices.Values(values))[len(values)/2])
}

func report(w io.Writer, rows []row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "sprites\t\tframe, ms\t× bare GL\tframe, ns a sprite\tgame side, ns a sprite\tallocations\t")
	for _, r := range rows {
		n, floor := float64(r.sprites), median(r.bare.Whole)
		for i, c := range []result{r.bare, r.isotick, r.ebitengine} {
			if len(c.Whole) > 0 {
				whole := median(c.Whole)
				fmt.Fprintf(table, "%d\t%s\t%.1f\t%.2f\t%.0f\t%.1f\t%.0f\t\n", r.sprites, []string{"bare GL", "isotick", "Ebitengine"}[i],
					whole/1e6, whole/floor, whole/n, median(c.Game)/n, median(c.Allocs))
			}
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintln(w)
	for _, r := range rows {
		if len(r.ebitengine.Whole) > 0 {
			fmt.Fprintf(w, "At %d sprites, isotick's frame takes %.2f of Ebitengine's time, and its game side %.3f.\n", r.sprites,
				median(r.isotick.Whole)/median(r.ebitengine.Whole), median(r.isotick.Game)/median(r.ebitengine.Game))
		}
	}
	return nil
}
