package files

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"aurum/profile/filetype"
)

var errRatio = fmt.Errorf("it unpacks to more than %d times its size, which is the limit; unpack it to have it read", MaxRatio)

// codec is a compression around one file.
type codec func(packed *bufio.Reader) (io.ReadCloser, error)

var codecs = map[filetype.Type]codec{filetype.Gzip: openGzip, filetype.Zstd: openZstd, filetype.Bzip2: openBzip2}

// splitCodec returns a name without its compression's ending, and that compression, which is nil if there is none.
func splitCodec(name string) (string, codec) {
	plain, compression := filetype.CutCompression(name)
	return plain, codecs[compression]
}

func openBzip2(packed *bufio.Reader) (io.ReadCloser, error) {
	return io.NopCloser(bzip2.NewReader(packed)), nil
}

func openGzip(packed *bufio.Reader) (io.ReadCloser, error) {
	if start, _ := packed.Peek(2); !bytes.Equal(start, []byte{0x1f, 0x8b}) {
		return nil, errors.New("it is not gzip; if it was unpacked already, drop the ending from its name")
	}
	return gzip.NewReader(packed)
}

func openZstd(packed *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxWindowBytes))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func tooDense(unpacked, packed uint64) bool {
	return unpacked > FreeUnpackedBytes && unpacked/MaxRatio > packed
}

// unpacker decompresses a file within MaxRatio.
type unpacker struct {
	io.ReadCloser
	packed   *counter
	stored   int64 // its size in the store; less than packed.bytes if a zip archive compresses it again
	unpacked int64
}

func newUnpacker(file *File, open codec) (*unpacker, error) {
	u := &unpacker{packed: &counter{Reader: file}, stored: file.Size}
	if file.inOrder {
		u.stored = file.stored
	}
	var err error
	if u.ReadCloser, err = open(bufio.NewReaderSize(u.packed, 32<<10)); err != nil {
		return nil, u.explain(err)
	}
	return u, nil
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.ReadCloser.Read(p)
	u.unpacked += int64(n)
	if tooDense(uint64(u.unpacked), uint64(min(u.packed.bytes, u.stored))) {
		return 0, errRatio
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = u.explain(err)
	}
	return n, err
}

func (u *unpacker) explain(err error) error {
	switch {
	case u.packed.err != nil:
		return u.packed.err
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("unpacking it needs a window of more than %d MiB; pack it with a smaller --long", MaxWindowBytes>>20)
	}
	return damaged(err)
}

// damaged does not wrap err, or a reader might take its io.EOF for the normal end of the file.
func damaged(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("it cannot be unpacked: it is cut short, or still being written")
	}
	return errors.New("it cannot be unpacked: " + err.Error())
}

// counter notes how much was read, and any failure.
type counter struct {
	io.Reader
	bytes int64
	err   error
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		c.err = err
	}
	return n, err
}
