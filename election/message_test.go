package election

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestFieldsComeBackAsTheyWerePacked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id, count, flag := ID(rapid.Int().Draw(t, "id")), rapid.Int().Draw(t, "count"), rapid.Bool().Draw(t, "flag")
		when, value := time.Duration(rapid.Int64().Draw(t, "when")), rapid.Float64().Draw(t, "value")
		ids := rapid.SliceOf(rapid.Map(rapid.Int(), func(i int) ID { return ID(i) })).Draw(t, "ids")
		var (
			gotID    ID
			gotCount int
			gotFlag  bool
			gotWhen  time.Duration
			gotValue float64
			gotIDs   []ID
		)
		rest := ScanFields(NewMessage("any", id, value, ids, count, flag, when).Data, &gotID,
			&gotValue, &gotIDs, &gotCount, &gotFlag, &gotWhen)
		if gotID != id || gotCount != count || gotFlag != flag || gotWhen != when || gotValue != value ||
			!slices.Equal(gotIDs, ids) || len(rest) > 0 {
			t.Fatalf("got %v %v %v %v %v %v and %d more bytes", gotID, gotCount, gotFlag, gotWhen, gotValue, gotIDs, len(rest))
		}
	})
}

func TestSmallFieldsTakeAByteEach(t *testing.T) {
	if size := len(NewMessage("any", ID(19), 19, None, true).Data); size != 4 {
		t.Errorf("%d bytes, want 4", size)
	}
}

func TestEveryValueTakesTheSameBytes(t *testing.T) {
	special := rapid.SampledFrom([]float64{0, 1, 19, 19.5, -3, 5e-324, math.Inf(1), math.NaN()})
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(special, rapid.Float64()).Draw(t, "value")
		message := NewMessage("any", value)
		var got float64
		message.Scan(&got)
		if len(message.Data) != 11 || math.Float64bits(got) != math.Float64bits(value) {
			t.Fatalf("%v takes %d bytes and comes back as %v", value, len(message.Data), got)
		}
	})
}

// Nodes of release 501fd9e share a network with newer ones.
func TestValuesKeepToVersion1OfTheDatagram(t *testing.T) {
	for packed, want := range map[string]float64{
		"\x4c": 19, "\x0b": -3, "\x02\x80\x80\x80\x80\x80\x80\x80\xe0\x7f": 0.5,
	} {
		var got float64
		if rest := ScanFields([]byte(packed), &got); got != want || len(rest) > 0 {
			t.Errorf("%q is read as %v, want %v", packed, got, want)
		}
		// Those nodes read two varints: 1, and then the bits.
		fresh := bytes.NewReader(NewMessage("any", want).Data)
		mark, _ := binary.ReadVarint(fresh)
		bits, err := binary.ReadVarint(fresh)
		if err != nil || mark != 1 || math.Float64frombits(uint64(bits)) != want || fresh.Len() > 0 {
			t.Errorf("%v is packed as %d and %x: %v", want, mark, bits, err)
		}
	}
}

func TestScanningPastTheEndPanics(t *testing.T) {
	defer func() {
		if got := recover(); got != "message has fewer fields than are scanned" {
			t.Errorf("recovered %v", got)
		}
	}()
	NewMessage("any", 1).Scan(new(int), new(int))
}

func TestFieldsOfAnyBytesAreNamedOrNil(t *testing.T) {
	algorithm := Algorithm{Layouts: map[string]Layout{"views": {FieldOf[ID]("node"), FieldOf[[]ID]("neighbours")}}}
	twoRecords := NewMessage("views", ID(1), []ID{2, 3}, ID(2), []ID{1})
	got, want := fmt.Sprint(algorithm.Fields(twoRecords)), "[{node 1} {neighbours [2 3]} {node 2} {neighbours [1]}]"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if fields := algorithm.Fields(Message{Kind: "views", Data: twoRecords.Data[:3]}); fields != nil {
		t.Errorf("a message cut short has the fields %v", fields)
	}
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SliceOf(rapid.Byte()).Draw(t, "data")
		if fields := algorithm.Fields(Message{Kind: "views", Data: data}); len(fields) > len(data) {
			t.Fatalf("%d fields in %d bytes", len(fields), len(data))
		}
	})
}
