package trace

import (
	"encoding/xml"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
)

var (
	ns2Line     = regexp.MustCompile(`(?m)^\s*(\\?\$\w+(\(|\s+(at|set-dist)\s)|set\s+(god_|\w+\())`)
	contactLine = regexp.MustCompile(`(?mi)^\s*[^#\s]+[ \t]+(CONN[ \t]|C[ \t]+\S+[ \t]+\S+[ \t]+\S+[ \t]+\d)`)
	marked3D    = regexp.MustCompile(`(?i)^\s*#\s*3D\s*(\n|$)`)
)

// xmlRoots gives the format of each outermost element.
var xmlRoots = map[string]string{
	fcdRoot: fcdFormat, gpxRoot: gpxFormat, netAnimRoot: netAnimFormat, graphMLRoot: graphMLFormat,
}

// tableFormats are told apart by their columns.
var tableFormats = []string{csvFormat, placementFormat, contactListFormat, edgesFormat}

func chooseFormat(spec mobility.Spec, in *input) (format, error) {
	if err := refuseUnreadable(in); err != nil {
		return format{}, in.fileErrorf("%w", err)
	}
	stated, known := formatCalled(spec.Format)
	name := stated.name
	var err error
	switch {
	case !known && spec.Format != "":
		return format{}, fmt.Errorf("mobility.format: unknown format %q; %s", spec.Format, badinput.Suggest(spec.Format, Formats()))
	case name == contactsFormat && !contactLine.MatchString(in.head):
		name = contactListFormat
	case name == "" && spec.Columns != nil:
		name = csvFormat
	case name == "":
		name, err = detect(in)
	}
	if err != nil {
		return format{}, in.fileErrorf("%w", err)
	}
	if slices.Contains(tableFormats, name) {
		in.table, err = findTable(in, spec, name)
		if err != nil {
			return format{}, err
		}
		name = in.table.columns.format()
	}
	chosen, _ := formatCalled(name)
	return chosen, nil
}

// detect names the format that a file's start looks like. What looks like nothing else is taken for a table.
func detect(in *input) (string, error) {
	if strings.HasPrefix(strings.TrimSpace(in.head), "<") {
		return detectXML(in)
	}
	rows := in.firstRows()
	if len(rows) == 0 {
		return "", errors.New("the file holds nothing but comments")
	}
	first := strings.Join(rows[0], " ")
	switch {
	case dotStart.MatchString(in.head):
		return dotFormat, nil
	case pltHeader.MatchString(in.head):
		return pltFormat, nil
	case strings.HasPrefix(first, "now="):
		return ns3Format, nil
	case emaneLine.MatchString(first):
		return emaneFormat, nil
	case qualNetLine.MatchString(first):
		return qualNetFormat, nil
	case jBotSimRange.MatchString(first) || jBotSimNode.MatchString(first):
		return jBotSimFormat, nil
	case ns2Line.MatchString(in.head):
		return ns2Format, nil
	case isNumber(rows[0][0]) && contactLine.MatchString(in.head):
		return contactsFormat, nil
	case marked3D.MatchString(in.head) && allNumbers(rows[0]):
		return bonnMotionFormat, nil
	case len(rows[0]) < 3 && !hasBonnMotionMark(in) || !allNumbers(rows[0][:min(3, len(rows[0]))]):
		return csvFormat, nil
	}
	return detectNumbers(in, rows)
}

// firstRows returns the words of the first lines that are neither blank nor comments.
func (in *input) firstRows() (rows [][]string) {
	for line := range strings.Lines(in.head) {
		cut := !in.whole && !strings.HasSuffix(line, "\n") && len(rows) > 0
		words := strings.Fields(line)
		if len(words) > 0 && words[0][0] != '#' && !cut {
			rows = append(rows, words)
		}
		if len(rows) == sampleRows {
			break
		}
	}
	return rows
}

func allNumbers(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !isNumber(word) })
}

func detectXML(in *input) (string, error) {
	decoder := newXMLDecoder(strings.NewReader(in.head))
	for {
		token, err := decoder.Token()
		if err != nil {
			return "", fmt.Errorf("the XML is cut short or damaged before its first element: %w", err)
		}
		if root, ok := token.(xml.StartElement); ok {
			if name := xmlRoots[root.Name.Local]; name != "" {
				return name, nil
			}
			return "", fmt.Errorf("this XML file holds %s; a trace holds <%s> (from sumo --fcd-output), <%s>, <%s> or <%s>",
				quote("<"+root.Name.Local+">"), fcdRoot, gpxRoot, netAnimRoot, graphMLRoot)
		}
	}
}

func hasBonnMotionMark(in *input) bool {
	return marked3D.MatchString(in.head) || strings.HasPrefix(in.head, vadereMark) || exists(filepath.Join(filepath.Dir(in.path), paramsName(in.path)))
}

// detectNumbers tells apart the three formats that are bare numbers.
func detectNumbers(in *input, rows [][]string) (string, error) {
	switch {
	case len(rows) > 1 && isONEHeader(rows[0]) && (len(rows[1]) == 4 || len(rows[1]) == 5 || len(rows[1]) > 5 && !isNumber(rows[1][1])):
		if !could3DBonnMotion(rows) {
			return oneFormat, nil
		} else if !hasBonnMotionMark(in) {
			return "", fmt.Errorf("this could be a ONE movement file or a 3D BonnMotion file; set mobility.format to %s or %s", oneFormat, bonnMotionFormat)
		}
	case hasBonnMotionMark(in):
	case len(rows) == 1 && isONEHeader(rows[0]) && strings.EqualFold(filepath.Ext(baseName(in.path)), ".one"):
		return oneFormat, nil
	case looksLikeTable(rows):
		return csvFormat, nil
	}
	return bonnMotionFormat, nil
}

// looksLikeTable tells rows of a table from BonnMotion's lines, which all begin at one time and mostly differ in length.
func looksLikeTable(rows [][]string) bool {
	const narrow, manyRows = 8, 10
	width, even, sameStart := 0, true, true
	for _, row := range rows {
		width = max(width, len(row))
		even = even && len(row) == len(rows[0])
		sameStart = sameStart && row[0] == rows[0][0]
	}
	switch {
	case even && (width == 4 || width == 5):
		return true
	case len(rows) < 3 || width < 3:
		return false
	case !even:
		return !sameStart && width <= narrow && len(rows) >= manyRows && len(guessLayouts(rows)) > 0
	case !sameStart:
		return width <= narrow || len(rows) >= manyRows
	}
	// The first column of a long table may be its first node. BonnMotion's lines would also end at one time.
	grid := sample(rows)
	sameEnd := grid.constant(width-3) || width%4 == 0 && grid.constant(width-4)
	return !sameEnd && len(rows) >= manyRows && len(guessLayouts(rows)) > 0
}

// could3DBonnMotion reports whether what looks like a ONE file may be a node of two waypoints and others of one.
// A ONE file gives itself away by an id that is not a number, comes again, or counts the lines.
func could3DBonnMotion(rows [][]string) bool {
	ids, counted := map[string]bool{}, 0
	for i, row := range rows {
		if len(row)%4 != 0 || !allNumbers(row) || ids[row[1]] {
			return false
		}
		ids[row[1]] = i > 0
		if row[1] == strconv.Itoa(i-1) {
			counted++
		}
	}
	return counted < 3
}
