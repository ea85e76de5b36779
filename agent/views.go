package agent

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"aurum/agent/auth"
	"aurum/agent/internal/cluster"
	"aurum/agent/internal/views"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/query/knowledge"
)

func (b backend) CreateView(ctx context.Context, request wire.ViewRequest) (*wire.Views, error) {
	if request.Name == "" || strings.TrimSpace(request.SQL) == "" {
		return nil, &wire.Error{Code: wire.CodeBadRequest, Message: "a view needs a name and a statement"}
	}
	b.changingViews.Lock()
	defer b.changingViews.Unlock()
	if views.Displaced(b.site.Settings()) {
		return nil, &wire.Error{Code: wire.CodeRefused, Message: "views are listed as the source " + share.ViewSource + ", and the configuration has a source of that name: rename it"}
	}
	names, err := b.tableNames(ctx)
	if err != nil {
		return nil, err
	}
	author := auth.From(ctx).Name
	definition, err := b.rows.Define(ctx, names, auth.From(ctx), request.Name, request.SQL)
	if err != nil {
		return nil, err
	}
	definition.Author, definition.Time = author, time.Now().UnixMilli()
	if err := b.CatchUp(ctx); err != nil {
		return nil, err
	}
	if err := b.addView(ctx, definition); err != nil {
		return nil, viewRefusal(err)
	}
	if err := b.showViews(ctx, author); err != nil {
		return nil, err
	}
	return b.Views(ctx, definition.TableID(b.config.Site).String())
}

// addView stores a view and profiles it, or else leaves nothing of it.
func (a *Agent) addView(ctx context.Context, definition views.Definition) error {
	// The profile of a dropped view must never be shared at the levels of a new one with its name.
	if _, left := a.site.Store.Entry(share.ViewSource, definition.Name); left {
		if err := a.site.RefreshViews(ctx); err != nil {
			return err
		}
	}
	if err := a.site.Definitions.Add(definition); err != nil {
		return err
	}
	err := a.site.RefreshViews(ctx)
	for _, failure := range a.site.Store.Refresher.Last().Failures {
		if err == nil && failure.TableID == definition.TableID(a.config.Site) {
			err = views.RefusalError("the view was not created: " + failure.Message)
		}
	}
	if err == nil {
		return nil
	}
	undone := a.site.Definitions.Drop(definition.Name)
	if ctx.Err() != nil || a.site.RefreshViews(ctx) != nil {
		a.site.Reassess()
		a.schedule.hasten()
	}
	return errors.Join(err, undone)
}

func (b backend) DropView(ctx context.Context, request wire.ViewDrop) error {
	if request.Name == "" {
		return &wire.Error{Code: wire.CodeBadRequest, Message: "name the view to drop"}
	}
	b.changingViews.Lock()
	defer b.changingViews.Unlock()
	if err := b.CatchUp(ctx); err != nil {
		return err
	}
	found, err := b.Views(ctx, request.Name)
	if err != nil {
		return err
	}
	id := found.Results[0].Table
	if id.Site != b.config.Site {
		return &wire.Error{Code: wire.CodeForbidden, Message: fmt.Sprintf("the view %s can be dropped only at the site %s", id.Table, id.Site)}
	}
	set, _ := b.site.Views()
	if view := set.Find(id.Table); view != nil {
		if err := auth.From(ctx).CheckRead("the view "+view.Name, set.Sources(view)...); err != nil {
			return err
		}
	}
	if err := b.site.Definitions.Drop(id.Table); err != nil {
		return viewRefusal(err)
	}
	b.site.Reassess()
	if err := b.site.RefreshViews(ctx); err != nil {
		b.schedule.hasten()
		return err
	}
	return b.showViews(ctx, auth.From(ctx).Name)
}

// restoreViews has the restored views read at once. What it returns needs changingViews.
func (a *Agent) restoreViews(saved []byte) (func() error, error) {
	merge, err := a.site.Definitions.PrepareImport(saved)
	return func() error {
		before := len(a.site.Definitions.All())
		if err := merge(); err != nil || len(a.site.Definitions.All()) == before {
			return err
		}
		a.site.Reassess()
		a.schedule.hasten()
		a.wake()
		return nil
	}, err
}

func viewRefusal(err error) error {
	if refusal, ok := errors.AsType[views.RefusalError](err); ok {
		return &wire.Error{Code: wire.CodeRefused, Message: refusal.Error()}
	}
	return err
}

// showViews returns once the log, the value index and the served snapshot show the views as they stand.
func (a *Agent) showViews(ctx context.Context, author string) error {
	set, _ := a.site.Views()
	err := a.recordViews(ctx, set, author)
	if err == nil {
		err = a.replica.Load().outbox.Sync(ctx)
	}
	if err != nil {
		// The site has changed its views already, and viewRecorder tells the log later.
		return worded(errors.Join(err, cluster.ErrInDoubt))
	}
	return a.showOwnVersion(ctx)
}

// viewRecorder mends what the log says of this site's views, after a failed write, a restore or a change of share levels.
func (t *replica) viewRecorder() func(context.Context) error {
	var recorded *views.Set
	var entries knowledge.Base
	return func(ctx context.Context) error {
		a, state := t.agent, t.cluster.State()
		if a.site.Reading() || !t.published(state) || !a.changingViews.TryLock() {
			return nil
		}
		defer a.changingViews.Unlock()
		set, _ := a.site.Views()
		now := t.outbox.Knowledge()
		if set == recorded && now.Same(entries) {
			return nil
		}
		err := a.recordViews(ctx, set, renameAuthor)
		if err == nil {
			recorded, entries = set, now
		}
		return err
	}
}

// recordViews drops each record of this site that is no longer right, in an author's name, and enters those that lack.
func (a *Agent) recordViews(ctx context.Context, set *views.Set, author string) error {
	saved, dropped := a.replica.Load().outbox.Knowledge().Views(), map[catalog.TableID]bool{}
	var drop func(id catalog.TableID) error
	drop = func(id catalog.TableID) error {
		if dropped[id] {
			return nil
		}
		dropped[id] = true
		for _, user := range saved.Using(id) {
			if err := drop(user.ID); err != nil {
				return err
			}
		}
		_, err := a.enter(ctx, author, knowledge.Entry{View: &knowledge.ViewRecord{ID: id, Drop: true}})
		return err
	}
	for _, old := range saved.All() {
		if view := set.Find(old.ID.Table); old.ID.Site != a.config.Site || view != nil && (view.Frozen || reflect.DeepEqual(view.Record, old.Entry.View)) {
			continue
		}
		if err := drop(old.ID); err != nil {
			return err
		}
	}
	held := func(id catalog.TableID) bool { return a.replica.Load().outbox.Knowledge().Views().Of(id) != nil }
	for _, view := range set.Views {
		if view.Record == nil || saved.Of(view.Record.ID) != nil && !dropped[view.Record.ID] ||
			slices.ContainsFunc(view.Record.Uses, func(id catalog.TableID) bool { return id.Source == share.ViewSource && !held(id) }) {
			continue
		}
		if _, err := a.enter(ctx, view.Author, knowledge.Entry{View: view.Record}); err != nil {
			return err
		}
	}
	return nil
}
