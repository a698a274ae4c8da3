package game

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
)

// A bot plays through the controls alone. It watches the game as a person does,
// rather than count ticks, so its play does not hang on how floats are rounded.
type bot struct {
	*enginetest.Game
	game *Game

	left, right, jump platform.Control
	shake             *rand.Rand // if set, it holds a stick, and never quite still
	ticks, limit      int        // at the limit it stops playing
}

// newBot starts the game, at its title, for a bot with a keyboard.
func newBot(t testing.TB, c engine.Config) *bot { return botFor(t, c, &Game{}) }

func botFor(t testing.TB, c engine.Config, game *Game) *bot {
	b := &bot{game: game, left: platform.KeyLeft, right: platform.KeyRight, jump: platform.KeySpace, limit: 20_000}
	b.Game = enginetest.New(t, c, b.game)
	return b
}

// playing is newBot, past the title.
func playing(t testing.TB, c engine.Config) *bot {
	b := newBot(t, c)
	b.tap(platform.KeyEnter)
	return b
}

func (b *bot) takeGamepad(seed uint64) {
	b.left, b.right, b.jump = platform.PadLeftStickLeft, platform.PadLeftStickRight, platform.PadA
	b.shake = rand.New(rand.NewPCG(seed, 0))
}

func (b *bot) player() *player { return &b.game.level.player }
func (b *bot) pos() mgl32.Vec2 { return b.player().pos.Get() }

// showing reports whether the last frame drew a system of that name.
func (b *bot) showing(name string) bool {
	return slices.ContainsFunc(b.Loop.Stats().Systems, func(s engine.SystemCost) bool { return s.Name == name })
}

// tick runs one step, pushing to the left (-1), to the right (1) or between.
func (b *bot) tick(push float32) {
	if b.ticks == b.limit {
		return
	}
	if b.shake != nil {
		// Past the dead zone, and a little off the mark.
		push = mgl32.Clamp(1.2*push, -0.98, 0.98) + 0.04*(b.shake.Float32()-0.5)
	} else {
		push = float32(int(1.99 * push)) // a key is down or it is not
	}
	b.Tilt(b.left, max(-push, 0))
	b.Tilt(b.right, max(push, 0))
	b.Run(1)
	b.ticks++
}

func (b *bot) wait(ticks int) {
	for range ticks {
		b.tick(0)
	}
}

func (b *bot) tap(controls ...platform.Control) {
	for _, c := range controls {
		b.Tap(c)
		b.tick(0)
	}
}

// steer makes for a column until done, or until something goes wrong.
func (b *bot) steer(column float32, done func() bool) {
	for n := 0; n < 600 && !done() && !b.player().gone && !b.game.level.won; n++ {
		b.tick(mgl32.Clamp((column*tileSize-b.pos()[0]-0.05*b.player().vel[0])/6, -1, 1))
	}
}

func (b *bot) runTo(column float32) {
	b.steer(column, func() bool { return mgl32.Abs(column*tileSize-b.pos()[0]) < 5 && b.player().grounded })
}

func (b *bot) jumpTo(column float32) {
	b.Press(b.jump)
	b.steer(column, func() bool { return !b.player().grounded })
	b.steer(column, func() bool { return b.player().grounded })
	b.Release(b.jump)
}

func (b *bot) leap(from, to float32) {
	b.runTo(from)
	b.jumpTo(to)
}

// await stands until a lift is about to reach a point, given in tiles.
func (b *bot) await(column, row float32) {
	point := mgl32.Vec2{column, row}.Mul(tileSize)
	arriving := func(l *lift) bool { return l.to == point && l.pos.Get().Sub(point).Len() < 4 }
	for n := 0; n < 600 && !b.player().gone && !slices.ContainsFunc(b.game.level.lifts.all, arriving); n++ {
		b.tick(0)
	}
}

// advance gets past the next obstacle, from wherever the player stands.
func (b *bot) advance() {
	switch column := b.pos()[0] / tileSize; {
	case b.player().gone || !b.player().grounded || b.game.level.won:
		b.tick(0)
	case column < 14.8:
		b.leap(13.5, 16.5)
	case column < 22:
		b.leap(20.5, 24)
	case column < 28:
		b.leap(26, 30)
	case column < 33:
		b.leap(31.8, 36)
	case column < 52.5:
		b.runTo(41.5)
		b.await(44, 11)
		b.jumpTo(44)
		b.await(51, 11)
		b.jumpTo(54)
	case column < 57.8:
		b.leap(56.5, 56.5)
		b.jumpTo(59.5)
	case column < 67:
		b.leap(65.6, 69)
	case column < 72:
		b.leap(70.8, 74)
	case column < 77:
		b.leap(75.6, 79.5)
	case column < 82:
		b.leap(80.6, 84.5)
	case column < 87.5:
		b.leap(85.8, 89.3)
	case column < 92.8:
		b.steer(91.5, func() bool { return b.pos()[1] < 7*tileSize })
		b.runTo(94)
	case column < 107.5:
		b.runTo(98.5)
		b.await(101, 7)
		b.jumpTo(101)
		b.await(106, 7)
		b.jumpTo(109.5)
	case column < 115.5:
		b.runTo(111.5)
		b.await(114, 10)
		b.jumpTo(114)
		b.await(114, 6)
		b.jumpTo(117)
	case column < 120.8:
		b.leap(119.5, 122.5)
	default:
		b.runTo(129.5)
	}
}

// playUntil follows the route until done, and fails the test if that never comes.
func (b *bot) playUntil(t testing.TB, done func() bool) {
	t.Helper()
	for moves := 0; !done(); moves++ {
		if moves == 1000 {
			t.Fatalf("stuck at tile %v, after %d falls", b.pos().Mul(1.0/tileSize), b.game.level.falls)
		}
		b.advance()
	}
}

func (b *bot) won() bool { return b.showing("results") }

// fool plays to its limit, as a restless person would: it makes its way, runs
// about at random, falls, pauses, and starts again when it wins. It returns the
// number of wins and falls.
func (b *bot) fool() (wins, falls int) {
	for b.ticks < b.limit {
		switch roll := b.shake.IntN(40); {
		case b.won():
			wins, falls = wins+1, falls+b.game.level.falls
			b.wait(60)
			b.tap(platform.PadA)
		case b.game.level.won || b.player().gone || roll > 6:
			b.advance()
		case roll == 0:
			b.tap(platform.PadStart, platform.PadDown, platform.PadUp)
			b.wait(30)
			b.tap(platform.PadStart)
		default:
			push := 2*b.shake.Float32() - 1
			b.Press(b.jump)
			for n := b.shake.IntN(50); n > 0; n-- {
				if b.tick(push); b.shake.IntN(10) == 0 {
					b.Release(b.jump)
				}
			}
			b.Release(b.jump)
		}
	}
	return wins, falls
}
