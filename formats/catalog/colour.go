package catalog

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// Colour is an opaque sRGB colour, written "#rrggbb". The zero value is no colour.
type Colour uint32

const opaque = 0xff << 24

// RGB returns the colour written as 0xrrggbb.
func RGB(rgb uint32) Colour { return Colour(rgb) | opaque }

// MarshalText writes "#rrggbb".
func (c Colour) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "#%06x", uint32(c&^opaque)), nil
}

// UnmarshalText reads "#rrggbb".
func (c *Colour) UnmarshalText(text []byte) error {
	digits, marked := strings.CutPrefix(string(text), "#")
	rgb, err := hex.DecodeString(digits)
	if !marked || err != nil || len(rgb) != 3 {
		return fmt.Errorf("%q is not a colour; write #rrggbb, as in #d9a066", text)
	}
	*c = RGB(uint32(rgb[0])<<16 | uint32(rgb[1])<<8 | uint32(rgb[2]))
	return nil
}
