package api

import (
	"cmp"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// The lengths of a page of results.
const (
	DefaultPageLength = 50
	MaxPageLength     = 1000
)

type paging struct{ offset, limit int }

func newPaging(offset, limit int) (paging, error) {
	if offset < 0 {
		return paging{}, refuse(wire.CodeBadRequest, "offset must be 0 or more, not %d", offset)
	}
	if limit < 0 || limit > MaxPageLength {
		return paging{}, refuse(wire.CodeBadRequest, "limit must be from 1 to %d, not %d", MaxPageLength, limit)
	}
	return paging{offset, cmp.Or(limit, DefaultPageLength)}, nil
}

func pagingIn(values url.Values) (paging, error) {
	var numbers [2]int
	for i, name := range [...]string{"offset", "limit"} {
		var err error
		if numbers[i], err = strconv.Atoi(cmp.Or(values.Get(name), "0")); err != nil {
			return paging{}, refuse(wire.CodeBadRequest, "%s must be a whole number, not %q", name, values.Get(name))
		}
	}
	return newPaging(numbers[0], numbers[1])
}

// pageOf returns one page of the items, and marks the answer as truncated if more follow.
func pageOf[Item any](items []Item, page paging, answer *wire.Answer) []Item {
	rest := items[min(page.offset, len(items)):]
	answer.Truncated = len(rest) > page.limit
	return rest[:min(page.limit, len(rest))]
}
