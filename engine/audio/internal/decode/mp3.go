package decode

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/hajimehoshi/go-mp3"

	"github.com/isotick/isotick/engine/internal/mix"
)

// go-mp3 decodes the frames, but is not shown the file. It would lose a byte from
// some frames at 22.05 kHz, refuse MPEG 2.5, and make noise of tags and of the first
// frames after a cut. It is given each frame in a form that it gets right.
//
// One small fault of its own remains. In joint stereo it can put the highest band of a
// sharp attack on the wrong side, for a few milliseconds.

const (
	// decoderDelay is the number of samples by which every MP3 decoder lags.
	decoderDelay = 529
	// framesAhead is enough to see the file's end before the longest padding begins.
	framesAhead = 9
	// maxBorrowed is the size of the bit reservoir.
	maxBorrowed = 511
)

var errNoFrames = errors.New("no MP3 frames")

type mp3Decoder struct {
	file  *bufio.Reader
	rate  int
	ahead []mp3Frame // read, and not yet decoded
	ended bool       // there are no more to read

	// An encoder adds some 25 to 50 ms at each end, which would make every sound late
	// and put a gap in every loop. LAME and ffmpeg note the amounts in the first frame.
	delay, padding int64
	counted        int64 // the length that they note, with both

	decoded   int64  // samples
	reservoir []byte // the end of the payloads so far
	coded     []byte // the next frame's data, less what is in the frame before it
	rewritten bytes.Buffer
	library   *mp3.Decoder
	data      [1152 * 4]byte // It always gives 16-bit stereo.
	samples   [1152]mix.Sample
}

func decodeMP3(r *bufio.Reader) (*Decoder, error) {
	if _, err := seekFrames(r); errors.Is(err, io.EOF) {
		return nil, errNoFrames
	} else if err != nil {
		return nil, err
	}
	header, _ := r.Peek(4)
	d := &mp3Decoder{file: r, rate: mp3Frame(header).rate()}
	silent := append(mp3Frame(slices.Clone(header)), make([]byte, 64)...)
	_, payload := silent.parts()
	silent = silent[:len(silent)-len(payload)]
	if d.rate == 8000 {
		return nil, errors.New("it is an MP3 at 8 kHz, which its decoder cannot read: use 11.025 kHz or more, or " + exportAdvice)
	}
	if err := d.readAhead(); err != nil {
		return nil, err
	}
	if d.readSummary(d.ahead[0]) {
		d.ahead = d.ahead[1:]
	}
	// The library's first frame cannot borrow, so that is a silent one with no payload.
	d.ahead, d.decoded = slices.Insert(d.ahead, 0, silent), -int64(silent.samples())
	return &Decoder{rate: d.rate, read: d.read}, nil
}

// readSummary reports whether a frame describes the file, and is no part of the sound.
func (d *mp3Decoder) readSummary(frame mp3Frame) bool {
	start := frame[:min(len(frame), 42)] // the header and the longest side information
	at := max(bytes.Index(start, []byte("Xing")), bytes.Index(start, []byte("Info")))
	if at < 0 || len(frame) < at+12 {
		return bytes.Contains(start, []byte("VBRI"))
	}
	// Four flags say which fields follow. Each has 4 bytes, but the third has 100.
	tag, flags := frame[at:], frame[at+7]&0xf
	encoder := 8 + 4*bits.OnesCount8(flags) + 96*int(flags>>2&1)
	if flags&1 != 0 && len(tag) >= encoder+24 && tag[encoder] != 0 {
		amounts := int64(binary.BigEndian.Uint32(tag[encoder+20:]))
		d.delay, d.padding = amounts>>12&0xfff+decoderDelay, max(amounts&0xfff-decoderDelay, 0)
		d.counted = int64(binary.BigEndian.Uint32(tag[8:])) * int64(frame.samples())
	}
	return true
}

func (d *mp3Decoder) readAhead() error {
	for !d.ended && len(d.ahead) < framesAhead {
		frame, err := readFrame(d.file, d.rate)
		if d.ended = errors.Is(err, io.EOF); err == nil {
			d.ahead = append(d.ahead, frame)
		} else if !d.ended {
			return err
		}
	}
	return nil
}

func (d *mp3Decoder) read() ([]mix.Sample, error) {
	if err := d.readAhead(); err != nil {
		return nil, err
	}
	if len(d.ahead) == 0 {
		return nil, io.EOF
	}
	n, end := int64(d.ahead[0].samples()), int64(math.MaxInt64)
	// If the count is wrong, the file has been cut or added to, and its end is not padding.
	if d.ended && d.decoded+n*int64(len(d.ahead)) == d.counted {
		end = d.counted - d.padding
	}
	err := d.rewriteNext()
	if err == nil && d.library == nil {
		d.library, err = mp3.NewDecoder(&d.rewritten)
	}
	if err == nil {
		_, err = io.ReadFull(d.library, d.data[:4*n])
	}
	if err != nil {
		return nil, damaged("MP3", err)
	}
	for i := range n {
		d.samples[i] = mix.Sample{signedSample(d.data[4*i:][:2]), signedSample(d.data[4*i+2:][:2])}
	}
	to := min(max(end-d.decoded, 0), n)
	from := min(max(d.delay-d.decoded, 0), to)
	d.decoded += n
	return d.samples[from:to], nil
}

// rewriteNext passes the next frame to the library, enlarged, so that the size that the
// library works out for the original does not matter. The frames' data is laid out
// afresh: as much of the following frame's as will fit goes at the end of this one.
func (d *mp3Decoder) rewriteNext() error {
	large := d.ahead[0].enlarged()
	d.ahead = d.ahead[1:]
	_, room := large.parts()
	free := len(room) - len(d.coded)
	if free < 0 {
		return errors.New("its bit rate is too high for its sample rate: use a lower one, or " + exportAdvice)
	}
	copy(room, d.coded)
	if len(d.ahead) > 0 {
		next := d.ahead[0]
		d.coded = d.gather(next)
		lent := min(free, len(d.coded), 1<<next.borrowedBits()-1)
		next.setField(0, next.borrowedBits(), lent)
		copy(room[len(room)-lent:], d.coded[:lent])
		d.coded = d.coded[lent:]
	}
	d.rewritten.Write(large)
	return nil
}

// gather returns a frame's data, which starts in the reservoir, and adds its payload to that.
func (d *mp3Decoder) gather(frame mp3Frame) []byte {
	borrowed := frame.field(0, frame.borrowedBits())
	missing := max(borrowed-len(d.reservoir), 0)
	frame.muteCutGranules(missing)
	_, payload := frame.parts()
	data := slices.Concat(make([]byte, missing), d.reservoir[len(d.reservoir)+missing-borrowed:], payload)
	d.reservoir = append(d.reservoir[max(len(d.reservoir)-maxBorrowed, 0):], payload...)
	length := 0
	for _, record := range frame.records() {
		length += frame.field(record, lengthBits)
	}
	return data[:min((length+7)/8, len(data))]
}
