package broker

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhenABatchIsSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sent := make(chan string, 10)
		b := &Batcher{send: func(to string, payload []byte) { sent <- to + ":" + string(payload) }}
		want := func(when string, publishes ...string) {
			t.Helper()
			synctest.Wait()
			var got []string
			for len(sent) > 0 {
				got = append(got, <-sent)
			}
			if slices.Sort(got); !slices.Equal(got, publishes) {
				t.Errorf("%s: sent %.20q, want %.20q", when, got, publishes)
			}
		}

		b.Add("a", []byte("1"))
		b.Add("b", []byte("2"))
		b.Commit(2)
		want("with one run of two")
		b.Add("a", []byte("3"))
		b.Commit(2)
		want("with both", "a:13", "b:2")

		b.Add("a", []byte("4"))
		b.Commit(2)
		time.Sleep(maxHold - 1)
		want("just before the limit")
		time.Sleep(time.Nanosecond)
		want("when the other run is slow", "a:4")

		large := strings.Repeat("x", maxPublishBytes)
		b.Add("a", []byte("5"))
		b.Add("a", []byte(large))
		b.Commit(1)
		want("with a record that fills a publish", "a:5", "a:"+large)
	})
}
