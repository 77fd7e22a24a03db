package ns3

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// keepLibraries links modules that a program names only in strings, as ns-3's helpers allow.
var keepLibraries = []string{"-Wl,--no-as-needed"}

// Confine makes a command end with this process, however that ends, and makes its context end its
// children too. Ctrl-C then reaches it only through the context, so it is never taken for a crash.
func Confine(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

func private(info fs.FileInfo) bool {
	return info.IsDir() && info.Mode().Perm() == 0o700 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
