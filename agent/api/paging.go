package api

import (
	"cmp"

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

// paging reads offsetParam and limitParam.
func (p params) paging() paging {
	return paging{p.Int("offset"), cmp.Or(p.Int("limit"), DefaultPageLength)}
}

// pageOf returns one page of the items, and marks the answer as truncated if more follow.
func pageOf[Item any](items []Item, page paging, answer *wire.Answer) []Item {
	rest := items[min(page.offset, len(items)):]
	answer.Truncated = len(rest) > page.limit
	return rest[:min(page.limit, len(rest))]
}
