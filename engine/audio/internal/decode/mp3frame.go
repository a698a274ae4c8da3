package decode

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// An mp3Frame is a frame of MPEG audio layer III, or at least its four bytes of
// header. There follow a checksum, which is optional; the side information, which
// says how the samples are coded; and the payload.
type mp3Frame []byte

// The versions of MPEG audio, as a header numbers them.
const mpeg1, mpeg2, mpeg25 = 3, 2, 0

// The bit rates in kbit/s, by their number in a header.
var (
	mpeg1BitRates = [16]int{1: 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	mpeg2BitRates = [16]int{1: 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
)

func (f mp3Frame) version() byte { return f[1] >> 3 & 3 }
func (f mp3Frame) mono() bool    { return f[3]>>6 == 3 }

func (f mp3Frame) rate() int {
	return [4]int{44100, 48000, 32000}[f[2]>>2&3] * [4]int{mpeg1: 4, mpeg2: 2, mpeg25: 1}[f.version()] / 4
}

func (f mp3Frame) samples() int {
	if f.version() == mpeg1 {
		return 1152
	}
	return 576
}

// size returns the frame's length in bytes, or 0 if this is not the header of a frame.
func (f mp3Frame) size() int {
	if len(f) < 4 || f[0] != 0xff || f[1]&0xe6 != 0xe2 {
		return 0
	}
	bitRate := mpeg2BitRates[f[2]>>4]
	if f.version() == mpeg1 {
		bitRate = mpeg1BitRates[f[2]>>4]
	}
	if bitRate == 0 || f.rate() == 0 {
		return 0
	}
	return f.samples()*bitRate*1000/8/f.rate() + int(f[2]>>1&1)
}

func (f mp3Frame) parts() (side, payload []byte) {
	start, length := 6-2*int(f[1]&1), 17
	if f.version() == mpeg1 && !f.mono() {
		length = 32
	} else if f.version() != mpeg1 && f.mono() {
		length = 9
	}
	return f[start : start+length], f[start+length:]
}

// borrowed returns how many bytes of the frame's data lie at the end of earlier
// frames' payloads, which is known as the bit reservoir.
func (f mp3Frame) borrowed() int {
	side, _ := f.parts()
	if f.version() == mpeg1 {
		return int(binary.BigEndian.Uint16(side) >> 7)
	}
	return int(side[0])
}

// muteCutGranules silences each granule, of 576 samples, whose data lay before the place
// where the file was cut. The payloads before the frame have only so many bytes.
func (f mp3Frame) muteCutGranules(earlier int) {
	// The side information ends with a record for each channel of each granule. A record
	// starts with 12 bits for the length of its data, and 17 that set its level.
	side, _ := f.parts()
	recordBits, channels := 63, 2
	if f.version() == mpeg1 {
		recordBits = 59
	}
	if f.mono() {
		channels = 1
	}
	missing, granuleBits := 8*(f.borrowed()-earlier), channels*recordBits
	for granule := 8*len(side) - f.samples()/576*granuleBits; granule < 8*len(side) && missing > 0; granule += granuleBits {
		for at := granule; at < granule+granuleBits; at += recordBits {
			missing -= int(binary.BigEndian.Uint32(side[at/8:]) << (at % 8) >> 20)
			for bit := at + 12; bit < at+12+17; bit++ {
				side[bit/8] &^= 0x80 >> (bit % 8)
			}
		}
	}
}

// skipID3 passes over ID3v2 tags, and any zeros that pad them.
func skipID3(r *bufio.Reader) error {
	for tagged := false; ; tagged = true {
		header, _ := r.Peek(10)
		size := 1
		switch {
		case len(header) == 10 && string(header[:3]) == "ID3":
			size = 0
			for _, b := range header[6:] {
				size = size<<7 | int(b&0x7f)
			}
			size += 10
			if hasFooter := header[5]&0x10 != 0; hasFooter {
				size += 10
			}
		case !tagged || len(header) == 0 || header[0] != 0:
			return nil
		}
		if _, err := r.Discard(size); err != nil {
			return errors.New("the file ends inside its ID3 tag")
		}
	}
}

// startsRun reports whether data starts with so many frames in a row that it is no
// accident. Fewer will do if they end just where the data does.
func startsRun(data []byte) bool {
	const enough = 4
	for frames := 0; frames < enough; frames++ {
		size := mp3Frame(data).size()
		if size == 0 || size > len(data) {
			return frames > 1 && (len(data) == 0 || size > 0 || bytes.HasPrefix(data, []byte("TAG")))
		}
		data = data[size:]
	}
	return true
}

// seekFrames passes over whatever is not frames, and returns how many bytes that
// was, less any ID3 tags. It returns io.EOF if no frames follow.
func seekFrames(r *bufio.Reader) (junk int, err error) {
	for ; ; junk++ {
		if tag, _ := r.Peek(3); junk == 0 && string(tag) == "TAG" {
			_, _ = r.Discard(128) // If the file ends in this ID3v1 tag, the next Peek says so.
		}
		if junk == 0 {
			if err := skipID3(r); err != nil {
				return 0, err
			}
		}
		data, err := r.Peek(1 << 13)
		if err != nil && (len(data) == 0 || !errors.Is(err, io.EOF)) {
			return junk, err
		}
		if startsRun(data) {
			return junk, nil
		}
		_, _ = r.Discard(1) // What has been peeked at can be discarded.
	}
}

// readFrame returns the frame that comes next, or io.EOF if only tags are left.
func readFrame(r *bufio.Reader, rate int) (mp3Frame, error) {
	header, _ := r.Peek(4)
	if mp3Frame(header).size() == 0 {
		if junk, err := seekFrames(r); err != nil {
			return nil, err
		} else if junk > 0 {
			return nil, fmt.Errorf("the MP3 file is damaged: it has %d stray bytes between two frames", junk)
		}
		header, _ = r.Peek(4)
	}
	// If the file ends in this frame, the rest is ones, which code the faintest values.
	frame := mp3Frame(bytes.Repeat([]byte{0xff}, mp3Frame(header).size()))
	n, err := io.ReadFull(r, frame)
	side, payload := frame.parts()
	if n < len(frame)-len(payload) {
		clear(side)
	}
	switch {
	case err != nil && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, err
	case frame.rate() != rate:
		return nil, fmt.Errorf("the MP3 file goes from %d Hz to %d, as when files are joined: encode it again", rate, frame.rate())
	case frame[3]&0xd0 == 0x50:
		return nil, errors.New("the MP3 file uses intensity stereo, which its decoder gets wrong: " + exportAdvice)
	}
	return frame, nil
}
