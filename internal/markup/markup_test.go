package markup

import (
	"regexp"
	"testing"

	"pgregory.net/rapid"
)

func TestTextStaysText(t *testing.T) {
	for _, c := range [][2]string{
		{LaTeX("a_b & 50%"), `a\_b \& 50\%`},
		{LaTeX(`\input{x}`), `\textbackslash{}input\{x\}`},
		{LaTeX("[1] a--b <<"), `{[}1{]} a-{}-b \textless{}\textless{}`},
		{LaTeX("e\u0301 α 中\n"), `é $\alpha$ {[}U+4E2D{]} `},
		{Markdown("<script> a|b *c* [d](e)"), `&lt;script\> a\|b \*c\* \[d\](e)`},
		{Markdown("a_b _c_ &lt;"), `a_b \_c\_ &amp;lt;`},
		{Plain("a\x1b[2J\r\nb"), "a [2J  b"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestSlugsAreSafeAndDistinct(t *testing.T) {
	safe := regexp.MustCompile(`^[a-z0-9_][a-z0-9_-]{0,70}$`)
	rapid.Check(t, func(t *rapid.T) {
		slugs, seen := Slugs{}, map[string]bool{}
		for _, text := range rapid.SliceOf(rapid.OneOf(rapid.String(),
			rapid.SampledFrom([]string{"a", "A", "a-2", "../a"}))).Draw(t, "texts") {
			slug := slugs.New(text)
			if !safe.MatchString(slug) || seen[slug] {
				t.Fatalf("%q became %q", text, slug)
			}
			seen[slug] = true
		}
	})
}
