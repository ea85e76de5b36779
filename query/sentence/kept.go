package sentence

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"
)

// batchTexts is how many texts are embedded at once.
const batchTexts = 8

// Vectors keeps a model's vectors of the texts of a catalog, by their hashes. It is safe for concurrent use.
type Vectors struct {
	*Model
	mutex   sync.RWMutex
	kept    map[uint64]Vector
	version atomic.Uint64
}

// NewVectors starts from what Bytes gave. It ignores another model's, as they can be computed again.
func NewVectors(model *Model, stored []byte) *Vectors {
	v := &Vectors{Model: model, kept: map[uint64]Vector{}}
	stored, same := bytes.CutPrefix(stored, binary.LittleEndian.AppendUint64(nil, model.Digest))
	for size := 8 + 4*model.encoder.width; same && len(stored) >= size; stored = stored[size:] {
		vector := make([]float32, model.encoder.width)
		_, _ = binary.Decode(stored[8:], binary.LittleEndian, vector) // the size was checked
		v.kept[binary.LittleEndian.Uint64(stored)] = vector
	}
	return v
}

// Bytes returns all the vectors, to be stored.
func (v *Vectors) Bytes() []byte {
	v.mutex.RLock()
	defer v.mutex.RUnlock()
	data := binary.LittleEndian.AppendUint64(make([]byte, 0, 8+len(v.kept)*(8+4*v.encoder.width)), v.Digest)
	for hash, vector := range v.kept {
		data, _ = binary.Append(binary.LittleEndian.AppendUint64(data, hash), binary.LittleEndian, []float32(vector)) // floats always encode
	}
	return data
}

// Version grows whenever a vector comes or goes.
func (v *Vectors) Version() uint64 { return v.version.Load() }

// Of returns a text's vector, or nil if none is kept.
func (v *Vectors) Of(text string) Vector {
	v.mutex.RLock()
	defer v.mutex.RUnlock()
	return v.kept[xxh3.HashString(text)]
}

// Keep drops the vectors of all other texts, and returns those of the texts that have none yet, each once.
func (v *Vectors) Keep(texts []string) (lacking []string) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	wanted := make(map[uint64]bool, len(texts))
	for _, text := range texts {
		hash := xxh3.HashString(text)
		if !wanted[hash] && v.kept[hash] == nil {
			lacking = append(lacking, text)
		}
		wanted[hash] = true
	}
	for hash := range v.kept {
		if !wanted[hash] {
			delete(v.kept, hash)
			v.version.Add(1)
		}
	}
	return lacking
}

// Add computes and keeps the vectors of texts on so many cores. It tells done of each few.
func (v *Vectors) Add(ctx context.Context, texts []string, cores int, done func(texts int)) error {
	var work errgroup.Group
	work.SetLimit(cores)
	for batch := range slices.Chunk(texts, batchTexts) {
		if ctx.Err() != nil {
			break
		}
		work.Go(func() error {
			vectors := v.Embed(batch...)
			v.mutex.Lock()
			defer v.mutex.Unlock()
			for i, text := range batch {
				v.kept[xxh3.HashString(text)] = vectors[i]
			}
			v.version.Add(1)
			done(len(batch))
			return nil
		})
	}
	_ = work.Wait() // no batch fails
	return ctx.Err()
}
