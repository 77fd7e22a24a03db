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
	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

var (
	ns2Line        = regexp.MustCompile(`(?m)^\s*(\\?\$\w+(\(|\s+(at|set-dist)\s)|set\s+(god_|\w+\())`)
	contactLine    = regexp.MustCompile(`(?mi)^\s*[^#\s]+[ \t]+(CONN[ \t]|(?-i:C)[ \t]+\pL\w*([ \t]+\w+){2}[ \t]+\d)`)
	marked3D       = regexp.MustCompile(`(?i)^\s*#\s*3D\s*(\n|$)`)
	bonnMotionFile = regexp.MustCompile(`(?i)\.(movements|bonnmotion)$`)
)

// xmlRoots gives the format of each outermost element.
var xmlRoots = map[string]string{
	fcdRoot: fcdFormat, gpxRoot: gpxFormat, netAnimRoot: netAnimFormat, graphMLRoot: graphMLFormat,
}

// tableFormats are told apart by their columns.
var tableFormats = []string{tabular.CSVFormat, tabular.PlacementFormat, tabular.ContactListFormat, tabular.EdgesFormat}

// chooseFormat leaves a table's layout in r.table.
func (r *reading) chooseFormat(in *scan.Input) (format, error) {
	spec := r.spec
	if err := refuseUnreadable(in); err != nil {
		return format{}, in.FileErrorf("%w", err)
	}
	stated, known := formatCalled(spec.Format)
	name := stated.name
	var err error
	switch {
	case !known && spec.Format != "":
		return format{}, fmt.Errorf("mobility.format: unknown format %q; %s",
			spec.Format, badinput.Suggest(spec.Format, Formats()))
	case name == contactsFormat && !contactLine.MatchString(in.Head):
		name = tabular.ContactListFormat
	case name == "" && spec.Columns != nil:
		name = tabular.CSVFormat
	case name == "":
		name, err = detect(in, spec.Stored)
	}
	if err != nil {
		return format{}, in.FileErrorf("%w", err)
	}
	if slices.Contains(tableFormats, name) {
		r.table, err = tabular.Find(in, spec, name)
		if errors.Is(err, tabular.ErrNoTable) {
			err = in.FileErrorf("this is not a trace in any known format (%s); it begins %s",
				strings.Join(Formats(), ", "), scan.Quote(strings.TrimSpace(in.Head)))
		}
		if err != nil {
			return format{}, err
		}
		name = r.table.Columns.Format()
	}
	chosen, _ := formatCalled(name)
	return chosen, nil
}

// detect names the format that a file's start looks like. What looks like nothing else is taken for a table.
func detect(in *scan.Input, stored bool) (string, error) {
	if strings.HasPrefix(strings.TrimSpace(in.Head), "<") {
		return detectXML(in)
	}
	rows := firstRows(in)
	if len(rows) == 0 {
		return "", errors.New("the file holds nothing but comments")
	}
	first := strings.Join(rows[0], " ")
	switch {
	case dotStart.MatchString(in.Head):
		return dotFormat, nil
	case pltHeader.MatchString(in.Head):
		return pltFormat, nil
	case strings.HasPrefix(first, "now="):
		return ns3Format, nil
	case emaneLine.MatchString(first):
		return emaneFormat, nil
	case qualNetLine.MatchString(first):
		return qualNetFormat, nil
	case jBotSimRange.MatchString(first) || jBotSimNode.MatchString(first):
		return jBotSimFormat, nil
	case ns2Line.MatchString(in.Head):
		return ns2Format, nil
	case scan.IsNumber(rows[0][0]) && contactLine.MatchString(in.Head):
		return contactsFormat, nil
	case marked3D.MatchString(in.Head) && allNumbers(rows[0]):
		return bonnMotionFormat, nil
	case len(rows[0]) < 3 && !hasBonnMotionMark(in) || !allNumbers(rows[0][:min(3, len(rows[0]))]):
		return tabular.CSVFormat, nil
	}
	return detectNumbers(in, rows, stored)
}

// firstRows returns the words of the first lines that are neither blank nor comments.
func firstRows(in *scan.Input) (rows [][]string) {
	for line := range strings.Lines(in.Head) {
		cut := !in.Whole && !strings.HasSuffix(line, "\n") && len(rows) > 0
		words := strings.Fields(line)
		if len(words) > 0 && words[0][0] != '#' && !cut {
			rows = append(rows, words)
		}
		if len(rows) == tabular.SampleRows {
			break
		}
	}
	return rows
}

func allNumbers(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !scan.IsNumber(word) })
}

func detectXML(in *scan.Input) (string, error) {
	decoder := scan.NewXMLDecoder(strings.NewReader(in.Head))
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
				scan.Quote("<"+root.Name.Local+">"), fcdRoot, gpxRoot, netAnimRoot, graphMLRoot)
		}
	}
}

// hasBonnMotionMark reports whether something other than its numbers says that a file is BonnMotion's.
func hasBonnMotionMark(in *scan.Input) bool {
	return marked3D.MatchString(in.Head) || strings.HasPrefix(in.Head, vadereMark) ||
		bonnMotionFile.MatchString(scan.BaseName(in.Path)) ||
		exists(filepath.Join(filepath.Dir(in.Path), paramsName(in.Path)))
}

// detectNumbers tells apart the three formats that are bare numbers. What is left in doubt is a table, and is refused.
func detectNumbers(in *scan.Input, rows [][]string, stored bool) (string, error) {
	marked, one := hasBonnMotionMark(in), isONEHeader(rows[0])
	if len(rows) == 1 {
		one = one && strings.EqualFold(filepath.Ext(scan.BaseName(in.Path)), ".one")
	} else {
		one = one && (len(rows[1]) == 4 || len(rows[1]) == 5 || len(rows[1]) > 5 && !scan.IsNumber(rows[1][1]))
	}
	switch {
	case one && (len(rows) == 1 || !could3DBonnMotion(rows)):
		return oneFormat, nil
	case one && !marked:
		return "", errors.New("this could be a ONE movement file or a 3D BonnMotion file; " +
			"set mobility.format to one or bonnmotion")
	case marked || arePaths(rows):
		return bonnMotionFormat, nil
	case stored && (len(rows[0]) > 3 || rows[0][0] == rows[len(rows)-1][0]):
		// The release that stored it read bare numbers as BonnMotion's paths, or else as an edge list.
		return bonnMotionFormat, nil
	}
	return tabular.CSVFormat, nil
}

// arePaths reports whether lines of numbers can only be BonnMotion's paths, and not a table's rows.
func arePaths(rows [][]string) bool {
	// A table with no headings seldom has more columns than this. BonnMotion's lines have three or four to a waypoint.
	const narrow = 8
	first, wide, inThrees := rows[0], false, true
	even, sameStart, sameEnd2D, sameEnd3D := true, true, len(first)%3 == 0, len(first)%4 == 0
	for _, row := range rows {
		wide = wide || len(row) > narrow
		inThrees = inThrees && len(row)%3 == 0
		even = even && len(row) == len(first)
		sameStart = sameStart && row[0] == first[0]
		sameEnd2D = sameEnd2D && even && row[len(row)-3] == first[len(row)-3]
		sameEnd3D = sameEnd3D && even && row[len(row)-4] == first[len(row)-4]
	}
	if !even {
		return wide || sameStart && inThrees
	}
	// BonnMotion itself writes its first time as 0.0.
	return sameStart && (sameEnd2D || sameEnd3D) && (wide || first[0] == "0.0" && len(first) != 4)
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
