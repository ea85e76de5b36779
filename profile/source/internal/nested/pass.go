package nested

import (
	"bufio"
	"context"
	"io"
	"math"

	"aurum/profile/source/files"
)

// passBuffer is large because each read may be a request to an object store.
const passBuffer = 1 << 20

// FromStart begins one pass over a file. It stops with the context, even where no record ends.
func FromStart(ctx context.Context, file io.ReaderAt) io.Reader {
	return bufio.NewReaderSize(files.Cancellable(ctx, io.NewSectionReader(file, 0, math.MaxInt64)), passBuffer)
}
