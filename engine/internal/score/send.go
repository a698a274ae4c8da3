package score

import (
	"math"

	"github.com/isotick/isotick/engine/internal/mix"
)

// sendChanges brings the mixer up to date with the last step, at that step's sample.
func (s *Score) sendChanges() {
	at := s.timeline.sample()
	for _, g := range s.groups {
		s.sendTrack(g, at)
	}
	for _, t := range s.tracks {
		if s.soughtSinceSend && t.playback != 0 && t.lasting() && !t.perFrame {
			s.sendStop(t, at, 0) // If it is still playing, it starts again from its new place.
		}
		s.sendTrack(t, at)
	}
	s.soughtSinceSend = false
}

// sendWithoutSteps sends what need not wait for the first step, which is a long
// way off in a game that starts paused.
func (s *Score) sendWithoutSteps() {
	for _, g := range s.groups {
		s.sendTrack(g, mix.Now)
	}
	for _, t := range s.tracks {
		if t.RealTime {
			s.sendTrack(t, mix.Now)
		}
	}
}

// sendTrack sends whatever differs between a track and what the mixer knows of
// it. If the mixer has no room, the difference remains, and is sent later.
func (s *Score) sendTrack(t *track, at int64) {
	if !s.hasAudience() {
		return
	}
	if s.mixer != nil && s.mixer.Full() {
		// By the time that there is room, a short sound will be out of date.
		t.heard = t.heard || t.Clip != nil && !t.lasting()
		return
	}
	now := t.current()
	switch {
	case t.Clip == nil:
		if now.tick == 0 {
			at = mix.Now // before any sound that the first Start hooks have played
		}
		if now.Settings != t.sent {
			s.command(t, mix.Command{Kind: mix.SetGroupVolume, At: at, Fade: s.fade(now), Settings: now.Settings, Playback: t.Playback})
		}
	case now == nil:
		// The step that played it has been undone. To cut a short sound off would
		// be more noticeable than to let it end.
		if t.playback != 0 && (t.lasting() || t.sent.Covered) {
			s.sendStop(t, at, endFade)
		}
	case now.stopped:
		if t.playback != 0 {
			s.sendStop(t, at, now.fade)
		}
	case t.playback == 0 || !t.heard && !t.lasting():
		if !t.heard || t.lasting() {
			s.sendStart(t, now, at)
		}
	case now.Settings != t.sent:
		s.command(t, mix.Command{Kind: mix.Change, At: at, Fade: s.fade(now), Settings: now.Settings})
	}
}

// fade returns how much is left of the fade that a state began with.
func (s *Score) fade(now *state) int64 {
	since := float64(s.tick-min(now.tick, s.tick)) * s.timeline.perStep
	return max(now.fade-int64(since), 0)
}

func (s *Score) sendStart(t *track, now *state, at int64) {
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

func (s *Score) sendStop(t *track, at, fade int64) {
	if sent := s.command(t, mix.Command{Kind: mix.Stop, At: at, Fade: fade}); sent {
		t.playback = 0
	}
}

// send passes on a command, and reports false if the mixer has no room for it.
func (s *Score) send(c mix.Command) bool { return s.mixer == nil || s.mixer.Send(c) }

// command sends a track's command, never for a sample before that of its last.
func (s *Score) command(t *track, c mix.Command) (sent bool) {
	c.Voice, c.At = t.playback, max(c.At, t.sentAt)
	sent = s.send(c)
	if sent && c.Kind != mix.Stop {
		t.sent, t.sentAt, t.slowest = c.Settings, c.At, min(t.slowest, c.Pitch)
	}
	return sent
}
