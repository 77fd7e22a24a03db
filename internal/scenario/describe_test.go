package scenario

import (
	"strings"
	"testing"

	"electsim/internal/lang"
	"electsim/internal/mobility"
)

func stated(d Description) map[string]string {
	values := map[string]string{}
	for _, setting := range d.Acting(lang.English) {
		values[setting.Key] = setting.Value
	}
	return values
}

func TestAnOwnProgramDecidesItsRadio(t *testing.T) {
	d := Description{Settings: DefaultSettings(), OwnRadio: true}
	d.Settings.Mobility = &mobility.Spec{Model: "static"}
	d.Settings.Radio.Rate, d.Settings.Radio.Propagation = 2, "two-ray"
	values := stated(d)
	for _, key := range []string{"radio.model", "radio.rate", "radio.propagation", "radio.fading", "radio.rts_cts"} {
		if values[key] != "" {
			t.Errorf("%s is said to be %s", key, values[key])
		}
	}
	method := strings.Join(Method(lang.English, []Description{d}), " ")
	if values["radio.range"] != "250" || strings.Contains(method, "802.11") || strings.Contains(method, "two-ray") {
		t.Errorf("the range is %q, and the method says: %s", values["radio.range"], method)
	}
}

func TestBatteriesThatAreValuesAreSaidToDrain(t *testing.T) {
	d := Description{Settings: DefaultSettings()}
	before := stated(d)["energy.drain"]
	rule, _, _ := d.Settings.Values.Parts()
	*rule = "battery"
	if after := stated(d)["energy.drain"]; before != "no" || after != "yes" {
		t.Errorf("batteries drain: %s by default, and %s under values: battery", before, after)
	}
}
