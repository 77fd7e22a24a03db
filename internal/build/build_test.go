package build

import (
	"os"
	"strings"
	"testing"
)

func TestTheCitationHasThisVersion(t *testing.T) {
	text, err := os.ReadFile("../../CITATION.cff")
	if err != nil || !strings.Contains(string(text), "\nversion: "+Version+"\n") {
		t.Errorf("CITATION.cff does not have the version %s: %v", Version, err)
	}
}
