package metrics

import (
	"testing"

	"electsim/internal/lang"
)

func TestAChangedCatalogueOutdatesTheCache(t *testing.T) {
	redefined := Documented()
	redefined[0].Definition = lang.Verbatim("something else")
	if versionOf(append(Documented(), Metric{Name: "new"})) == Version || versionOf(redefined) == Version {
		t.Error("the version stays the same")
	}
	if versionOf(Documented()) != Version {
		t.Error("the version changes by itself")
	}
}
