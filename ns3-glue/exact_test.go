package ns3glue

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/radio"
)

func long() bool { return os.Getenv("ELECTSIM_LONG") == "1" }

func seeds() uint64 {
	if long() {
		return 25
	}
	return 1
}

func stormFrames() int {
	if long() {
		return 1200
	}
	return 300
}

func requireSame(t *testing.T, got, want outcome) {
	t.Helper()
	for i := range min(len(got.reports), len(want.reports)) {
		if !reflect.DeepEqual(got.reports[i], want.reports[i]) {
			t.Fatalf("report %d of %d is\n%+v, want\n%+v", i, len(want.reports), got.reports[i], want.reports[i])
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%d reports and %+v, want %d and %+v", len(got.reports), got.sample, len(want.reports), want.sample)
	}
	if losses := want.sample.Losses; losses.Collision == 0 || len(want.reports.of(radio.Acknowledged)) == 0 {
		t.Fatalf("the run was too quiet to show anything: %+v", losses)
	}
}

// grid has many equal distances, so that signals arrive in the same nanosecond.
func grid(side int, metres float64) Config {
	config := onLine(make([]float64, side*side)...)
	for i, track := range config.World.Tracks {
		track.Waypoints[0].Point = mobility.Point{X: metres * float64(i%side), Y: metres * float64(i/side)}
	}
	return config
}

func TestNoSpeedUpChangesAnEvent(t *testing.T) {
	with := func(config Config, change func(*Config)) Config {
		change(&config)
		return config
	}
	for seed := range seeds() {
		for name, config := range map[string]Config{
			"sparse": wandering(50, 1500, seed),
			"dense":  wandering(15, 500, seed),
			"grid":   grid(6, 200),
			"grid a": with(grid(6, 200), func(c *Config) { c.Radio.Model = "802.11a" }),
			"grid p": with(grid(6, 200), func(c *Config) { c.Radio.Model, c.Signals = "802.11p", true }),
			"g 54 rts": with(wandering(30, 1000, seed), func(c *Config) {
				c.Radio.Model, c.Radio.Rate, c.Radio.RTSCTS = "802.11g", 54, true
			}),
			"free": with(wandering(30, 1200, seed), func(c *Config) { c.Radio.Propagation = "free-space" }),
			"links": {
				Radio: onLine().Radio, Lookahead: ms, World: &mobility.World{Tracks: make([]mobility.Track, 12), LinksGiven: true},
			},
		} {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				orders := storm(len(config.World.Tracks), stormFrames(), seed)
				fast := start(t, config).play(orders)
				config.StockChannel = true
				requireSame(t, fast, start(t, config).play(orders))
			})
		}
	}
}

// In light traffic most receptions are clear, and the others begin as clear ones and are given back at some stage.
// On a grid and on given links, receptions of both sorts end in the same nanosecond, and their order shows.
func TestClearReceptionsChangeNoEvent(t *testing.T) {
	ofdm := grid(5, 170)
	ofdm.Radio.Model = "802.11a"
	vehicular := wandering(30, 1000, 1)
	vehicular.Radio.Model, vehicular.Signals = "802.11p", true
	links := Config{
		Radio: onLine().Radio, Lookahead: ms, World: &mobility.World{Tracks: make([]mobility.Track, 8), LinksGiven: true},
	}
	for seed := range seeds() {
		for name, config := range map[string]Config{
			"moving": wandering(30, 1000, seed), "grid": grid(5, 170), "grid a": ofdm, "p": vehicular, "links": links,
		} {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				orders := pairsOfFrames(len(config.World.Tracks), stormFrames(), seed)
				fast := start(t, config).play(orders)
				config.StockChannel = true
				requireSame(t, fast, start(t, config).play(orders))
			})
		}
	}
}

