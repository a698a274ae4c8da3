package tape

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

const sampleSteps = 20

// sampleStream returns the header and records of a short recording.
func sampleStream(t testing.TB) []byte {
	var file bytes.Buffer
	w := NewWriter(Header{Game: "game", Build: "build", Seed: 7, StepRate: timing.Hz(60)})
	w.Release(&file)
	g, in := new(gate.Gate), new(gate.Input)
	g.Step.Contents().Bindings = &gate.Bindings{Text: []byte("action jump = Space")}
	g.Open(false)
	for i := range sampleSteps {
		g.Feed(platform.Event{Kind: platform.EventControl, Control: platform.PadLeftTrigger, Value: float32(i%5) / 4})
		g.Feed(platform.Event{Kind: platform.EventText, Rune: 'x'})
		g.Step.Contents().Messages.Add("name", []byte("data"))
		g.Step.Take(in)
		hashes := sim.Hashes{Names: slices.Repeat([]string{"system"}, 1+i/2), Sums: slices.Repeat([]uint64{uint64(i / 3)}, 1+i/2)}
		for serial := range hashes.Names {
			hashes.Serials = append(hashes.Serials, uint64(serial+i/4))
		}
		if err := errors.Join(w.Step(in), w.Hashes(hashes)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(&End{Ticks: sampleSteps - 1}); err != nil {
		t.Fatal(err)
	}
	chunks := chunkReader{r: &file}
	if _, err := chunks.open(); err != nil {
		t.Fatal(err)
	}
	var stream []byte
	for payload, err := chunks.next(); err == nil; payload, err = chunks.next() {
		stream = append(stream, payload...)
	}
	return stream
}

const sampleChunk = 50

// seal makes a file of a stream, in small chunks.
func seal(stream []byte) []byte {
	var file bytes.Buffer
	w := chunkWriter{w: &file}
	for part := range slices.Chunk(stream, sampleChunk) {
		_, _ = w.Write(part) // a buffer cannot fail
	}
	return file.Bytes()
}

// readAll returns the reader, if there is one, and any error but the end of the file.
func readAll(file io.Reader) (*Reader, error) {
	r, err := NewReader(file)
	for in := new(gate.Input); err == nil; {
		if err = r.Step(in); err == nil {
			r.Hashes()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return r, err
}

func TestEveryChangedByteIsNoticed(t *testing.T) {
	file := seal(sampleStream(t))
	if r, err := readAll(iotest.OneByteReader(bytes.NewReader(file))); err != nil || r.Steps != sampleSteps || r.End == nil {
		t.Fatalf("the intact file gives %v", err)
	}
	for i := range file {
		damaged := bytes.Clone(file)
		damaged[i] ^= 1 << (i % 8)
		if _, err := readAll(bytes.NewReader(damaged)); !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrForeign) && !errors.Is(err, ErrNewer) {
			t.Fatalf("changing byte %d gives %v", i, err)
		}
	}
}

func TestAFileCutAnywherePlaysItsWholeChunks(t *testing.T) {
	file := seal(sampleStream(t))
	var steps uint64
	for n := range len(file) {
		r, err := readAll(bytes.NewReader(file[:n]))
		if n < len(signature)+4+chunkHead+sampleChunk+chunkTail {
			if err == nil {
				t.Fatalf("%d bytes, with no header, give no error", n)
			}
			continue
		}
		if err != nil || r.End != nil || r.Steps < steps {
			t.Fatalf("%d bytes give %v, or an end, or fewer steps than %d", n, err, steps)
		}
		steps = r.Steps
	}
	if steps < sampleSteps-2 {
		t.Errorf("without its last byte the file has only %d steps", steps)
	}
}

func TestGoingBackForgetsAStepThatWasCutShort(t *testing.T) {
	header := []byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 60, 1, 0}
	r, err := NewReader(bytes.NewReader(seal(append(header, byte(tagStep), byte(tagStep), byte(tagJobEnd), 1, 0, 0))))
	if err != nil {
		t.Fatal(err)
	}
	var in gate.Input
	first := r.Step(&in)
	last, err := r.Length()
	if err := errors.Join(first, err, r.Step(&in)); err != nil || last != 1 || len(in.Ended) > 0 {
		t.Errorf("the last tick is %d, the jobs that end in it are %v, and the error is %v", last, in.Ended, err)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	stream := sampleStream(t)
	file := seal(stream)
	const start, chunk = len(signature) + 4, chunkHead + sampleChunk + chunkTail
	header := stream[:bytes.IndexByte(stream[20:], byte(tagBindings))+20]
	huge := binary.LittleEndian.AppendUint32(nil, 1<<31)
	for want, bad := range map[string][]byte{
		"is empty":            nil,
		"make one with":       []byte("cpu_ns,steps\n1,2\n3,4\n"),
		"as if it were text":  bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")),
		"version 4":           slices.Concat(file[:start-4], []byte{4, 0, 0, 0}, file[start:]),
		"fails its checksum":  slices.Concat(file[:start+chunk], file[start+2*chunk:]),
		"over the limit":      slices.Concat(file[:start], huge, binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(huge))),
		"more after its end":  seal(append(bytes.Clone(stream), byte(tagStep))),
		"step rate is 0/0":    seal(make([]byte, 13)),
		"unexpected tag 200":  seal(slices.Concat(header, []byte{200})),
		"unknown control 150": seal(slices.Concat(header, []byte{byte(tagControl), 150, 1})),
		"over its limit":      seal(binary.AppendUvarint(slices.Concat(header, []byte{byte(tagBindings)}), 1<<40)),
		"too much text":       seal(slices.Concat(header, bytes.Repeat([]byte{byte(tagText), 'x'}, gate.MaxText+1))),
		"too many messages":   seal(slices.Concat(header, bytes.Repeat([]byte{byte(tagMessage), 0, 0}, gate.MaxMessageBytes/4))),
		"claims 99 ticks":     seal(slices.Concat(header, []byte{byte(tagStep), byte(tagEnd), 99}, make([]byte, 8))),
	} {
		if _, err := readAll(bytes.NewReader(bad)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
	if _, err := readAll(io.MultiReader(bytes.NewReader(file[:200]), iotest.ErrReader(io.ErrClosedPipe))); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed read gives %v", err)
	}
}

// FuzzRecords gets past the checksums, which a fuzzer alone never would.
func FuzzRecords(f *testing.F) {
	f.Add(sampleStream(f))
	f.Fuzz(func(t *testing.T, stream []byte) {
		r, err := readAll(bytes.NewReader(seal(stream)))
		if err != nil && !errors.Is(err, ErrDamaged) && len(stream) > 0 {
			t.Errorf("the error is %v", err)
		}
		if r != nil && r.Steps > uint64(len(stream)) {
			t.Errorf("%d bytes hold %d steps", len(stream), r.Steps)
		}
	})
}
