package delivery

import (
	"testing"

	ns3glue "electsim/ns3-glue"
)

func TestTheBuiltInRadioPassesTheCheckOfUnicasts(t *testing.T) {
	program, err := ns3glue.Build(t.Context(), ns3glue.BuildOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if err := CheckUnicasts(t.Context(), program); err != nil {
		t.Error(err)
	}
}
