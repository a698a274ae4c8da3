package speaker_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/platform/speaker"
)

// These run a game against a PulseAudio server of their own, and record its null
// sink. The game is this program again, since a process can open oto only once.
const (
	gameVariable = "ISOTICK_TEST_CLICKS"
	rate         = 48000
	// A click comes in every 7th step, and in the left channel on the step's own sample.
	interval = 7 * rate / 60
	// warmUp is the number of steps before the first, while the server settles.
	warmUp   = 90
	patience = 30 * time.Second
)

var suspend = flag.Bool("suspend", false, "suspend a sink for ten seconds")

func TestMain(m *testing.M) {
	var clicks int
	if _, err := fmt.Sscan(os.Getenv(gameVariable), &clicks); err != nil {
		os.Exit(m.Run())
	}
	if err := runGame(clicks); err != nil {
		fmt.Println("error:", err)
		os.Exit(1)
	}
}

// pulse is a click: a few samples at one level, in the left channel.
type pulse struct{ done bool }

const pulseLength = 24

func (p *pulse) Stream(samples [][2]float64) (int, bool) {
	if p.done {
		return 0, false
	}
	p.done = true
	return copy(samples, slices.Repeat([][2]float64{{0.5, 0}}, pulseLength)), true
}

func (*pulse) Err() error { return nil }

// A clicker is both the game and its device. It also puts each click in the right
// channel of the very next buffer, as a mixer with no timeline would.
type clicker struct {
	left   int
	sound  *audio.Sound
	atOnce atomic.Bool
}

func (c *clicker) Start(*engine.Tick) (err error) {
	c.sound, err = audio.LoadSource("click", rate, &pulse{})
	return err
}

func (c *clicker) Step(t *engine.Tick) {
	if t.N < warmUp || t.N%7 != 0 {
		return
	}
	c.left--
	if c.left >= 0 {
		c.sound.Play(t)
		c.atOnce.Store(true)
	} else if c.left < -2 {
		t.Quit()
	}
}

func (c *clicker) Play(ctx context.Context, rate int, fill func([][2]float32, time.Duration)) error {
	return speaker.Device{}.Play(ctx, rate, func(samples [][2]float32, ahead time.Duration) {
		fill(samples, ahead)
		if len(samples) >= pulseLength && c.atOnce.Swap(false) {
			for i := range pulseLength {
				samples[i][1] = 0.5
			}
		}
	})
}

func runGame(clicks int) error {
	window, err := headless.New(headless.Config{RealTime: true})
	if err != nil {
		return err
	}
	c := &clicker{left: clicks}
	config := engine.Config{Global: []engine.System{&audio.Mixer{Device: c}}, Warn: func(err error) {
		fmt.Println("warning:", err)
		if strings.Contains(err.Error(), "without sound") {
			c.left = min(c.left, 2) // That is long enough to show that the game goes on.
		}
	}}
	// The mixer would open no device for a bare headless window.
	loop, err := engine.New(struct{ *headless.Window }{window}, nil, config, c)
	if err != nil {
		return err
	}
	return loop.Run(context.Background())
}

type server struct {
	t         testing.TB
	env       []string
	process   *exec.Cmd
	recording string // the path of what reaches the sink
}

// newServer starts PulseAudio. ALSA is told of that server and of nothing else,
// so no other device or server can be tried.
func newServer(t testing.TB) *server {
	for _, program := range []string{"pulseaudio", "parec", "pactl"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			t.Fatalf("%v: make test installs it", err)
		} else if err != nil {
			t.Skipf("%v: make test installs it", err)
		}
	}
	dir := t.TempDir()
	socket := filepath.Join(dir, "s")
	for name, content := range map[string]string{
		"alsa.conf":   fmt.Sprintf("pcm.default { type pulse server %q }\n", "unix:"+socket),
		"client.conf": "autospawn = no\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := &server{t: t, recording: filepath.Join(dir, "recording"), env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "PULSE_SERVER=unix:" + socket,
		"PULSE_CLIENTCONFIG=" + dir + "/client.conf", "ALSA_CONFIG_PATH=" + dir + "/alsa.conf",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + dir + "/none", "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + dir + "/none",
	}}
	s.process = s.command("pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--realtime=no", "--high-priority=no",
		"-L", "module-null-sink sink_name=sink rate=48000 format=float32le channels=2 norewinds=1",
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+socket)
	s.start(s.process)
	s.await("sinks")
	return s
}

func (s *server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.SysProcAttr = s.env, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

func (s *server) start(cmd *exec.Cmd) {
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { stop(cmd) })
}

func stop(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // It may have ended already.
	_ = cmd.Wait()
}

// await waits until the server has one of some kind of thing.
func (s *server) await(kind string) {
	for began := time.Now(); time.Since(began) < patience; time.Sleep(30 * time.Millisecond) {
		if list, err := s.command("pactl", "list", "short", kind).Output(); err == nil && len(list) > 0 {
			return
		}
	}
	s.t.Fatalf("the server has no %s", kind)
}

