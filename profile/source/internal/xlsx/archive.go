package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
)

// compoundMark starts both an old .xls file and a workbook that is encrypted.
const compoundMark = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// archive is the zip file that holds a workbook's parts.
type archive struct {
	parts map[string]*zip.File // by partKey
	size  int64
}

func openArchive(content io.ReaderAt, size int64) (*archive, error) {
	start := make([]byte, len(compoundMark))
	if n, err := content.ReadAt(start, 0); n < len(start) && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(start) == compoundMark {
		return nil, errors.New("the workbook is encrypted, or in the old .xls format; save a copy as .xlsx, without a password")
	}
	if !bytes.HasPrefix(start, []byte("PK")) {
		return nil, errors.New("the file is not an Excel workbook; give it the extension of what it holds, or open it and save it as .xlsx")
	}
	zipped, err := zip.NewReader(content, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no part is ever written to disk
		return nil, fmt.Errorf("the workbook is cut short or damaged, so save it again: %w", err)
	}
	a := &archive{parts: make(map[string]*zip.File, len(zipped.File)), size: size}
	for _, part := range zipped.File {
		a.parts[partKey(part.Name)] = part
	}
	return a, nil
}

// partKey evens out how writers spell the name of one part.
func partKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))[1:]
}

func (a *archive) has(name string) bool { return a.parts[name] != nil }

// read hands one part to parse. Checking its declared size is enough, because package zip unpacks no more than that.
func (a *archive) read(ctx context.Context, name string, maxBytes uint64, parse func(*elements) error) error {
	part := a.parts[name]
	if part == nil {
		return fmt.Errorf("the workbook is damaged, so save it again: its part %q is missing", name)
	}
	size, packed := part.UncompressedSize64, min(part.CompressedSize64, uint64(a.size))
	switch {
	case part.Flags&1 != 0:
		return errors.New("the workbook is encrypted; save a copy without a password")
	case size > maxBytes:
		return fmt.Errorf("part %q unpacks to more than %d MiB; split the workbook, or export it as CSV", name, maxBytes>>20)
	case size > FreeExpansionBytes && size/MaxExpansion > packed:
		return fmt.Errorf("part %q unpacks to more than %d times its size; export the data as CSV", name, MaxExpansion)
	}
	content, err := part.Open()
	if err != nil {
		return fmt.Errorf("part %q: %w", name, err)
	}
	defer content.Close()
	return parse(newElements(ctx, name, content))
}

// relationship points from one part to another.
type relationship struct{ id, kind, part string }

// relationships returns those of a part, or of the whole archive for the empty name.
func (a *archive) relationships(ctx context.Context, from string) ([]relationship, error) {
	folder, base := path.Split(from)
	name := folder + "_rels/" + base + ".rels"
	if !a.has(name) {
		return nil, nil
	}
	var relationships []relationship
	err := a.read(ctx, name, MaxIndexBytes, func(e *elements) error {
		return e.root(func() error {
			target := strings.ReplaceAll(e.attr("Target"), `\`, "/")
			if !strings.HasPrefix(target, "/") {
				target = folder + target
			}
			// Strict and transitional files differ only in what comes before the last word of a type.
			relationships = append(relationships, relationship{e.attr("Id"), path.Base(e.attr("Type")), partKey(target)})
			return nil
		})
	})
	return relationships, err
}

// relatedPart returns the part of a kind, which has its usual name if nothing points to it.
func relatedPart(relationships []relationship, kind, usual string) string {
	for _, relationship := range relationships {
		if relationship.kind == kind {
			return relationship.part
		}
	}
	return usual
}
