package score

import (
	"math"

	"github.com/isotick/isotick/engine/internal/mix"
)

// sendChanges brings the mixer up to date with the last step, at that step's sample. With
// mix.Now it sends what need not wait for the first step, which is a long way off in a
// game that starts paused.
func (s *Score) sendChanges(at int64) {
	for i := range s.groups {
		s.sendTrack(&s.groups[i], at)
	}
	for i := range s.tracks {
		if t := &s.tracks[i]; at != mix.Now || t.RealTime {
			s.sendTrack(t, at)
		}
	}
}

// sendTrack sends whatever differs between a track and what the mixer knows of it.
func (s *Score) sendTrack(t *track, at int64) {
	switch {
	case !s.hasAudience():
	case t.Clip == nil:
		if t.tick == 0 {
			at = mix.Now // before any sound that the first Start hooks have played
		}
		s.sendSettings(t, mix.SetGroupVolume, at)
	case t.undone:
		// To cut a short sound off would be more noticeable than to let it end.
		if !t.endsSoon() {
			s.sendStop(t, at, endFade)
		}
	case t.stopped:
		s.sendStop(t, at, t.fade)
	case t.playback != 0:
		s.sendSettings(t, mix.Change, at)
	case !t.heard || t.Lasting():
		s.sendStart(t, at)
	}
}

// fadeLeft returns how much is left of the fade that a track's latest change began.
func (s *Score) fadeLeft(t *track) int64 {
	since := float64(s.tick-min(t.tick, s.tick)) * s.timeline.perStep
	return max(t.fade-int64(since), 0)
}

func (s *Score) sendStart(t *track, at int64) {
	c := mix.Command{Kind: mix.Start, At: at, Fade: t.fade}
	switch {
	case t.perFrame:
	case t.tick == 0 && s.tick == 1:
		// The first Start hooks ran before the clock did. Their place is a step back.
		c.At -= int64(math.Round(s.timeline.stepLength()))
	case t.Lasting():
		c.From, c.Fade = int64(math.Round(t.positionAt(s.tick))), s.fadeLeft(t)
	}
	if c.From >= t.length {
		return
	}
	if t.Clip.Open != nil && s.mixer != nil {
		t.feed.Close() // What it has decoded is enough for the old playback to fade out.
		t.feed = mix.NewFeed(t.Clip, c.From, t.Loop)
		c.Feed = t.feed
	}
	if !t.heard && s.OnPlay != nil {
		s.OnPlay(t.Clip.Name)
	}
	s.lastID++
	t.heard, t.playback, t.began = true, s.lastID, int64(s.timeline.reached())
	s.command(t, c)
}

func (s *Score) sendSettings(t *track, kind mix.Kind, at int64) {
	if t.Settings != t.sent {
		s.command(t, mix.Command{Kind: kind, At: at, Fade: s.fadeLeft(t)})
	}
}

func (s *Score) sendStop(t *track, at, fade int64) {
	if t.playback != 0 {
		s.command(t, mix.Command{Kind: mix.Stop, At: at, Fade: fade})
		t.playback = 0
	}
}

// command sends a track's command, never for a sample before that of its last.
func (s *Score) command(t *track, c mix.Command) {
	t.sent, t.sentAt, t.slowest = t.Settings, max(c.At, t.sentAt), min(t.slowest, t.Pitch)
	c.Voice, c.At, c.Settings, c.Playback = t.playback, t.sentAt, t.Settings, t.Playback
	s.send(c)
}

func (s *Score) send(c mix.Command) {
	if s.mixer != nil {
		s.mixer.Send(c)
	}
}
