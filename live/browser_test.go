package live_test

import (
	"bufio"
	"context"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"electsim/cli"
	"electsim/internal/browsertest"
	"electsim/internal/eventlog"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve runs `electsim live` until the test ends, and returns the first line that it prints.
func serve(t testing.TB, args ...string) (address string) {
	ctx, stop := context.WithCancel(context.Background())
	stdout, printed := io.Pipe()
	var stderr strings.Builder
	status := make(chan int)
	go func() {
		code := cli.Run(ctx, append([]string{"live"}, args...), printed, &stderr)
		_ = printed.Close()
		status <- code
	}()
	t.Cleanup(func() {
		stop()
		if code := <-status; code != 0 {
			t.Errorf("electsim live ended with status %d: %s", code, stderr.String())
		}
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line)
}

// page is the live page as a viewer meets it: it is read from the screen, and driven by the mouse.
type page struct{ *browsertest.Tab }

func open(tab *browsertest.Tab, address string) page {
	tab.Do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(address))
	tab.WaitFor(`document.querySelector(".score b")`)
	return page{tab}
}

// stars is a script for the names of the nodes that are drawn as leaders, lane by lane.
const stars = `[...document.querySelectorAll(".lane")].map(lane => [...lane.querySelectorAll(".node:not(.crashed)")]
	.filter(node => node.querySelector("path")).map(node => node.firstChild.textContent).join(" ")).join(" | ")`

// lit is a script for whether a chain of causes is drawn.
const lit = `[...document.querySelectorAll(".chain")].some(path => path.getAttribute("d"))`

func (p page) node(id int) browsertest.Point {
	p.T.Helper()
	return browsertest.Evaluate[browsertest.Point](p.Tab, fmt.Sprintf(`(({e, f}) => ({x: e, y: f}))(
		document.querySelectorAll(".lane:first-child .node")[%d].getScreenCTM())`, id))
}

// onStage returns the point at these shares of the first stage's width and height.
func (p page) onStage(across, down float64) browsertest.Point {
	box := browsertest.Evaluate[struct{ X, Y, Width, Height float64 }](p.Tab,
		`document.querySelector(".stage").getBoundingClientRect().toJSON()`)
	return browsertest.Point{X: box.X + across*box.Width, Y: box.Y + down*box.Height}
}

// idle waits until the server has answered all that the page has asked, and the page has drawn it.
func (p page) idle() {
	p.T.Helper()
	browsertest.Evaluate[float64](p.Tab, `lab.queue.then(() => new Promise(requestAnimationFrame))
		.then(() => new Promise(requestAnimationFrame))`)
}

func (p page) clickAt(at browsertest.Point) {
	p.T.Helper()
	p.Do(chromedp.MouseClickXY(at.X, at.Y))
	p.idle()
}

func (p page) press(selector string) {
	p.T.Helper()
	p.Click(selector)
	p.idle()
}

func (p page) tool(name string) { p.press("label:has([value=" + name + "])") }

func (p page) choose(id, value string) {
	p.T.Helper()
	p.Do(chromedp.SetValue(chromedp.CSS("#"+id), value))
	p.idle()
}

// see waits until these leaders are drawn, and all of so many live nodes agree with them.
func (p page) see(leaders string, live int) {
	p.T.Helper()
	p.WaitFor(fmt.Sprintf(`%s === %q && [...document.querySelectorAll(".verdict")]
		.every(line => line.textContent.startsWith("%d of %[3]d "))`,
		stars, leaders, live))
}

func TestPageInChromium(t *testing.T) {
	shared := browsertest.NewTab(t)
	for _, test := range []struct {
		name string
		run  func(*browsertest.Tab)
	}{
		{"the thesis's demonstration", demonstratesTheThesis}, {"a lesson by keyboard", teachesARingByKeyboard},
		{"a counterexample", explainsACounterexample}, {"traces", opensEachSampleTrace},
		{"looks inside", stepsAndLooksInside}, {"edits", editsBothSides},
	} {
		t.Run(test.name, func(t *testing.T) {
			tab := &browsertest.Tab{T: t, Ctx: shared.Ctx}
			test.run(tab)
			// The page must stop asking before its server does.
			tab.Do(chromedp.Navigate("about:blank"))
		})
	}
}

func demonstratesTheThesis(tab *browsertest.Tab) {
	p := open(tab, serve(tab.T, "--lang", "en"))
	p.Expect(`$("radio").selectedOptions[0].text`, "ns-3 802.11b")
	p.Expect(stars, "")
	p.choose("speed", "5")

	p.clickAt(p.node(3))
	p.see("11", 12)
	p.Expect(`lab.lanes[0].film.sends.node[0]`, "3")
	// The tree has shrunk to nothing, and its 11 edges are still on the screen. Each arrow has two strokes.
	p.Expect(`document.querySelector(".former").getAttribute("d").split("M").length - 1`, "22")
	p.Expect(`parseInt(document.querySelector(".frames").textContent) > 87`, "true")
	// The chain of causes begins at the source, and is lit only while it is listed.
	p.press("label:has(#tab-why)")
	p.Expect(`[$("why-steps").firstChild.textContent.startsWith("5.0010003 sends election"), `+lit+`]`, "true,true")
	p.press("label:has(#tab-events)")
	p.Expect(lit, "false")

	p.Drag(p.node(1), p.onStage(0.02, 0.05))
	p.idle()
	p.Drag(p.node(2), p.onStage(0.02, 0.15))
	p.see("2 11", 12)

	p.tool("crash")
	p.clickAt(p.node(11))
	p.see("2 10", 11)
	p.press("label:has(#tab-why)")
	p.WaitFor(`$("why-shares").querySelector("dd").textContent === "the timer silence"`)

	p.press("#play")
	saved := p.Download("#save-scenario", "live.yaml")
	shown := browsertest.Evaluate[[]string](p.Tab, `(({changes, changeTypes, sends, receptions, legs, kinds}) => [
		...changes.t.map((t, i) => [t, changeTypes[changes.type[i]], changes.node[i]].concat(
			["link", "neighbour", "leader", "parent"].includes(changeTypes[changes.type[i]]) ? changes.a[i] : [])),
		...legs.t.map((t, i) => [t, "move", legs.node[i], legs.x[i], legs.y[i]]),
		...sends.t.map((t, i) => [t, "send", sends.node[i], sends.peer[i], kinds[sends.kind[i]].name]),
		...receptions.t.map((t, i) => [t, "receive", receptions.node[i], receptions.peer[i], kinds[receptions.kind[i]].name]),
	].map(row => row.join(" ")))(lab.lanes[0].film)`)
	logged := eventsOfRun(p.T, saved,
		time.Duration(browsertest.Evaluate[int64](p.Tab, "lab.clock.reached"))*time.Microsecond)
	slices.Sort(shown)
	slices.Sort(logged)
	if len(shown) < 500 || !slices.Equal(shown, logged) {
		p.T.Errorf("the page showed %d events, and electsim run on its file logs %d, or other ones", len(shown), len(logged))
	}

	// Hatzis gets nodes that move, so both sides finish and are added to the table.
	p.choose("radio", "ideal")
	p.choose("rival", "hatzis")
	p.Expect(`[$("network").value, $("hint").textContent.startsWith("hatzis needs")]`, "random-waypoint,true")
	p.choose("nodes", "5")
	p.choose("speed", "100")
	p.tool("elect")
	p.clickAt(p.node(0))
	p.see("4 | 4", 5)
	p.WaitFor(`lab.clock.time > lab.lanes[1].film.sends.t.at(-1) + 1e6`)
	p.press("#record")
	p.Expect(column(0), "vkt,hatzis (announce: true)")
	p.Expect(column(4)+".every(count => count > 0)", "true")
	p.press("#results-close")

	// The thesis's three curves are not mixed with the two above, whose network is another.
	p.press("#thesis-curve")
	p.WaitFor(`$("results-rows").rows.length === 62`)
	p.Expect(`document.querySelectorAll("#curve .curve").length`, "5")
	p.Expect(`$("curve").textContent.includes("vkt, median of 5 elections at each sizethesis, moving")`, "true")
	file, err := os.Open(p.Download("#results-png", "messages-by-nodes.png"))
	must(p.T, err)
	defer func() { _ = file.Close() }()
	picture, err := png.Decode(file)
	must(p.T, err)
	if _, _, _, alpha := picture.At(5, 5).RGBA(); picture.Bounds().Dx() != 1620 || alpha == 0 {
		p.T.Errorf("the PNG is %v, or has nothing on it", picture.Bounds())
	}
}

// column is a script for the cells in one column of the table.
func column(i int) string {
	return fmt.Sprintf(`[...$("results-rows").rows].map(row => row.cells[%d].textContent)`, i)
}

// keys presses keys, one by one.
func (p page) keys(keys string, options ...chromedp.KeyOption) {
	p.T.Helper()
	for _, key := range keys {
		p.Do(chromedp.KeyEvent(string(key), options...))
		p.idle()
	}
}

// tabTo presses Tab until an element has the focus.
func (p page) tabTo(selector string) {
	p.T.Helper()
	for range 100 {
		if browsertest.Evaluate[bool](p.Tab, fmt.Sprintf("document.activeElement.matches(%q)", selector)) {
			return
		}
		must(p.T, chromedp.Do(p.Ctx, chromedp.KeyEvent(kb.Tab)))
	}
	p.T.Fatalf("Tab does not reach %s", selector)
}

func teachesARingByKeyboard(tab *browsertest.Tab) {
	p := open(tab, serve(tab.T, "--lang", "en", "--set", "radio.model=ideal", "--set", "nodes=5"))
	const messages = `document.querySelector(".messages").textContent`
	// On the first network: move a node, crash another, cut a link, and take all that back.
	before := p.node(0)
	p.keys(kb.ArrowDown)
	p.keys(kb.ArrowRight, chromedp.KeyModifiers(kb.ModifierShift))
	if moved := p.node(0); moved.X < before.X+10 {
		p.T.Errorf("node 0 has gone from %v to %v", before, moved)
	}
	p.keys("3" + kb.ArrowDown + kb.Enter)
	p.Expect(`document.querySelector(".crashed").textContent[0]`, "1")
	p.keys("zz", chromedp.KeyModifiers(kb.ModifierCtrl))
	p.Expect(`[document.querySelector(".crashed"), $("undo").disabled]`, ",true")

	p.tabTo("#network")
	p.keys("ri")
	p.tabTo(".stage")
	p.keys("4" + kb.ArrowDown + kb.Enter + kb.ArrowDown + kb.Enter)
	p.Expect(`lab.lanes[0].world.census().links`, "4")
	p.keys("z", chromedp.KeyModifiers(kb.ModifierCtrl))

	p.tabTo("#algorithm")
	p.Do(chromedp.KeyEvent("ch"))
	p.idle()
	p.tabTo("#sources")
	p.keys(kb.ArrowDown)
	p.tabTo("#tab-events")
	p.keys(kb.ArrowRight + kb.ArrowRight)
	p.Expect(`$("pane-about").innerText.includes("which id wins")`, "true")
	p.keys(kb.ArrowLeft + kb.ArrowLeft)

	// The best case, with a look at its first messages.
	p.tabTo(".stage")
	p.keys(kb.ArrowRight + "m")
	p.Expect(`document.querySelector(".card").textContent`, "tokenid = 0")
	p.Expect(`[`+messages+`, document.querySelector(".frames").textContent]`, "5 messages,5 frames")
	p.keys("+++")
	p.Expect(`$("scrub").max - $("scrub").min`, "234375")
	p.tabTo("#speed")
	p.keys(kb.End)
	p.tabTo(".stage")
	p.keys(" ")
	p.see("4", 5)
	p.WaitFor(`!$("record").disabled`)
	p.Expect(messages, "14 messages")

	p.tabTo("#order")
	p.keys(kb.ArrowDown)
	p.tabTo(".stage")
	p.keys(" ")
	p.WaitFor(`!$("record").disabled`)
	p.tabTo("#tab-details")
	p.keys(kb.ArrowRight)
	p.Expect(`["4 names itself leader", "0 sends token (id 4) to 4"].map(text => $("story").innerText.includes(text))`,
		"true,true")
	p.tabTo("#record")
	p.keys(kb.Enter)
	p.Expect(column(4)+".concat("+column(1)+")", "20,ring, descending ids, ideal radio, several sources")
}

func explainsACounterexample(tab *browsertest.Tab) {
	dir := tab.T.TempDir()
	found := filepath.Join(dir, "found.yaml")
	must(tab.T, os.WriteFile(found, []byte(`
algorithms: [hatzis]
nodes: 2
topology: {shape: line}
radio: {model: ideal, delay: 5ms}
faults: [{at: 6s, crash: 1}]
counterexample: {rule: promise, at: 6s, why: '`+hostile+`', steps: [{at: 5.001s, what: node 0 challenges node 1}]}
`), 0o666))
	must(tab.T, os.WriteFile(filepath.Join(dir, "notes.yaml"), []byte("my notes"), 0o666))
	// Beyond the loopback the page needs its token, in the links to its other languages too.
	address := serve(tab.T, "--lang", "fr", "--set", "radio.model=ideal", "--listen", "0.0.0.0:0")
	bare, token, _ := strings.Cut(address, "?token=")
	for _, url := range []string{bare, bare + "api/open", bare + "api/open?token=" + token[1:]} {
		response, err := http.Post(url, "application/json", strings.NewReader("{}"))
		must(tab.T, err)
		if _ = response.Body.Close(); response.StatusCode != http.StatusForbidden {
			tab.T.Errorf("%s gets status %d", url, response.StatusCode)
		}
	}
	p := open(tab, address)
	// In French too the settings take one row, which leaves the map its room.
	p.Expect(`$("layout").offsetTop < $("radio").getBoundingClientRect().bottom`, "true")
	open(tab, browsertest.Evaluate[string](tab, `document.querySelector("nav [lang=en]").href`))

	p.Do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{found}))
	p.WaitFor(`!$("breach").hidden`)
	p.idle()
	p.Expect(`$("breach").querySelector("p").textContent`, "This run breaks the rule “promise” at 6 s. Once changes "+
		"stop, the leaders must become those that the algorithm promises. Here: "+hostile+".")
	p.Expect(`[$("time").value, `+stars+`, window.broken]`, "6.000000,,")
	p.press("#breach-list button")
	p.Expect(`[$("time").value, `+stars+`]`, "5.001000,0 1")
	p.press("#breach-go")
	p.press("label:has(#tab-events)")
	p.Expect(`$("story").textContent.includes("6.0000001 crashes")`, "true")

	p.Do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{filepath.Join(dir, "notes.yaml")}))
	p.WaitFor(`$("hint").textContent.startsWith("⚠ The file was not opened: notes.yaml:1")`)
	p.Expect(`[$("time").value, $("breach").hidden]`, "6.000000,false")
}

