// Package markup keeps text as text in each format of a report.
package markup

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Plain makes one line of text that holds no command for a terminal.
func Plain(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

// CodePoint stands for a character that a font lacks.
func CodePoint(r rune) string { return fmt.Sprintf("[U+%04X]", r) }

// Markdown escapes text for a paragraph or a table's cell.
func Markdown(text string) string {
	var out strings.Builder
	runes := []rune(Plain(text))
	for i, r := range runes {
		insideWord := i > 0 && i+1 < len(runes) && isWordly(runes[i-1]) && isWordly(runes[i+1])
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '&':
			out.WriteString("&amp;")
		case strings.ContainsRune("\\`*[]|~$>#", r), r == '_' && !insideWord, i == 0 && strings.ContainsRune("-+", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Slugs hands out names that are safe in files, links and LaTeX labels, each only once.
type Slugs map[string]bool

// longestSlug leaves room for a few slugs in one file name.
const longestSlug = 60

// New returns Slug(text), numbered if an earlier text had the same.
func (s Slugs) New(text string) string {
	slug := Slug(text)
	for n := 2; s[slug]; n++ {
		slug = fmt.Sprintf("%s-%d", Slug(text), n)
	}
	s[slug] = true
	return slug
}

// Slug keeps a text's ASCII letters, in lower case and without accents, its digits and its
// underscores. Whatever stands between them becomes a hyphen.
func Slug(text string) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	slug := strings.Join(strings.FieldsFunc(bare,
		func(r rune) bool { return r > unicode.MaxASCII || !isWordly(r) && r != '_' }), "-")
	if slug == "" {
		return "x"
	}
	return slug[:min(len(slug), longestSlug)]
}
