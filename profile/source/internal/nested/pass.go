package nested

import (
	"bufio"
	"context"
	"io"
	"math"
)

// passBuffer is large because each read may be a request to an object store.
const passBuffer = 1 << 20

// FromStart begins one pass over a file. It stops with the context, even where no record ends.
func FromStart(ctx context.Context, file io.ReaderAt) io.Reader {
	return bufio.NewReaderSize(pass{ctx, io.NewSectionReader(file, 0, math.MaxInt64)}, passBuffer)
}

type pass struct {
	ctx  context.Context
	file io.Reader
}

func (p pass) Read(into []byte) (int, error) {
	if err := p.ctx.Err(); err != nil {
		return 0, err
	}
	return p.file.Read(into)
}
