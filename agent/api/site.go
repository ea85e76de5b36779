package api

import (
	"context"

	"aurum/agent/wire"
)

func status(cluster Cluster) handler[params] {
	return answers(func(ctx context.Context, values params) (wire.Status, error) {
		return cluster.Status(ctx, values.Int("members")), nil
	})
}

func members(cluster Cluster) handler[params] {
	return gives(func(ctx context.Context) (wire.Members, error) { return cluster.Members(ctx), nil })
}

func removeMember(cluster Cluster) handler[wire.Removal] {
	return confirms(func(ctx context.Context, removal wire.Removal) error {
		if removal.Site == "" {
			return refuse(wire.CodeBadRequest, "name the site to remove")
		}
		return cluster.RemoveMember(ctx, removal.Site)
	})
}

func approveMember(cluster Cluster) handler[wire.Approval] {
	return answers(func(ctx context.Context, approval wire.Approval) (wire.Approved, error) {
		if approval.Site == "" {
			return wire.Approved{}, refuse(wire.CodeBadRequest, "name the site to approve")
		}
		return cluster.ApproveMember(ctx, approval)
	})
}

func recoverQuorum(cluster Cluster) handler[struct{}] {
	return confirms(func(ctx context.Context, _ struct{}) error { return cluster.Recover(ctx) })
}

func disclosedColumns(site Disclosure) handler[params] {
	return answers(func(ctx context.Context, values params) (wire.DisclosedColumns, error) {
		page := values.paging()
		return site.DisclosedColumns(ctx, page.offset, page.limit)
	})
}

func listViews(views Views) handler[params] {
	return answers(func(ctx context.Context, values params) (*wire.Views, error) {
		return views.Views(ctx, values.Get("name"))
	})
}
