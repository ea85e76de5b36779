package render

import (
	"fmt"
	"io"
	"strings"

	"aurum/agent/wire"
)

// shownPerTopic is how many tables a topic lists, unless it is expanded.
const shownPerTopic = 6

// Topics lists topics as an outline. Unless expanded, each shows its first few tables, and a family once.
func Topics(to io.Writer, topics *wire.Topics, expand bool) error {
	var outline strings.Builder
	for i, topic := range topics.Results {
		outline.WriteString(label(i > 0, "\n"))
		writeTopic(&outline, topic, topics.ShortNames, expand, "")
	}
	_, err := io.WriteString(to, outline.String())
	return err
}

func writeTopic(outline *strings.Builder, topic wire.Topic, names Names, expand bool, indent string) {
	fmt.Fprintf(outline, "%s%s (%s)\n", indent, Escape(topic.Label), Plural(topic.Datasets, "dataset"))
	indent += gutter
	for _, inner := range topic.Topics {
		writeTopic(outline, inner, names, expand, indent)
	}
	var tables []wire.TableSummary
	for _, table := range topic.Tables {
		tables = append(tables, wire.TableSummary{Table: table.Table, Family: table.Family})
	}
	tables, remarks := foldTables(tables, expand)
	for i, table := range tables {
		if !expand && i == shownPerTopic && len(tables) > i+1 {
			fmt.Fprintf(outline, "%s… and %s more\n", indent, Count(len(tables)-i))
			break
		}
		fmt.Fprintf(outline, "%s- %s\n", indent, Escape(names.Table(table.Table)+remarks[i]))
	}
}

// TopicsCSV lists every table with its topic.
func TopicsCSV(to io.Writer, topics *wire.Topics) error {
	var rows [][]string
	add := func(topic, subtopic string, tables []wire.TopicTable) {
		for _, t := range tables {
			family := ""
			if t.Family != nil {
				family = t.Family.Name
			}
			rows = append(rows, []string{topic, subtopic, t.Site, t.Source, t.Table.Table, family})
		}
	}
	for _, topic := range topics.Results {
		add(topic.Label, "", topic.Tables)
		for _, inner := range topic.Topics {
			add(topic.Label, inner.Label, inner.Tables)
		}
	}
	return csvOf(to, rows, func(row []string) []string { return row }, "topic", "subtopic", "site", "source", "table", "family")
}
