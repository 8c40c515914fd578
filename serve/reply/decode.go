package reply

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// bodyBytesMax is far above a box, a name and a list of packs.
const bodyBytesMax = 16 << 10

// Decode reads a request's JSON into a struct or a protobuf message, and refuses unknown keys. It
// insists on the content type, which a form on another site cannot send.
func Decode(w http.ResponseWriter, r *http.Request, into any) error {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return Refuse(http.StatusUnsupportedMediaType, "not_json", "Send JSON, with the header Content-Type: application/json.")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, bodyBytesMax))
	if errors.As(err, new(*http.MaxBytesError)) {
		return Refuse(http.StatusRequestEntityTooLarge, "too_large", "The request is longer than %d bytes.", bodyBytesMax)
	} else if err == nil {
		err = unmarshal(body, into)
	}
	if err != nil {
		return Refuse(http.StatusBadRequest, "bad_request", "The request cannot be read: %.200v.", err)
	}
	return nil
}

// Number reads a whole number from a request's query, or returns fallback if it is absent.
func Number(r *http.Request, name string, fallback, limit uint32) (uint32, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil || uint32(n) > limit {
		return 0, Refuse(http.StatusBadRequest, "bad_request", "%s must be a whole number from 0 to %d.", name, limit)
	}
	return uint32(n), nil
}

func unmarshal(body []byte, into any) error {
	if message, ok := into.(proto.Message); ok {
		return protojson.Unmarshal(body, message)
	}
	if !json.Valid(body) {
		return errors.New("it is not one JSON value")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be this %s", cmp.Or(wrong.Field, "the whole"), wrong.Value)
	}
	return err
}
