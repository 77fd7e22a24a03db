package catalogue

import (
	"fmt"
	"slices"
	"strings"

	"electsim/election"
	"electsim/internal/scenario"
)

// Markdown is the overview table and then a section for each algorithm.
func Markdown(algorithms []election.Algorithm) string {
	rows := [][]string{overviewHeadings}
	var sections strings.Builder
	for _, algorithm := range algorithms {
		d := declared(algorithm)
		row := escapeAll(overview(d))
		row[0] = fmt.Sprintf("[%s](#%s)", row[0], d.Name)
		rows = append(rows, row)
		sections.WriteString(section(d))
	}
	return table(rows) + sections.String()
}

func section(d election.Declaration) string {
	text := fmt.Sprintf("\n### %s\n\n%s\n\n", escape(d.Name), escape(d.About.Summary))
	for _, f := range facts(d) {
		text += fmt.Sprintf("- **%s:** %s\n", f.name, escape(f.text))
	}
	if len(d.Params) == 0 {
		return text
	}
	rows := [][]string{{"Parameter", "Default", "Meaning"}}
	for _, param := range d.Params {
		rows = append(rows, escapeAll([]string{param.Name, scenario.SpellParam(param, param.Default), meaning(param)}))
	}
	return text + "\n" + table(rows)
}

func table(rows [][]string) string {
	var text strings.Builder
	for _, row := range slices.Insert(rows, 1, slices.Repeat([]string{"---"}, len(rows[0]))) {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return text.String()
}

// escape leaves '_' alone, which inside a word means nothing to Markdown.
var escape = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "<", `\<`, "[", `\[`, "\n", " ").Replace

func escapeAll(cells []string) []string {
	for i, cell := range cells {
		cells[i] = escape(cell)
	}
	return cells
}
