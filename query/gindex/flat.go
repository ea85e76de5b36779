package gindex

import (
	"unsafe"

	"aurum/lshshard"
)

// Flat lists the types that are stored and sent as they lie in memory: they have no pointers and no padding.
// Every platform that Aurum is built for is little-endian.
type Flat interface {
	uint32 | uint64 | lshshard.Link | lshshard.Edge
}

// Bytes returns the memory of items.
func Bytes[T Flat](items []T) []byte {
	var item T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(item)))
}

// FromBytes returns the whole items in data. It copies them only if data is not aligned.
func FromBytes[T Flat](data []byte) []T {
	var item T
	count, start := len(data)/int(unsafe.Sizeof(item)), unsafe.Pointer(unsafe.SliceData(data))
	if count > 0 && uintptr(start)%unsafe.Alignof(item) == 0 {
		return unsafe.Slice((*T)(start), count)
	}
	items := make([]T, count)
	copy(Bytes(items), data)
	return items
}
