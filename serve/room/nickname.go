package room

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"citygen/schemas/wire"
)

// NicknameMax is in characters.
const NicknameMax = 32

// CleanNickname returns a nickname as rooms spell it.
func CleanNickname(typed string) (string, *wire.Error) {
	typed = strings.TrimSpace(typed)
	nickname := norm.NFC.String(strings.Join(strings.Fields(typed), " "))
	unprintable := strings.ContainsFunc(typed, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
	if unprintable || !utf8.ValidString(nickname) || utf8.RuneCountInString(nickname) > NicknameMax || nicknameKey(nickname) == "" {
		return "", wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_NICKNAME, "Choose a nickname of 1 to %d printable characters.", NicknameMax)
	}
	return nickname, nil
}

// nicknameKey is the same for names that differ only in case, width, spaces or what cannot be seen.
func nicknameKey(nickname string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKC.String(nickname)))
}
