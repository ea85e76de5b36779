package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"aurum/agent/wire"
)

// AccessRequests lists requests in full. Every line has a label, so that a reason cannot pass for an answer.
func AccessRequests(to io.Writer, requests *wire.AccessRequests) error {
	for i, request := range requests.Results {
		title := "would ask " + request.Owner
		if request.ID != "" {
			title = fmt.Sprintf("request %s to %s: %s", request.ID, request.Owner, request.State)
		}
		lines := slices.Concat(labelled("needs", needsOf(request, requests.ShortNames)), labelled("contact", strings.Join(request.Contacts, ", ")),
			labelled("reason", request.Reason), labelled("asked", signatureOf(request.Asked)),
			labelled("answer", request.Answer), labelled("answered", signatureOf(request.Answered)), labelled("next", request.Next))
		if _, err := fmt.Fprintln(to, label(i > 0, "\n")+Escape(title)+"\n"+gutter+listOf(lines, "\n"+gutter, Escape)); err != nil {
			return err
		}
	}
	return nil
}

// AccessRequestsCSV lists requests with full names.
func AccessRequestsCSV(to io.Writer, requests *wire.AccessRequests) error {
	cells := func(act *wire.Act) []string {
		act = cmp.Or(act, &wire.Act{})
		return []string{act.Author, act.Site, label(!act.Time.IsZero(), act.Time.Format(time.RFC3339))}
	}
	return csvOf(to, requests.Results, func(r wire.AccessRequest) []string {
		return slices.Concat([]string{r.ID, r.Owner, r.State, needsOf(r, nil), r.Reason}, cells(r.Asked), []string{r.Answer}, cells(r.Answered))
	}, "id", "owner", "state", "needs", "reason", "author", "author_site", "time", "answer", "answered_by", "answered_site", "answered_time")
}

func needsOf(request wire.AccessRequest, names Names) string {
	return listOf(request.Needs, ", ", names.place)
}

func signatureOf(act *wire.Act) string {
	if act == nil {
		return ""
	}
	return fmt.Sprintf("by %s@%s at %s", act.Author, act.Site, act.Time.Format(time.RFC3339))
}

func labelled(name, text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, name+": "+strings.TrimRight(line, "\r\n"))
	}
	return lines
}
