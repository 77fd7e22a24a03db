package broker

import (
	"sync"
	"time"
)

// maxHold is the longest that a record waits for others, so that a slow or stuck run cannot hold up the rest.
const maxHold = 5 * time.Millisecond

// Batcher gathers the records of several runs into one publish for each recipient. A publish costs the sender, the
// broker and the recipient far more than a record does.
type Batcher struct {
	send func(to string, payload []byte)

	mutex sync.Mutex
	// batches holds the waiting records by recipient, and runs counts the runs that they are from.
	batches map[string][]byte
	runs    int
	timer   *time.Timer
}

// NewBatcher returns an empty Batcher that publishes on the connection.
func (c *Conn) NewBatcher() *Batcher { return &Batcher{send: c.Send} }

// Add queues a record. A batch is never so large that it has to be sent in parts, unless one record is.
func (b *Batcher) Add(to string, record []byte) {
	b.mutex.Lock()
	batch := b.batches[to]
	fits := len(batch)+len(record) <= maxPublishBytes
	if fits {
		if b.batches == nil {
			b.batches = map[string][]byte{}
		}
		b.batches[to] = append(batch, record...)
	}
	b.mutex.Unlock()
	if !fits {
		b.send(to, record)
	}
}

// Commit says that a run has added all its records. They are sent once enough runs have done so, or after maxHold.
func (b *Batcher) Commit(enough int) {
	b.mutex.Lock()
	b.runs++
	full := b.runs >= enough
	if !full && b.timer == nil {
		b.timer = time.AfterFunc(maxHold, b.flush)
	}
	b.mutex.Unlock()
	if full {
		b.flush()
	}
}

func (b *Batcher) flush() {
	b.mutex.Lock()
	batches := b.batches
	if b.timer != nil {
		b.timer.Stop()
	}
	b.batches, b.runs, b.timer = nil, 0, nil
	b.mutex.Unlock()
	for to, batch := range batches {
		b.send(to, batch)
	}
}
