package feed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"aurum/agent/wire"
	"aurum/config/datadir"
	"aurum/profile/catalog"
	"aurum/profile/history"
)

const (
	// WebhookBatch is the most changes in one request, and WebhookTimeLimit how long its answer may take.
	WebhookBatch     = 100
	WebhookTimeLimit = 30 * time.Second
	// The sites are asked every pollTicks. After a failure the pause doubles, up to MaxRetryTicks.
	pollTicks     = 5
	MaxRetryTicks = 300
)

// Webhook reports each change at least once, oldest first. One goroutine at a time calls Report.
type Webhook struct {
	// Path keeps how far it has come, so that a restart neither loses nor repeats changes.
	Path string
	Tick time.Duration
	// Gather asks all sites, and Describe words what they gave.
	Gather   func(ctx context.Context, query func(site string) catalog.ChangeQuery) Feed
	Describe func(ctx context.Context, feed Feed) ([]wire.Change, error)

	progress *progress
	pause    time.Duration
	next     time.Time
}

type progress struct {
	// Began is when a webhook was first set. What happened before is not reported.
	Began int64
	Sent  map[string]int64
}

// Report sends what is new, if it is time to. An error does not hold the address, which is often a secret.
func (w *Webhook) Report(ctx context.Context, address string) error {
	if address == "" {
		if w.progress == nil || w.progress.Began != 0 {
			w.progress = &progress{}
			_ = os.Remove(w.Path) // there may be none
		}
		return nil
	}
	if time.Now().Before(w.next) {
		return nil
	}
	err := w.report(ctx, address)
	if w.pause = min(max(2*w.pause, w.Tick), MaxRetryTicks*w.Tick); err == nil {
		w.pause = 0
	}
	w.next = time.Now().Add(cmp.Or(w.pause, pollTicks*w.Tick))
	return err
}

func (w *Webhook) report(ctx context.Context, address string) error {
	if w.progress == nil || w.progress.Began == 0 {
		w.progress = &progress{Began: time.Now().UnixMilli(), Sent: map[string]int64{}}
		if text, err := os.ReadFile(w.Path); err != nil || json.Unmarshal(text, w.progress) != nil {
			if err := w.save(); err != nil {
				return err
			}
		}
	}
	feed := w.Gather(ctx, func(site string) catalog.ChangeQuery {
		return catalog.ChangeQuery{Since: max(w.progress.Began, w.progress.Sent[site]), Limit: history.MaxChanges}
	})
	feed.Items = slices.DeleteFunc(feed.Items, func(item catalog.TableChange) bool { return item.Time > feed.Settled[item.Table.Site] })
	if len(feed.Items) == 0 {
		return nil
	}
	changes, err := w.Describe(ctx, feed)
	if err != nil {
		return err
	}
	slices.Reverse(changes)
	for batch := range slices.Chunk(changes, WebhookBatch) {
		if err := post(ctx, address, wire.ChangeReport{Text: summary(batch), Results: batch, Truncated: feed.More}); err != nil {
			return err
		}
	}
	for site, settled := range feed.Settled {
		w.progress.Sent[site] = max(w.progress.Sent[site], settled)
	}
	return w.save()
}

func (w *Webhook) save() error {
	text, err := json.Marshal(w.progress)
	if err != nil {
		return err
	}
	return datadir.WriteFile(w.Path, text)
}

// chatMarkup keeps a table's name from becoming a link or a mention.
var chatMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", " ")

func summary(changes []wire.Change) string {
	lines := make([]string, len(changes))
	for i, change := range changes {
		if lines[i] = change.FullName() + ": " + change.Text; len(change.Impact) > 0 {
			lines[i] += ". It affects " + change.ImpactText
		}
		lines[i] = chatMarkup.Replace(lines[i])
	}
	return strings.Join(lines, "\n")
}

func post(ctx context.Context, address string, report wire.ChangeReport) error {
	body, err := json.Marshal(report)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return errors.New("changes.webhook is no URL")
	}
	request.Header.Set("Content-Type", "application/json")
	// A redirect would turn the request into a GET, which then seems to have worked.
	client := http.Client{Timeout: WebhookTimeLimit, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if fault, ok := errors.AsType[*url.Error](err); ok {
		return fault.Err
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("it answered with the status %d", response.StatusCode)
	}
	return nil
}
