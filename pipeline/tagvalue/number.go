// Package tagvalue reads OpenStreetMap tag values as people really write them.
//
// Each function also returns whether it could read the text, so that the caller can report
// the object. Empty text is never readable. Whether a value is plausible is for the caller to judge.
package tagvalue

import (
	"strings"
	"unicode"
)

const (
	// one is the value of "1": numbers are kept in thousandths, so that no float decides anything.
	one = 1000
	// wholeDigitsMax keeps every result, in any unit, far inside an int64.
	wholeDigitsMax = 6
)

var plainSigns = strings.NewReplacer("−", "-", "–", "-", "—", "-", "’", "'", "′", "'", "”", `"`, "″", `"`, "\u00a0", " ")

// tidy trims text and gives it lower case and ASCII signs.
func tidy(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		text = plainSigns.Replace(text)
	}
	return strings.ToLower(strings.TrimSpace(text))
}

// firstOf returns the first entry of a list, tidied.
func firstOf(text string) string {
	if end := strings.IndexAny(text, ";|"); end >= 0 {
		text = text[:end]
	}
	return tidy(text)
}

// cutNumber reads the signed number that text starts with, in thousandths. Any byte of marks
// serves as the decimal point.
func cutNumber(text, marks string) (thousandths int64, rest string, ok bool) {
	sign := int64(1)
	if text != "" && (text[0] == '-' || text[0] == '+') {
		if text[0] == '-' {
			sign = -1
		}
		text = text[1:]
	}
	whole, rest := cutDigits(text)
	fraction := ""
	if len(rest) > 1 && strings.IndexByte(marks, rest[0]) >= 0 && isDigit(rest[1]) {
		fraction, rest = cutDigits(rest[1:])
	}
	if whole == "" && fraction == "" || len(whole) > wholeDigitsMax {
		return 0, "", false
	}
	for i := range len(whole) {
		thousandths = thousandths*10 + int64(whole[i]-'0')*one
	}
	for i, place := 0, int64(one/10); i < len(fraction) && place > 0; i, place = i+1, place/10 {
		thousandths += int64(fraction[i]-'0') * place
	}
	return sign * thousandths, strings.TrimSpace(rest), true
}

func cutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Count reads a number of things, such as lanes or storeys. A list or a range gives its greatest
// entry, and a fraction is rounded down: half a lane or half a storey is of no use. A comma
// makes a list in "2,3" and "1,2,3", and a fraction in "2,5" and "4,93".
func Count(text string) (int, bool) {
	most := int64(0)
	for rest := tidy(text); ; rest = strings.TrimSpace(rest[1:]) {
		marks := ".,"
		if commaLists(rest) {
			marks = "."
		}
		value, after, ok := cutNumber(rest, marks)
		if !ok || value < 0 || after != "" && !strings.ContainsAny(after[:1], ";,-") {
			return 0, false
		}
		if most, rest = max(most, value), after; rest == "" {
			return int(most / one), true
		}
	}
}

// commaLists reports whether text starts with whole numbers that commas set apart.
func commaLists(text string) bool {
	const stepMax = 2 * one // The wings of one building seldom differ by more.
	first, rest, _ := cutNumber(text, "")
	second, rest, _ := cutNumber(strings.TrimPrefix(rest, ","), "")
	return strings.HasPrefix(rest, ",") || first < second && second <= first+stepMax
}

// Bool reads yes and no in their usual spellings.
func Bool(text string) (value, ok bool) {
	switch tidy(text) {
	case "yes", "true", "1":
		return true, true
	case "no", "false", "0":
		return false, true
	}
	return false, false
}

// Set reports whether a tag such as bridge or tunnel applies: it has a value, and that is not no.
func Set(text string) bool {
	if text == "" {
		return false
	}
	value, ok := Bool(text)
	return value || !ok
}
