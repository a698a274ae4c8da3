// Package savefile reads and writes the files of save games: a header and a
// checksum round a payload that it does not look into. docs/formats.md specifies
// the format. It never destroys a file that it was not told to delete.
package savefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/timing"
)

const (
	// Version is the version that Seal writes, and the newest that Open reads.
	Version = 2
	// MaxPayload is the size of the largest payload.
	MaxPayload = state.MaxEncoded
	// MaxNote is the size of the largest note.
	MaxNote = 64 << 10

	// As in a recording, the signature shows up a file that was mangled as text.
	signature = "\x89isosave\r\n\x1a\n"
	maxName   = 1 << 10
)

// A Game says whose save a file is.
type Game struct {
	Name     string
	StepRate timing.Rate
	// Version is the game's own. It reads saves up to that version.
	Version int
}

// A Save is the content of a file.
type Save struct {
	Version       int // of the game that made it
	Time          time.Time
	Note, Payload []byte

	file []byte // as it was read
}

// header is what a file starts with. From version 2 the details follow, and then
// come the game's name, the note and the payload.
type header struct {
	Signature               [len(signature)]byte
	Version                 uint32
	StepRate                timing.Rate
	NameLength, PayloadSize uint32
}

type details struct {
	GameVersion, NoteLength uint32
	UnixNano                int64
}

const (
	headerSize  = len(signature) + 4 + 16 + 8
	detailsSize = 16
	maxFile     = headerSize + detailsSize + maxName + MaxNote + MaxPayload + crc32.Size
)

func (g Game) name() string { return g.Name[:min(len(g.Name), maxName)] }

// Seal returns the content of the file for a save, which gets the game's version.
func Seal(g Game, s Save) []byte {
	h := header{[len(signature)]byte([]byte(signature)), Version, g.StepRate, uint32(len(g.name())), uint32(len(s.Payload))}
	file, _ := binary.Append(nil, binary.LittleEndian, h) // It fails only for a type of no fixed size.
	file, _ = binary.Append(file, binary.LittleEndian, details{uint32(g.Version), uint32(len(s.Note)), s.Time.UnixNano()})
	file = slices.Concat(file, []byte(g.name()), s.Note, s.Payload)
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxPayload>>20)

// Open checks the content of a file, and returns the save in it. One of version 1 has no time.
func Open(g Game, file []byte) (Save, error) {
	var h header
	var d details
	start, short := binary.Decode(file, binary.LittleEndian, &h)
	if short == nil && h.Version > 1 {
		_, short = binary.Decode(file[start:], binary.LittleEndian, &d)
		start += detailsSize
	}
	size := uint64(start) + uint64(h.NameLength) + uint64(d.NoteLength) + uint64(h.PayloadSize) + crc32.Size
	switch {
	case len(file) == 0:
		return Save{}, errors.New("it is damaged: it is empty")
	case bytes.HasPrefix(file, []byte(signature)) && short != nil:
		return Save{}, errors.New("it is damaged: it is cut short")
	case bytes.Contains(file[:min(len(file), 16)], []byte("isosave")) && string(h.Signature[:]) != signature:
		return Save{}, errors.New("it is damaged: it may have been opened and saved as text")
	case string(h.Signature[:]) != signature:
		return Save{}, errors.New("it is not a save game")
	case h.Version > Version:
		return Save{}, fmt.Errorf("it is of version %d, from a newer game: this one reads up to version %d", h.Version, Version)
	case h.PayloadSize > MaxPayload || d.NoteLength > MaxNote:
		return Save{}, errTooLarge
	case size != uint64(len(file)):
		return Save{}, fmt.Errorf("it is damaged: it has %d bytes, and should have %d", len(file), size)
	}
	body, sum := file[:len(file)-crc32.Size], file[len(file)-crc32.Size:]
	name, rest := body[start:][:h.NameLength], body[start+int(h.NameLength):]
	switch {
	case crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum):
		return Save{}, errors.New("it is damaged: its checksum is wrong")
	case string(name) != g.name():
		return Save{}, fmt.Errorf("it is a save of the game %.80q, and this is %q", name, g.Name)
	case h.StepRate.Float() != g.StepRate.Float():
		return Save{}, fmt.Errorf("its timers count steps at %v, and this run steps at %v", h.StepRate, g.StepRate)
	case uint64(d.GameVersion) > uint64(g.Version):
		return Save{}, fmt.Errorf("it is from a newer game: its version is %d, and this game's Config.SaveChanges reach only %d", d.GameVersion, g.Version)
	}
	save := Save{Version: int(d.GameVersion), Note: rest[:d.NoteLength], Payload: rest[d.NoteLength:], file: file}
	if h.Version > 1 {
		save.Time = time.Unix(0, d.UnixNano)
	}
	return save, nil
}
