//go:build !linux

package ns3

import (
	"io/fs"
	"os/exec"
)

var keepLibraries []string

// Confine can do nothing here. The radio still ends by itself once its pipes close.
func Confine(*exec.Cmd) {}

func private(info fs.FileInfo) bool { return info.IsDir() && info.Mode().Perm() == 0o700 }
