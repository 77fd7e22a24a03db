package trace

import (
	"os"
	"reflect"
	"testing"

	"electsim/internal/mobility"
)

func TestCachedTracesAreReadOnceAndAsTheyWouldBeAlone(t *testing.T) {
	for name, text := range map[string]string{
		"positions": lateAndPatchy(), "early": "t,id,x,y\n-5,a,0,200\n45,a,9,200\n", "degrees": gpx(eveningWalk),
		"activity": sumoExport() + sumoActivity, "contacts": contacts,
	} {
		t.Run(name, func(t *testing.T) {
			path := writeFile(t, t.TempDir(), "trace", text)
			specs := []mobility.Spec{
				{Offset: mobility.FixedOffset(inSeconds(3))}, {}, {Offset: mobility.FixedOffset(inSeconds(-2))},
				{Offset: mobility.FixedOffset(inSeconds(11))}, {Only: []string{"*"}},
			}
			var alone, cached []*Trace
			for i := range specs {
				specs[i].Trace = []string{path}
				loaded, err := Load(specs[i])
				if err != nil {
					t.Fatal(err)
				}
				alone = append(alone, loaded)
			}
			var cache Cache
			for _, spec := range specs {
				loaded, err := cache.Load(spec)
				if err != nil {
					t.Fatal(err)
				}
				cached = append(cached, loaded)
				// A second reading would fail.
				_ = os.Remove(path)
			}
			for i, got := range cached {
				want := alone[i]
				if !reflect.DeepEqual(got.World(), want.World()) || got.Digest != want.Digest || got.Length != want.Length {
					t.Errorf("%+v: got %+v, want %+v", specs[i], got.World(), want.World())
				}
				if !reflect.DeepEqual(got.Warnings, want.Warnings) {
					t.Errorf("%+v: got %v, want %v", specs[i], got.Warnings, want.Warnings)
				}
			}
		})
	}
}
