package mix

// A Command is something for a [Mixer] to do.
type Command struct {
	Kind Kind
	// At is its sample on the timeline. One that has passed is carried out at once.
	At int64
	// Fade is the number of samples over which a change takes effect.
	Fade int64

	// Voice identifies a playback, for Start, Change and Stop.
	Voice uint64
	Settings
	// Playback is for Start. Its Group is also the one of SetGroupVolume.
	Playback
	// From is for Start: the clip's first sample to play, counted through any loops.
	From int64
	Feed *Feed // if the clip is streamed
	// Speed is for SetSpeed, and Length for Hold.
	Speed  float64
	Length int64
}

// A Kind says what a [Command] does.
type Kind uint8

// The kinds of command.
const (
	// Start begins a voice.
	Start Kind = iota
	// Change gives a voice new Settings.
	Change
	// Stop fades a voice out.
	Stop
	// SetGroupVolume gives a group the Volume. Group 0 applies to every voice.
	SetGroupVolume
	// SetSpeed sets the game's speed, which is 0 during a pause.
	SetSpeed
	// Hold says that the game has stood still for Length samples, so lasting
	// voices that follow it must wait for as long.
	Hold
)

// MaxGroups is the number of groups, with group 0.
const MaxGroups = 64

// Settings are what can change while a voice plays.
type Settings struct {
	Volume, Pan, Pitch float32
	// Covered pauses the voice, because its scene is not on top.
	Covered bool
}

// A Playback is what is fixed when a voice starts.
type Playback struct {
	Clip  *Clip
	Group uint8
	Loop  bool
	// RealTime makes the voice ignore the game's pause and speed.
	RealTime bool
}

// longClip is the length from which a sound counts as lasting.
const longClip = 2 * Rate

// Lasting reports whether a playback goes on for long enough that it must be
// kept in its place in the game. A short one is simply played whole.
func (p *Playback) Lasting() bool {
	return p.Loop || p.Clip.Open != nil || len(p.Clip.Samples) > longClip
}

// KeepsPlace reports whether a playback is lasting, and follows the game's time.
func (p *Playback) KeepsPlace() bool { return !p.RealTime && p.Lasting() }
