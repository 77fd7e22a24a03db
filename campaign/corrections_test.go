package campaign

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"electsim/internal/results"
)

func TestVerifyOnAFolderOfAnEarlierRelease(t *testing.T) {
	out := t.TempDir()
	must(t, os.CopyFS(out, os.DirFS("../analysis/testdata/format-1")))
	var hatzis Check
	checksOfVKT := func() (found []Check) {
		checks, err := Verify(t.Context(), inProcess(t, Options{Out: out}), 0)
		must(t, err)
		for _, check := range checks {
			if strings.HasPrefix(check.Description, "vkt") {
				found = append(found, check)
			} else if check.Corrected != "" {
				t.Errorf("%s is excused: %s", check.Description, check.Corrected)
			} else if strings.Contains(check.Description, "ideal") {
				hatzis = check
			}
		}
		if len(found) != 2 {
			t.Fatalf("the checks are %+v", checks)
		}
		return found
	}
	for _, check := range checksOfVKT() {
		if check.Problem != "" || !strings.Contains(check.Corrected, "electsim 0.1.0 made it, and vkt has since been") {
			t.Errorf("as stored: %+v", check)
		}
	}
	if hatzis.Run == "" || hatzis.Problem != "" {
		t.Errorf("an algorithm that has not changed does not repeat: %+v", hatzis)
	}

	plan := read(t, out, results.PlanFile)
	changed := bytes.ReplaceAll(plan, []byte(`"start": "5s"`), []byte(`"start": "4s"`))
	must(t, os.WriteFile(filepath.Join(out, results.PlanFile), changed, 0o666))
	for _, check := range checksOfVKT() {
		if !strings.Contains(check.Problem, "settings or traces were changed") {
			t.Errorf("with changed settings: %+v", check)
		}
	}
}
