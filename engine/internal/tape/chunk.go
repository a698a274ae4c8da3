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
	r       io.Reader
	version uint32
	offset  int64 // in the file, of the next chunk
	sum     uint32
	buffer  []byte
	current chunkPlace
	rest    []byte // of the current payload
}

// A chunkPlace is where a chunk starts, with the checksum of all before it.
type chunkPlace struct {
	offset int64
	sum    uint32
}

func (c *chunkReader) open() error {
	head := make([]byte, len(signature)+4)
	switch n, err := io.ReadFull(c.r, head); {
	case err != nil && !ended(err):
		return err
	case n == 0:
		return fmt.Errorf("%w: the file is empty", ErrForeign)
	case bytes.Contains(head, []byte("isotick")) && head[0] > 127 && n == len(head) && !bytes.HasPrefix(head, []byte(signature)):
		return fmt.Errorf("%w: it was converted as if it were text; copy it again as binary", ErrDamaged)
	case !bytes.HasPrefix(head, []byte(signature)):
		return fmt.Errorf("%w: make one with -record", ErrForeign)
	case n < len(head):
		return errNoHeader
	}
	c.version = binary.LittleEndian.Uint32(head[len(signature):])
	switch {
	case c.version == 0:
		return fmt.Errorf("%w: its format version is 0", ErrDamaged)
	case c.version > Version:
		return fmt.Errorf("%w: its format is version %d, and this build reads up to %d", ErrNewer, c.version, Version)
	}
	c.offset = int64(len(head))
	return nil
}

var errNoHeader = fmt.Errorf("%w: it ends within its header", ErrDamaged)

func ended(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

func (c *chunkReader) next() error {
	head, err := c.read(chunkHead)
	if err != nil {
		return err
	}
	length := binary.LittleEndian.Uint32(head)
	if crc32.ChecksumIEEE(head[:4]) != binary.LittleEndian.Uint32(head[4:]) {
		return fmt.Errorf("%w: the chunk at byte %d has a bad length", ErrDamaged, c.offset)
	}
	if length > maxChunk {
		return fmt.Errorf("%w: the chunk at byte %d claims %d bytes, over the limit of %d", ErrDamaged, c.offset, length, maxChunk)
	}
	body, err := c.read(int(length) + chunkTail)
	if err != nil {
		return err
	}
	c.current = chunkPlace{c.offset, c.sum}
	c.sum = crc32.Update(c.sum, crc32.IEEETable, body[:length])
	if c.sum != binary.LittleEndian.Uint32(body[length:]) {
		return fmt.Errorf("%w: the chunk at byte %d fails its checksum", ErrDamaged, c.offset)
	}
	c.rest = body[:length]
	c.offset += int64(chunkHead + len(body))
	return nil
}

func (c *chunkReader) read(n int) ([]byte, error) {
	c.buffer = slices.Grow(c.buffer[:0], n)[:n]
	_, err := io.ReadFull(c.r, c.buffer)
	if ended(err) {
		err = io.EOF
	}
	return c.buffer, err
}
