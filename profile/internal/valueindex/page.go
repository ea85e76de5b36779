package valueindex

import "context"

// Page returns up to most hashes of a list, after its first skip. Skip is not negative.
func (f *File) Page(ctx context.Context, list List, skip int64, most int) ([]uint64, error) {
	page := make([]uint64, 0, max(min(list.Count-skip, int64(most)), 0))
	for len(page) < cap(page) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		next := skip + int64(len(page))
		hashes, err := f.block(list, next/blockHashes)
		if err != nil {
			return nil, err
		}
		hashes = hashes[next%blockHashes:]
		page = append(page, hashes[:min(len(hashes), cap(page)-len(page))]...)
	}
	return page, nil
}
