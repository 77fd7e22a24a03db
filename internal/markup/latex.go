package markup

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// latexSpelling gives characters as commands, which mean the same to pdfLaTeX, LuaLaTeX and XeLaTeX. With T1 fonts
// the last two take a character's number for its place in the font, which is right only for ASCII and for most
// letters of Latin-1.
var latexSpelling = func() map[rune]string {
	spelling := map[rune]string{
		// The end of a table's row would take these three as its own arguments.
		'[': `{[}`, ']': `{]}`, '*': `{*}`,
		'\u00a0': `~`, '\u202f': `\,`, '’': `'`, '¡': `\textexclamdown{}`, '¿': `\textquestiondown{}`,
		'−': `$-$`, '²': `\textsuperscript{2}`, '³': `\textsuperscript{3}`, 'µ': `$\mu$`, '°': `$^\circ$`,
	}
	for _, r := range "#$%&_{}" {
		spelling[r] = `\` + string(r)
	}
	spell := func(characters, before, names, after string) {
		for i, name := range strings.Fields(names) {
			spelling[[]rune(characters)[i]] = before + name + after
		}
	}
	spell("\\~^`<>|\"–—“”€", `\text`,
		"backslash asciitilde asciicircum asciigrave less greater bar quotedbl endash emdash quotedblleft quotedblright euro",
		"{}")
	spell("…«»œŒßłŁđĐıŋŊ§£", `\`, "dots guillemotleft guillemotright oe OE ss l L dj DJ i ng NG S pounds",
		"{}")
	spell("±×÷·≤≥≈→∞⌊⌋⌈⌉", `$\`,
		"pm times div cdot leq geq approx rightarrow infty lfloor rfloor lceil rceil", "$")
	spell("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", `$\`,
		"alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "+
			"upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega", "$")
	accents := map[rune]string{
		0x301: `\'`, 0x302: `\^`, 0x303: `\~`, 0x304: `\=`, 0x306: `\u`, 0x307: `\.`, 0x308: `\"`, 0x30a: `\r`,
		0x30b: `\H`, 0x30c: `\v`, 0x327: `\c`, 0x328: `\k`,
	}
	for r := 'ÿ'; r <= 'ž'; r++ {
		if parts := []rune(norm.NFD.String(string(r))); len(parts) == 2 {
			spelling[r] = accents[parts[1]] + "{" + string(parts[0]) + "}"
		}
	}
	return spelling
}()

// longestWord is how many characters may follow one another with no place to break the line.
const longestWord = 24

// LaTeX escapes text for any engine, with T1 or Unicode fonts. A character that T1 lacks becomes its code point.
func LaTeX(text string) string {
	var out strings.Builder
	var previous rune
	unbroken := 0
	for _, r := range WithinLaTeX(text) {
		unbroken++
		if r == ' ' {
			unbroken = 0
		} else if unbroken > longestWord {
			out.WriteString(`\allowbreak{}`)
			unbroken = 1
		}
		if r == previous && strings.ContainsRune("-,'", r) {
			out.WriteString("{}") // or the pair becomes a dash or a quotation mark
		}
		if spelling, ok := latexSpelling[r]; ok {
			out.WriteString(spelling)
		} else {
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}

// WithinLaTeX returns the characters that LaTeX prints for a text.
func WithinLaTeX(text string) string {
	var out strings.Builder
	for _, r := range Plain(text) {
		_, spelt := latexSpelling[r]
		if spelt || r <= unicode.MaxASCII || 'À' <= r && r <= 'þ' {
			out.WriteRune(r)
		} else {
			out.WriteString(CodePoint(r))
		}
	}
	return out.String()
}
