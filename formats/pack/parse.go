package pack

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// schemaKey tells an editor which JSON Schema to use, and means nothing to citygen.
const schemaKey = "$schema"

// parse reads one file. What it cannot read it reports, and returns as an empty object.
func (f *findings) parse(data []byte, file place) *node {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Bad UTF-16 becomes U+FFFD.
	data = append(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), '\n')
	data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	file.line = 1
	p := parser{findings: f, data: data, at: file}
	if offset := firstNonText(data); offset >= 0 {
		f.fail(BadEncoding, p.placeOf(offset), "this is not UTF-8 text; save the file as UTF-8")
		return newObject(file)
	}
	if !p.hasShallowValue() {
		return newObject(file)
	}
	value, err := hujson.Parse(data)
	if err != nil {
		at := file
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &at.line) // The library gives the line only as text.
		advice := "check the commas, straight double quotes and brackets here"
		if strings.Contains(err.Error(), `'\u00a0'`) {
			advice = "replace the no-break spaces with ordinary ones"
		}
		f.fail(BadSyntax, at, "%.200v; %s", errors.Unwrap(err), advice)
		return newObject(file)
	}
	root := p.convert(value, p.placeOf(value.StartOffset))
	if root.kind != object {
		f.fail(WrongType, root.at, "the file holds %v; write %s", root, object)
		return newObject(file)
	}
	delete(root.members, schemaKey)
	return root
}

func firstNonText(data []byte) int {
	for offset := 0; offset < len(data); {
		r, size := utf8.DecodeRune(data[offset:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return offset
		}
		offset += size
	}
	return -1
}

type parser struct {
	*findings
	data   []byte
	offset int
	at     place // Of offset.
}

// placeOf must be called with offsets that never decrease.
func (p *parser) placeOf(offset int) place {
	p.at.line += bytes.Count(p.data[p.offset:offset], []byte("\n"))
	p.offset = offset
	return p.at
}

// hasShallowValue is false for a file of only comments, and for one nested deeply enough to be refused.
// It comes first because hujson recurses without limit.
func (p *parser) hasShallowValue() bool {
	depth, found := 0, false
	for i := 0; i < len(p.data); i++ {
		if length := commentLength(p.data[i:]); length > 0 {
			i += length - 1
			continue
		}
		found = found || p.data[i] > ' '
		switch p.data[i] {
		case '"':
			for i++; i < len(p.data) && p.data[i] != '"'; i++ {
				if p.data[i] == '\\' {
					i++
				}
			}
		case '}', ']':
			depth--
		case '{', '[':
			if depth++; depth > depthMax {
				p.fail(OverLimit, p.placeOf(i), "values are nested more than %d deep", depthMax)
				return false
			}
		}
	}
	if !found {
		p.warn(IgnoredFile, p.at, "the file defines nothing")
	}
	return found
}

func commentLength(data []byte) int {
	switch {
	case bytes.HasPrefix(data, []byte("//")):
		return bytes.IndexByte(data, '\n')
	case bytes.HasPrefix(data, []byte("/*")):
		inside, _, _ := bytes.Cut(data[2:], []byte("*/"))
		return len(inside) + len("/**/")
	}
	return 0
}

func (p *parser) convert(value hujson.Value, at place) *node {
	switch value := value.Value.(type) {
	case *hujson.Object:
		return p.convertObject(value, at)
	case *hujson.Array:
		n := &node{kind: list, items: make([]*node, len(value.Elements)), at: at}
		for i, element := range value.Elements {
			n.items[i] = p.convert(element, p.placeOf(element.StartOffset))
		}
		return n
	}
	literal := value.Value.(hujson.Literal)
	switch literal.Kind() {
	case '"':
		return &node{kind: text, literal: unquote(literal), at: at}
	case '0':
		return &node{kind: number, literal: plainNumber(string(literal)), at: at}
	case 'n':
		return &node{kind: null, literal: string(literal), at: at}
	}
	return &node{kind: boolean, literal: string(literal), at: at}
}

func (p *parser) convertObject(value *hujson.Object, at place) *node {
	n := newObject(at)
	for _, member := range value.Members {
		key, isPatch := strings.CutPrefix(unquote(member.Name.Value.(hujson.Literal)), patchPrefix)
		child := p.convert(member.Value, p.placeOf(member.Name.StartOffset))
		child.isPatch = isPatch
		if first := n.members[key]; first != nil {
			p.fail(DuplicateKey, child.at, "%.60q is already given on line %d; keep one", key, first.at.line)
			continue
		}
		n.members[key] = child
	}
	return n
}

func unquote(literal hujson.Literal) string {
	if bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1])
	}
	return literal.String()
}

// plainNumber spells 200.0 and 2e2 as 200.
func plainNumber(literal string) string {
	if !strings.ContainsAny(literal, ".eE") {
		return literal
	}
	value, err := strconv.ParseFloat(literal, 64)
	if err != nil || value != math.Floor(value) || math.Abs(value) > 1<<53 {
		return literal
	}
	return strconv.FormatInt(int64(value), 10)
}