func opensEachSampleTrace(tab *browsertest.Tab) {
	for _, name := range []string{"setdest-20.tcl", "town-mobility.tcl", "town.fcd.xml.gz"} {
		p := open(tab, serve(tab.T, "--trace", "../scenarios/traces/"+name, "--set", "radio.model=ideal"))
		const onTheMap = `(({stage, world}) => JSON.stringify(stage.places.filter(({x, y}, id) =>
			world.nodes[id].present && x > 0 && x < stage.width && y > 0 && y < stage.height)[0] ?? null))(lab.lanes[0])`
		p.choose("speed", "20")
		first := browsertest.Evaluate[string](tab, onTheMap)
		if first == "null" {
			p.T.Errorf("%s opens an empty map", name)
		}
		p.press("#play")
		p.WaitFor(fmt.Sprintf(`![%q, "null"].includes(%s)`, first, onTheMap))
		p.Do(chromedp.Navigate("about:blank"))
	}
}

// spelt gathers a log's events before a time, in the form that the test reads from the page.
type spelt struct {
	before time.Duration
	lines  []string
}

func (s *spelt) Record(event *eventlog.Event) {
	line := fmt.Sprint(event.T.Microseconds(), " ", event.Type, " ", event.Node)
	switch event.Type {
	case eventlog.Begin, eventlog.Start, eventlog.End, eventlog.Frames, eventlog.Losses, eventlog.Energy, eventlog.Timer:
		return
	case eventlog.Link, eventlog.Neighbour, eventlog.Leader, eventlog.Parent:
		line += fmt.Sprint(" ", event.Peer)
	case eventlog.Send, eventlog.Receive:
		line += fmt.Sprint(" ", event.Peer, " ", event.Text)
	case eventlog.Move:
		line += fmt.Sprintf(" %.0f %.0f", 100*event.Leg.At[0], 100*event.Leg.At[1])
	}
	if event.T < s.before {
		s.lines = append(s.lines, line)
	}
}

