package parquet

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"aurum/profile/source"
	"aurum/profile/source/internal/spell"
)

// texts is the values of a page or a dictionary, each spelled once.
type texts struct {
	data    []byte
	bounds  []uint32
	longest int
}

func (t *texts) reset()          { *t = texts{data: t.data[:0], bounds: append(t.bounds[:0], 0)} }
func (t *texts) len() int        { return len(t.bounds) - 1 }
func (t *texts) bytes() int      { return cap(t.data) + 4*cap(t.bounds) }
func (t *texts) at(i int) []byte { return t.data[t.bounds[i]:t.bounds[i+1]] }

// keepRun copies the values from first on into a batch in one piece, and places them in spans.
func (t *texts) keepRun(batch *source.Batch, spans []source.Span, first int) {
	bounds := t.bounds[first : first+len(spans)+1]
	shift := batch.Keep(t.data[bounds[0]:bounds[len(spans)]]).Start - bounds[0]
	for i := range spans {
		spans[i] = source.Span{Start: bounds[i] + shift, End: bounds[i+1] + shift}
	}
}

// keepChosen is keepRun for values of a dictionary. One with fewer values than the run is copied whole, and shared.
func (t *texts) keepChosen(batch *source.Batch, spans []source.Span, indexes []int32) {
	// Finding all places first lets the processor wait for many cache misses at once.
	for i, index := range indexes[:len(spans)] {
		spans[i] = source.Span{Start: t.bounds[index], End: t.bounds[index+1]}
	}
	if t.len() < len(spans) {
		shift := batch.Keep(t.data).Start
		for i, span := range spans {
			spans[i] = source.Span{Start: span.Start + shift, End: span.End + shift}
		}
		return
	}
	for i, span := range spans {
		spans[i] = batch.Keep(t.data[span.Start:span.End])
	}
}

func (t *texts) add(leaf *node, raw []byte) error {
	start := len(t.data)
	switch kind := &leaf.kind; {
	case kind.longest > 0 && len(raw) > kind.longest:
		return fmt.Errorf("a decimal is longer than %d bytes", kind.longest)
	case kind.spell != nil:
		t.data = kind.spell(t.data, raw)
	case kind.hint == source.HintBinary || utf8.Valid(raw):
		t.data = append(t.data, raw...)
	default:
		t.data = append(t.data, spell.Repaired(raw)...)
		leaf.repaired.Store(true)
	}
	if len(t.data) > MaxPageBytes {
		return errLargePage
	}
	t.bounds, t.longest = append(t.bounds, uint32(len(t.data))), max(t.longest, len(t.data)-start)
	return nil
}

// values decodes and spells the values of a page that uses no dictionary.
func (d *decoder) values(out *texts, leaf *node, encoding format.Encoding, src []byte, count int) error {
	out.reset()
	// Room for the usual page, but never more than its stored size justifies.
	out.data, out.bounds = slices.Grow(out.data, len(src)), slices.Grow(out.bounds, min(count, len(src)))
	physical := leaf.Type.V
	switch {
	case count == 0:
		return nil
	case physical == format.Boolean && (encoding == format.Plain || encoding == format.RLE):
		return d.booleans(out, leaf, encoding, src, count)
	case encoding == format.Plain && physical == format.ByteArray:
		return prefixedValues(out, leaf, src, count)
	case encoding == format.Plain:
		return fixedValues(out, leaf, src, count)
	case encoding == format.ByteStreamSplit && physical != format.ByteArray:
		return d.splitValues(out, leaf, src, count)
	case encoding == format.DeltaBinaryPacked && (physical == format.Int32 || physical == format.Int64):
		return d.deltaIntegers(out, leaf, src, count)
	case encoding == format.DeltaLengthByteArray || encoding == format.DeltaByteArray:
		return d.deltaBytes(out, leaf, encoding == format.DeltaByteArray, src, count)
	}
	return fmt.Errorf("encoding number %d is not supported for %s", encoding, physical)
}

func (d *decoder) booleans(out *texts, leaf *node, encoding format.Encoding, src []byte, count int) (err error) {
	if encoding == format.RLE {
		encoded, _, _ := cutPrefixed(src)
		d.small, err = d.rleHybrid(d.small, encoded, 1, count)
	} else if d.small = sized(d.small, count); !unpack(d, d.small, src, 1) {
		err = errValues
	}
	d.assembled = sized(d.assembled, 1)
	for i := 0; i < count && err == nil; i++ {
		d.assembled[0] = byte(d.small[i])
		err = out.add(leaf, d.assembled)
	}
	return err
}

func prefixedValues(out *texts, leaf *node, src []byte, count int) (err error) {
	for i := 0; i < count && err == nil; i++ {
		value, rest, ok := cutPrefixed(src)
		if !ok {
			return errValues
		}
		src, err = rest, out.add(leaf, value)
	}
	return err
}

func fixedValues(out *texts, leaf *node, src []byte, count int) (err error) {
	width := leaf.kind.width
	if len(src) < count*width {
		return errValues
	}
	for i := 0; i < count && err == nil; i++ {
		err = out.add(leaf, src[i*width:(i+1)*width])
	}
	return err
}

// splitValues joins values that are stored as all their first bytes, then all their second ones, and so on.
func (d *decoder) splitValues(out *texts, leaf *node, src []byte, count int) (err error) {
	if len(src) != count*leaf.kind.width {
		return errValues
	}
	d.assembled = sized(d.assembled, leaf.kind.width)
	for i := 0; i < count && err == nil; i++ {
		for k := range d.assembled {
			d.assembled[k] = src[k*count+i]
		}
		err = out.add(leaf, d.assembled)
	}
	return err
}

func (d *decoder) deltaIntegers(out *texts, leaf *node, src []byte, count int) (err error) {
	d.deltas, _, err = d.deltaBinaryPacked(d.deltas, src, count)
	for i := 0; i < count && err == nil; i++ {
		d.assembled = binary.LittleEndian.AppendUint64(d.assembled[:0], uint64(d.deltas[i]))
		err = out.add(leaf, d.assembled[:leaf.kind.width])
	}
	return err
}

// deltaBytes decodes values that follow all their lengths. If shared, each starts with a part of the one before.
func (d *decoder) deltaBytes(out *texts, leaf *node, shared bool, src []byte, count int) (err error) {
	if shared {
		if d.prefixes, src, err = d.deltaBinaryPacked(d.prefixes, src, count); err != nil {
			return err
		}
	}
	d.deltas, src, err = d.deltaBinaryPacked(d.deltas, src, count)
	d.assembled = d.assembled[:0]
	for i := 0; i < count && err == nil; i++ {
		kept, length := 0, int(uint32(d.deltas[i]))
		if shared {
			kept = int(uint32(d.prefixes[i]))
		}
		if kept > len(d.assembled) || length > len(src) || leaf.kind.width > 0 && kept+length != leaf.kind.width {
			return errValues
		}
		d.assembled, src = append(d.assembled[:kept], src[:length]...), src[length:]
		err = out.add(leaf, d.assembled)
	}
	return err
}
