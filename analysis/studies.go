package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/report"
	"electsim/analysis/internal/runs"
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/markup"
	"electsim/internal/results"
)

// sources says where the studies of one chapter are stored.
type sources struct {
	name, title, lang string
	// question and discussion are those of a scenario with studies.
	question, discussion string
	studies              []storedStudy
}

// storedStudy is a study and its results folders, which are several if it ran in shards. A lone experiment has no name.
type storedStudy struct {
	results.Study
	dirs []string
}

func findStudies(dirs []string, bind bool) (*sources, error) {
	if len(dirs) == 0 {
		return nil, badinput.Errorf("no results folder was given")
	}
	found := new(sources)
	for i, dir := range dirs {
		index, err := results.ReadStudies(dir)
		switch {
		case err != nil:
			return nil, err
		case !bind && i > 0 && (index == nil) != (found.studies[0].Name == ""):
			return nil, badinput.Errorf("of %s and %s only one has studies, so %w", dirs[0], dir, runs.ErrNotOneExperiment)
		case index != nil:
			if i == 0 {
				found.name, found.title, found.lang = cmp.Or(index.Report.Name, index.Name), index.Title, index.Report.Lang
				found.question, found.discussion = index.Question, index.Report.Discussion
			}
			for _, listed := range index.Studies {
				found.add(listed, filepath.Join(dir, listed.Name), bind)
			}
		case bind:
			plan, err := results.ReadPlan(dir)
			if err != nil {
				return nil, err
			}
			found.name, found.lang = cmp.Or(found.name, "evaluation"), cmp.Or(found.lang, plan.Report.Lang)
			found.add(results.Study{Name: plan.Name, Title: plan.Title}, dir, true)
		default:
			found.add(results.Study{}, dir, false)
		}
		if found.studies == nil {
			return nil, badinput.Errorf("%s in %s is damaged: it lists no study", results.StudiesFile, dir)
		}
	}
	return found, nil
}

// add joins a folder to the study of its name, unless it is to stand apart. It then goes by its folder's name if
// its own is taken.
func (s *sources) add(listed results.Study, dir string, apart bool) {
	place := func(name string) int {
		return slices.IndexFunc(s.studies, func(other storedStudy) bool {
			return markup.Slug(other.Name) == markup.Slug(name)
		})
	}
	if i := place(listed.Name); i >= 0 && !apart && s.studies[i].Name == listed.Name {
		s.studies[i].dirs = append(s.studies[i].dirs, dir)
		s.studies[i].Error = cmp.Or(s.studies[i].Error, listed.Error)
		return
	}
	for n := 1; place(listed.Name) >= 0; n++ {
		listed.Name = strings.TrimSuffix(fmt.Sprintf("%s-%d", filepath.Base(dir), n), "-1")
	}
	s.studies = append(s.studies, storedStudy{listed, []string{dir}})
}

// estimate reads the studies and works out their values. One of several that cannot be read is named in the chapter,
// and leaves the others whole.
func (s *sources) estimate(flags ReportOptions) (report.Input, error) {
	input := report.Input{Name: cmp.Or(flags.Name, s.name), Title: cmp.Or(flags.Title, s.title), Question: s.question}
	if s.studies[0].Name != "" {
		flags.Lang = cmp.Or(flags.Lang, s.lang, string(lang.English))
	}
	for _, stored := range s.studies {
		part, err := stored.estimate(flags)
		_, refused := errors.AsType[*options.Error](err)
		switch {
		case err != nil && stored.Name == "":
			return input, err
		case refused || errors.Is(err, results.ErrNewerFormat) || errors.Is(err, runs.ErrNotOneExperiment):
			return input, fmt.Errorf("%w (in the study %s)", err, stored.Name)
		case stored.Name == "":
			input.Name, input.Title = cmp.Or(input.Name, part.Presentation.Name), cmp.Or(input.Title, part.Study.Table.Title)
		case err != nil:
			part.Failure = lang.Verbatim(cmp.Or(stored.Error, err.Error()))
		case len(part.Study.Table.Runs) == 0:
			part.Study, part.Failure = nil, lang.Text("none of its runs is done.")
		}
		if stored.Error != "" {
			part.Failure = lang.Verbatim(stored.Error)
		}
		input.Lang, input.Parts = cmp.Or(input.Lang, part.Presentation.Lang), append(input.Parts, part)
	}
	if !slices.ContainsFunc(input.Parts, func(part report.Part) bool { return part.Study != nil }) {
		return input, badinput.Errorf("no study has runs to report; %s: %s", input.Parts[0].Name, input.Parts[0].Failure)
	}
	return input, nil
}

func (s storedStudy) estimate(flags ReportOptions) (report.Part, error) {
	part := report.Part{Name: s.Name, Title: s.Title}
	table, err := runs.Load(s.dirs...)
	if err != nil {
		return part, err
	}
	resolved, err := flags.resolve(table)
	if err != nil {
		return part, err
	}
	table.LoadVariations()
	part.Study, part.Presentation = estimate.New(table, resolved.Selection), resolved.Presentation
	return part, nil
}
