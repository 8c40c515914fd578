// Package reply writes the HTTP API's answers, and gives each refusal a code and a sentence.
package reply

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"citygen/schemas/wire"
)

// Refusal is an error that a client may be told. Any other stays in the log.
type Refusal struct {
	Status      int    `json:"-"`
	Code        string `json:"code"`
	Message     string `json:"message"`
	RetryAfterS int    `json:"retry_after_s,omitempty"`
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a Refusal. docs/http.md lists the codes.
func Refuse(status int, code, format string, args ...any) *Refusal {
	return &Refusal{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// TooOften refuses an address that has used up an allowance, such as that of "new rooms".
func TooOften(what string, wait time.Duration) *Refusal {
	wait = wait.Truncate(time.Second) + time.Second
	r := Refuse(http.StatusTooManyRequests, "too_often", "There have been too many %s from your address. Try again in %v.", what, wait)
	r.RetryAfterS = int(wait.Seconds())
	return r
}

// statuses are for those of the rooms' refusals that can answer a request.
var statuses = map[wire.ErrorCode]int{
	wire.ErrorCode_ERROR_CODE_BAD_POPULATION:   http.StatusBadRequest,
	wire.ErrorCode_ERROR_CODE_NO_SUCH_ROOM:     http.StatusNotFound,
	wire.ErrorCode_ERROR_CODE_ROOM_CLOSED:      http.StatusConflict,
	wire.ErrorCode_ERROR_CODE_ROOM_NOT_READY:   http.StatusConflict,
	wire.ErrorCode_ERROR_CODE_ROOM_UNAVAILABLE: http.StatusConflict,
	wire.ErrorCode_ERROR_CODE_TOO_MANY_ROOMS:   http.StatusConflict,
	wire.ErrorCode_ERROR_CODE_SERVER_STOPPING:  http.StatusServiceUnavailable,
	wire.ErrorCode_ERROR_CODE_SAVES_FULL:       http.StatusInsufficientStorage,
}

// CodeOf spells one of the WebSocket's codes as the HTTP API does, such as "no_such_room".
func CodeOf(code wire.ErrorCode) string {
	return strings.ToLower(strings.TrimPrefix(code.String(), "ERROR_CODE_"))
}

// RefusalOf returns what a client may know of an error. It logs one that is not a refusal.
func RefusalOf(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if refusal, ok := errors.AsType[*wire.Error](err); ok && statuses[refusal.GetCode()] != 0 {
		return Refuse(statuses[refusal.GetCode()], CodeOf(refusal.GetCode()), "%s", refusal.GetMessage())
	}
	if errors.Is(err, context.Canceled) { // The client has gone, or the server is stopping.
		return Refuse(http.StatusServiceUnavailable, "not_ready", "The request was cut short. Try again.")
	}
	slog.Error("could not do what was asked", "cause", err)
	return Refuse(http.StatusInternalServerError, "internal", "The server has failed. Its log says why.")
}

// Fail answers with an error.
func Fail(w http.ResponseWriter, err error) {
	refusal := RefusalOf(err)
	if refusal.RetryAfterS > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(refusal.RetryAfterS))
	}
	w.Header().Set("Cache-Control", "no-store")
	_ = JSON(w, refusal.Status, refusal) // A refusal always encodes.
}

// Message makes a protobuf message encode as protobuf JSON, with every field under its own name.
type Message struct{ proto.Message }

// MarshalJSON implements json.Marshaler.
func (m Message) MarshalJSON() ([]byte, error) {
	return protojson.MarshalOptions{UseProtoNames: true, EmitUnpopulated: true}.Marshal(m.Message)
}

// JSON answers with a value. If it fails, nothing was written.
func JSON(w http.ResponseWriter, status int, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(encoded, '\n')) // It fails only when the client has gone.
	return nil
}

// Handler is a handler whose error becomes its answer.
type Handler func(w http.ResponseWriter, r *http.Request) error

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		Fail(w, err)
	}
}

// NotFound answers a request that no route takes.
var NotFound = Handler(func(_ http.ResponseWriter, r *http.Request) error {
	return Refuse(http.StatusNotFound, "not_found", "This server has no %.10s %.100q.", r.Method, r.URL.Path)
})

// ErrBadOrigin refuses a page of another site.
var ErrBadOrigin = Refuse(http.StatusForbidden, "bad_origin",
	"Pages of other sites may not use this server. Its operator can list the page's origin in allowed_origins, or have a proxy pass on the Host header.")
