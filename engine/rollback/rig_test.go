package rollback_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

const seed = 77

func config() engine.Config {
	return engine.Config{Name: "test", Seed: seed, Bindings: input.Bindings{
		Actions:  map[string][]platform.Control{"jump": {platform.PadA}},
		Axes:     map[string]input.Axis{"move": {Negative: []platform.Control{platform.PadLeftTrigger}, Positive: []platform.Control{platform.PadRightTrigger}}},
		DeadZone: -1,
	}}
}

// played is what a step saw of one player.
type played struct {
	jump   input.Button
	move   float32
	absent bool
}

// A game stirs all that a step can see into its state, and changes scenes too.
type game struct {
	ticks   timing.Tick
	sum     uint64
	presses [4]int
	x       [4]render.Smooth[float32]
	rest    engine.Timer

	players int
	// extra, if set, is called in each step, and draw in each frame.
	extra func(g *game, t *engine.Tick)
	draw  func(g *game, f *render.Frame)
	// log, if not nil, has each tick's input and sum, as it was last run.
	log map[timing.Tick]logged
}

type logged struct {
	input [4]played
	sum   uint64
}

func (g *game) State(s *engine.State) {
	s.Keep("ticks", &g.ticks)
	s.Keep("sum", &g.sum)
	s.Keep("presses", &g.presses)
	s.Keep("x", &g.x)
	s.Keep("rest", &g.rest)
}

func (g *game) Start(t *engine.Tick) error {
	g.sum = t.Rand.Uint64() + uint64(t.N) + uint64(t.Size.X())
	return nil
}

func (g *game) Step(t *engine.Tick) {
	g.ticks++
	var entry logged
	for i := range g.players {
		in := t.Input.Player(i + 1)
		p := played{in.Action("jump"), in.Axis("move"), !in.Present()}
		p.jump = input.Button{Held: p.jump.Held, Presses: p.jump.Presses, Releases: p.jump.Releases}
		entry.input[i] = p
		g.presses[i] += p.jump.Presses
		g.x[i].Set(t.N, g.x[i].Get()+p.move)
		g.sum = g.sum*31 + uint64(3*p.jump.Presses+p.jump.Releases) + uint64(t.N) + uint64(t.Size.X())
		if p.jump.Held {
			g.sum ^= t.Rand.Uint64()
		}
		if p.absent {
			g.sum++
		}
	}
	if entry.sum = g.sum; g.log != nil {
		g.log[g.ticks] = entry
	}
	if g.extra != nil {
		g.extra(g, t)
	}
}

func (g *game) Draw(f *render.Frame) {
	if g.draw != nil {
		g.draw(g, f)
	}
}

// cover is a scene that a press opens, and that goes on stepping the game under it.
type cover struct {
	game *game
	end  engine.Timer
}

func openCovers(g *game, t *engine.Tick) {
	if t.Input.Action("jump").Pressed() && !g.rest.Running(t) {
		g.rest.Start(t, 500*time.Millisecond)
		t.PushOver(&cover{game: g})
	}
}

func (c *cover) State(s *engine.State) { s.Keep("end", &c.end) }

func (c *cover) Start(t *engine.Tick) error {
	c.end.Start(t, 100*time.Millisecond)
	return nil
}

func (c *cover) Step(t *engine.Tick) {
	if c.game.Step(t); c.end.Fired(t) {
		t.Pop()
	}
}

func quitAt(last timing.Tick) func(*game, *engine.Tick) {
	return func(g *game, t *engine.Tick) {
		if g.ticks == last {
			t.Quit()
		}
	}
}

// A title is the scene below the match. Its state differs from peer to peer.
type title struct {
	sum      uint64
	held     int
	messages int
}

func (s *title) State(st *engine.State) { st.Keep("title", s) }

func (s *title) Step(t *engine.Tick) {
	s.sum += t.Rand.Uint64() + uint64(t.Size.X())
	s.messages += len(t.Messages)
	if t.Input.Control(platform.PadA).Held {
		s.held++
	}
}

// everyFrame is a system that is only an Update hook.
type everyFrame struct{ update func(*engine.Update) }

func (e *everyFrame) Update(u *engine.Update) {
	if e.update != nil {
		e.update(u)
	}
}

