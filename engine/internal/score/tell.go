package score

import (
	"math"

	"github.com/isotick/isotick/engine/internal/mix"
)

// tell brings the mixer up to date with the last step, at that step's sample.
func (s *Score) tell() {
	at := s.timeline.sample()
	for _, g := range s.groups {
		s.tellTrack(g, at)
	}
	for _, t := range s.tracks {
		if s.jumpedSinceTold && t.playback != 0 && t.lasting() && !t.perFrame {
			s.tellStop(t, at, 0) // It starts again below, from its new place.
		}
		s.tellTrack(t, at)
	}
	s.jumpedSinceTold = false
}

// tellWithoutSteps sends what need not wait for the first step, which is a long
// way off in a game that starts paused.
func (s *Score) tellWithoutSteps() {
	for _, g := range s.groups {
		s.tellTrack(g, mix.Now)
	}
	for _, t := range s.tracks {
		if t.RealTime {
			s.tellTrack(t, mix.Now)
		}
	}
}

// tellTrack sends whatever differs between a track and what the mixer knows of
// it. If the mixer has no room, the difference remains, and is sent later.
func (s *Score) tellTrack(t *track, at int64) {
	if s.mixer != nil && s.mixer.Full() {
		// By the time that there is room, a short sound will be out of date.
		t.heard = t.heard || t.Clip != nil && !t.lasting()
		return
	}
	now := t.at(s.tick)
	switch {
	case t.Clip == nil:
		if now.tick == 0 {
			at = mix.Now // before any sound that the first Start hooks have played
		}
		if now.Settings != t.told {
			s.command(t, mix.Command{Kind: mix.SetGroupVolume, At: at, Fade: s.fade(now), Settings: now.Settings, Playback: t.Playback})
		}
	case now == nil:
		// The step that played it has been undone. To cut a short sound off would
		// be more noticeable than to let it end.
		if t.playback != 0 && (t.lasting() || t.told.Covered) {
			s.tellStop(t, at, endFade)
		}
	case now.stopped:
		if t.playback != 0 {
			s.tellStop(t, at, now.fade)
		}
	case t.playback == 0 || !t.heard && !t.lasting():
		if !t.heard || t.lasting() {
			s.tellStart(t, now, at)
		}
	case now.Settings != t.told:
		s.command(t, mix.Command{Kind: mix.Change, At: at, Fade: s.fade(now), Settings: now.Settings})
	}
}

// fade returns how much is left of the fade that a state began with.
func (s *Score) fade(now *state) int64 {
	since := float64(s.tick-min(now.tick, s.tick)) * Rate / s.port.StepRate.Float()
	return max(now.fade-int64(since), 0)
}

func (s *Score) tellStart(t *track, now *state, at int64) {
	c := mix.Command{Kind: mix.Start, At: at, Fade: now.fade, Settings: now.Settings, Playback: t.Playback}
	switch {
	case t.perFrame:
	case now.tick == 0 && s.tick == 1:
		// The first Start hooks ran before the clock did. Their place is a step back.
		c.At -= int64(math.Round(s.timeline.stepLength()))
	case t.lasting():
		c.From, c.Fade = int64(math.Round(now.positionAt(s.tick))), s.fade(now)
	}
	if c.From >= t.length {
		return
	}
	if t.Clip.Open != nil && s.mixer != nil {
		if t.feed != nil {
			t.feed.Close() // What it has decoded is enough for the old playback to fade out.
		}
		t.feed = mix.NewFeed(t.Clip, c.From, t.Loop)
		c.Feed = t.feed
	}
	if !t.heard && s.OnPlay != nil {
		s.OnPlay(t.Clip.Name)
	}
	s.playbacks++
	t.heard, t.playback, t.began = true, s.playbacks, int64(s.timeline.reached())
	s.command(t, c)
}

func (s *Score) tellStop(t *track, at, fade int64) {
	if sent := s.command(t, mix.Command{Kind: mix.Stop, At: at, Fade: fade}); sent {
		t.playback = 0
	}
}

// command sends a track's command, never for a sample before that of its last.
func (s *Score) command(t *track, c mix.Command) (sent bool) {
	c.Voice, c.At = t.playback, max(c.At, t.toldAt)
	sent = s.send(c)
	if sent && c.Kind != mix.Stop {
		t.told, t.toldAt, t.slowest = c.Settings, c.At, min(t.slowest, c.Pitch)
	}
	return sent
}
