package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"net"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/build"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/rollback/internal/peers"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A Session plays matches with other peers, one after another. It is a system:
// put it in [engine.Config.Global], for replays too, and use it in one run.
//
// A match ends when a step pops its first scene or quits, once that step is
// confirmed. It also ends when it fails, the host goes or this player leaves, and then
// the game goes back to the last confirmed tick. Either way the match's scenes are
// removed, and the scene below them goes on with local input.
type Session struct {
	_ struct{} `state:"resource"`

	// NewSystems makes the systems that steps have added to a match, or pushed over it,
	// for a peer that starts from its state: one that comes late or back, and every peer
	// of a match from a save. It is called as by [engine.Tick.Load], with the names of all
	// the match's systems. Those of the function given to [New] are made just before, and
	// are used first. A match that has no other systems needs none. Set it in replays too.
	NewSystems func(t *engine.Tick, names []string) []engine.System

	scene    func(players int) []engine.System
	port     *plug.Port
	run      *runner.Runner
	timeline plug.Timeline

	// What Host, Join or Watch asked for. The group takes conn over in the next frame.
	conn              net.PacketConn
	host              net.Addr
	options           Options
	watching, leaving bool

	group  *peers.Group
	names  gate.PlayerNames
	match  *match // nil until the group has started
	status Status
	// keepSave is set at a host that starts from a save: see [runner.Runner.ReadSave].
	keepSave func()

	matches   int // begun so far
	rollbacks int // made so far
	scratch   render.Frame

	// The session's clock: the time since it started, at the window's last reading.
	elapsed time.Duration
	reading timing.Reading
}

// New returns a session that is not connected. When a match begins, it calls
// scene in a step, and pushes the systems that it returns. They must start alike
// on every peer: their Start hooks see [engine.Tick.N] at 0, the host's
// [engine.Tick.Size], and a random source with a seed that the peers have agreed.
// It is called again each time that this peer comes back, with all the match's seats
// as players, also the empty ones.
func New(scene func(players int) []engine.System) *Session { return &Session{scene: scene} }

// Host waits on conn for guests, for as long as it takes, and is player 1.
//
// Host, Join and Watch may be called before the run or from an Update hook, and return at
// once: [Session.Status] tells what comes of it. They return an error only for bad
// options, or if the session is not idle. Otherwise the session owns conn, and
// closes it when the match or the run ends. In a replay they only close it.
func (s *Session) Host(conn net.PacketConn, o Options) error { return s.connect(conn, nil, o) }

// Join asks the host at an address for a seat, before the match or during it. If the
// host drops this guest for being silent, it asks again by itself. See [Session.Host].
func (s *Session) Join(conn net.PacketConn, host net.Addr, o Options) error {
	if host == nil {
		return errors.New("rollback: the host's address is nil")
	}
	return s.connect(conn, host, o)
}

// Watch is Join for a spectator, who sees only confirmed ticks, a little late, and whom
// the players never wait for. Of the options, it uses only the Timeout.
func (s *Session) Watch(conn net.PacketConn, host net.Addr, o Options) error {
	err := s.Join(conn, host, Options{Timeout: o.Timeout})
	if err == nil {
		s.watching = true
	}
	return err
}

func (s *Session) connect(conn net.PacketConn, host net.Addr, o Options) error {
	switch err := o.validate(); {
	case err != nil:
		return err
	case conn == nil:
		return errors.New("rollback: the connection is nil")
	case s.status.Phase != Idle:
		return errors.New("rollback: the session is not idle: leave, and wait for the next frame")
	}
	s.conn, s.host, s.options, s.watching = conn, host, o, false
	s.leaving, s.status = false, Status{Phase: Connecting}
	return nil
}

// Leave ends the match, or stops waiting for one, by the next frame. When a guest
// leaves, the others play on. When the host does, their match ends with [ErrLeft].
func (s *Session) Leave() { s.leaving = true }

// Status returns how the match is going. That differs between peers, so it is
// for Update and Draw, and panics in a Start or Step hook.
func (s *Session) Status() Status {
	s.refuseSteps("Status")
	return s.status
}

// Confirmed reports whether a step of the top scene, given as its
// [engine.Tick.N], can no longer be rolled back. Wait for that before showing or
// storing a result. Outside a match every step is confirmed. Like Status, it is
// for Update and Draw.
//
// At a guest it lags a little behind [Status.Confirmed], until the host has the guest's
// input too: a host that dropped the guest would play the step without that.
func (s *Session) Confirmed(tick timing.Tick) bool {
	s.refuseSteps("Confirmed")
	return s.match == nil || tick+s.match.tick-min(s.match.confirmed, s.group.Delivered()) <= s.run.Top().Clock()
}

func (s *Session) refuseSteps(method string) {
	if s.run != nil && s.run.InHook() {
		panic("rollback: a Start or Step hook called Session." + method + ", whose result differs between peers")
	}
}

