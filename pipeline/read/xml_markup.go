package read

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"
)

// markup streams the tags of an XML file without allocating. It exists because encoding/xml
// is several times slower, and the faster libraries either hold the whole file in memory or
// misread the single quotes that JOSM writes.
type markup struct {
	scanner *bufio.Scanner
	line    int

	// The current tag, valid until the next one.
	textBefore []byte
	name       []byte
	attributes []attribute
	opens      bool
	closes     bool // Both are set for <tag/>.
}

type attribute struct{ name, value []byte }

func newMarkup(in io.Reader) *markup {
	m := &markup{scanner: bufio.NewScanner(in), line: 1}
	m.scanner.Buffer(make([]byte, 64<<10), markupBytesMax)
	m.scanner.Split(m.split)
	return m
}

// next moves to the next tag, and returns io.EOF after the last.
func (m *markup) next() error {
	for m.scanner.Scan() {
		m.line += bytes.Count(m.scanner.Bytes(), []byte{'\n'})
		if m.opens || m.closes {
			return nil
		}
	}
	switch err := m.scanner.Err(); {
	case err == nil:
		return io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return m.fault("a tag or text is longer than %d bytes", markupBytesMax)
	default:
		return err
	}
}

func (m *markup) fault(format string, args ...any) error {
	return damaged("near line %d, %s", m.line, fmt.Sprintf(format, args...))
}

// split is a bufio.SplitFunc whose tokens are some text and the markup after it.
func (m *markup) split(data []byte, atEOF bool) (int, []byte, error) {
	start := bytes.IndexByte(data, '<')
	if start < 0 {
		return 0, nil, nil
	}
	m.textBefore, m.attributes, m.opens, m.closes = data[:start], m.attributes[:0], false, false
	size, err := m.parse(data[start:])
	switch {
	case err != nil:
		return 0, nil, err
	case size > 0:
		return start + size, data[:start+size], nil
	case atEOF:
		return 0, nil, io.ErrUnexpectedEOF
	}
	return 0, nil, nil
}

// parse returns the size of the markup that data begins with, or zero if data ends first.
func (m *markup) parse(data []byte) (int, error) {
	switch {
	case len(data) < 2:
		return 0, nil
	case data[1] == '?':
		return through(data, "?>"), nil
	case data[1] != '!':
		return m.parseTag(data)
	case hasPrefix(data, "<!--"):
		return through(data, "-->"), nil
	case hasPrefix(data, "<![CDATA["):
		return through(data, "]]>"), nil
	}
	size := through(data, ">")
	if bytes.IndexByte(data[:size], '[') >= 0 {
		return 0, fmt.Errorf("%w: it declares its own XML entities or elements", ErrNotOSM)
	}
	return size, nil
}

func through(data []byte, end string) int {
	if i := bytes.Index(data, []byte(end)); i >= 0 {
		return i + len(end)
	}
	return 0
}

func (m *markup) parseTag(data []byte) (int, error) {
	i := 1
	if m.closes = data[i] == '/'; m.closes {
		i++
	}
	m.opens = !m.closes
	m.name, i = nameAt(data, i)
	for i = skipSpace(data, i); i < len(data); i = skipSpace(data, i) {
		switch {
		case data[i] == '>':
			return i + 1, nil
		case data[i] == '/' && i+1 < len(data) && data[i+1] == '>':
			m.closes = true
			return i + 2, nil
		}
		var name []byte
		name, i = nameAt(data, i)
		equals := skipSpace(data, i)
		quote := skipSpace(data, equals+1)
		if quote >= len(data) {
			break
		}
		if data[equals] != '=' || data[quote] != '"' && data[quote] != '\'' {
			return 0, m.fault(`<%.30s> has an attribute that is not name="value"`, printable(m.name))
		}
		size := bytes.IndexByte(data[quote+1:], data[quote])
		if size < 0 {
			break
		}
		m.attributes = append(m.attributes, attribute{name, data[quote+1:][:size]})
		i = quote + size + 2
	}
	return 0, nil
}

func nameAt(data []byte, start int) (name []byte, end int) {
	for end = start; end < len(data); end++ {
		if c := data[end]; c <= '>' && (c <= ' ' || c >= '<' || c == '/') {
			break
		}
	}
	return data[start:end], end
}

func skipSpace(data []byte, i int) int {
	for i < len(data) && data[i] <= ' ' {
		i++
	}
	return i
}

// value returns an attribute of the current tag as it is written, or nil.
func (m *markup) value(name string) []byte {
	for i := range m.attributes {
		if string(m.attributes[i].name) == name {
			return m.attributes[i].value
		}
	}
	return nil
}

var attributeSpace = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ")

// unescape returns the text that an attribute's value stands for.
func unescape(value []byte) string {
	text := strings.ToValidUTF8(string(value), "\uFFFD")
	if strings.ContainsAny(text, "\r\n\t") {
		text = attributeSpace.Replace(text)
	}
	return html.UnescapeString(text)
}

// printable makes a name from the file safe to show on a terminal.
func printable(name []byte) string { return strings.Trim(fmt.Sprintf("%q", name), `"`) }

var declaredEncoding = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)["']`)

// asDeclared converts to UTF-8 from the encoding named in head, the start of a file with no BOM.
func asDeclared(in io.Reader, head []byte) (io.Reader, error) {
	match := declaredEncoding.FindSubmatch(head)
	if match == nil || hasPrefix(bytes.ToLower(match[1]), "utf") { // In UTF-16, head would not have matched.
		return in, nil
	}
	converted, err := charset.NewReaderLabel(string(match[1]), in)
	if err != nil {
		return nil, damaged("its encoding %.30q is unknown; save it as UTF-8", match[1])
	}
	return converted, nil
}
