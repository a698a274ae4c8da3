package decode

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/isotick/isotick/engine/internal/mix"
)

// speakers has, for each channel of a file, how much of it goes to the left and to the right.
type speakers []mix.Sample

const halfPower = 1 / math.Sqrt2

// surround is in the order of the bits in a WAV's channel mask: front left and right,
// center, subwoofer, back left and right, left and right of center, back center, and
// side left and right. The gains are the usual ones for a mix down to stereo.
var surround = speakers{
	{1, 0}, {0, 1}, {halfPower, halfPower}, {0, 0}, {halfPower, 0}, {0, halfPower},
	{1, 0}, {0, 1}, {0.5, 0.5}, {halfPower, 0}, {0, halfPower},
}

// usualMasks are the layouts that a number of channels has if a file names none: 5.1 and 7.1.
var usualMasks = map[int]uint32{2: 0x3, 6: 0x3f, 8: 0x63f}

// speakersOf returns the layout of a file's channels. The mask is 0 if the file gives none.
func speakersOf(channels int, mask uint32) (list speakers, err error) {
	if channels == 1 {
		return speakers{{1, 1}}, nil
	}
	if channels == 2 || mask == 0 {
		mask = usualMasks[channels]
	}
	if mask == 0 || bits.OnesCount32(mask) != channels || mask>>len(surround) != 0 {
		return nil, fmt.Errorf("it has %d channels, in a layout that is not known: export it as mono or stereo", channels)
	}
	for ; mask != 0; mask &= mask - 1 {
		list = append(list, surround[bits.TrailingZeros32(mask)])
	}
	return list, nil
}

// mixDown fills out with stereo samples, given the value of each channel in each.
func (list speakers) mixDown(out []mix.Sample, value func(i, channel int) float32) {
	for i := range out {
		var sum mix.Sample
		for channel, gain := range list {
			x := value(i, channel)
			sum = mix.Sample{sum[0] + x*gain[0], sum[1] + x*gain[1]}
		}
		out[i] = sum
	}
}
