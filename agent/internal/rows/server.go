package rows

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/source/registry"
	"aurum/query/joinsql"
	"aurum/query/sql"
)

// server is a database or a cluster, with a join that it may run for one reader.
type server struct {
	scope   *Scope
	dialect joinsql.Dialect
	ran     wire.Ran
	source  source.Source
	join    source.Join
	columns []sql.Column
	cells   profile.JoinedRows
	// own has the tables of this site.
	own map[catalog.TableID]ownTable
}

// serverFor checks the reader's leave for every table of a join, and picks where it runs. Nil is the built-in engine.
func (s *Scope) serverFor(join joinsql.Join) (*server, error) {
	at := &server{scope: s, own: map[catalog.TableID]ownTable{}}
	ids := slices.SortedFunc(maps.Keys(join.Tables), func(a, b catalog.TableID) int { return strings.Compare(a.String(), b.String()) })
	join.Tables = maps.Clone(join.Tables)
	var foreign []catalog.TableID
	for _, id := range ids {
		switch {
		case id.Site != s.settings.Site:
			// The site in the name keeps leave for a source here from passing for its namesake there.
			if err := s.reader.CheckRead(id.String(), id.Site+"/"+id.Source); err != nil {
				return nil, err
			}
			foreign = append(foreign, id)
		case s.view(id) == nil:
			own, err := s.ownTable(id)
			if err != nil {
				return nil, err
			}
			table := join.Tables[id]
			table.Private = own.private
			at.own[id], join.Tables[id] = own, table
		}
	}
	if first := at.own[ids[0]]; len(at.own) == len(ids) {
		for dialect, product := range map[joinsql.Dialect]string{joinsql.Postgres: "PostgreSQL", joinsql.MySQL: "MySQL"} {
			if at.prepare(join, dialect) == nil {
				at.source, at.ran = first.opened, wire.Ran{RanOn: string(dialect), RanOnText: "the " + product + " source " + first.settings.Name}
				return at, nil
			}
		}
	}
	hindrance := cmp.Or(at.trinoHindrance(join, ids), at.prepare(join, joinsql.Trino))
	switch {
	case hindrance == nil:
		return at, at.openTrino()
	case foreign == nil:
		return nil, nil
	}
	return nil, refuse(wire.CodeForbidden, "%s is at the site %s, so only Trino can run this route here, but %v. Or ask %s for an extract",
		foreign[0], foreign[0].Site, hindrance, cmp.Or(s.names.Contact(foreign[0]), "its owner"))
}

// trinoHindrance says why Trino may not run a join, whatever its SQL.
func (at *server) trinoHindrance(join joinsql.Join, ids []catalog.TableID) error {
	if at.scope.settings.TrinoCluster.URL == "" {
		return errors.New("this site names no cluster (trino_cluster.url)")
	}
	for _, id := range ids {
		table, settings := join.Tables[id], at.own[id].settings
		layout := table.Storage.Layout
		inParts := table.Partitioned || layout.Parts != nil || layout.Groups != nil
		switch {
		case id.Site == at.scope.settings.Site && at.scope.view(id) != nil:
			return fmt.Errorf("%s is a view that only the built-in engine has", id)
		case table.Only || inParts && len(settings.Exclude)+len(settings.Include) > 0:
			return fmt.Errorf("it could read parts of %s that this site leaves out", id)
		}
	}
	return nil
}

// prepare writes the join for a dialect, if the server has every column that it reads.
func (at *server) prepare(join joinsql.Join, dialect joinsql.Dialect) error {
	written, err := joinsql.ForServer(join, dialect)
	if err != nil {
		return err
	}
	for _, id := range written.Reads {
		// The snapshot may still show a column that the present settings withhold.
		if own, isOwn := at.own[id.TableID]; isOwn && (own.private[id.Column] == "" || !own.stored.AtSource(own.private[id.Column])) {
			return fmt.Errorf("%s is not a column that its source gives", id)
		}
	}
	at.dialect, at.join, at.columns, at.cells = dialect, written.Join, nil, profile.JoinedRows{}
	for _, output := range written.Outputs {
		column := sql.Column{Name: output.Name, Type: output.Type}
		own, isOwn := at.own[output.Of.TableID]
		if isOwn {
			column.Type = own.columns[slices.IndexFunc(own.columns, func(c sql.Column) bool { return c.Name == output.Of.Column })].Type
		} else if output.Lists {
			column.Type = catalog.Text
		}
		// Trino reads a file in its own way, of which the profile says nothing.
		if isOwn && join.Tables[output.Of.TableID].Kind != joinsql.InFiles {
			at.cells.Add(own.stored, own.private[output.Of.Column])
		} else {
			at.cells.AddTyped(output.Type, output.Lists)
		}
		at.columns = append(at.columns, column)
	}
	return nil
}

// openTrino runs a person's join under their own name. A token's name is no identity: any admin may choose it.
func (at *server) openTrino() error {
	s, user := at.scope, ""
	cluster := s.settings.TrinoCluster
	if !cluster.SharedUser {
		user = s.reader.PersonName()
	}
	opened, err := registry.OpenTrino(cluster.URL, user, config.Limits{StatementTimeout: s.limits.Time})
	if err != nil {
		return refuse(wire.CodeSource, "trino_cluster.url: %v", err)
	}
	s.keepOpen(profile.Source{Name: "trino_cluster", Source: opened})
	at.source, at.ran = opened, wire.Ran{RanOn: string(joinsql.Trino), RanOnText: "Trino"}
	if address, err := url.Parse(cluster.URL); err == nil && cmp.Or(user, address.User.Username()) != "" {
		at.ran.RanOnText += ", as " + cmp.Or(user, address.User.Username())
	}
	return nil
}
