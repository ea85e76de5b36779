package mongodb

import (
	"errors"
	"strings"

	"aurum/profile/source/internal/spell"
)

// uuidOrder gives the place in a legacy UUID of each byte of the standard one. Old drivers each had their own,
// and nothing in the data says which wrote it.
type uuidOrder []int

var uuidOrders = map[string]uuidOrder{
	"standard": nil, "unspecified": nil,
	"pythonlegacy": {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
	"javalegacy":   {7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8},
	"csharplegacy": {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15},
}

const unorderedUUIDs = "it holds legacy UUIDs, which were read as bytes; to read them as UUIDs, add uuidRepresentation=javaLegacy, csharpLegacy or pythonLegacy to the URL"

func uuidOrderNamed(name string) (uuidOrder, error) {
	order, known := uuidOrders[strings.ToLower(name)]
	if !known {
		return nil, errors.New("uuidRepresentation in the URL must be standard, javaLegacy, csharpLegacy or pythonLegacy")
	}
	return order, nil
}

func (o uuidOrder) spell(text, legacy []byte) []byte {
	var standard [16]byte
	for i, at := range o {
		standard[i] = legacy[at]
	}
	return spell.UUID(text, standard[:])
}
