package joins

import (
	"testing"

	"aurum/lshshard"
)

func TestCardinalityReadsInTheDirectionOfTravel(t *testing.T) {
	for flags, want := range map[lshshard.Flags]string{
		0:                                        "N:M",
		lshshard.ChildUnique:                     "1:N",
		lshshard.ChildUnique | lshshard.Reversed: "N:1",
		lshshard.ChildUnique | lshshard.KeyUnique: "1:1",
	} {
		if got := cardinality(lshshard.Edge{Link: lshshard.Link{Flags: flags}}); got != want {
			t.Errorf("%05b: got %s, want %s", flags, got, want)
		}
	}
}

func TestAnEdgeHasOneBasis(t *testing.T) {
	for link, want := range map[lshshard.Link]Basis{
		{Kind: lshshard.PKFK, Weight: 10000, Flags: lshshard.Declared}:                      Declared,
		{Kind: lshshard.PKFK, Weight: 10000, Flags: lshshard.Declared | lshshard.Confirmed}: Confirmed,
		{Kind: lshshard.PKFK, Weight: 5000}:                                                 Inferred,
		{Kind: lshshard.PKFK, Weight: 4999}:                                                 Guess,
		{Kind: lshshard.Name, Weight: 4999}:                                                 Inferred,
	} {
		if got := basisOf(link); got != want {
			t.Errorf("%+v: got %s, want %s", link, got, want)
		}
	}
}