func eventsOfRun(t testing.TB, scenario string, before time.Duration) []string {
	out := filepath.Join(t.TempDir(), "results")
	var printed strings.Builder
	status := cli.Run(t.Context(), []string{"run", scenario, "--no-report", "--out", out}, &printed, &printed)
	if status != 0 {
		t.Fatalf("electsim run ended with status %d: %s", status, printed.String())
	}
	logs, err := filepath.Glob(filepath.Join(out, "runs", "*", "events.jsonl.gz"))
	if err != nil || len(logs) != 1 {
		t.Fatalf("the logs are %v (%v)", logs, err)
	}
	events := &spelt{before: before}
	_, err = eventlog.Read(logs[0], events)
	must(t, err)
	return events.lines
}

// pairs is a script for the terms and values of a list in the panel.
func pairs(id string) string {
	return `Object.fromEntries([...$("` + id + `").querySelectorAll("dt")]
		.map(term => [term.textContent, term.nextSibling.textContent]))`
}

const hostile = `<img src=x onerror="window.broken=1">`

func stepsAndLooksInside(tab *browsertest.Tab) {
	file := filepath.Join(tab.T.TempDir(), "line.yaml")
	must(tab.T, os.WriteFile(file, []byte(`
algorithms: [{use: vkt, label: '`+hostile+`'}]
initiators: [0]
mobility: {model: static, positions: [[0, 0], [200, 0], [400, 0]]}
radio: {model: ideal, delay: 10ms}
report: {lang: fr}
`), 0o666))
	p := open(tab, serve(tab.T, file))
	p.Expect(`[$("play").textContent, document.querySelector(".score b").textContent, window.broken]`,
		"Lecture,"+hostile+",")

	p.press("#step")
	p.Expect(`$("time").value`, "5,001000")
	source := p.node(0)
	p.clickAt(browsertest.Point{X: source.X + 24, Y: source.Y})
	p.Expect(`$("message-kind").textContent`, "election")
	p.Expect(pairs("envelope")+`["Destinataire"]`, "1")
	p.Expect(`Object.values(`+pairs("fields")+`).slice(0, 3)`, "1,0,0")

	p.Do(chromedp.KeyEvent(kb.Escape))
	p.tool("inspect")
	p.clickAt(p.node(1))
	p.Expect(pairs("variables")+`.parent`, "none")
	p.press("#step")
	p.Expect(`$("time").value`, "5,010000")
	p.Expect(pairs("variables")+`.parent`, "0")
	p.Expect(pairs("timers")+`.probe`, "expire dans 1,000 s")

	p.choose("speed", "100")
	p.press("#play")
	p.WaitFor(stars + ` === "2" && lab.clock.time > 8e6`)
	p.press("label:has(#tab-events)")
	p.Expect(`$("story").innerText.includes("1 rejoint l'élection de 0")`, "true")
	p.choose("time", "5,005")
	p.Expect(pairs("variables")+`.parent`, "none")

	p.press("#sequence-open")
	picture, err := os.ReadFile(p.Download("#sequence-save", "sequence.svg"))
	must(p.T, err)
	// On a line of 3 with one source, each link carries an Election, an Ack and a Leader.
	arrows := strings.Count(string(picture), `class="arrival"`)
	if arrows != 6 || strings.Contains(string(picture), "<img") {
		p.T.Errorf("the sequence diagram has %d arrows:\n%s", arrows, picture)
	}
	p.Do(chromedp.KeyEvent(kb.Escape))

	// A crash in the past takes the place of all that came after it.
	p.tool("crash")
	p.clickAt(p.node(2))
	p.Expect(`lab.clock.reached`, "5007000")
	p.press("#play")
	p.WaitFor(stars + ` === "1"`)
	p.press("#reset")
	p.Expect(`[$("time").value, document.querySelectorAll(".crashed").length]`, "5,000000,0")
}

