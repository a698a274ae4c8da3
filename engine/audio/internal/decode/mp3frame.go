package decode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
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

func (f mp3Frame) channels() int {
	if f[3]>>6 == 3 {
		return 1
	}
	return 2
}

func (f mp3Frame) rate() int {
	return [4]int{44100, 48000, 32000}[f[2]>>2&3] * [4]int{mpeg1: 4, mpeg2: 2, mpeg25: 1}[f.version()] / 4
}

// granules returns how many parts of 576 samples the frame has.
func (f mp3Frame) granules() int {
	if f.version() == mpeg1 {
		return 2
	}
	return 1
}

func (f mp3Frame) samples() int { return 576 * f.granules() }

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
	start, length := 6-2*int(f[1]&1), [...]int{1: 9, 2: 17, 4: 32}[f.granules()*f.channels()]
	return f[start : start+length], f[start+length:]
}

// field returns a number from the side information, given its place and length in bits.
func (f mp3Frame) field(at, bits int) (value int) {
	side, _ := f.parts()
	for bit := at; bit < at+bits; bit++ {
		value = value<<1 | int(side[bit/8]>>(7-bit%8)&1)
	}
	return value
}

func (f mp3Frame) setField(at, bits, value int) {
	side, _ := f.parts()
	for bit := at + bits - 1; bit >= at; bit, value = bit-1, value>>1 {
		side[bit/8] = side[bit/8]&^(0x80>>(bit%8)) | byte(value&1)<<(7-bit%8)
	}
}

// borrowedBits is the length of the first field, which says how many bytes of the frame's
// data lie at the end of earlier frames' payloads. Those are known as the bit reservoir.
func (f mp3Frame) borrowedBits() int { return 7 + f.granules() }

// A record starts with the length of its data, and then two fields that set its level.
const lengthBits, levelBits = 12, 17

// records returns the places of the records that end the side information: one for
// each channel of each granule.
func (f mp3Frame) records() (places []int) {
	side, _ := f.parts()
	bits := 63
	if f.version() == mpeg1 {
		bits = 59
	}
	for left := f.granules() * f.channels(); left > 0; left-- {
		places = append(places, 8*len(side)-left*bits)
	}
	return places
}

// muteCutGranules silences each granule whose data lay in the bytes that are missing
// from the frame's start, because the file was cut there.
func (f mp3Frame) muteCutGranules(missing int) {
	missingBits := 8 * missing
	for granule := range slices.Chunk(f.records(), f.channels()) {
		if missingBits <= 0 {
			return
		}
		for _, record := range granule {
			missingBits -= f.field(record, lengthBits)
			f.setField(record+lengthBits, levelBits, 0)
		}
	}
}

// enlarged returns the largest frame that the library decodes in the same way, with an empty payload.
func (f mp3Frame) enlarged() mp3Frame {
	const noChecksum, highestBitRate, padded, at16kHz = 1, 14 << 4, 1 << 1, 2 << 2
	const blockTypeAt, shortBlocks = 38, 0b110 // in a record of MPEG-2
	isShort := func(record int) bool { return f.field(record+blockTypeAt, 3) == shortBlocks }
	large := mp3Frame{0xff, f[1] | noChecksum, f[2]&0x0c | highestBitRate, f[3] &^ 3}
	switch {
	case f.version() == mpeg1:
		large[2] |= padded
	case f.version() == mpeg25, f.rate() == 22050 && !slices.ContainsFunc(f.records(), isShort):
		// 11.025 and 12 kHz are coded just as 16 kHz is, whose frames are longer. So is
		// 22.05 kHz, but for the short blocks of a sharp attack.
		large[1], large[2] = large[1]|mpeg2<<3, highestBitRate|at16kHz
	}
	side, _ := f.parts()
	return slices.Concat(large, side, make([]byte, large.size()-len(large)-len(side)))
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
