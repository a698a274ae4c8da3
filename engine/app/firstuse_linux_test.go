package app_test

import (
	"context"
	"fmt"
	"image"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

const noShaderCache = "MESA_SHADER_CACHE_DISABLE=true"

// firstUser is a game that draws a ball for three seconds, and then also one new
// thing. It prints the number of the frame that first draws that.
type firstUser struct {
	thing   string
	texture *render.Texture
	mesh    *render.Mesh
	job     engine.Job
	showing bool
	frames  int
	first   int
}

func (g *firstUser) load(side int) (err error) {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range img.Pix {
		img.Pix[i] = 200
	}
	g.texture, err = render.NewTexture(img, render.TextureOptions{})
	return err
}

func (g *firstUser) Start(*engine.Tick) (err error) {
	switch g.thing {
	case "sprite":
		err = g.load(48)
	case "4096-from-Start":
		err = g.load(4096)
	case "mesh":
		g.mesh, err = render.NewMesh("ball", render.Sphere(16))
	}
	return err
}

func (g *firstUser) Step(t *engine.Tick) {
	if g.thing != "4096-from-job" {
		g.showing = t.N >= 180
	} else if g.showing = g.job.Done(t); t.N == 180 {
		g.job = t.Go(func(context.Context) error { return g.load(4096) })
	}
}

func (g *firstUser) Update(u *engine.Update) {
	if g.first > 0 && g.frames > g.first+10 {
		fmt.Print("first use in frame ", g.first)
		u.Quit()
	}
}

func (g *firstUser) Draw(f *render.Frame) {
	if g.showing && g.first == 0 {
		g.first = g.frames
	}
	g.frames++
	f.Circle(mgl32.Vec2{40, 40}, 20, render.White)
	switch {
	case !g.showing:
	case g.texture != nil:
		f.Sprite(render.Sprite{Texture: g.texture}, mgl32.Vec2{80, 40}, mgl32.Vec2{128, 128}, 0, render.White)
	case g.mesh != nil:
		f.SetCamera3D(render.Camera3D{})
		f.Mesh(g.mesh, render.Material{}, render.Transform{Position: mgl32.Vec3{0, 0, -4}}.Pose(), render.White)
	default:
		f.Text("Level 2: the quarry", mgl32.Vec2{80, 40}, 20, render.White)
	}
}

// BenchmarkFirstUse gives, by the simulated vblank's log and with no shader cache, the
// refreshes that were missed from each thing's first use, and in the three seconds and
// any loading before it. Each is the median of five runs, since the machine stalls too.
func BenchmarkFirstUse(b *testing.B) {
	for _, thing := range []string{"sprite", "text", "mesh", "4096-from-Start", "4096-from-job"} {
		b.Run(thing, func(b *testing.B) {
			s := newServer(b)
			env := append(s.withVsync(60), noDebug, noShaderCache, probeVariable+"=first use")
			var atFirstUse, before []float64
			for range 5 {
				g := s.start(env, thing)
				if status := g.wait(); status != 0 {
					b.Fatalf("status %d: %s", status, &g.stderr)
				}
				var first int
				if _, err := fmt.Sscanf(g.stdout.String(), "first use in frame %d", &first); err != nil {
					b.Fatal(err)
				}
				swaps := g.swaps()
				missed := func(from, to int) float64 {
					return float64((swaps[to].present-swaps[from].present+time.Second/120)/(time.Second/60)) - float64(to-from)
				}
				atFirstUse, before = append(atFirstUse, missed(first-1, first+2)), append(before, missed(0, first-1))
			}
			b.ReportMetric(middle(atFirstUse), "missed")
			b.ReportMetric(middle(before), "missed-before")
		})
	}
}

func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkStartUp gives the time from starting cmd/hello until its first frame is shown.
func BenchmarkStartUp(b *testing.B) {
	s := newServer(b)
	if out, err := exec.Command("go", "build", "-o", s.path("hello"), "../../cmd/hello").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	env := append(s.withVsync(60), noDebug)
	for unit, cache := range map[string]string{"cold-ms": noShaderCache, "cached-ms": "MESA_SHADER_CACHE_DIR=" + s.dir} {
		var times []float64
		for range 7 {
			g := &game{server: s, cmd: s.command(s.path("hello"), "-frames", "2")}
			g.cmd.Env = append(append(g.cmd.Environ(), env...), cache)
			began := monotonic()
			if out, err := g.cmd.CombinedOutput(); err != nil {
				b.Fatalf("%v\n%s", err, out)
			}
			times = append(times, (g.swaps()[0].present-began).Seconds()*1000)
		}
		b.ReportMetric(middle(times), unit)
	}
}
