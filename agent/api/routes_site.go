package api

import (
	"strings"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

func siteRoutes(b Backend) []route {
	return []route{
		get("/v1/status", auth.Reader, "Report the agent's health, at once", status(b.Cluster),
			optional("members", "integer", "How many members must be alive for ready.").from(1).byDefault(1)),
		get("/v1/members", auth.Reader, "List the federation's sites", members(b.Cluster)),
		write("/v1/members/remove", auth.Admin, "Retire a site and its tables", removeMember(b.Cluster),
			func(r wire.Removal) string { return r.Site }),
		write("/v1/members/approve", auth.Admin, "Let a waiting site in, and give its key's fingerprint", approveMember(b.Cluster),
			func(r wire.Approval) string { return strings.TrimSpace(r.Site + " " + r.Key) }),
		write("/v1/recover", auth.Admin, "Make this member the only voter", recoverQuorum(b.Cluster), nil),
		write("/v1/refresh", auth.Curator, "Check this site's sources for change, and wait until the snapshot shows it", answers(b.Sources.Refresh), nil),
		get("/v1/disclosure", auth.Curator, "List what this site shares", gives(b.Disclosure.Disclosure)),
		get("/v1/disclosure/columns", auth.Curator, "List a page of the columns that this site shares", disclosedColumns(b.Disclosure), offsetParam, limitParam),
		// A backup changes nothing, but carries off the site's tokens.
		get("/v1/backup", auth.Admin, "Give all that cannot be rebuilt", gives(b.Backups.Backup)).withAudit(),
		write("/v1/restore", auth.Admin, "Add what a backup holds", answers(b.Backups.Restore), nil).withBodyLimit(MaxRestoreBytes),
	}
}
