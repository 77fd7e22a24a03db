package campaign

import (
	"path/filepath"
	"regexp"
	"strings"

	"electsim/internal/digest"
	"electsim/internal/scenariofile"
)

// formatSuffix is the end of a file's name that only tells its format, such as .csv or .fcd.xml.gz.
var formatSuffix = regexp.MustCompile(`(?i)(\.fcd)?(\.[a-z][a-z0-9_]+)?(\.gz)?$`)

// DefaultOut names the results folder after the scenario and its traces, so that experiments never mix.
func DefaultOut(sc *scenariofile.Scenario, traces []string) string {
	parts := []string{sc.Name}
	for _, path := range traces {
		parts = append(parts, formatSuffix.ReplaceAllString(strings.TrimLeft(filepath.Base(path), "."), ""))
	}
	return filepath.Join("results", portableName(strings.Join(parts, "-")))
}

// portableName keeps a name to one short path element that Windows accepts too.
func portableName(name string) string {
	const longest = 100
	runes := []rune(strings.Map(func(r rune) rune {
		if r <= ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.Trim(name, ".")))
	if len(string(runes)) > longest {
		return string(runes[:min(len(runes), longest/2)]) + "-" + digest.Bytes([]byte(name))[:8]
	}
	if len(runes) == 0 {
		return "scenario"
	}
	return string(runes)
}
