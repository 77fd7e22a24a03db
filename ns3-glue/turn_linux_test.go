package ns3glue

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// The wait here has no time limit worth the name, and no reply comes. If Go could not interrupt it, the collection
// would stand still until `sleep` ends and closes the pipe.
func TestGoCanInterruptTheWaitForNS3(t *testing.T) {
	asked, requests, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	replies, silent, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll([]*os.File{asked, requests, replies})
	sleep := exec.Command("sleep", "60")
	sleep.Stdout = silent
	if err := errors.Join(sleep.Start(), silent.Close()); err != nil {
		t.Fatal(err)
	}

	returned := make(chan error, 1)
	go func() {
		_, err := requestPipe{requests, requests.Fd(), replies.Fd(), time.Hour, math.MaxInt}.Write([]byte("?"))
		returned <- err
	}()
	for len(returned) == 0 {
		runtime.GC()
	}
	_ = sleep.Process.Kill()
	if sleep.Wait() == nil {
		t.Error("the wait held up the garbage collector until the other end had gone")
	}
	if err := <-returned; err != nil {
		t.Error(err)
	}
}
