package render

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"aurum/agent/wire"
)

// Members lists the federation's sites. Those that wait are among the warnings.
func Members(to io.Writer, members *wire.Members) error {
	return tableOf(to, members.Results, func(m wire.Member) []string {
		return []string{
			m.Site, m.Address, cmp.Or(label(m.Alive, "alive"), "offline"),
			cmp.Or(label(m.Leader, "leader"), label(m.Voter, "voter"), "non-voter"),
			Count(m.Tables), Count(m.Shards), Count(m.Postings), Count(m.Comparisons), Count(m.Partitions),
		}
	}, Left("SITE"), Left("ADDRESS"), Left("STATE"), Left("ROLE"),
		Right("TABLES"), Right("SHARDS"), Right("POSTINGS"), Right("COMPARISONS"), Right("PARTITIONS"))
}

// MembersCSV lists the federation's sites.
func MembersCSV(to io.Writer, members *wire.Members) error {
	return csvOf(to, members.Results, func(m wire.Member) []string {
		return []string{
			m.Site, m.Address, strconv.FormatBool(m.Alive), strconv.FormatBool(m.Leader), strconv.FormatBool(m.Voter),
			Exact(m.Tables), Exact(m.Shards), Exact(m.Postings), Exact(m.Comparisons), Exact(m.Partitions),
		}
	}, "site", "address", "alive", "leader", "voter", "tables", "shards", "postings", "comparisons", "partitions")
}

// Approved says which key was let in.
func Approved(to io.Writer, approved *wire.Approved) error {
	site := approved.Results[0]
	_, err := fmt.Fprintln(to, Escape(fmt.Sprintf("Approved %s at %s, with the key %s.%s",
		site.Site, site.Address, site.Key, label(site.Replaces, " Its former key no longer counts."))))
	return err
}
