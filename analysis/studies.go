package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"electsim/analysis/internal/chapter"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/tabulate"
	"electsim/analysis/internal/wording"
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/markup"
	"electsim/internal/results"
	"electsim/internal/table"
)

// volume is the studies of one chapter.
type volume struct {
	name, title, lang string
	members           []member
	// ownReports means that each study also gets a report in its own folder.
	ownReports bool
}

// member is a study and its results folders, which are several if it ran in shards.
type member struct {
	results.Study
	dirs []string
}

// findStudies returns nil if the folders make one experiment.
func findStudies(dirs []string, bind bool) (*volume, error) {
	v := &volume{name: "evaluation", ownReports: !bind}
	if len(dirs) == 0 {
		return nil, badinput.Errorf("no results folder was given")
	}
	for i, dir := range dirs {
		index, err := results.ReadStudies(dir)
		if err != nil {
			return nil, err
		}
		switch {
		case !bind && i > 0 && (index == nil) != (len(v.members) == 0):
			return nil, badinput.Errorf("of %s and %s only one has studies, so they cannot be merged; --bind makes one chapter of them",
				dirs[0], dir)
		case index == nil && bind:
			plan, err := results.ReadPlan(dir)
			if err != nil {
				return nil, err
			}
			v.lang = cmp.Or(v.lang, plan.Report.Lang)
			v.add(results.Study{Name: plan.Name, Title: plan.Title}, dir, true)
		case index != nil:
			if i == 0 {
				v.name, v.title, v.lang = cmp.Or(index.Report.Name, index.Name), index.Title, index.Report.Lang
			}
			for _, listed := range index.Studies {
				v.add(listed, filepath.Join(dir, listed.Name), bind)
			}
		}
	}
	if len(v.members) == 0 {
		return nil, nil
	}
	return v, nil
}

// add joins a folder to the study of its name, unless it is to stand apart. It then goes by its folder's name if
// its own is taken.
func (v *volume) add(listed results.Study, dir string, apart bool) {
	place := func(name string) int {
		return slices.IndexFunc(v.members, func(m member) bool { return markup.Slug(m.Name) == markup.Slug(name) })
	}
	if i := place(listed.Name); i >= 0 && !apart && v.members[i].Name == listed.Name {
		v.members[i].dirs = append(v.members[i].dirs, dir)
		v.members[i].Error = cmp.Or(v.members[i].Error, listed.Error)
		return
	}
	for n := 1; place(listed.Name) >= 0; n++ {
		listed.Name = strings.TrimSuffix(fmt.Sprintf("%s-%d", filepath.Base(dir), n), "-1")
	}
	v.members = append(v.members, member{listed, []string{dir}})
}

// report composes the one chapter. A study that cannot be read is named in it, and leaves the others whole.
func (v *volume) report(options ReportOptions) (*report, error) {
	name, title := cmp.Or(options.Name, v.name), cmp.Or(options.Title, v.title)
	options.Lang, options.Name = cmp.Or(options.Lang, v.lang, string(lang.English)), ""
	r := &report{beside: map[string]*report{}}
	var parts []chapter.Part
	var studies []*wording.Study
	for _, m := range v.members {
		part := chapter.Part{Name: m.Name, Title: m.Title}
		s, err := loadStudy(m.dirs, options)
		_, refused := errors.AsType[*study.OptionError](err)
		switch {
		case refused || errors.Is(err, results.ErrNewerFormat):
			return nil, fmt.Errorf("%w (in the study %s)", err, m.Name)
		case m.Error != "":
			part.Failure = lang.Verbatim(m.Error)
		case err != nil:
			part.Failure = lang.Verbatim(err.Error())
		case len(s.Runs()) == 0:
			part.Failure = lang.Text("none of its runs is done.")
		}
		if err == nil && len(s.Runs()) > 0 {
			if v.ownReports && options.Out == "" {
				r.beside[filepath.Join(m.dirs[0], results.ReportDir)] = reportOn(s)
			}
			part.Study = s.AsPart(m.Name)
			studies = append(studies, part.Study)
		}
		parts = append(parts, part)
	}
	if len(studies) == 0 {
		return nil, badinput.Errorf("no study has runs to report; %s: %s", parts[0].Name, parts[0].Failure)
	}
	r.document, r.caveats = chapter.Bind(studies[0].Lang, name, title, parts)
	r.data, r.mainTable = stackedData(studies)
	return r, nil
}

// stackedData joins the studies' CSV files, and their main tables, with a first column that names the study.
func stackedData(studies []*wording.Study) (data map[string][][]string, mainTable [][]string) {
	const mainKey = ""
	names, lists := map[string][]string{}, map[string][][][]string{}
	for _, s := range studies {
		own := studyData(s)
		own[mainKey] = tabulate.Whole(s).Records()
		for file, records := range own {
			names[file], lists[file] = append(names[file], s.Part), append(lists[file], records)
		}
	}
	data = map[string][][]string{}
	for file := range lists {
		data[file] = table.Stack("study", names[file], lists[file])
	}
	mainTable = data[mainKey]
	delete(data, mainKey)
	return data, mainTable
}
