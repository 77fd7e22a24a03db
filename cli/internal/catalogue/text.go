package catalogue

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"electsim/election"
	"electsim/internal/scenario"
)

const width = 100

// List is one line for each algorithm.
func List(algorithms []election.Algorithm) string {
	rows := [][]string{overviewHeadings}
	for _, algorithm := range algorithms {
		rows = append(rows, overview(declared(algorithm)))
	}
	return columns(rows)
}

// Page is all that an algorithm declares.
func Page(algorithm election.Algorithm) string {
	d := declared(algorithm)
	var rows [][]string
	for _, f := range facts(d) {
		rows = append(rows, []string{f.name, f.text})
	}
	page := columns([][]string{{d.Name, d.About.Summary}}) + "\n" + columns(rows)
	if len(d.Params) == 0 {
		return page
	}
	rows = [][]string{{"Parameter", "Default", "Meaning"}}
	for _, param := range d.Params {
		rows = append(rows, []string{param.Name, scenario.SpellParam(param, param.Default), meaning(param)})
	}
	return page + "\n" + columns(rows)
}

// columns aligns rows, and wraps the last column to the terminal's width.
func columns(rows [][]string) string {
	last := len(rows[0]) - 1
	widths := make([]int, last)
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for i, cellWidth := range widths {
			line += fmt.Sprintf("%-*s ", cellWidth, row[i])
			if i < last-1 {
				line += " "
			}
		}
		indent := strings.Repeat(" ", utf8.RuneCountInString(line))
		for i, word := range strings.Fields(row[last]) {
			if i > 0 && utf8.RuneCountInString(line+" "+word) > width {
				text.WriteString(line + "\n")
				line = indent
			}
			line += " " + word
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}
