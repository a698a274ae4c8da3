// Package savefile reads and writes the files of save games: a header and a
// checksum round a payload that it does not look into. docs/formats.md specifies
// the format.
package savefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	// Version is the version that Seal writes, and the newest that Open reads.
	Version = 1
	// MaxPayload is the size of the largest payload.
	MaxPayload = 16 << 20

	// As in a recording, the signature shows up a file that was mangled as text.
	signature = "\x89isosave\r\n\x1a\n"
	maxName   = 1 << 10
)

// A Game says whose save a file is.
type Game struct {
	Name     string
	StepRate timing.Rate
}

// header is what a file starts with. The game's name and the payload follow.
type header struct {
	Signature               [len(signature)]byte
	Version                 uint32
	StepRate                timing.Rate
	NameLength, PayloadSize uint32
}

const (
	headerSize = len(signature) + 4 + 16 + 8
	maxFile    = headerSize + maxName + MaxPayload + crc32.Size
)

func (g Game) name() string { return g.Name[:min(len(g.Name), maxName)] }

// Seal returns the content of the file for a payload.
func Seal(g Game, payload []byte) []byte {
	h := header{[len(signature)]byte([]byte(signature)), Version, g.StepRate, uint32(len(g.name())), uint32(len(payload))}
	file, _ := binary.Append(nil, binary.LittleEndian, h) // It fails only for a type of no fixed size.
	file = append(append(file, g.name()...), payload...)
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxPayload>>20)

// Open checks the content of a file, and returns its payload.
func Open(g Game, file []byte) ([]byte, error) {
	var h header
	_, short := binary.Decode(file, binary.LittleEndian, &h)
	size := uint64(headerSize) + uint64(h.NameLength) + uint64(h.PayloadSize) + crc32.Size
	switch {
	case len(file) == 0:
		return nil, errors.New("it is damaged: it is empty")
	case bytes.HasPrefix(file, []byte(signature)) && short != nil:
		return nil, errors.New("it is damaged: it is cut short")
	case bytes.Contains(file[:min(len(file), 16)], []byte("isosave")) && string(h.Signature[:]) != signature:
		return nil, errors.New("it is damaged: it may have been opened and saved as text")
	case string(h.Signature[:]) != signature:
		return nil, errors.New("it is not a save game")
	case h.Version > Version:
		return nil, fmt.Errorf("it is of version %d, from a newer game: this one reads up to version %d", h.Version, Version)
	case h.PayloadSize > MaxPayload:
		return nil, errTooLarge
	case size != uint64(len(file)):
		return nil, fmt.Errorf("it is damaged: it has %d bytes, and should have %d", len(file), size)
	}
	body, sum := file[:len(file)-crc32.Size], file[len(file)-crc32.Size:]
	name, payload := body[headerSize:][:h.NameLength], body[headerSize+int(h.NameLength):]
	switch {
	case crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum):
		return nil, errors.New("it is damaged: its checksum is wrong")
	case string(name) != g.name():
		return nil, fmt.Errorf("it is a save of the game %.80q, and this is %q", name, g.Name)
	case h.StepRate.Float() != g.StepRate.Float():
		return nil, fmt.Errorf("its timers count steps at %v, and this run steps at %v", h.StepRate, g.StepRate)
	}
	return payload, nil
}

// Read returns the payload of the file at a path.
func Read(g Game, path string) ([]byte, error) {
	// Opening a pipe would wait for ever, so the kind of file is checked first.
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > int64(maxFile):
		return nil, errTooLarge
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // It was only read.
	file, err := io.ReadAll(io.LimitReader(f, int64(maxFile)+1))
	if err != nil {
		return nil, err
	}
	return Open(g, file)
}

// Write puts a save at a path, and makes its folder if need be. Whatever goes
// wrong, and whenever the power fails, the path has the old save or the new one.
func Write(g Game, path string, payload []byte) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	removeLeftovers(path)
	f, err := os.CreateTemp(folder, filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = f.Write(Seal(g, payload))
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}

// removeLeftovers removes the unfinished files of processes that were killed while
// they saved to a path. A new one may belong to another copy of the game.
func removeLeftovers(path string) {
	unfinished := regexp.MustCompile(`^` + regexp.QuoteMeta(filepath.Base(path)) + `\.\d+\.tmp$`)
	entries, _ := os.ReadDir(filepath.Dir(path)) // The save does not depend on any of this.
	for _, entry := range entries {
		if !unfinished.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}
