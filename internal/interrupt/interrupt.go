// Package interrupt lets Ctrl-C stop work that takes no notice of a context.
package interrupt

import (
	"context"
	"time"
)

// ErrStopped is returned in place of the result of work that was abandoned. It is a context.Canceled.
var ErrStopped = stopped{}

type stopped struct{}

func (stopped) Error() string { return "interrupted" }
func (stopped) Unwrap() error { return context.Canceled }

// grace lets work that does watch the context clear up first.
const grace = 200 * time.Millisecond

// Abandon does some work, but stops waiting for it soon after the context ends. The work goes on until the process
// exits, which the caller must then let it do. So it suits reading, computing, and writing files that appear whole
// or not at all, and not work that has programs to stop.
func Abandon[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		if err == nil {
			return result, nil
		}
	case <-time.After(grace):
	}
	return none, ErrStopped
}
