package report

import (
	"slices"

	"electsim/analysis/internal/document"
	"electsim/internal/markup"
)

const threatsSection = "chapter:threats"

// Discuss adds the author's own text to a document: at the end of a study's section or, if no study is named, as a
// section before the threats to validity.
func Discuss(d *document.Document, study string, text []document.Block) {
	named := func(name string) int {
		return slices.IndexFunc(d.Sections, func(s document.Section) bool { return s.Name == name })
	}
	switch {
	case text == nil:
	case study == "":
		d.Sections = slices.Insert(d.Sections, named(threatsSection),
			document.Section{Title: d.Lang.Say("Discussion"), Name: "chapter:discussion", Blocks: text})
	default:
		section := &d.Sections[named(markup.Slug(study))]
		section.Blocks = append(section.Blocks, text...)
	}
}
