package scenariofile

import (
	"regexp"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

var (
	wholeNumber     = regexp.MustCompile(`^[-+]?\d+$`)
	beginsWithDigit = regexp.MustCompile(`^\d`)
)

// splitNumber reports whether two tokens are digits with a comma between them and no space.
func splitNumber(left, right *token.Token) bool {
	return wholeNumber.MatchString(left.Value) && beginsWithDigit.MatchString(right.Value) &&
		strings.HasSuffix(left.Origin, left.Value) && strings.HasPrefix(right.Origin, right.Value)
}

// checkCommas refuses [1,5, 2], which YAML reads as three numbers and its writer may mean as two.
// A list whose commas all look alike, such as [500,500], is taken as YAML takes it.
func (r yamlReader) checkCommas(items []ast.Node) error {
	var suspect error
	spaced := false
	for i := 1; i < len(items); i++ {
		left, right := items[i-1].GetToken(), items[i].GetToken()
		spaced = spaced || strings.HasPrefix(right.Origin, " ") && left.Position.Line == right.Position.Line
		if suspect == nil && splitNumber(left, right) {
			suspect = r.decimalComma(left, right)
		}
	}
	if !spaced {
		return nil
	}
	return suspect
}

func (r yamlReader) decimalComma(left, right *token.Token) error {
	return r.at(left.Position.Line).errorf("%s,%s looks like a decimal comma; write %[1]s.%[2]s, or put a space after a "+
		"comma that separates", left.Value, right.Value)
}
