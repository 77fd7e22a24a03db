package campaign

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"electsim/internal/digest"
	"electsim/internal/results"
	"electsim/internal/store"
)

// open makes the suite's folders hold its plans, and keeps other plans out until the caller closes s.store.
func (s *Suite) open(ctx context.Context) (err error) {
	if s.store, err = store.Open(ctx, s.request(ctx)); err == nil {
		s.attachFolders()
	}
	return err
}

// storeNextStage stores the plans that follow from a round of trials.
func (s *Suite) storeNextStage(ctx context.Context) error {
	err := s.store.Update(ctx, s.request(ctx))
	s.attachFolders()
	return err
}

// partsAndRound lists the campaigns that have a folder at this stage.
func (s *Suite) partsAndRound() []*Part {
	if s.round == nil {
		return s.Parts
	}
	return append(slices.Clone(s.Parts), &s.round.Part)
}

func (s *Suite) attachFolders() {
	for _, part := range s.partsAndRound() {
		part.folder = s.store.Folder(part.Out)
	}
	s.findStoredRuns(s.partsAndRound())
}

// request says what each folder is to hold. That of a study or a variation gets the scenario of that study alone.
func (s *Suite) request(ctx context.Context) store.Request {
	copies, sc := s.traceCopies(), s.scenario
	contents := func(folder string, study int) store.Contents {
		name := ""
		if sc.Studies != nil && study != everyStudy {
			name = sc.Studies[study].Name
		}
		file := filepath.Join(s.Out, folder, results.ScenarioFile)
		return store.Contents{
			Original: sc.Text, Scenario: sc.Stored(file, name, copies.from(folder, study)), Shard: s.Shard.Count > 0,
		}
	}
	var all []store.Contents
	for _, part := range s.Parts {
		all = append(all, contents(part.Name, part.study))
	}
	if s.round != nil {
		all = append(all, contents(roundDir(s.round.number), everyStudy))
	}
	if sc.Studies != nil {
		all = slices.Insert(all, 0, contents("", everyStudy))
		all[0].Dir, all[0].Studies = s.Out, s.studies(nil)
	}
	parts := s.partsAndRound()
	return store.Request{Notify: s.Notify, Contents: func() ([]store.Contents, error) {
		for i, part := range parts {
			if _, err := part.resumeExtents(); err != nil {
				return nil, part.blame(err)
			}
			want := &all[len(all)-len(parts)+i]
			want.Dir, want.Plan, want.Traces, want.Outdated = part.Out, part.plan, part.traceFiles(), part.outdated()
		}
		return all, ctx.Err()
	}}
}

// studies is the suite's studies.json, with the errors that stopped some.
func (s *Suite) studies(stopped map[int]error) *results.Studies {
	sc := s.scenario
	index := &results.Studies{
		Format: results.Format, Name: sc.Name, Title: sc.Title, Question: sc.Question, Report: sc.Report.StoredIn(s.Out),
	}
	for i, study := range sc.Studies {
		index.Studies = append(index.Studies, results.Study{Name: study.Name, Title: study.Title})
		if stopped[i] != nil {
			index.Studies[i].Error = stopped[i].Error()
		}
	}
	return index
}

func writeJSON(ctx context.Context, folder *store.Folder, name string, value any) error {
	data, err := results.Encode(value)
	if err != nil {
		return err
	}
	return folder.Write(ctx, store.Files{name: data})
}

// QueuedScenario returns the path and the text of a copy of the scenario for commands that start later, in a
// folder inside the suite's. It is named by its content, so that no later command changes it.
func (s *Suite) QueuedScenario(folder string) (name string, text []byte) {
	// A scenario's name is never that of a hidden file, so the text will give it.
	text = s.scenario.Stored(filepath.Join(s.Out, folder, ".yaml"), "", s.traceCopies().from(folder, everyStudy))
	return path.Join(folder, fmt.Sprintf("scenario-%.12s.yaml", digest.Bytes(text))), text
}

// WritePlans stores every plan without doing a run, so that a report can list what is still to come. It adds some
// files to the suite's own folder.
func (s *Suite) WritePlans(ctx context.Context, files store.Files) error {
	if err := s.open(ctx); err != nil {
		return err
	}
	defer s.store.Close()
	return s.store.Folder(s.Out).Write(ctx, files)
}

// traceCopies says where a suite keeps each trace, by the paths that it was read from.
type traceCopies map[string][]traceCopy

type traceCopy struct {
	study int
	// paths are relative to the suite's folder.
	paths []string
}

const everyStudy = -1

func pathsKey(paths []string) string { return strings.Join(paths, "\x00") }

func (s *Suite) traceCopies() traceCopies {
	copies := traceCopies{}
	for _, part := range s.Parts {
		for _, t := range part.traces() {
			key := pathsKey(t.Spec.Trace)
			if known := copies[key]; known == nil || known[len(known)-1].study != part.study {
				copies[key] = append(known, traceCopy{part.study, keptPaths(part.Name, t)})
			}
		}
	}
	return copies
}

// from finds a study's copies for a scenario file in a folder inside the suite's.
func (copies traceCopies) from(folder string, study int) func(paths []string) []string {
	return func(paths []string) (kept []string) {
		for _, c := range copies[pathsKey(paths)] {
			if study != everyStudy && c.study != study {
				continue
			}
			for _, file := range c.paths {
				relative, _ := filepath.Rel(filepath.Join("/", folder), filepath.Join("/", file)) // Both are absolute.
				kept = append(kept, filepath.ToSlash(relative))
			}
			break
		}
		return kept
	}
}
