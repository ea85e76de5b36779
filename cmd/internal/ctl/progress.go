package ctl

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

// progressInterval is the time between redraws, and before the first, so that quick work shows nothing.
const progressInterval = 200 * time.Millisecond

// wait is the client's Wait, with a line of progress if stderr is a terminal.
func (s *session) wait(ctx context.Context, options client.WaitOptions) (*wire.Status, error) {
	if file, ok := s.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		line := &progressLine{terminal: file, began: time.Now(), drawn: time.Now()}
		defer line.clear()
		options.Observe = line.show
	}
	return s.client.Wait(ctx, options)
}

type progressLine struct {
	terminal     *os.File
	began, drawn time.Time
	width        int
}

func (p *progressLine) show(status *wire.Status) {
	if time.Since(p.drawn) < progressInterval {
		return
	}
	text := fmt.Sprintf("[%s] %s", time.Since(p.began).Truncate(time.Second), render.Escape(render.Activity(status)))
	if columns, _, err := term.GetSize(int(p.terminal.Fd())); err == nil && columns > 1 {
		text = runewidth.Truncate(text, columns-1, "…")
	}
	_, _ = fmt.Fprint(p.terminal, "\r"+runewidth.FillRight(text, p.width))
	p.drawn, p.width = time.Now(), runewidth.StringWidth(text)
}

func (p *progressLine) clear() {
	if p.width > 0 {
		_, _ = fmt.Fprint(p.terminal, "\r"+strings.Repeat(" ", p.width)+"\r")
	}
}
