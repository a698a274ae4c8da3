// Duel is air hockey for two, over a network as bad as you like.
//
// With no flags you play a bot, over a simulated link: 1 and 2 change its lag, and
// 3 and 4 its loss. Move with the arrows, WASD or a stick, and dash with Space.
//
//	duel -listen :7000                     wait for a player, over UDP
//	duel -join host:7000 -lag 70ms -loss 8 join, and spoil what this end sends
//	duel -watch host:7000                  watch, from any moment on
//	duel -local                            two players at one machine
//	duel -bot -ticks 600                   play alone, and print the final hash
//
// A guest that crashes gets its seat back by joining again, since it keeps a secret
// for each host in the user's cache folder.
package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform/speaker"
	"github.com/isotick/isotick/timing"
)

var (
	listen = flag.String("listen", "", "wait for a player on the UDP address `ADDR`, such as :7000")
	join   = flag.String("join", "", "join the player at `ADDR`, such as 192.168.1.5:7000")
	watch  = flag.String("watch", "", "watch the match that is hosted at `ADDR`")
	open   = flag.Bool("open", false, "with -listen, let anybody take the place of a player who has gone")
	local  = flag.Bool("local", false, "two players at this machine: WASD and Space against the arrows and Enter")
	lag    = flag.Duration("lag", 0, "delay each packet that is sent by `TIME`, such as 70ms (against the bot, the default is 50ms)")
	loss   = flag.Float64("loss", 0, "lose `PERCENT` of the packets that are sent")
	bot    = flag.Bool("bot", false, "let a bot play for you")
	ticks  = flag.Uint64("ticks", 0, "end when tick `N` is confirmed, and print the final hash")
	delay  = flag.Int("delay", 2, "hold your input back by `N` ticks")
	window = flag.Int("window", 12, "predict at most `N` ticks; 0 is lockstep")
)

func main() {
	a := app.App{Config: config()}
	a.ParseFlags()
	exitIf(2, checkFlags())

	d := newDuel(timing.Tick(*ticks))
	h := &hud{session: d.session, unattended: a.Headless || *ticks > 0}
	a.Config.Global = []engine.System{d.session, h, &audio.Mixer{Device: speaker.Device{}}}
	options := rollback.Options{Delay: *delay, Window: *window, Open: *open, Spectators: 8}
	if *bot {
		options.Sample = d.botSample
	}
	link := netsim.Conditions{Lag: *lag, Loss: *loss / 100}

	switch {
	case a.ReplayFile != "": // the recording has both players' input
	case *local:
		a.Config.Messages = []engine.Message{{Name: localMessage}}
	case online():
		a.RealTime = a.Headless // the other player's clock is real
		exitIf(1, connect(d.session, h, link, options))
	default:
		if !given("lag") {
			link.Lag = 50 * time.Millisecond
		}
		var err error
		h.practice, err = newPractice(d, a.Config.StepRate, link, options)
		exitIf(2, err)
		a.Config.Global = append([]engine.System{h.practice}, a.Config.Global...)
	}
	a.Launch(lobby{d})

	status := d.session.Status()
	if *ticks > 0 && status.Confirmed == d.lastTick && status.Err == nil {
		fmt.Printf("final hash %016x\n", status.Hash)
	} else if *ticks > 0 || !errors.Is(status.Err, rollback.ErrLeft) {
		exitIf(1, status.Err)
	}
}

func online() bool { return *listen != "" || *join != "" || *watch != "" }

func checkFlags() error {
	switch {
	case *listen+*join+*watch != cmp.Or(*listen, *join, *watch):
		return errors.New("give only one of -listen, -join and -watch")
	case *local && (online() || *bot || *ticks > 0):
		return errors.New("-local does not go with -listen, -join, -watch, -bot or -ticks")
	case *lag < 0 || *lag > maxLag:
		return fmt.Errorf("-lag is %v: use 0 to %v", *lag, maxLag)
	case !(*loss >= 0 && *loss <= 100):
		return fmt.Errorf("-loss is %v: use 0 to 100", *loss)
	}
	return nil
}

// connect opens a UDP socket, and gives it to the session.
func connect(session *rollback.Session, h *hud, link netsim.Conditions, options rollback.Options) error {
	if *listen != "" {
		conn, err := net.ListenPacket("udp", *listen)
		if err != nil {
			return err
		}
		h.connecting = fmt.Sprint("Waiting for a player on ", conn.LocalAddr())
		fmt.Println("listening on", conn.LocalAddr())
		return session.Host(spoil(conn, link), options)
	}
	host, err := net.ResolveUDPAddr("udp", cmp.Or(*join, *watch))
	if err != nil {
		return err
	}
	if host.IP == nil || host.IP.IsUnspecified() {
		host.IP = net.IPv4(127, 0, 0, 1)
	}
	var own net.UDPAddr // any port
	if host.IP.IsLoopback() {
		own.IP = host.IP
	}
	conn, err := net.ListenUDP("udp", &own)
	if err != nil {
		return err
	}
	h.connecting = fmt.Sprint("Joining ", host)
	if *watch != "" {
		return session.Watch(spoil(conn, link), host, options)
	}
	if options.Secret, err = secretFor(host); err != nil {
		fmt.Fprintln(os.Stderr, "duel: your seat cannot be had again after a crash:", err)
	}
	return session.Join(spoil(conn, link), host, options)
}

// secretFor returns the secret for a seat at a host, which it makes and stores the first time.
func secretFor(host *net.UDPAddr) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path, secret := filepath.Join(cache, "duel", url.QueryEscape(host.String())), rand.Text()
	if stored, err := os.ReadFile(path); err == nil && len(stored) == len(secret) {
		return string(stored), nil
	}
	return secret, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(secret), 0o600))
}

func spoil(conn net.PacketConn, link netsim.Conditions) net.PacketConn {
	if link == (netsim.Conditions{}) {
		return conn
	}
	return netsim.Spoil(conn, link)
}

func given(name string) (set bool) {
	flag.Visit(func(f *flag.Flag) { set = set || f.Name == name })
	return set
}

func exitIf(status int, err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "duel:", err)
		os.Exit(status)
	}
}
