package client

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"aurum/agent/wire"
)

const (
	streamBuffer = 64 << 10
	// maxResultBytes bounds one streamed result. A class of a million columns fits.
	maxResultBytes = 1 << 30
)

// lineVisitor gets each line of a streamed answer.
type lineVisitor func(line []byte, first, last bool) error

// readStream checks the first line with opens, visits every line, and decodes the fields of the last into end.
func (c *Client) readStream(response io.ReadCloser, opens func(line []byte) error, visit lineVisitor, end any) error {
	defer func() { _ = response.Close() }()
	lines := bufio.NewScanner(response)
	lines.Buffer(make([]byte, streamBuffer), maxResultBytes)
	// After a failed read the scanner still gives what it holds, which may end in half a line.
	for first := true; lines.Scan() && lines.Err() == nil; first = false {
		line := lines.Bytes()
		if first {
			if err := opens(line); err != nil {
				return c.unreadable(err)
			}
		}
		fields, last := bytes.CutPrefix(line, []byte(wire.StreamClosing))
		if err := visit(line, first, last); err != nil {
			return err
		}
		if last {
			if err := json.Unmarshal(append([]byte("{"), fields...), end); err != nil {
				return c.unreadable(err)
			}
			return nil
		}
	}
	if err := lines.Err(); err != nil {
		return c.unreadable(err)
	}
	return c.unreadable(io.ErrUnexpectedEOF)
}

func copyLines(to io.Writer) lineVisitor {
	return func(line []byte, _, _ bool) error {
		if _, err := to.Write(line); err != nil {
			return err
		}
		_, err := io.WriteString(to, "\n")
		return err
	}
}
