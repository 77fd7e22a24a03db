package live

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"electsim/analysis"
	"electsim/internal/describe"
	"electsim/internal/lang"
	"electsim/internal/mobility"
)

const (
	maxRequestBytes = 4 << 10
	// maxUploadBytes has room for the largest scenario file, in base64.
	maxUploadBytes = 2 << 20
)

//go:embed page/*.html page/*.css page/*.js
var files embed.FS

// request is the body of every POST to /api/VERB. Times are microseconds of the run.
type request struct {
	// Page is the number that "open" gave.
	Page int `json:"page"`
	// Until and Stop are for "advance".
	Until int64  `json:"until"`
	Stop  string `json:"stop"`
	// Action and At are for "act". Without At it happens at the time reached.
	Action action `json:"action"`
	At     *int64 `json:"at"`
	// Key, Value and Lane are for "set". Value is also the command of "sweep", and the file's name for "load".
	Lane  int    `json:"lane"`
	Key   string `json:"key"`
	Value string `json:"value"`
	// File is for "load".
	File []byte `json:"file"`
}

// state is every answer. page/types.d.ts has the same fields.
type state struct {
	Page    int    `json:"page"`
	Now     int64  `json:"now"`
	Ended   string `json:"ended"`
	Refusal string `json:"refusal,omitempty"`
	Notice  string `json:"notice,omitempty"`
	CanUndo bool   `json:"canUndo"`
	// SweepLeft counts the elections that a sweep has yet to hold.
	SweepLeft int     `json:"sweepLeft"`
	Scripted  bool    `json:"scripted"`
	Loss      float64 `json:"loss"`
	Finished  bool    `json:"finished"`
	Cuts      []cut   `json:"cuts"`
	// Caveats say, for each lane, what in this run its algorithm is known not to survive.
	Caveats []string `json:"caveats"`
	// Pieces continue each lane's film, unless Setup says that the runs are new.
	Pieces   []map[string]any `json:"pieces"`
	Setup    *setup           `json:"setup,omitempty"`
	Results  []result         `json:"results,omitzero"`
	Scenario string           `json:"scenario,omitempty"`
}

func routes(l *lab, preferred lang.Lang) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		page, err := render(languageOf(r, preferred), r.URL.Query().Get("token"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(page) // the browser has gone
	})
	mux.HandleFunc("POST /api/{verb}", func(w http.ResponseWriter, r *http.Request) {
		status, answer := l.serve(w, r, languageOf(r, preferred))
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer) // the browser has gone
	})
	return mux
}

func render(l lang.Lang, token string) ([]byte, error) {
	own, err := fs.Sub(files, "page")
	if err != nil {
		return nil, err
	}
	return analysis.ViewerPage(l, analysis.ViewerParts{
		Files: own, Page: "page.html", Styles: []string{"live.css"},
		Scripts: []string{"lane.js", "clock.js", "results.js", "tools.js", "keyboard.js", "lesson.js", "lab.js"},
	}, map[string]any{"Languages": lang.All(), "MaxNodes": maxNodes, "Token": token})
}

// languageOf takes the language in the address, else the server's, else the browser's.
func languageOf(r *http.Request, preferred lang.Lang) lang.Lang {
	wanted := []lang.Lang{lang.Lang(r.URL.Query().Get("lang")), preferred}
	tags, _, _ := language.ParseAcceptLanguage(r.Header.Get("Accept-Language"))
	for _, tag := range tags {
		base, _ := tag.Base()
		wanted = append(wanted, lang.Lang(base.String()))
	}
	for _, l := range wanted {
		if slices.Contains(lang.All(), l) {
			return l
		}
	}
	return lang.English
}

// serve answers an impossible request with the state and a refusal, and a malformed one with a refusal alone.
func (l *lab) serve(w http.ResponseWriter, r *http.Request, words lang.Lang) (status int, answer any) {
	refused := func(why string) any { return map[string]string{"refusal": why} }
	var body request
	verb, limit := r.PathValue("verb"), int64(maxRequestBytes)
	if verb == "load" {
		limit = maxUploadBytes
	}
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, limit))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return http.StatusBadRequest, refused(words.Say("The request is malformed: %s.", err.Error()))
	}

	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.page < 0 || verb != "open" && (body.Page != l.page || l.page == 0) {
		return http.StatusConflict, refused(words.Say(
			"The run has moved to a page that was opened later. Reload this one to take it back."))
	}
	var saved []byte
	var err error
	switch verb {
	case "open":
		l.open()
	case "advance":
		err = l.advance(fromMicroseconds(body.Until), body.Stop)
	case "act":
		at := l.session.now
		if body.At != nil {
			at = fromMicroseconds(*body.At)
		}
		err = l.undoable(func() error { return l.act(body.Action, at) })
	case "reserve":
		err = l.reserve()
	case "set":
		err = l.undoable(func() error { return l.set(body.Key, body.Value, body.Lane) })
	case "reset":
		err = l.undoable(l.reset)
	case "load":
		err = l.undoable(func() error { return l.load(body.Value, body.File) })
	case "undo":
		err = l.undo()
	case "sweep":
		err = l.controlSweep(body.Value)
	case "record":
		err = l.record()
	case "forget":
		l.forget()
	case "save":
		saved, err = l.session.script.save(l.session.now, l.machinery.Fleet.Algorithms())
	default:
		return http.StatusNotFound, refused(words.Say("There is no action %q.", verb))
	}
	now := l.state(words)
	now.Scenario = string(saved)
	if own, ok := errors.AsType[refusal](err); ok {
		now.Refusal = own.In(words)
	} else if err != nil {
		now.Refusal = words.Say("That cannot be done: %s.", err.Error())
	}
	return http.StatusOK, now
}

// fromMicroseconds reads microseconds, and keeps them where arithmetic on them cannot overflow.
func fromMicroseconds(microseconds int64) time.Duration {
	return time.Duration(min(max(microseconds, 0), mobility.Forever.Microseconds()/2)) * time.Microsecond
}

// state returns where things stand, with whatever the page has yet to be told.
func (l *lab) state(words lang.Lang) state {
	s := l.session
	now := state{
		Page: l.page, Now: s.now.Microseconds(), Scripted: s.script.usersOwn && s.script.network == asWritten,
		Loss: s.loss(), Finished: s.canRecord(), Cuts: s.cuts(),
		CanUndo: len(l.undos) > 0, SweepLeft: len(l.sweep.todo),
	}
	if !s.ended.IsZero() {
		now.Ended = s.ended.In(words)
	}
	for i, ln := range s.lanes {
		choice := s.script.shown[i]
		exposure := describe.Exposure{Settings: s.script.whole().Settings.For(choice)}
		var caveats []string
		for _, caveat := range describe.Caveats(ln.declared, ln.label, choice.Params, exposure) {
			caveats = append(caveats, caveat.In(words))
		}
		now.Caveats = append(now.Caveats, strings.Join(caveats, " "))
		now.Pieces = append(now.Pieces, ln.feed.Piece(s.now, words))
	}
	if l.unsent.session {
		now.Setup = s.setup(words, l.machinery.Fleet.Algorithms())
		now.Setup.SameView = !l.unsent.newWorld
	}
	if l.unsent.results {
		now.Results = []result{}
		for _, row := range l.results {
			now.Results = append(now.Results, row.in(words))
		}
	}
	if !l.unsent.notice.IsZero() {
		now.Notice = l.unsent.notice.In(words)
	}
	l.unsent = unsent{}
	return now
}
