package broker

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"electsim/internal/badinput"
	"electsim/internal/wire"
)

func TestAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"mqtt://lab":                  "mqtt://lab:1883  ",
		" TCP://lab:1/ ":              "mqtt://lab:1  ",
		"lab:1884":                    "mqtt://lab:1884  ",
		"mqtt://[::1]":                "mqtt://[::1]:1883  ",
		"ssl://lab":                   "mqtts://lab:8883  ",
		"mqtts://ann:se%2Fcret@lab:9": "mqtts://lab:9 ann se/cret",
	} {
		address, err := ParseAddress(text)
		if got := fmt.Sprintf("%v %s %s", address, address.user, address.password); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestABadAddressIsRefusedWithoutQuotingIt(t *testing.T) {
	for _, text := range []string{
		"", "secret", "mqtt://", "http://ann:secret@lab", "mqtt://ann:secret@lab:99999", "mqtt://ann:secret",
		"mqtt://:secret@lab",
		"mqtt://ann:12/secret@lab", "mqtt://ann:12#secret@lab", "mqtt://ann:secret%@lab", "mqtt://lab?password=secret",
	} {
		if _, err := ParseAddress(text); !badinput.Is(err) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestPartsSurviveLossAndRepeats(t *testing.T) {
	payload := bytes.Repeat([]byte("0123456"), partBytes/2)
	var parts []*wire.Part
	for encoded := range split(payload) {
		message, err := wire.Decode(encoded)
		if err != nil || len(encoded) > maxPublishBytes {
			t.Fatalf("a part of %d bytes, error %v", len(encoded), err)
		}
		parts = append(parts, &message.Part)
	}
	rapid.Check(t, func(t *rapid.T) {
		a, completed := assembler{}, false
		for _, part := range slices.Concat(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 8).Draw(t, "first try"), parts) {
			if whole := a.add("x", part); whole != nil {
				if completed = true; !bytes.Equal(whole, payload) {
					t.Fatal("the message changed")
				}
			}
		}
		if !completed {
			t.Fatal("sending every part again did not complete the message")
		}
	})
	a := assembler{}
	parts[1].Data[0]++
	for _, part := range parts {
		if a.add("x", part) != nil {
			t.Error("a damaged message was let through")
		}
	}
}
