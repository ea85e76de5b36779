package valueindex

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"os"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/profile/values"
)

const writeBuffer = 64 << 10

// Writer makes one file, which appears under its name only when it is whole.
type Writer struct {
	path   string
	file   *os.File
	out    *bufio.Writer
	block  []byte
	offset int64
	list   List
}

// Create starts a file that its owner alone can read.
func Create(path string, key values.Key) (*Writer, error) {
	file, err := os.OpenFile(path+TempSuffix, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	w := &Writer{path: path, file: file, out: bufio.NewWriterSize(file, writeBuffer), block: make([]byte, 0, blockBytes)}
	w.write(appendPrefix(nil, key))
	w.list.Offset = w.offset
	return w, nil
}

func (w *Writer) write(data []byte) {
	_, _ = w.out.Write(data) // the buffer keeps the error for Commit
	w.offset += int64(len(data))
}

// Append adds ascending distinct hashes to the current list.
func (w *Writer) Append(hashes []uint64) {
	for _, hash := range hashes {
		w.appendWord(hash)
	}
}

func (w *Writer) appendWord(word uint64) {
	w.list.Count++
	if w.block = binary.LittleEndian.AppendUint64(w.block, word); len(w.block) == blockHashes*wordBytes {
		w.endBlock()
	}
}

func (w *Writer) endBlock() {
	w.write(appendChecksum(w.block, w.offset))
	w.block = w.block[:0]
}

// EndList closes the current list and starts the next.
func (w *Writer) EndList() List {
	if len(w.block) > 0 {
		w.endBlock()
	}
	list := w.list
	w.list = List{Offset: w.offset}
	return list
}

// Commit writes the header and names the file.
func (w *Writer) Commit(header any) error {
	data, err := msgpack.Marshal(header)
	if err != nil {
		return err
	}
	w.write(appendChecksum(binary.LittleEndian.AppendUint64(data, uint64(len(data))), w.offset))
	if err := cmp.Or(w.out.Flush(), w.file.Close()); err != nil {
		return err
	}
	if err := os.Rename(w.file.Name(), w.path); err != nil {
		return err
	}
	w.file = nil
	return nil
}

// Discard removes the file unless it was committed.
func (w *Writer) Discard() {
	if w.file != nil {
		_ = w.file.Close()
		_ = os.Remove(w.file.Name())
	}
}
