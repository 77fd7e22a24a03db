package interrupt

import (
	"context"
	"errors"
	"io"
	"testing"
)

func TestResultsPassThrough(t *testing.T) {
	got, err := Abandon(t.Context(), func() (int, error) { return 7, io.EOF })
	if got != 7 || !errors.Is(err, io.EOF) {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestEndlessWorkIsAbandoned(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Abandon(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 7, nil
	})
	if !errors.Is(err, ErrStopped) {
		t.Errorf("got %v", err)
	}
}
