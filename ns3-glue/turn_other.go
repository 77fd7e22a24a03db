//go:build !linux

package ns3glue

import (
	"io"
	"os"
)

func newRequestPipe(requests, _ *os.File) io.Writer { return requests }