// pairsOfFrames sends a frame into quiet air, and a second at some stage of the first or of its ACK.
func pairsOfFrames(nodes, pairs int, seed uint64) (orders []order) {
	random := rand.New(rand.NewPCG(seed, 4))
	for a := range nodes {
		b, c := (a+1+random.IntN(nodes-1))%nodes, (a+1)%nodes
		orders = append(orders, order{0, func(r *rig) { r.SetLink(0, a, b, true); r.SetLink(0, a, c, true) }})
	}
	for i := range time.Duration(pairs) {
		first := (i + 1) * 20 * ms
		gaps := []int{0, 4, 16, 20, 144, 192, random.IntN(10), random.IntN(200), random.IntN(1500), random.IntN(1500)}
		second := first + time.Duration(gaps[random.IntN(len(gaps))])*time.Microsecond
		for _, at := range []time.Duration{first, second} {
			from, size := random.IntN(nodes), 10+40*random.IntN(2)
			to := []int{radio.Everyone, (from + 1) % nodes}[random.IntN(2)]
			orders = append(orders, order{at, func(r *rig) { r.send(at, from, to, size) }})
		}
		if int(i) == pairs/2 {
			orders = append(orders, order{second, func(r *rig) { r.SetLoss(second, 0.1) }})
		}
	}
	return orders
}

// With fading the stock channel also draws for far nodes, so single runs differ.
func TestNoSpeedUpChangesTheStatisticsOfFading(t *testing.T) {
	var received, collided [2]float64
	for seed := range seeds() {
		config, orders := wandering(50, 2000, seed), storm(50, 1200, seed)
		config.Radio.Fading = "nakagami"
		for i := range received {
			config.StockChannel = i == 1
			got := start(t, config).play(orders)
			received[i] += float64(len(got.reports.of(radio.Received)))
			collided[i] += float64(got.sample.Losses.Collision)
		}
	}
	// A count's standard deviation is at most its square root; a collision costs about two receptions at once.
	for name, counts := range map[string][2]float64{"receptions": received, "collisions": collided} {
		t.Logf("%s: %v fast, %v stock", name, counts[0], counts[1])
		if counts[1] < 100 || math.Abs(counts[0]-counts[1]) > 3*math.Sqrt(2*(counts[0]+counts[1])) {
			t.Errorf("%s differ", name)
		}
	}
}

func TestNothingDependsOnPausesOrOnHowEarlyACommandCame(t *testing.T) {
	for seed := range seeds() {
		config, orders := wandering(20, 600, seed), storm(20, stormFrames(), seed)
		config.Radio.Fading = "nakagami"
		want := start(t, config).play(orders)

		// Add frames at instants when ns-3 has events of its own. Each changes only what follows it.
		for i := 10; i < 200; i += 90 {
			at, node := want.reports[i].At, want.reports[i].Node
			place := slices.IndexFunc(orders, func(o order) bool { return o.at > at })
			orders = slices.Insert(orders, place, order{at, func(r *rig) { r.send(at, node, radio.Everyone, 9) }})
			want = start(t, config).play(orders)
		}

		config.Lookahead = 1
		r, random := start(t, config), rand.New(rand.NewPCG(seed, 3))
		var got outcome
		for _, o := range orders {
			got.reports = append(got.reports, r.runUntil(o.at-time.Duration(random.IntN(2)*random.IntN(1e6)))...)
			r.sample()
			o.give(r)
		}
		got.reports = append(got.reports, r.runUntil(orders[len(orders)-1].at+time.Second)...)
		got.sample = r.sample()
		requireSame(t, got, want)
	}
}

func TestAdvanceStopsALookaheadAfterAReportThatNeedsAnAnswer(t *testing.T) {
	r := start(t, onLine(0, 100))
	r.send(10*ms, 0, radio.Everyone, 10)
	reached, got, err := r.Advance(time.Second)
	if err != nil || len(got) != 2 || got[1].Kind != radio.Received || reached != got[1].At+ms {
		t.Errorf("reached %v with %+v, %v", reached, got, err)
	}
}

func TestTheRunNumberSelectsTheRandomStreams(t *testing.T) {
	config, orders := grid(3, 100), storm(9, 100, 1)
	first := start(t, config).play(orders)
	config.Run = math.MaxUint64
	if reflect.DeepEqual(first, start(t, config).play(orders)) {
		t.Error("two run numbers gave the same run")
	}
}

func BenchmarkStorm(b *testing.B) {
	for _, stock := range []bool{false, true} {
		b.Run(fmt.Sprint("stock=", stock), func(b *testing.B) {
			config, orders := wandering(120, 2000, 1), storm(120, 10_000, 1)
			config.StockChannel = stock
			for b.Loop() {
				start(b, config).play(orders)
			}
		})
	}
}
