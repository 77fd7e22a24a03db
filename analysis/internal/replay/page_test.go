package replay

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/truth"
	"electsim/internal/browsertest"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
)

// Scripts that read the page as a viewer sees it.
const (
	clock     = `$("time").value`
	standings = `[...document.querySelectorAll(".node")].map(node => node.classList[1])`
	facts     = `Object.fromEntries([...$("facts").querySelectorAll("dt")]
		.map(term => [term.textContent, term.nextSibling.textContent]))`
)

// strokes counts the lines in the paths of a class; an arrow has two.
func strokes(class string) string {
	return `[...document.querySelectorAll(".` + class + `")].map(path => path.getAttribute("d").split("M").length - 1)`
}

func TestPageInChromium(t *testing.T) {
	shared := browsertest.NewTab(t)
	for _, test := range []struct {
		name string
		run  func(*browsertest.Tab)
	}{
		{"steps", steps}, {"scrubs and plays", scrubsAndPlays}, {"inspects", inspects}, {"saves", saves},
		{"speaks French", speaksFrench}, {"draws a sequence", drawsASequence}, {"judges", judgesAsTheMetricsDo},
		{"colours clusters", coloursClusters},
		{"lights up the chain", lightsUpTheChain},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(&browsertest.Tab{T: t, Ctx: shared.Ctx}) })
	}
}

func steps(b *browsertest.Tab) {
	open(b, story(b.T), "")
	b.Expect(clock, "10.000000")
	b.Expect(standings, "none,none,none")
	b.Expect(strokes("links"), "2")
	b.Expect(strokes("tree"), "0")
	b.Expect(strokes("flights")+"[0] > 0", "true")

	b.Click("#step")
	b.Expect(clock, "10.100000")
	b.Expect(strokes("tree"), "2")
	b.Do(chromedp.KeyEvent(kb.ArrowRight))
	b.Expect(standings, "none,none,right")
	b.Expect(strokes("tree"), "4")
	b.Expect(strokes("broadcasts"), "0,2")
	b.Click("#layers li:last-child input")
	b.Expect(strokes("broadcasts"), "0,0")

	for range 3 {
		b.Click("#skip")
	}
	b.Expect(clock, "16.000000")
	b.Expect(standings, "wrong,wrong,crashed")
	b.Expect(strokes("links"), "0")
	b.Expect(strokes("tree"), "2")
	b.Click("#step-back")
	b.Expect(standings, "wrong,right,right")
	b.Expect(`$("verdict").textContent`, "2 of 3 name their rightful leader")
	b.Expect(`[9.99, 10, 12, 14, 19.99].map(s => app.film.wrong.percent[countUpTo(app.film.wrong, s * 1e6) - 1] ?? 0)`,
		"0,100,0,34,100")
}

func scrubsAndPlays(b *browsertest.Tab) {
	open(b, story(b.T), "#t=13")
	b.Expect(standings, "right,right,right")
	// Node 0 has left at 25 m/s, so it is 225 m from node 1, which is 200 m across from node 2.
	across := `[...document.querySelectorAll(".node")].map(node => node.transform.baseVal[0].matrix.e)`
	b.Expect(`(([a, b, c]) => Math.round(200 * (b - a) / (c - b)))(`+across+`)`, "225")

	bar := browsertest.Evaluate[struct{ X, Y, Width float64 }](b, `$("scrub").getBoundingClientRect().toJSON()`)
	b.Do(chromedp.MouseClickXY(bar.X+bar.Width/4, bar.Y+10))
	b.Expect(`Math.round(`+clock+`)`, "5")
	b.Expect(`$("verdict").textContent`, "The algorithm starts at 10 s")

	b.Do(chromedp.SetValue(chromedp.CSS("#speed"), "100"))
	b.Click("#play")
	b.Do(chromedp.Poll[chromedp.Void](clock + ` === "20.000000"`))
	b.Expect(`$("play").textContent`, "Play")

	// At the automatic speed a second passes at once, but the first vote is not skipped.
	b.Do(chromedp.SetValue(chromedp.CSS("#speed"), "auto"), chromedp.SetValue(chromedp.CSS("#time"), "9,95"))
	b.Expect(`[1, 2].map(() => (app.player.run(1e5, app.stage.shown), app.player.time))`, "10000000,10020000")
}