func (s *server) startGame(clicks int) (*exec.Cmd, *bytes.Buffer) {
	program, err := os.Executable()
	if err != nil {
		s.t.Fatal(err)
	}
	game, output := s.command(program), new(bytes.Buffer)
	game.Env, game.Stdout, game.Stderr = append(slices.Clone(s.env), fmt.Sprint(gameVariable, "=", clicks)), output, output
	s.start(game)
	return game, output
}

// record plays clicks, does something meanwhile, and returns what reached the sink.
func (s *server) record(clicks int, meanwhile func()) []byte {
	// To grow a buffer in this process would hold up the machine, and the sound with it.
	recorder := s.command("parec", "-d", "sink.monitor", "--format=float32le", "--rate=48000", "--channels=2", "--latency-msec=20", s.recording)
	s.start(recorder)
	s.await("source-outputs")
	game, output := s.startGame(clicks)
	meanwhile()
	if err := game.Wait(); err != nil || strings.Contains(output.String(), "without sound") {
		s.t.Fatalf("%v: %s", err, output)
	}
	stop(recorder)
	data, err := os.ReadFile(s.recording)
	if err != nil {
		s.t.Fatal(err)
	}
	return data
}

// capture plays clicks, and returns the intervals between them, in milliseconds
// more than they should be: on the timeline, and played at once.
func (s *server) capture(clicks int) (placed, atOnce []float64) {
	data := s.record(clicks, func() {})
	var intervals [2][]float64
	var last [2]int
	for i := 0; 4*i+4 <= len(data); i++ {
		channel, at := i%2, i/2
		if math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])) > 0.25 && at > last[channel]+2*pulseLength {
			if last[channel] > 0 {
				intervals[channel] = append(intervals[channel], float64(at-last[channel]-interval)*1000/rate)
			}
			last[channel] = at
		}
	}
	return intervals[0], intervals[1]
}

func deviation(values []float64) float64 {
	var sum, squares float64
	for _, v := range values {
		sum, squares = sum+v, squares+v*v
	}
	n := float64(len(values))
	return math.Sqrt(squares/n - sum*sum/n/n)
}

// typical returns the median size of some errors, which a stall or two cannot move.
func typical(values []float64) float64 {
	sizes := make([]float64, len(values))
	for i, v := range values {
		sizes[i] = math.Abs(v)
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

func TestClicksReachARealServerEvenly(t *testing.T) {
	t.Parallel()
	// A machine that is busy enough starves the device, so it gets several tries.
	s := newServer(t)
	for try := 1; ; try++ {
		placed, atOnce := s.capture(16)
		if len(placed) >= 12 && len(atOnce) >= 12 && typical(placed) <= typical(atOnce)/10 {
			return
		}
		if t.Logf("placed: %.2f\nat once: %.2f", placed, atOnce); try == 6 {
			t.Fatal("the clicks are uneven, or missing")
		}
	}
}

// Nothing is recorded while the sink is suspended, so the recording's length at that time marks the place.
func TestSoundComesBackAfterItsSinkHasBeenSuspended(t *testing.T) {
	if !*suspend {
		t.Skip("it takes 14 s: make sound runs it")
	}
	s, resumedAt := newServer(t), int64(0)
	setSuspended := func(on string) {
		if out, err := s.command("pactl", "suspend-sink", "sink", on).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	data := s.record(105, func() {
		s.await("sink-inputs")
		time.Sleep(2 * time.Second)
		setSuspended("1")
		time.Sleep(10 * time.Second)
		if info, err := os.Stat(s.recording); err == nil {
			resumedAt = info.Size() / 8
		}
		setSuspended("0")
	})
	var clicks []float64 // in seconds since then
	for at, last := resumedAt, int64(0); 8*at+8 <= int64(len(data)); at++ {
		if math.Float32frombits(binary.LittleEndian.Uint32(data[8*at:])) > 0.25 && at > last+2*pulseLength {
			clicks, last = append(clicks, float64(at-resumedAt)/rate), at
		}
	}
	// Two seconds of clicks are left. Those of the ten before must not come all at once.
	if t.Logf("clicks at %.3f s", clicks); resumedAt == 0 || len(clicks) < 5 || len(clicks) > 22 || clicks[2] > 1 {
		t.Error("sound did not come back within a second, or came back in a heap")
	}
}

func TestAGamePlaysOnWhenItsServerDies(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	game, output := s.startGame(300)
	s.await("sink-inputs")
	stop(s.process)
	if err := game.Wait(); err != nil || strings.Count(output.String(), "warning: playing on without sound") != 1 || strings.Contains(output.String(), "ALSA lib") {
		t.Errorf("%v: %s", err, output)
	}
}

func BenchmarkClickSpacing(b *testing.B) {
	const clicks = 200
	s := newServer(b)
	for b.Loop() {
		placed, atOnce := s.capture(clicks)
		if len(placed) < clicks*9/10 { // One that is lost counts as a huge interval.
			b.Fatalf("%d of %d clicks were heard", len(placed)+1, clicks)
		}
		b.ReportMetric(deviation(placed), "placed-sd-ms")
		b.ReportMetric(deviation(atOnce), "at-once-sd-ms")
		b.ReportMetric(typical(placed), "placed-median-ms")
		b.ReportMetric(typical(atOnce), "at-once-median-ms")
		b.ReportMetric(deviation(placed)/deviation(atOnce), "ratio")
	}
}