// A setup describes a peer.
type setup struct {
	options rollback.Options
	display headless.Config
	rate    timing.Rate
	skew    float64 // how much too fast its clock runs
	extra   func(g *game, t *engine.Tick)
	more    func() []engine.System // for the match's scene
	only    func() []engine.System // in place of the game
	global  []engine.System
	record  bool
	saves   string // the folder
	// configure, if set, has the last word on the config.
	configure func(*engine.Config)
}

// A peer is one machine, with a clock of its own.
type peer struct {
	setup
	everyFrame
	session   *rollback.Session
	window    *headless.Window
	loop      *engine.Loop
	title     title
	game      *game
	recording bytes.Buffer
	warnings  []error
	ended     bool
	conn      net.PacketConn
	// born is the rig's time when its clock began.
	born time.Duration
	// log is that of its games, of which it has another each time that it comes back.
	log map[timing.Tick]logged
}

func (p *peer) now() time.Duration { return p.born + time.Duration(float64(p.window.Now())/(1+p.skew)) }

func (p *peer) runs() bool { return !p.ended }

// kill stops a peer with no word to the others.
func (p *peer) kill() { p.ended = true }

// live reports whether a peer is playing or watching in the present.
func (p *peer) live() bool {
	s := p.status()
	return s.Phase >= rollback.Playing && !s.CatchingUp
}

func (p *peer) status() rollback.Status { return p.session.Status() }

func (p *peer) scene(players int) []engine.System {
	p.game = &game{players: players, extra: p.extra}
	if p.record {
		p.game.log = p.log
	}
	if p.only != nil {
		return p.only()
	}
	if p.more != nil {
		return append([]engine.System{p.game}, p.more()...)
	}
	return []engine.System{p.game}
}

// newSession returns a session that can also make the scenes that a game pushes.
func (p *peer) newSession() *rollback.Session {
	s := rollback.New(p.scene)
	s.NewSystems = func(_ *engine.Tick, names []string) (covers []engine.System) {
		for range names {
			covers = append(covers, &cover{game: p.game})
		}
		return covers
	}
	return s
}

func (p *peer) set(c platform.Control, value float32) {
	p.window.Send(platform.Event{Kind: platform.EventControl, Control: c, Value: value})
}

// A rig runs peers on one simulated network, each frame in its turn.
type rig struct {
	t         testing.TB
	network   *netsim.Network
	peers     []*peer
	running   *peer
	addresses int
}

// newRig starts a host, which is the first of the setups, and its guests.
func newRig(t testing.TB, link netsim.Conditions, networkSeed uint64, setups ...setup) *rig {
	r := newNetwork(t, link, networkSeed)
	for _, s := range setups {
		r.add(s)
	}
	r.connect()
	return r
}

// newNetwork returns a rig with no peers yet.
func newNetwork(t testing.TB, link netsim.Conditions, networkSeed uint64) *rig {
	r := &rig{t: t}
	r.network = netsim.New(func() time.Duration { return r.running.now() }, networkSeed)
	r.network.Conditions = link
	return r
}

// add starts a machine, which is not yet connected.
func (r *rig) add(s setup) *peer {
	i, p := len(r.peers), &peer{setup: s, log: map[timing.Tick]logged{}, born: r.now()}
	p.session = p.newSession()
	c := config()
	c.Seed, c.StepRate, c.Global = seed+uint64(i), s.rate, append([]engine.System{p.session, &p.everyFrame}, s.global...)
	c.SaveFolder, c.Warn = s.saves, func(err error) { p.warnings = append(p.warnings, err) }
	if s.record {
		c.Record = &p.recording
	}
	if s.configure != nil {
		s.configure(&c)
	}
	s.display.Window = platform.Config{Width: 1280 - 10*i, Height: 720}
	if s.display.Cost == nil {
		s.display.Cost = func(int) time.Duration { return time.Millisecond }
	}
	var err error
	p.window, err = headless.New(s.display)
	r.must(err)
	p.loop, err = engine.New(p.window, nil, c, &p.title)
	r.must(err)
	r.t.Cleanup(func() { r.running = p; _ = p.loop.Close() })
	r.peers = append(r.peers, p)
	return p
}

func (r *rig) must(err error) {
	if r.t.Helper(); err != nil {
		r.t.Fatal(err)
	}
}

