package catalog

import "testing"

func TestColoursAreWrittenAsTheyWereRead(t *testing.T) {
	for text, valid := range map[string]bool{"#000000": true, "#0a80ff": true, "0a80ff": false, "#fff": false, "#0a80ffff": false, "red": false} {
		var colour Colour
		err := colour.UnmarshalText([]byte(text))
		if written, _ := colour.MarshalText(); (err == nil) != valid || valid && (colour == 0 || string(written) != text) {
			t.Errorf("%q gave %s, %v", text, written, err)
		}
	}
}
