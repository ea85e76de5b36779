package profile

import (
	"testing"

	"aurum/config"
)

func TestWhoCuratesASourceIsNoReasonToReadItAgain(t *testing.T) {
	if settingsHash(config.Source{Name: "s"}) != settingsHash(config.Source{Name: "s", Curation: config.CurationOwner}) {
		t.Error("the setting curation changes the hash")
	}
}
