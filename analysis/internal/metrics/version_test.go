package metrics

import (
	"testing"

	"electsim/internal/lang"
)

func TestAChangedCatalogueOutdatesTheCache(t *testing.T) {
	redefined := All(AnyKind)
	redefined[0].Definition = lang.Verbatim("something else")
	if versionOf(append(All(AnyKind), Metric{Name: "new"})) == Version || versionOf(redefined) == Version {
		t.Error("the version stays the same")
	}
	if versionOf(All(AnyKind)) != Version {
		t.Error("the version changes by itself")
	}
}
