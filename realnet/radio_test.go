package realnet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/radio"
	"electsim/internal/results"
	"electsim/internal/seed"
)

func needNamespaces(t *testing.T) {
	t.Helper()
	if _, err := Check(t.Context(), "udp"); err != nil {
		fmt.Printf("SKIPPED %s: %v\n", t.Name(), err)
		t.Skip(err)
	}
}

// bench steps a udp radio whose nodes are all on.
type bench struct {
	*Radio
	t       *testing.T
	reached time.Duration
}

func newBench(ctx context.Context, t *testing.T, nodes int, maxLag time.Duration) *bench {
	t.Helper()
	needNamespaces(t)
	world := &mobility.World{Tracks: make([]mobility.Track, nodes)}
	r, err := Start(ctx, "udp", Config{World: world, MaxLag: maxLag, Random: seed.Rand(1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	})
	for id := range nodes {
		r.SetPower(0, id, true)
	}
	return &bench{Radio: r, t: t}
}

func (b *bench) send(from, to int, text string) {
	b.Send(radio.Frame{At: b.reached, From: from, To: to, Tag: 42, Data: []byte(text)})
}

// until returns the reports up to the given number of one kind.
func (b *bench) until(count int, kind radio.ReportKind) (all []radio.Report) {
	b.t.Helper()
	deadline := b.reached + time.Minute
	for len(only(all, kind)) < count {
		reached, reports, err := b.Advance(deadline)
		if err != nil || reached == deadline {
			b.t.Fatalf("got %d of %d reports of kind %d: %v", len(only(all, kind)), count, kind, err)
		}
		for _, report := range reports {
			if report.At < b.reached || report.At >= reached {
				b.t.Fatalf("a report of %v came between %v and %v", report.At, b.reached, reached)
			}
		}
		b.reached, all = reached, append(all, reports...)
	}
	return all
}

func only(reports []radio.Report, kind radio.ReportKind) (texts []string) {
	for _, report := range reports {
		if report.Kind == kind {
			texts = append(texts, fmt.Sprintf("%d/%d %s", report.Node, report.Peer, report.Data))
		}
	}
	return texts
}

func (b *bench) want(reports []radio.Report, kind radio.ReportKind, want ...string) {
	b.t.Helper()
	if got := only(reports, kind); !slices.Equal(got, want) {
		b.t.Errorf("reports of kind %d are %q, want %q", kind, got, want)
	}
}

func TestTheFilterDecidesWhoHears(t *testing.T) {
	t.Parallel()
	b := newBench(t.Context(), t, 3, time.Hour)
	b.SetLink(0, 0, 1, true)
	b.send(0, radio.Everyone, "to all")
	b.send(0, 2, "out of reach")
	reports := b.until(1, radio.Abandoned)
	b.want(reports, radio.Received, "1/0 to all")
	if tries := len(only(reports, radio.Transmitted)) - 1; tries != maxTries {
		t.Errorf("the unicast was tried %d times", tries)
	}

	b.SetLink(b.reached, 0, 1, false)
	b.SetLink(b.reached, 2, 0, true)
	b.send(0, radio.Everyone, "again")
	b.send(1, 0, "cut off")
	b.want(b.until(1, radio.Abandoned), radio.Received, "2/0 again")
}

// One netlink message with all these pairs would lose most of them in silence.
func TestAllLinksOfADenseNetworkOpen(t *testing.T) {
	t.Parallel()
	const nodes = 60
	b := newBench(t.Context(), t, nodes, time.Hour)
	for id := range nodes {
		for peer := range id {
			b.SetLink(0, id, peer, true)
		}
	}
	for id := range nodes {
		b.send(id, radio.Everyone, "x")
	}
	heard := only(b.until(nodes*(nodes-1), radio.Received), radio.Received)
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(heard)))); distinct != len(heard) {
		t.Errorf("%d receptions, of which %d differ", len(heard), distinct)
	}
}

func TestUnicastsUnderLossArriveOnceAndInOrder(t *testing.T) {
	t.Parallel()
	const frames = 30
	b := newBench(t.Context(), t, 2, time.Hour)
	b.SetLink(0, 0, 1, true)
	b.SetLoss(0, 0.15)
	var received []string
	transmissions := 0
	for i := range frames {
		b.send(0, 1, fmt.Sprintf("%02d", i))
		reports := b.until(1, radio.Acknowledged)
		received = append(received, only(reports, radio.Received)...)
		transmissions += len(only(reports, radio.Transmitted))
	}
	if len(received) != frames || !slices.IsSorted(received) || len(slices.Compact(received)) != frames {
		t.Errorf("received %q", received)
	}
	if transmissions <= frames {
		t.Errorf("%d transmissions of %d frames: nothing was lost", transmissions, frames)
	}
}

func TestANodeThatIsOffNeitherSendsNorHears(t *testing.T) {
	t.Parallel()
	b := newBench(t.Context(), t, 3, time.Hour)
	b.SetLink(0, 0, 1, true)
	b.SetLink(0, 0, 2, true)
	b.SetPower(0, 1, false)
	b.Send(radio.Frame{At: 3 * time.Millisecond, From: 2, To: radio.Everyone, Data: []byte("queued before a crash")})
	b.SetPower(time.Millisecond, 2, false)
	b.SetPower(2*time.Millisecond, 2, true)
	b.send(1, radio.Everyone, "while off")
	b.send(0, 1, "unheard")
	b.want(b.until(1, radio.Abandoned), radio.Received)
}

func TestARunThatFallsBehindFails(t *testing.T) {
	t.Parallel()
	b := newBench(t.Context(), t, 2, 20*time.Millisecond)
	_, _, _ = b.Advance(1)
	time.Sleep(50 * time.Millisecond)
	_, _, err := b.Advance(time.Millisecond)
	if _, late := errors.AsType[*LagError](err); !late || b.Lag().Max < 0.049 {
		t.Errorf("got %v with a lag of %+v", err, b.Lag())
	}
}

func TestWaitingEndsWithTheContext(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	b := newBench(ctx, t, 2, time.Hour)
	cancel()
	if _, _, err := b.Advance(time.Hour); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLagPercentiles(t *testing.T) {
	meter := lagMeter{limit: time.Second, counts: map[time.Duration]int64{}}
	for i := range time.Duration(200) {
		meter.record(time.Minute, time.Minute+(i+1)*time.Millisecond)
	}
	want := results.Lag{Median: 0.1, Percentile99: 0.198, Max: 0.2}
	if got := meter.summary(); got != want || meter.err() != nil {
		t.Errorf("got %+v and %v", got, meter.err())
	}
}
