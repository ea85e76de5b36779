package files

import (
	"context"
	"strings"

	"aurum/profile/source"
)

// Sample implements source.Sampler, for a listed table in a file that need not be unpacked first.
func (s *Source) Sample(ctx context.Context, wanted source.Table, options source.SampleOptions, emit source.Emit) (sample source.Sample, err error) {
	last := s.last.Load()
	if last == nil {
		return sample, source.ErrNoSample
	}
	t, found := last.tables[wanted.Name]
	if !found || t.archive != "" || t.file.format == nil || t.file.format.Sample == nil {
		return sample, source.ErrNoSample
	}
	_, onDisk := s.store.(Disk)
	if _, unpack := splitCodec(t.file.Name); unpack != nil || t.file.format.NeedsPath && !onDisk {
		return sample, source.ErrNoSample // the copy would read all of it
	}
	err = readStable(ctx, s.store, t.file.Name, t.file.format, func(file *File) (err error) {
		sample, err = t.file.format.Sample(ctx, file, strings.TrimPrefix(t.Name, t.prefix), options, emit)
		return err
	})
	for i, key := range sample.Schema.ForeignKeys {
		sample.Schema.ForeignKeys[i].Parent = t.prefix + key.Parent
	}
	return sample, err
}
