package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"electsim/internal/units"
)

func (v *Values) Parts() (*string, any, []string) {
	return &v.Rule, &v.List, []string{"id", "random", "battery", "merit"}
}

func (i *Initiators) Parts() (*string, any, []string) {
	return &i.Rule, &i.List, []string{"all", "one"}
}

func (o *Order) Parts() (*string, any, []string) {
	return &o.Rule, &o.List, []string{"ascending", "descending", "random"}
}

func (v Values) String() string     { return ruleOrList(v.Rule, v.List) }
func (i Initiators) String() string { return ruleOrList(i.Rule, i.List) }
func (o Order) String() string      { return ruleOrList(o.Rule, o.List) }

func ruleOrList[T any](rule string, list []T) string {
	if list == nil {
		return rule
	}
	return "[" + spellAll(list) + "]"
}

func (v Values) MarshalJSON() ([]byte, error)     { return marshalRuleOrList(&v) }
func (i Initiators) MarshalJSON() ([]byte, error) { return marshalRuleOrList(&i) }
func (o Order) MarshalJSON() ([]byte, error)      { return marshalRuleOrList(&o) }

func (v *Values) UnmarshalJSON(data []byte) error     { return unmarshalRuleOrList(data, v) }
func (i *Initiators) UnmarshalJSON(data []byte) error { return unmarshalRuleOrList(data, i) }
func (o *Order) UnmarshalJSON(data []byte) error      { return unmarshalRuleOrList(data, o) }

func marshalRuleOrList(setting RuleOrList) ([]byte, error) {
	rule, items, _ := setting.Parts()
	if *rule != "" {
		return json.Marshal(rule)
	}
	return json.Marshal(items)
}

func unmarshalRuleOrList(data []byte, setting RuleOrList) error {
	rule, items, _ := setting.Parts()
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, rule)
	}
	*rule = ""
	return json.Unmarshal(data, items)
}

func (p Period) String() string {
	if p == 0 {
		return "off"
	}
	return units.Duration(p).String()
}

func (p Period) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

func (p *Period) UnmarshalText(text []byte) error {
	if on, err := units.ParseBool(string(text)); err == nil && !on {
		*p = 0
		return nil
	}
	return (*units.Duration)(p).UnmarshalText(text)
}

// UnmarshalText takes "leader" in any case, and every other name as it stands.
func (r *NodeRef) UnmarshalText(text []byte) error {
	if *r = NodeRef(text); strings.EqualFold(string(text), string(LeaderRef)) {
		*r = LeaderRef
	}
	return nil
}

// Canonical makes Max-Missed the same key as max_missed.
func Canonical(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_")
}

// RuleOrList is a setting that is written as one word or as a list.
type RuleOrList interface {
	Parts() (rule *string, list any, rules []string)
}

func Subkey(key string, name any) string {
	return strings.TrimPrefix(fmt.Sprint(key, ".", name), ".")
}
