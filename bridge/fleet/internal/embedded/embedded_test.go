package embedded

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"electsim/internal/badinput"
	"electsim/internal/broker"
	"electsim/internal/wire"
)

func TestItLeavesNoFileAndKeepsStrangersOut(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	dead := exec.Command("true")
	if err := dead.Run(); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(temporary, fmt.Sprintf(storePattern, dead.Process.Pid)+"1"), 0o700); err != nil {
		t.Fatal(err)
	}
	embedded, err := Start(true)
	if err != nil {
		t.Fatal(err)
	}
	defer embedded.Close()

	member := broker.Member{Group: "g", Name: "m", Receive: func(*broker.Conn, string, *wire.Message, error) {}}
	conn, err := broker.Dial(t.Context(), embedded.Address, member)
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
	stranger, err := broker.ParseAddress(embedded.Address.String())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := broker.Dial(t.Context(), stranger, member); !badinput.Is(err) {
		t.Errorf("without the password: %v", err)
	}
	embedded.Close()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
