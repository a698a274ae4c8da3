package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/pion/opus"
	"github.com/pion/opus/pkg/oggreader"

	"github.com/isotick/isotick/engine/internal/mix"
)

const (
	opusRate = 48000
	// longestPacket is 120 ms.
	longestPacket = opusRate * 120 / 1000
)

func decodeOpus(r io.Reader) (*Decoder, error) {
	ogg, header, err := oggreader.NewWith(r)
	if err != nil {
		return nil, damaged("Opus", err)
	}
	if header.Channels > 2 || ogg.ChannelMapping().StreamCount > 1 {
		return nil, fmt.Errorf("the Opus file has %d separate channels: export it as mono or stereo", header.Channels)
	}
	comments, _, err := ogg.ParseNextPacket()
	if err != nil {
		return nil, damaged("Opus", err)
	}
	decoder, err := opus.NewDecoderWithOutput(opusRate, 2)
	if err != nil {
		return nil, err
	}
	gain := float32(math.Pow(10, float64(int16(header.OutputGain))/256/20)) // from 256ths of a decibel
	values, samples := make([]float32, 2*longestPacket), make([]mix.Sample, longestPacket)
	// Each page of an Ogg file gives the position of its end. The position of the
	// start is not 0 in a file that was cut from a longer one.
	var decoded, start, firstPageEnd int64
	return &Decoder{rate: opusRate, loop: opusTags(comments).loop(), read: func() ([]mix.Sample, error) {
		packet, page, err := ogg.ParseNextPacket()
		if errors.Is(err, io.EOF) {
			return nil, io.EOF
		} else if err != nil {
			return nil, damaged("Opus", err)
		}
		if bytes.HasPrefix(packet, []byte("OpusHead")) {
			return nil, errors.New("the Opus file is several files joined together: encode it again")
		}
		n, err := decoder.DecodeToFloat32(packet, values)
		if err != nil {
			return nil, damaged("Opus", err)
		}
		for i := range n {
			samples[i] = mix.Sample{values[2*i] * gain, values[2*i+1] * gain}
		}
		pageEnd := int64(page.GranulePosition)
		if decoded == 0 {
			firstPageEnd = pageEnd
		}
		if pageEnd == firstPageEnd {
			start = max(pageEnd-decoded-int64(n), 0)
		}
		// The encoder's delay is cut from the beginning, and its padding from the last page.
		to := min(max(pageEnd-start-decoded, 0), int64(n))
		from := min(max(int64(header.PreSkip)-decoded, 0), to)
		decoded += int64(n)
		return samples[from:to], nil
	}}, nil
}

// opusTags reads the packet that follows an Opus file's header.
func opusTags(packet []byte) tags {
	found, rest := tags{}, bytes.TrimPrefix(packet, []byte("OpusTags"))
	for first := true; len(rest) >= 4 && uint64(little.Uint32(rest)) <= uint64(len(rest)-4); first = false {
		end := 4 + int(little.Uint32(rest))
		name, value, _ := strings.Cut(string(rest[4:end]), "=")
		found[strings.ToUpper(name)] = value
		if first { // The encoder's name is followed by the number of tags.
			end = min(end+4, len(rest))
		}
		rest = rest[end:]
	}
	return found
}
