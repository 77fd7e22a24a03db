package live_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"electsim/internal/browsertest"
)

// BenchmarkLive plays 50 moving nodes on ns-3 at real time in Chromium. Over 20 s that include the first election it
// reports the frames drawn a second and the simulated time over the real. It then acts with the mouse, and reports the
// time from the button's release to the end of the first frame that shows the run's answer.
func BenchmarkLive(b *testing.B) {
	tab := browsertest.NewTab(b)
	p := open(tab, serve(b, "--lang", "en", "--set", "nodes=50", "--set", "radio.range=250",
		"--set", "mobility={model: random-waypoint, area: [1200, 700], speed: [1, 9], connected: true}"))
	p.choose("speed", "1")
	var latencies []float64
	// timed does something with the mouse, and waits for a script to become true.
	timed := func(name, shows string, act func()) {
		browsertest.Evaluate[bool](tab, fmt.Sprintf(`Boolean(window.latency = new Promise(done =>
		addEventListener("pointerup", event => {
			const look = () => requestAnimationFrame(() => setTimeout(() =>
		(%s) ? done(performance.now() - event.timeStamp) : look()));
			look();
		}, {once: true, capture: true})))`, shows))
		act()
		latencies = append(latencies, browsertest.Evaluate[float64](tab, "latency"))
		b.Logf("%s: %.0f ms", name, latencies[len(latencies)-1])
	}
	click := func(at browsertest.Point) func() { return func() { p.Do(chromedp.MouseClickXY(at.X, at.Y)) } }
	has := func(id int, class string) string {
		return fmt.Sprintf(`document.querySelectorAll(".node")[%d]?.classList.contains(%q)`, id, class)
	}
	const electing = `document.querySelector(".node circle[stroke-dasharray]")`

	for b.Loop() {
		p.press("#reset")
		p.tool("elect")
		timed("first election", electing, click(p.node(0)))
		pace := browsertest.Evaluate[struct{ Frames, Speed, Later float64 }](tab, `(async () => {
			const began = performance.now(), from = lab.clock.time;
			let frames = 0, drawn = from, early;
			while (await new Promise(requestAnimationFrame) < began + 20000) {
				if (!early && performance.now() > began + 5000) early = {real: performance.now(), time: lab.clock.time};
				if (lab.clock.time !== drawn) frames++;
				drawn = lab.clock.time;
			}
			const real = (performance.now() - began) / 1000;
			const later = (lab.clock.time - early.time) / SECOND / ((performance.now() - early.real) / 1000);
			return {frames: frames / real, speed: (lab.clock.time - from) / SECOND / real, later};
		})()`)
		b.ReportMetric(pace.Frames, "frames/s")
		b.ReportMetric(pace.Speed, "×real-time")
		b.ReportMetric(pace.Later, "×real-time-after-5s")

		// Nodes that have been dropped stand still, so that the later clicks cannot miss them.
		for id := 1; id <= 3; id++ {
			legs := browsertest.Evaluate[int](tab, "lab.lanes[0].film.legs.rows")
			timed("drag", fmt.Sprintf("!lab.held && lab.lanes[0].film.legs.rows > %d", legs), func() {
				p.Drag(p.node(id), p.onStage(0.03, 0.25*float64(id)))
			})
		}
		p.WaitFor("!" + electing)
		timed("election", electing, click(p.node(1)))
		p.tool("crash")
		timed("crash", has(2, "crashed"), click(p.node(2)))
		timed("restart", "!"+has(2, "crashed"), click(p.node(2)))
		p.tool("remove")
		timed("remove", has(3, "absent"), click(p.node(3)))
		// Any time spent on making room for the node counts too.
		p.Click("label:has([value=add])")
		timed("add", has(50, "node")+" && !"+has(50, "absent"), click(p.onStage(0.5, 0.5)))
	}
	slices.Sort(latencies)
	b.ReportMetric(latencies[len(latencies)/2], "ms/action")
	b.ReportMetric(latencies[len(latencies)-1], "ms/slowest-action")
	b.ReportMetric(0, "ns/op")
	p.Do(chromedp.Navigate("about:blank"))
}
