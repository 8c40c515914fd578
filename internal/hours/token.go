package hours

import (
	"regexp"
	"strconv"
	"strings"
)

type kind uint8

const (
	end       kind = iota
	weekday        // 0 is Monday.
	month          // 0 is January.
	holiday        // Any day that an ordinary week lacks.
	clock          // Minutes since midnight.
	number         // An hour, a day of the month or a year.
	dash           // "-"
	comma          // ","
	semicolon      // ";"
	plus           // "+"
	off
)

type token struct {
	kind  kind
	value int
}

var (
	comments = regexp.MustCompile(`"[^"]*"|\|\|.*`)
	rareDays = regexp.MustCompile(`\pL+ ?\[[^\]]*\]|easter(?: *[-+]\d+ days?)?`)
	lexeme   = regexp.MustCompile(`(\d{1,2})(?:[:.h](\d\d?))? ?([ap])\.?m\b\.?|(\d{1,2})(?:[:.h](\d\d?)|h\b)|\d+|\pL+|[^\s:.]`)
	plain    = strings.NewReplacer("24/7", " 0:00-24:00 ", "–", "-", "—", "-", "−", "-", "~", "-", "\u00a0", " ")
)

// words holds every word and sign that means something. Days are in English, German and French.
var words = func() map[string]token {
	words := map[string]token{"dawn": {clock, 5*60 + 30}, "sunrise": {clock, 6 * 60}, "noon": {clock, 12 * 60},
		"sunset": {clock, 20 * 60}, "dusk": {clock, 20*60 + 30}, "midnight": {clock, 24 * 60}}
	for kind, values := range map[kind]string{
		weekday: "mo mon monday lun, tu tue tues tuesday di, we wed wednesday mi mer, th thu thur thurs thursday do jeu, " +
			"fr fri friday ven, sa sat saturday sam, su sun sunday so dim",
		month: "jan january, feb february, mar march, apr april, may, jun june, jul july, aug august, " +
			"sep sept september, oct october, nov november, dec december",
		holiday: "ph sh", dash: "- to a à bis", comma: ",\t& / | and", semicolon: ";", plus: "+", off: "off closed",
	} {
		for value, spellings := range strings.Split(values, ", ") {
			for spelling := range strings.FieldsSeq(spellings) {
				words[spelling] = token{kind, value}
			}
		}
	}
	return words
}()

// tokenise also returns the first piece of text that means nothing, if any.
func tokenise(text string) (tokens []token, unknown string) {
	text = rareDays.ReplaceAllString(comments.ReplaceAllString(plain.Replace(strings.ToLower(text)), " "), " ph ")
	for _, m := range lexeme.FindAllStringSubmatch(text, -1) {
		next, known := words[m[0]]
		switch {
		case known:
		case m[3] != "":
			next = token{clock, atoi(m[1])%12*60 + atoi(m[2])}
			if m[3] == "p" {
				next.value += 12 * 60
			}
		case m[4] != "" && atoi(m[5]) < 60:
			next = token{clock, atoi(m[4])*60 + atoi(m[5])}
		case len(m[0]) <= 4 && strings.Trim(m[0], "0123456789") == "":
			next = token{number, atoi(m[0])}
		case m[0] == "open" || m[0] == "daily":
			continue
		default:
			return nil, m[0]
		}
		tokens = append(tokens, next)
	}
	return tokens, ""
}

// atoi reads at most four digits, or none.
func atoi(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}
