package datagram

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"electsim/internal/radio"
)

var (
	key      = []byte("0123456789abcdef")
	keyed    = NewCodec("vkt", key)
	hello    = Datagram{From: 3, To: radio.Everyone, Sequence: 7, Tag: 9, Frame: []byte{0x10, 1, 2}}
	reminder = Datagram{Type: Reminder, From: 3, To: 4, Sequence: 7, Tag: 9, Starts: 5, Epoch: 6}
)

// Devices are not all upgraded on one day. Python's hashlib and hmac gave these bytes.
func TestTheFormatIsFixed(t *testing.T) {
	for stored, want := range map[string]Datagram{
		"454c530100360c523bb0e9c1e9a5000003ffff00000000000000070000000000000009100102" +
			"957f5a55aef6a5c27136753a01a5ecd1": hello,
		"454c530100430c523bb0e9c1e9a5030003000400000000000000070000000000000009" +
			"00000000000000050000000000000006366017c54f8066ed0f8e2962671dbcb5": reminder,
	} {
		if got := hex.EncodeToString(keyed.Encode(want)); got != stored {
			t.Errorf("got  %s\nwant %s", got, stored)
		}
		data, _ := hex.DecodeString(stored)
		if got, flaw := keyed.Decode(data); flaw != "" || !reflect.DeepEqual(got, want) {
			t.Errorf("%s is read as %+v, %q", stored, got, flaw)
		}
	}
}

func TestADatagramSurvivesWholeOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := Datagram{
			From:     rapid.IntRange(0, 99).Draw(t, "from"),
			To:       rapid.SampledFrom([]int{radio.Everyone, 100, MaxID}).Draw(t, "to"),
			Sequence: rapid.Uint64().Draw(t, "sequence"),
			Tag:      rapid.Int64().Draw(t, "tag"),
			Frame:    bytes.Repeat([]byte{5}, rapid.IntRange(1, radio.MaxFrameBytes).Draw(t, "bytes")),
		}
		data := keyed.Encode(sent)
		if got, flaw := keyed.Decode(data); flaw != "" || !reflect.DeepEqual(got, sent) {
			t.Fatalf("got %+v, %q", got, flaw)
		}
		place := rapid.IntRange(1, len(data)-1).Draw(t, "place")
		if _, flaw := keyed.Decode(data[:place]); flaw != Truncated {
			t.Fatalf("cut to %d bytes it is %q", place, flaw)
		}
		data[place] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		if _, flaw := keyed.Decode(data); flaw == "" {
			t.Fatalf("a wrong bit in byte %d went unnoticed", place)
		}
	})
}

func TestFlawsAreNamed(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		want Flaw
	}{
		"empty":             {nil, Foreign},
		"another protocol":  {[]byte("M-SEARCH * HTTP/1.1\r\n"), Foreign},
		"another version":   {append([]byte("ELS\x02"), keyed.Encode(hello)[4:]...), Foreign},
		"one byte more":     {append(keyed.Encode(hello), 0), Oversized},
		"too long a frame":  {keyed.Encode(Datagram{To: 1, Frame: make([]byte, radio.MaxFrameBytes+1)}), Oversized},
		"another algorithm": {NewCodec("hatzis", key).Encode(hello), OtherNetwork},
		"no key":            {NewCodec("vkt", nil).Encode(hello), WrongKey},
		"another key":       {NewCodec("vkt", []byte("another")).Encode(hello), WrongKey},
		"no frame":          {keyed.Encode(Datagram{To: 1}), Malformed},
		"to its sender":     {keyed.Encode(Datagram{Frame: []byte{1}}), Malformed},
		"from everyone":     {keyed.Encode(Datagram{From: radio.Everyone, Frame: []byte{1}}), Malformed},
		"ack for everyone":  {keyed.Encode(Datagram{Type: Ack, To: radio.Everyone}), Malformed},
		"ack with a frame":  {keyed.Encode(Datagram{Type: Ack, To: 1, Frame: []byte{1}}), Malformed},
		"unknown type":      {keyed.Encode(Datagram{Type: Reminder + 1, To: 1}), Malformed},
		"reminder for all":  {keyed.Encode(Datagram{Type: Reminder, To: radio.Everyone}), Malformed},
		"announced to one":  {keyed.Encode(Datagram{Type: Announcement, To: 1}), Malformed},
		"too late a clock":  {keyed.Encode(Datagram{Type: Reminder, To: 1, Sequence: maxClock}), Malformed},
		"too high an epoch": {keyed.Encode(Datagram{Type: Reminder, To: 1, Epoch: maxClock}), Malformed},
		"too many starts":   {keyed.Encode(Datagram{Type: Reminder, To: 1, Starts: maxStarts}), Malformed},
		"ack":               {keyed.Encode(Datagram{Type: Ack, To: 1}), ""},
	} {
		if _, flaw := keyed.Decode(c.data); flaw != c.want {
			t.Errorf("%s: got %q, want %q", name, flaw, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(keyed.Encode(hello))
	f.Add(keyed.Encode(Datagram{Type: Ack, From: 1, To: 2}))
	f.Add(keyed.Encode(reminder))
	f.Add([]byte("ELS"))
	f.Fuzz(func(t *testing.T, data []byte) {
		// A fuzzer never finds a signature, so each input is also tried with the right one.
		signed := slices.Concat(data, make([]byte, signatureBytes))
		binary.BigEndian.PutUint16(signed[len(magic):], uint16(len(signed)))
		copy(signed[len(data):], keyed.sign(signed[:len(data)]))
		for _, input := range [][]byte{data, signed} {
			d, flaw := keyed.Decode(input)
			if flaw == "" && (len(input) > MaxBytes || !bytes.Equal(keyed.Encode(d), input)) {
				t.Errorf("accepted %x, which no node sends", input)
			}
		}
	})
}
