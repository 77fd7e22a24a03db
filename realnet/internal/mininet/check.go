package mininet

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

const python = "python3"

// Check returns Mininet-WiFi's version, or an error that lists all that is missing. It changes nothing.
func Check(ctx context.Context) (version string, err error) {
	if runtime.GOOS != "linux" {
		return "", fmt.Errorf("it lacks Linux: this is %s", runtime.GOOS)
	}
	var missing []string
	if os.Geteuid() != 0 {
		missing = append(missing, "root")
	}
	importing := exec.CommandContext(ctx, python, "-c", "from mn_wifi.net import VERSION; print(VERSION)")
	importing.Dir = "/"
	output, err := importing.CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	version = lines[len(lines)-1]
	switch {
	case err != nil && version == "":
		missing = append(missing, python)
	case err != nil:
		missing = append(missing, fmt.Sprintf("Mininet-WiFi for %s (%s)", python, version))
	}
	for _, program := range []string{"mnexec", "wmediumd", "hwsim_mgmt", "iw", "rfkill"} {
		if _, err := exec.LookPath(program); err != nil {
			missing = append(missing, program)
		}
	}
	if exec.CommandContext(ctx, "modprobe", "--dry-run", "mac80211_hwsim").Run() != nil {
		missing = append(missing, "the kernel module mac80211_hwsim")
	}
	if len(missing) > 0 {
		return "", fmt.Errorf("it lacks %s", strings.Join(missing, ", "))
	}
	return version, nil
}
