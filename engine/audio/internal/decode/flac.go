package decode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/mewkiz/flac"
	"github.com/mewkiz/flac/frame"
	"github.com/mewkiz/flac/meta"

	"github.com/isotick/isotick/engine/internal/mix"
)

// flacMasks are the layouts that FLAC gives to each number of channels, unless a tag names another.
var flacMasks = [...]uint32{3: 0x7, 4: 0x33, 5: 0x37, 6: 0x3f, 7: 0x70f, 8: 0x63f}

func decodeFLAC(r *bufio.Reader) (*Decoder, error) {
	stream, err := flac.Parse(r) // It leaves r, which has its own buffer, at the first frame.
	if err != nil {
		return nil, damaged("FLAC", err)
	}
	info, found := stream.Info, tags{}
	if info.BitsPerSample > 24 {
		return nil, fmt.Errorf("the FLAC file has %d-bit samples: export it with 16 or 24", info.BitsPerSample)
	}
	for _, block := range stream.Blocks {
		if comment, ok := block.Body.(*meta.VorbisComment); ok {
			for _, tag := range comment.Tags {
				found[strings.ToUpper(tag[0])] = tag[1]
			}
		}
	}
	mask := flacMasks[info.NChannels]
	if named, err := strconv.ParseUint(found["WAVEFORMATEXTENSIBLE_CHANNEL_MASK"], 0, 32); err == nil {
		mask = uint32(named)
	}
	speakers, err := speakersOf(int(info.NChannels), mask)
	if err != nil {
		return nil, err
	}
	var decoded uint64
	samples, scale := make([]mix.Sample, math.MaxUint16), 2/float32(int(1)<<info.BitsPerSample)
	return &Decoder{rate: int(info.SampleRate), loop: found.loop(), read: func() ([]mix.Sample, error) {
		counted := info.NSamples > 0 // A file that was written to a pipe does not know its length.
		if counted && decoded >= info.NSamples {
			return nil, io.EOF // What follows is a tag, if anything.
		}
		frame, err := readFLACFrame(r)
		switch {
		case errors.Is(err, io.EOF) && !counted:
			return nil, io.EOF
		case err != nil:
			return nil, damaged("FLAC", err)
		case len(frame.Subframes) != len(speakers) || frame.BitsPerSample != info.BitsPerSample:
			return nil, errors.New("the FLAC file's frames do not agree with its header: encode it again")
		}
		out := samples[:frame.BlockSize]
		speakers.mixDown(out, func(i, channel int) float32 { return float32(frame.Subframes[channel].Samples[i]) * scale })
		decoded += uint64(len(out))
		return out, nil
	}}, nil
}

// readFLACFrame decodes the next frame. The library writes to the standard log for each
// one whose header says 24 or 176.4 kHz, so it is given those with no rate. That spoils
// their checksums, and the one that covers the whole frame is checked here instead.
func readFLACFrame(r *bufio.Reader) (*frame.Frame, error) {
	const rateBits, at24kHz, at176kHz = 0xf, 7, 2
	start, _ := r.Peek(3)
	if len(start) < 3 || start[2]&rateBits != at24kHz && start[2]&rateBits != at176kHz {
		return frame.Parse(r)
	}
	var original bytes.Buffer
	_, _ = io.CopyN(&original, r, 3) // What has been peeked at can be read.
	changed := bytes.Clone(original.Bytes())
	changed[2] &^= rateBits
	f, _ := frame.New(io.MultiReader(bytes.NewReader(changed), io.TeeReader(r, &original)))
	if err := f.Parse(); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, io.ErrUnexpectedEOF
	}
	var crc uint16 // It comes to 0 over a frame that ends with the right one.
	for _, b := range original.Bytes() {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*0x8005
		}
	}
	if crc != 0 {
		return nil, errors.New("a frame's checksum is wrong")
	}
	return f, nil
}
