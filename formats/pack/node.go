package pack

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// kind is a JSON type, named as messages name it.
type kind string

const (
	null    kind = "null"
	boolean kind = "true or false"
	number  kind = "a whole number"
	text    kind = "a string in double quotes"
	list    kind = "a list in [ ]"
	object  kind = "an object in { }"
)

// node is a JSON value that remembers where it was written, so that it can be checked after merging.
type node struct {
	kind     kind
	literal  string
	items    []*node
	members  map[string]*node
	isPatch  bool // Its key was written with patchPrefix.
	replaces bool // It took the place of an earlier definition.

	at        place
	patchedAt place
	removedAt map[string]place // Members that a pack removed.
}

func newObject(at place) *node { return &node{kind: object, members: map[string]*node{}, at: at} }

func (n *node) keys() []string {
	if n == nil {
		return nil
	}
	keys := slices.AppendSeq(make([]string, 0, len(n.members)), maps.Keys(n.members))
	slices.Sort(keys)
	return keys
}

// member returns nil when there is none, even on a nil node.
func (n *node) member(key string) *node {
	if n == nil {
		return nil
	}
	return n.members[key]
}

// lastChanged is the place to blame for the value as a whole.
func (n *node) lastChanged() place { return cmp.Or(n.patchedAt, n.at) }

// String shows the value briefly, for a message.
func (n *node) String() string {
	switch n.kind {
	case text:
		return fmt.Sprintf("%.60q", n.literal)
	case list:
		return "a list"
	case object:
		return "an object"
	}
	return fmt.Sprintf("%.60s", n.literal)
}

// appendContent appends an unambiguous form of n that does not depend on layout or key order.
func (n *node) appendContent(out []byte) []byte {
	if n.isPatch {
		out = append(out, patchPrefix...)
	}
	switch n.kind {
	case text:
		return appendCounted(out, n.literal)
	case list:
		out = append(out, '[')
		for _, item := range n.items {
			out = item.appendContent(out)
		}
		return append(out, ']')
	case object:
		out = append(out, '{')
		for _, key := range n.keys() {
			out = n.members[key].appendContent(appendCounted(out, key))
		}
		return append(out, '}')
	}
	return append(append(out, n.literal...), ',')
}

func appendCounted(out []byte, s string) []byte {
	return append(append(strconv.AppendInt(out, int64(len(s)), 10), ':'), s...)
}
