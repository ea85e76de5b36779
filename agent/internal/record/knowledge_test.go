package record_test

import (
	"fmt"
	"strings"
	"testing"

	"aurum/agent/internal/record"
	"aurum/query/knowledge"
)

func BenchmarkLargeKnowledgeBase(b *testing.B) {
	var machine record.Machine
	count, text := 0, strings.Repeat("x", 100)
	add := func() {
		count++
		note := &knowledge.Note{On: knowledge.Place{Site: "site", Source: "source", Table: "table"}, Text: text}
		encoded, err := record.Encode(record.Record{Entry: &knowledge.Entry{ID: fmt.Sprint(count), Author: "ann", Site: "site", Note: note}})
		if refusal, _ := machine.Apply(encoded); err != nil || refusal != nil {
			b.Fatal(err, string(refusal))
		}
	}
	for range 100_000 {
		add()
	}
	b.Run("save", func(b *testing.B) {
		for b.Loop() {
			saved, _ := machine.Save()
			b.ReportMetric(float64(len(saved)), "bytes")
		}
	})
	b.Run("apply", func(b *testing.B) {
		for b.Loop() {
			add()
		}
	})
}
