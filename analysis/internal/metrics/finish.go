package metrics

import (
	"cmp"
	"time"

	"electsim/analysis/internal/truth"
	"electsim/election"
)

// LastingSpan returns how long an agreement must hold to count as lasting, given the time from the start to the end.
func LastingSpan(length time.Duration) time.Duration { return min(10*time.Second, length/4) }

// finishLines notes when uniqueness, agreement and the algorithm's promise come to hold.
// A world without a live node crosses none of them.
type finishLines struct {
	framesAtStart int64
	lasting       time.Duration
	// needsMajority means that the promise says nothing while no component has a majority. That is no convergence.
	needsMajority bool
	// These are first crossings, and nil until then.
	unique, agreed, agreedForLong, converged *crossing
	// These are nil while agreement or the promise does not hold.
	agreedSince, keptSince *crossing
}

type crossing struct {
	at               time.Duration
	messages, frames int64
	components       int
}

func (f *finishLines) judge(now time.Duration, census *truth.Census, kept bool, sent *traffic) {
	f.noteLasting(now)
	// since returns the crossing from which something has held without a break.
	since := func(earlier *crossing, holds bool) *crossing {
		switch {
		case !holds || census.Live == 0:
			return nil
		case earlier != nil:
			return earlier
		}
		return &crossing{now, sent.messages, sent.frames.Frames - f.framesAtStart, census.Components}
	}
	f.agreedSince = since(f.agreedSince, census.NotAgreed == 0)
	f.keptSince = since(f.keptSince, kept)
	f.unique = cmp.Or(f.unique, since(f.unique, census.NotUnique == 0))
	f.agreed = cmp.Or(f.agreed, f.agreedSince)
	if !f.needsMajority || census.Majorities > 0 {
		f.converged = cmp.Or(f.converged, since(nil, kept && f.converged == nil))
	}
}

// noteLasting looks at the agreement that has held until now.
func (f *finishLines) noteLasting(now time.Duration) {
	if f.agreedForLong == nil && f.agreedSince != nil && now-f.agreedSince.at >= f.lasting {
		f.agreedForLong = f.agreedSince
	}
}

// elected reports whether the first election is over: by agreement if that is promised, and else by the promise.
func (f *finishLines) elected(promise election.Promise) bool {
	if agreementIsPromised(promise) {
		return f.agreed != nil
	}
	return f.converged != nil
}

func (f *finishLines) report(v values, start, end time.Duration, atEnd *truth.Census) {
	f.noteLasting(end)
	v.setFlag("converged", f.converged != nil)
	if atEnd.Live > 0 {
		v.setFlag("promise_at_end", f.keptSince != nil)
	}
	if f.keptSince != nil {
		v["settled_s"] = seconds(f.keptSince.at - start)
	}
	lines := map[string]*crossing{
		"unique": f.unique, "agreed": f.agreed, "agreed_lasting": f.agreedForLong, "converged": f.converged,
	}
	for name, first := range lines {
		if first != nil {
			v[name+"_s"], v[name+"_messages"] = seconds(first.at-start), float64(first.messages)
		}
	}
	if f.agreed != nil {
		v["agreed_frames"], v["components_at_agreement"] = float64(f.agreed.frames), float64(f.agreed.components)
	}
	if f.converged != nil {
		v["components_at_convergence"] = float64(f.converged.components)
	}
}

// seconds rounds once, where Duration.Seconds rounds twice, so that 1.118 s is spelt 1.118.
func seconds(d time.Duration) float64 { return float64(d) / second }