func editsBothSides(tab *browsertest.Tab) {
	p := open(tab, serve(tab.T, "--set", "radio.model=ideal", "--set", "nodes=8", "--lang", "en"))
	p.choose("rival", "vkt-broadcast")
	p.choose("speed", "5")
	p.clickAt(p.node(0))
	p.see("7 | 7", 8)
	p.WaitFor(`lab.clock.time > 8e6 && !$("record").disabled`)
	p.press("#record")
	p.Expect(column(4), browsertest.Evaluate[string](p.Tab,
		`[...document.querySelectorAll(".messages")].map(count => parseInt(count.textContent)).join()`))
	p.press("#results-close")

	p.press("#play")
	p.tool("add")
	beside := p.node(0)
	p.clickAt(browsertest.Point{X: beside.X + 40, Y: beside.Y})
	p.see("8 | 8", 9)
	p.tool("remove")
	p.clickAt(p.node(8))
	p.see("7 | 7", 8)

	p.tool("inspect")
	p.clickAt(p.node(7))
	p.Do(chromedp.SendKeys(chromedp.CSS("#value"), "-1,5"+kb.Enter))
	p.see("6 | 6", 8)
	p.Do(chromedp.SendKeys(chromedp.CSS("#value"), "x"+kb.Enter))
	p.idle()
	p.Expect(`[$("hint").textContent, lab.clock.playing]`, "⚠ A value is a number of at most 15 digits.,true")

	// Closing the page pauses the run, and firstPause it again goes on from there.
	address := browsertest.Evaluate[string](p.Tab, "location.href")
	first := browsertest.Evaluate[int64](open(tab, address).Tab, "lab.clock.reached")
	p.see("6 | 6", 8)
	p.Expect(`[lab.clock.reached, $("results-rows").rows.length]`, fmt.Sprint(first, ",2"))
	p.choose("network", "ring")
	p.tool("cut")
	a, b := p.node(0), p.node(1)
	middle := browsertest.Point{X: (a.X + b.X) / 2, Y: (a.Y + b.Y) / 2}
	const links = `lab.lanes.map(lane => lane.world.census().links)`
	p.clickAt(middle)
	p.Expect(links, "7,7")
	p.clickAt(middle)
	p.Expect(links, "8,8")
}