// Start joins the session to the run. It and the other hooks are for the loop to call.
func (s *Session) Start(t *engine.Tick) error {
	port := plug.Of(t)
	if s.run != nil || port.Call().Scene != (listen.Scene{}) {
		return errors.New("a rollback session belongs in Config.Global, of one run")
	}
	s.port, s.reading = port, port.Clock.Now()
	s.run, s.timeline = port.ForSource()
	port.Listen((*sender)(s))
	return nil
}

// State keeps nothing, and says so in order that replays can seek.
func (*Session) State(*engine.State) {}

// Step pushes a match's scene, or loads its state. The start of a match is part of a step's input, so
// this does the same in a replay.
func (s *Session) Step(t *engine.Tick) {
	m := s.run.MatchBegins()
	if m == nil {
		return
	}
	s.matches = max(s.matches, m.Number) // A player who takes control of a replay goes on counting.
	if len(m.State) == 0 {
		t.Push(s.scene(m.Players)...)
	} else {
		s.run.RequestMatchLoad(s.load(t, m.Players))
	}
}

// Update takes in the packets that have arrived.
func (s *Session) Update(u *engine.Update) {
	if !s.timeline.Timed() { // as in package enginetest, where no time passes on the clock
		s.elapsed += u.Delta
	}
	if s.conn != nil {
		s.open(u)
	}
	if s.group == nil {
		return
	}
	if s.leaving {
		s.group.Leave()
	}
	s.group.Receive(s.now())
	if s.match == nil && s.group.Started && s.group.Outcome == nil {
		s.match = new(match)
		s.match.startFrom(s, s.group.TakeStart())
		s.port.Lend(s.match)
	}
	if s.match != nil {
		s.match.local.paused = u.Settings.Paused
	} else if s.group.Outcome != nil {
		s.end() // A match is ended between hooks, by BeginFrame, since that restores.
	}
}

// Stop leaves any match, and closes the connection.
func (s *Session) Stop() error {
	if s.group != nil {
		s.group.Leave()
	}
	s.group, s.match, s.status.Phase = nil, nil, Idle
	if s.conn != nil {
		return s.conn.Close()
	}
	return nil
}

// now adds up short spans, since a window's clock may wrap round.
func (s *Session) now() time.Duration {
	reading := s.port.Clock.Now()
	s.elapsed += max(s.port.Clock.Counter().Duration(s.reading, reading), 0)
	s.reading = reading
	return s.elapsed
}

// open hands the connection to a new group.
func (s *Session) open(u *engine.Update) {
	conn, run := s.conn, s.port
	s.conn, s.names = nil, (*gate.View)(u.Input).PlayerNames()
	if count := len(s.names.All); count > gate.MaxPlayerNames {
		u.Fail(fmt.Errorf("the bindings have %d actions and axes, and a match can have %d", count, gate.MaxPlayerNames))
	}
	if run.Policy().Recorded || len(s.names.All) > gate.MaxPlayerNames {
		s.status = Status{Err: conn.Close()}
		return
	}
	o, names := &s.options, fnv.New64a()
	fmt.Fprint(names, s.names.All[:s.names.Actions], s.names.All[s.names.Actions:])
	c := peers.Config{
		Conn: conn, Host: s.host, Timeout: o.timeout(), Warn: run.Warn, Clock: run.Clock,
		Identity:   wire.Identity{Game: run.Game, Build: build.ID(), StepRate: run.StepRate, Names: names.Sum64()},
		Terms:      wire.Terms{Players: o.players(), Seed: run.Seed + uint64(s.matches), Size: u.Size},
		MinPlayers: cmp.Or(o.MinPlayers, o.players()), Spectators: o.Spectators, Open: o.Open, NeedAll: o.NeedAll,
		Request: o.request(s.watching), PlayOn: o.PlayOn,
	}
	var err error
	if s.keepSave = nil; s.host == nil && o.Save != "" {
		c.State, s.keepSave, err = s.run.ReadSave(o.Save)
	}
	if errors.Is(err, engine.ErrNoSave) { // Every other error names the save.
		err = fmt.Errorf("cannot load the save %q: %w", o.Save, err)
	}
	if s.group = peers.New(c, s.now()); err != nil {
		s.group.Fail(err)
	}
}

// A sender is the session as a listener. It sends packets when a frame's steps are over.
type sender Session

func (*sender) Stepped(*listen.Step) {}
func (*sender) Jumped(listen.Jump)   {}

func (l *sender) Advanced(listen.Pace) {
	s := (*Session)(l)
	if s.group == nil {
		return
	}
	if s.match != nil && s.match.begun {
		s.match.afterSteps()
	}
	s.group.Send(s.now())
}

// end gives the steps back to the loop.
func (s *Session) end() {
	err := s.failure()
	if s.match != nil {
		s.match.end(err)
	}
	s.status = Status{Err: err, Player: s.status.Player, Tick: s.status.Confirmed, Confirmed: s.status.Confirmed, Hash: s.status.Hash}
	s.group, s.match = nil, nil
	s.port.Lend(nil)
}
