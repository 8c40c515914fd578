package catalog

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// SlotKind is the code of a Slot's kind: its position among the kinds that packs may name.
type SlotKind uint16

var slotKinds = func() []string {
	field, _ := reflect.TypeFor[Slot]().FieldByName("Kind")
	return strings.Split(field.Tag.Get("enum"), ",")
}()

// The kinds that count as a bed and as a job.
var (
	SleepSlot = Slot{Kind: "sleep"}.Code()
	WorkSlot  = Slot{Kind: "work"}.Code()
)

// Code returns the code of the slot's kind.
func (s Slot) Code() SlotKind { return SlotKind(slices.Index(slotKinds, s.Kind)) }

// MarshalText writes the kind's name.
func (k SlotKind) MarshalText() ([]byte, error) {
	if int(k) >= len(slotKinds) {
		return nil, fmt.Errorf("no kind of slot has the code %d", k)
	}
	return []byte(slotKinds[k]), nil
}

// UnmarshalText reads the kind's name.
func (k *SlotKind) UnmarshalText(text []byte) error {
	if *k = (Slot{Kind: string(text)}).Code(); int(*k) >= len(slotKinds) {
		return fmt.Errorf("%q is not a kind of slot; use one of %s", text, strings.Join(slotKinds, ", "))
	}
	return nil
}
