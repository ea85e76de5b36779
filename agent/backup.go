package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"aurum/agent/auth"
	"aurum/agent/internal/backup"
	"aurum/agent/internal/cluster"
	"aurum/agent/wire"
)

// section is a part of a backup that only this site holds.
type section struct {
	name string
	save func() ([]byte, error)
	// prepare checks saved data and changes nothing. What it returns merges the data in, and is safe to repeat.
	prepare func(saved []byte) (func() error, error)
}

// sections lists the parts of a backup. Only a restore needs the backup's time, and gives warnings.
func (a *Agent) sections(taken time.Time, warn func(string)) []section {
	tokens := auth.NewStore(a.dir.Path())
	return []section{
		{"tokens", tokens.Export, func(saved []byte) (func() error, error) { return tokens.PrepareImport(saved, taken, warn) }},
		{"history", a.site.Journal.Export, a.site.Journal.PrepareImport},
		{"views", a.site.Definitions.Export, a.restoreViews},
	}
}

func (b backend) Backup(ctx context.Context) (*wire.Backup, error) {
	answer := &wire.Backup{Answer: wire.Done()}
	// A backup is most wanted when the quorum is lost, so that is no reason to refuse one.
	if err := b.CatchUp(ctx); err != nil {
		cause := "cannot reach a quorum of voters"
		if told, ok := errors.AsType[*wire.Error](err); ok && told.Code == wire.CodeFailing {
			cause = "is failing"
		}
		answer.Warnings = append(answer.Warnings, "this member "+cause+", so the backup may lack the latest writes")
	}
	file := backup.File{Site: b.config.Site, Time: time.Now().UnixMilli(), Lone: b.config.Federation == nil}
	file.Entries, file.Withheld = b.replica.Load().outbox.Entries()
	for _, part := range b.sections(time.Time{}, nil) {
		data, err := part.save()
		if err != nil {
			return nil, err
		}
		file.Sections = append(file.Sections, backup.Section{Name: part.name, Data: data})
		answer.Sections = append(answer.Sections, part.name)
	}
	var err error
	answer.Entries = len(file.Entries)
	answer.File, err = file.Encode()
	return answer, err
}

func (b backend) Restore(ctx context.Context, request wire.Restoration) (*wire.Restored, error) {
	answer := &wire.Restored{Answer: wire.Done(), Sections: []string{}}
	var merges []func() error
	file, err := backup.Decode(request.File)
	if err == nil {
		merges, err = b.prepareSections(file, request.Skip, answer)
	}
	if err != nil {
		return nil, &wire.Error{Code: wire.CodeBadRequest, Message: "nothing was restored from the backup: " + err.Error()}
	}
	if err := b.CatchUp(ctx); err != nil {
		return nil, err
	}
	// A view's record would be dropped if it were seen before its definition.
	b.changingViews.Lock()
	defer b.changingViews.Unlock()
	t := b.replica.Load()
	entries := file.EntriesFor(b.config.Site)
	absent := b.Knowledge().Lacking(entries)
	lacking := b.Knowledge().Restorable(absent, b.config.Site)
	if err := b.entries.Keep(lacking, t.cluster.State().Knowledge); err != nil {
		return nil, err
	}
	if err := t.outbox.Send(ctx); err != nil {
		return nil, worded(errors.Join(err, cluster.ErrInDoubt))
	}
	refused := b.Knowledge().Lacking(lacking)
	answer.Added, answer.Present, answer.Refused = len(lacking)-len(refused), len(entries)-len(absent), len(refused)
	if owned := len(absent) - len(lacking); owned > 0 {
		answer.Refused += owned
		answer.Warnings = append(answer.Warnings, fmt.Sprintf("%d entries were left out, as other sites curate their sources: restore a backup at those sites", owned))
	}
	if withheld := len(file.Entries) - len(entries); withheld > 0 {
		answer.Refused += withheld
		answer.Warnings = append(answer.Warnings, fmt.Sprintf("%d entries were left out, as the site %q withholds them: restore them at that site", withheld, file.Site))
	}
	if len(refused) > 0 {
		answer.Warnings = append(answer.Warnings, fmt.Sprintf("%d entries were left out, as their sites have withdrawn them or they are not valid; the first is %q", len(refused), refused[0].ID))
	}
	for _, merge := range merges {
		if err := merge(); err != nil {
			return nil, err
		}
	}
	return answer, nil
}

// prepareSections checks every section that is to be restored, and names it in the answer.
func (a *Agent) prepareSections(file *backup.File, skip []string, answer *wire.Restored) (merges []func() error, err error) {
	known := map[string]section{}
	warn := func(text string) { answer.Warnings = append(answer.Warnings, text) }
	for _, part := range a.sections(time.UnixMilli(file.Time), warn) {
		known[part.name] = part
	}
	for _, name := range skip {
		if !slices.ContainsFunc(file.Sections, func(saved backup.Section) bool { return saved.Name == name }) {
			return nil, fmt.Errorf("it has no section %q to skip", name)
		}
	}
	for _, saved := range file.Sections {
		part, found := known[saved.Name]
		switch {
		case slices.Contains(skip, saved.Name):
		case file.Site != a.config.Site:
			answer.Warnings = append(answer.Warnings, fmt.Sprintf("the section %q belongs to site %q, and was left out", saved.Name, file.Site))
		case !found:
			return nil, fmt.Errorf("its section %q needs a newer version of Aurum", saved.Name)
		default:
			merge, err := part.prepare(saved.Data)
			if err != nil {
				return nil, fmt.Errorf("its section %q: %w", saved.Name, err)
			}
			merges, answer.Sections = append(merges, merge), append(answer.Sections, saved.Name)
		}
	}
	return merges, nil
}
