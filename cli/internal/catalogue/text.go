package catalogue

import (
	"electsim/election"
	"electsim/internal/scenario"
	"electsim/internal/table"
)

// List is one line for each algorithm.
func List(algorithms []election.Algorithm) string { return overviewTable(algorithms).Text() }

// Page is all that an algorithm declares.
func Page(algorithm election.Algorithm) string {
	d := declared(algorithm)
	var rows [][]string
	for _, f := range facts(d) {
		rows = append(rows, []string{f.name, f.text})
	}
	page := table.OfWords(nil, [][]string{{d.Name, d.About.Summary}}).Text() + "\n" + table.OfWords(nil, rows).Text()
	if len(d.Params) == 0 {
		return page
	}
	return page + "\n" + parameterTable(d).Text()
}

func overviewTable(algorithms []election.Algorithm) *table.Table {
	var rows [][]string
	for _, algorithm := range algorithms {
		rows = append(rows, overview(declared(algorithm)))
	}
	return table.OfWords(overviewHeadings, rows)
}

func parameterTable(d election.Declaration) *table.Table {
	var rows [][]string
	for _, param := range d.Params {
		tuned := ""
		if param.Tune != nil {
			tuned = scenario.SpellParam(param, param.Tune[0]) + " to " + scenario.SpellParam(param, param.Tune[1])
		}
		rows = append(rows, []string{param.Name, scenario.SpellParam(param, param.Default), tuned, meaning(param)})
	}
	return table.OfWords([]string{"Parameter", "Default", "Tuned from", "Meaning"}, rows)
}