func inspects(b *browsertest.Tab) {
	open(b, story(b.T), "#t=15")
	b.Click(".node circle")
	b.Expect(`["Leader", "Rightful leader", "True neighbours", "It believes", "Position"].map(term => `+facts+`[term])`,
		"2 (wrong),0,no one,"+hostile+",-75.0, 0.0 m")
	b.Expect(`$("history").textContent.includes("10.400000gets beat from")`, "true")
	b.Click("#history li:first-child button")
	b.Expect(clock, "10.400000")
	b.Expect(`document.querySelector("h1").firstChild.textContent.trim()`, hostile)
	b.Expect(`[window.broken, document.images.length]`, ",0")
}

func speaksFrench(b *browsertest.Tab) {
	openIn(b, lang.French, story(b.T), "#t=15&node=0")
	b.Expect(`[document.documentElement.lang, $("play").textContent, `+clock+`]`, "fr,Lecture,15,000000")
	b.Expect(`$("verdict").textContent`, "2 sur 3 désignent leur leader légitime")
	b.Expect(`["Leader", "Position", "État"].map(term => `+facts+`[term]).join("|")`,
		"2 (erroné)|-75,0\u00a0; 0,0 m|au repos")
	b.Click("#history li:first-child")
	b.Expect(`$("history").textContent.includes("10,400000reçoit beat de")`, "true")
}

func drawsASequence(b *browsertest.Tab) {
	events := logtest.Parse(b.T, logtest.Header(3), `
		0    enter 0; enter 1; enter 2; link 0 1 up; link 1 2 up
		10   send 0 1 vote; send 1 2 vote
		10.1 receive 1 0 vote 10; leader 1 1; send 1 - beat
		10.2 receive 0 1 beat 10.1; receive 2 1 beat 10.1`)
	open(b, events, "#t=11")
	b.Click("#sequence-open")
	const drawn = `["lifeline", "sent", "arrival", "lost"]
		.map(name => document.querySelectorAll("#diagram ." + name).length)`
	b.Expect(drawn, "3,2,1,1")
	b.Do(chromedp.SetValue(chromedp.CSS("#sequence-to"), "11"))
	b.Click("#sequence-upkeep")
	b.Expect(drawn, "3,3,3,1")
	b.Click(`#sequence-nodes [value="2"]`)
	b.Expect(drawn, "2,2,2,0")
	b.Expect(`$("diagram").textContent.includes("names 1 leader")`, "true")
}

func lightsUpTheChain(b *browsertest.Tab) {
	header := logtest.Header(3)
	header.Causes = true
	open(b, logtest.Parse(b.T, header, `
		0      enter 0; enter 1; enter 2; link 0 1 up; link 1 2 up
		10.001 leader 2 2; send 2 1 vote
		10.1   receive 1 2 vote 10.001
		10.101 leader 1 2; timer 1 <b>relay 0.8
		10.901 send 1 0 vote on <b>relay
		10.999 receive 0 1 vote 10.901
		11     leader 0 2`), "#t=10.5")
	b.Expect(strokes("chain"), "")
	b.Click("#why summary")
	b.WaitFor(`document.querySelector(".chain")`)
	// One hop lies ahead and one behind.
	b.Expect(strokes("chain"), "1,1")
	b.Expect(`[...$("why-shares").children].slice(0, 2).map(part => part.textContent)`, "80 %,the timer <b>relay")
	b.Click("#why-steps li:last-child button")
	b.Expect(clock, "11.000000")
	b.Expect(strokes("chain"), "0,2")
}

