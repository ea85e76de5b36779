package build

import (
	"fmt"

	"aurum/lshshard"
)

// checkReceived refuses edges that no member with the same inputs would send to this one.
func (w *Worker) checkReceived(batches [][]lshshard.Edge) error {
	own := w.storedBy(w.in.Self)
	for _, edges := range batches {
		for _, edge := range edges {
			if err := w.checkEdge(edge); err != nil {
				return err
			}
			if !edge.Kind.JoinsClasses() || edge.From == edge.To {
				return fmt.Errorf("%s edge %d → %d does not join two classes", edge.Kind, edge.From, edge.To)
			}
			if !own.holds(edge.From) {
				return fmt.Errorf("%s edge %d → %d starts in a partition that %q does not own", edge.Kind, edge.From, edge.To, w.in.Self)
			}
		}
	}
	return nil
}

func (w *Worker) checkJoins() error {
	for _, edge := range w.in.Joins {
		if err := w.checkEdge(edge); err != nil {
			return err
		}
		if edge.Kind.JoinsClasses() {
			return fmt.Errorf("%s edge %d → %d does not join columns", edge.Kind, edge.From, edge.To)
		}
	}
	return nil
}

func (w *Worker) checkEdge(edge lshshard.Edge) error {
	if edge.Kind >= lshshard.KindCount {
		return fmt.Errorf("edge %d → %d has the unknown kind %d", edge.From, edge.To, uint8(edge.Kind))
	}
	if first, end := w.in.Classes.Nodes(edge.Kind); min(edge.From, edge.To) < first || max(edge.From, edge.To) >= end {
		return fmt.Errorf("%s edge %d → %d has an end outside the kind's nodes [%d, %d)", edge.Kind, edge.From, edge.To, first, end)
	}
	if edge.Weight > lshshard.FullWeight {
		return fmt.Errorf("%s edge %d → %d weighs more than 1", edge.Kind, edge.From, edge.To)
	}
	return nil
}
