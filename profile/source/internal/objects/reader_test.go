package objects

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

func TestReaderAgreesWithMemory(t *testing.T) {
	content, requests := make([]byte, 70*blockBytes+123), 0
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	fetch := func(into []byte, offset int64) error {
		requests++
		copy(into, content[offset:offset+int64(len(into))])
		return nil
	}
	size := int64(len(content))
	if err := iotest.TestReader(newReader(1000, fetch), content[:1000]); err != nil {
		t.Fatal(err)
	}
	for _, inOrder := range []io.Reader{newReader(size, fetch), io.NewSectionReader(newReader(size, fetch), 0, size)} {
		requests = 0
		if got, err := io.ReadAll(inOrder); err != nil || !bytes.Equal(got, content) || requests > 8 {
			t.Errorf("%T: %d bytes in %d requests, error %v", inOrder, len(got), requests, err)
		}
	}
	remote, random := newReader(size, fetch), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		got, offset := make([]byte, 1+random.IntN(3*blockBytes)), random.Int64N(size)
		want := content[offset:min(size, offset+int64(len(got)))]
		if n, err := remote.ReadAt(got, offset); !bytes.Equal(got[:n], want) || (err != nil) != (n < len(got)) {
			t.Fatalf("%d bytes at %d: read %d, error %v", len(got), offset, n, err)
		}
	}
}