func saves(b *browsertest.Tab) {
	open(b, story(b.T), "#t=10.25")
	file, err := os.ReadFile(b.Download("#save", "frame-10_25s.svg"))
	logtest.Must(b.T, err)
	var picture struct {
		XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
		Nodes   []string `xml:"svg>g>title"`
		Legend  []string `xml:"g>text"`
		Caption string   `xml:"text"`
	}
	logtest.Must(b.T, xml.Unmarshal(file, &picture))
	if !slices.Equal(picture.Nodes, []string{"0", hostile, "2"}) || !strings.HasSuffix(picture.Caption, "at 10.25 s") ||
		!slices.Contains(picture.Legend, "beat") || slices.Contains(picture.Legend, "vote") {
		b.T.Errorf("the saved frame has %+v", picture)
	}
}

// judgesAsTheMetricsDo jumps back and forth in random logs, and compares the page's census with truth's.
func judgesAsTheMetricsDo(b *browsertest.Tab) {
	criteria := map[string]bool{}
	for seed := 0; len(criteria) < 5; seed++ {
		events := logtest.Chaos().Example(seed)
		header := events[0].Header
		world := truth.New(header)
		if len(header.Names) < 6 || len(events) < 150 || criteria[string(world.Criterion())] {
			continue
		}
		criteria[string(world.Criterion())] = true
		// A simulation logs nothing of a node that is off.
		var possible []eventlog.Event
		want := map[int64][6]int{}
		for _, event := range events {
			if (event.Type == eventlog.Leader || event.Type == eventlog.State) && !world.Live(event.Node) {
				continue
			}
			possible = append(possible, event)
			world.Apply(&event)
			c := world.Census()
			want[event.T.Microseconds()] = [6]int{c.Live, c.Links, c.Components, c.Leaders, c.Electing, c.Wrong}
		}
		open(b, possible, "")
		// The page gets the times in the order of their text, which is not that of time.
		times, err := json.Marshal(want)
		logtest.Must(b.T, err)
		b.Expect(fmt.Sprintf(`Object.entries(%s).sort().filter(([time, want]) => {
			app.player.seek(Number(time));
			app.draw();
			const c = app.world.census();
			return String([c.live, c.links, c.components, c.leaders, c.electing, c.live - c.right]) !== String(want);
		})`, times), "")
	}
}

// BenchmarkScrub jumps about in 120 nodes and 300 s with a node chosen, one jump a frame. It reports
// the time that a jump takes in script and layout, and the frames that Chromium then shows a second.
func BenchmarkScrub(b *testing.B) {
	page := browsertest.NewTab(b)
	for _, side := range []float64{2000, 560} {
		b.Run(fmt.Sprintf("%vm", side), func(b *testing.B) {
			page.T = b
			open(page, logtest.Crowd(120, side, 300*time.Second), "#node=7")
			const jumps = 100
			var milliseconds float64
			for b.Loop() {
				milliseconds += browsertest.Evaluate[float64](page, fmt.Sprintf(`(async () => {
					let spent = 0;
					for (let jump = 0; jump < %d; jump++) {
						await new Promise(requestAnimationFrame);
						const began = performance.now();
						app.player.seek(jump * 0.618034 %% 1 * app.film.to);
						app.draw();
						document.body.getBoundingClientRect();
						spent += performance.now() - began;
					}
					return spent;
				})()`, jumps))
			}
			b.ReportMetric(milliseconds/float64(b.N*jumps), "ms/jump")
			b.ReportMetric(float64(b.N*jumps)/b.Elapsed().Seconds(), "frames/s")
		})
	}
}

// open loads the replay of a log, after which scripts find it as app.
func open(b *browsertest.Tab, events []eventlog.Event, fragment string) {
	b.T.Helper()
	openIn(b, lang.English, events, fragment)
}

func openIn(b *browsertest.Tab, l lang.Lang, events []eventlog.Event, fragment string) {
	b.T.Helper()
	dir := writeRun(b.T, events)
	page, _, err := Make(dir, Options{Lang: l})
	logtest.Must(b.T, err)
	path := filepath.Join(dir, "replay.html")
	logtest.Must(b.T, os.WriteFile(path, page, 0o666))
	b.Do(chromedp.Navigate("file://" + path + fragment))
	browsertest.Evaluate[bool](b, `ready.then(loaded => Boolean(window.app = loaded))`)
}