// connect has the first peer host, and the others join. By default there is a seat for each.
func (r *rig) connect() {
	host := r.peers[0]
	options := host.options
	host.conn, options.Players = r.network.Listen("host"), cmp.Or(options.Players, len(r.peers))
	r.must(host.session.Host(host.conn, options))
	for _, p := range r.peers[1:] {
		r.join(p)
	}
}

// A movable is a connection whose address can change, as it does behind a NAT.
type movable struct{ polled }

type polled interface {
	net.PacketConn
	Poll([]byte) (int, net.Addr, time.Duration, error)
}

// listen returns a connection with an address that nobody has had.
func (r *rig) listen() *movable {
	r.addresses++
	return &movable{r.network.Listen(fmt.Sprint("guest ", r.addresses)).(polled)}
}

// move gives a guest another address. What is sent to the old one is lost.
func (r *rig) move(p *peer) {
	if conn := p.conn.(*movable); p.status().Phase != rollback.Idle {
		*conn = *r.listen()
	}
}

func (r *rig) join(p *peer) *peer {
	p.conn = r.listen()
	r.must(p.session.Join(p.conn, r.peers[0].conn.LocalAddr(), p.options))
	return p
}

func (r *rig) watch(p *peer) *peer {
	p.conn = r.listen()
	r.must(p.session.Watch(p.conn, r.peers[0].conn.LocalAddr(), p.options))
	return p
}

// until runs frames until done, and returns how long that took. It fails the test after 30 s.
func (r *rig) until(done func() bool, after ...func(*peer)) time.Duration {
	r.t.Helper()
	began := r.now()
	for !done() {
		if r.now() > began+30*time.Second || !slices.ContainsFunc(r.peers, (*peer).runs) {
			for _, p := range r.peers {
				r.t.Logf("%+v %v", p.status(), p.warnings)
			}
			r.t.Fatal("what was awaited has not happened")
		}
		r.run(0, after...)
	}
	return r.now() - began
}

// frame runs a frame of the peer whose turn it is, and returns that peer, or nil
// if all have ended.
func (r *rig) frame() *peer {
	var next *peer
	for _, p := range r.peers {
		if !p.ended && (next == nil || p.now() < next.now()) {
			next = p
		}
	}
	if next != nil {
		r.running = next
		next.ended = !next.loop.Frame()
	}
	return next
}

// now returns the time that every running peer has reached.
func (r *rig) now() (now time.Duration) {
	for _, p := range r.peers {
		now = max(now, p.now())
	}
	for _, p := range r.peers {
		if p.runs() {
			now = min(now, p.now())
		}
	}
	return now
}

// run runs frames for a time, or until all the peers have ended. It calls each
// of after with the peer that has run a frame.
func (r *rig) run(d time.Duration, after ...func(*peer)) {
	for end := r.now() + d; ; {
		p := r.frame()
		if p == nil {
			return
		}
		for _, f := range after {
			f(p)
		}
		if p.now() >= end {
			return
		}
	}
}

// start runs frames until every peer is playing.
func (r *rig) start() *rig {
	r.t.Helper()
	for _, p := range r.peers {
		for p.status().Phase != rollback.Playing {
			if r.frame(); p.ended || p.status().Phase == rollback.Idle || p.now() > time.Hour {
				r.t.Fatalf("a peer did not start: %+v", p.status())
			}
		}
	}
	return r
}

// replay plays a peer's recording with no network, and returns its final hash.
func (r *rig) replay(p *peer) uint64 {
	r.t.Helper()
	r.running = p
	r.must(p.loop.Close())
	return r.replayFile(p, &p.recording)
}

// replayFile is replay for a file that the peer has written.
func (r *rig) replayFile(p *peer, file io.Reader) uint64 {
	r.t.Helper()
	again := &peer{setup: p.setup, log: map[timing.Tick]logged{}}
	c := config()
	c.Replay, c.Global = file, []engine.System{again.newSession(), &again.everyFrame}
	window, err := headless.New(headless.Config{})
	r.must(err)
	loop, err := engine.New(window, nil, c, &again.title)
	r.must(err)
	for loop.Advance(1000) {
		continue
	}
	hash, done := loop.Hash(), loop.Stats().ReplayDone
	if r.must(loop.Close()); !done {
		r.t.Fatal("the replay did not reach its end")
	}
	return hash
}

var (
	usual   = setup{options: rollback.Options{Delay: 1, Window: 8}}
	lagging = netsim.Conditions{Lag: 50 * time.Millisecond}
)
