package tape

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
)

// A chunk is its payload's length, a checksum of that length, the payload, and
// a checksum of every payload so far. The first checksum tells a damaged length
// from a file that was cut short; the second catches chunks lost or reordered.
const (
	chunkHead = 8
	chunkTail = 4
)

// chunkWriter writes the signature, and then each Write as whole chunks.
type chunkWriter struct {
	w       io.Writer
	started bool
	sum     uint32
	buffer  []byte
}

func (c *chunkWriter) Write(p []byte) (int, error) {
	b := c.buffer[:0]
	if !c.started {
		b, c.started = binary.LittleEndian.AppendUint32(append(b, signature...), Version), true
	}
	for payload := range slices.Chunk(p, maxChunk) {
		b = binary.LittleEndian.AppendUint32(b, uint32(len(payload)))
		b = binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b[len(b)-4:]))
		c.sum = crc32.Update(c.sum, crc32.IEEETable, payload)
		b = binary.LittleEndian.AppendUint32(append(b, payload...), c.sum)
	}
	c.buffer = b
	if _, err := c.w.Write(b); err != nil {
		return 0, err
	}
	return len(p), nil
}

// chunkReader yields the payloads of verified chunks. It gives io.EOF where the
// file ends, even within a chunk.
type chunkReader struct {
	r io.Reader
	// current is the chunk that was last read, and following the next.
	current, following chunkPlace
	buffer             []byte
}

// A chunkPlace is where a chunk starts, with the checksum of all before it.
type chunkPlace struct {
	offset int64
	sum    uint32
}

// open reads what comes before the chunks, and returns the format's version.
func (c *chunkReader) open() (version uint32, err error) {
	c.buffer = make([]byte, maxChunk+chunkTail) // It holds any chunk, so that no step has to allocate.
	head := c.buffer[:len(signature)+4]
	n, err := io.ReadFull(c.r, head)
	version, c.following.offset = binary.LittleEndian.Uint32(head[len(signature):]), int64(n)
	switch signed := bytes.HasPrefix(head, []byte(signature)); {
	case err != nil && !ended(err):
		return 0, err
	case n == 0:
		return 0, fmt.Errorf("%w: the file is empty", ErrForeign)
	case !signed && bytes.Contains(head, []byte("isotick")) && head[0] > 127 && n == len(head):
		return 0, fmt.Errorf("%w: it was converted as if it were text; copy it again as binary", ErrDamaged)
	case !signed:
		return 0, fmt.Errorf("%w: make one with -record", ErrForeign)
	case n < len(head):
		return 0, errNoHeader
	case version == 0:
		return 0, fmt.Errorf("%w: its format version is 0", ErrDamaged)
	case version > Version:
		return 0, fmt.Errorf("%w: its format is version %d, and this build reads up to %d", ErrNewer, version, Version)
	}
	return version, nil
}

var errNoHeader = fmt.Errorf("%w: it ends within its header", ErrDamaged)

func ended(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// next returns the next payload, which is valid until the next call.
func (c *chunkReader) next() ([]byte, error) {
	head, err := c.read(chunkHead)
	if err != nil {
		return nil, err
	}
	at, length := c.following, binary.LittleEndian.Uint32(head)
	if crc32.ChecksumIEEE(head[:4]) != binary.LittleEndian.Uint32(head[4:]) {
		return nil, fmt.Errorf("%w: the chunk at byte %d has a bad length", ErrDamaged, at.offset)
	}
	if length > maxChunk {
		return nil, fmt.Errorf("%w: the chunk at byte %d claims %d bytes, over the limit of %d", ErrDamaged, at.offset, length, maxChunk)
	}
	body, err := c.read(int(length) + chunkTail)
	if err != nil {
		return nil, err
	}
	sum := crc32.Update(at.sum, crc32.IEEETable, body[:length])
	if sum != binary.LittleEndian.Uint32(body[length:]) {
		return nil, fmt.Errorf("%w: the chunk at byte %d fails its checksum", ErrDamaged, at.offset)
	}
	c.current, c.following = at, chunkPlace{at.offset + int64(chunkHead+len(body)), sum}
	return body[:length], nil
}

func (c *chunkReader) read(n int) ([]byte, error) {
	_, err := io.ReadFull(c.r, c.buffer[:n])
	if ended(err) {
		err = io.EOF
	}
	return c.buffer[:n], err
}
