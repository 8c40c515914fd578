// Package wire holds the messages that a server and its clients exchange. docs/protocol.md
// explains them.
package wire

import (
	"fmt"

	"google.golang.org/protobuf/proto"
)

//go:generate buf generate

// Version is the protocol that this binary speaks. It rises when an older client would misread a message.
const Version = 1

// Errorf returns an Error, which is also a Go error.
func Errorf(code ErrorCode, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.GetMessage() }

// Encode returns the bytes of a message from the server, whose strings must be valid UTF-8.
func Encode(body isServerMessage_Body) []byte {
	encoded, err := proto.Marshal(&ServerMessage{Body: body})
	if err != nil {
		panic(err)
	}
	return encoded
}
