package table

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

// Arrow's own readers copy every buffer, and trust the lengths that they find, so the little
// metadata that a table needs is read here. The numbers are from Arrow's File.fbs, Schema.fbs
// and Message.fbs.
const (
	footerSchema, footerBatches                                = 1, 3
	schemaFields                                               = 1
	fieldName, fieldKind, fieldType, fieldDictionary           = 0, 2, 3, 4
	fieldChildren                                              = 5
	messageHeader                                              = 2
	batchRows, batchArrays, batchBuffers, batchCompression     = 0, 1, 2, 3
	kindInt, kindFloat, kindFixedList                          = 2, 3, 16
	blockOffset, blockHeaderLength, blockBodyLength, blockSize = 0, 8, 16, 24
)

// signatureBytesMax is far above any table's, and stops a schema that refers to itself.
const signatureBytesMax = 1 << 13

type footer struct {
	node
	file []byte
}

func footerOf(file []byte) footer {
	end := len(file) - len(ipc.Magic) - 4
	require(end > 0 && bytes.HasPrefix(file, ipc.Magic) && bytes.HasSuffix(file, ipc.Magic), "it is not a whole Arrow file")
	return footer{rootOf(file[end-int(binary.LittleEndian.Uint32(file[end:])) : end]), file}
}

// signature spells out the names and types of the columns.
func (f footer) signature() []byte {
	return appendFields(make([]byte, 0, 512), f.child(footerSchema), schemaFields)
}

func appendFields(out []byte, parent node, slot int) []byte {
	start, count := parent.vector(slot)
	for i := range count {
		require(len(out) < signatureBytesMax, "it has too many columns")
		field := parent.at(start + 4*i)
		require(!field.has(fieldDictionary), "a column has a dictionary")
		kind := field.GetByteSlot(voffset(fieldKind), 0)
		out = append(append(out, field.items(fieldName, 1)...), 0, kind)
		switch details := field.child(fieldType); kind {
		case kindInt, kindFixedList: // The bit width and the sign, or the list's size.
			out = binary.LittleEndian.AppendUint32(out, details.GetUint32Slot(voffset(0), 0))
			out = append(out, details.GetByteSlot(voffset(1), 0))
		case kindFloat:
			out = binary.LittleEndian.AppendUint16(out, details.GetUint16Slot(voffset(0), 0))
		}
		out = append(appendFields(out, field, fieldChildren), ';')
	}
	return out
}

func (f footer) batch() batch {
	const messagePrefix = 8 // A marker and a length.
	block := f.items(footerBatches, blockSize)
	require(len(block) == blockSize, "it does not hold exactly one record batch")
	message := f.file[int64At(block, blockOffset):]
	headerLength := binary.LittleEndian.Uint32(block[blockHeaderLength:])
	header := rootOf(message[messagePrefix:headerLength]).child(messageHeader)
	require(!header.has(batchCompression), "it is compressed")
	return batch{
		rows:    int(header.GetInt64Slot(voffset(batchRows), 0)),
		arrays:  header.items(batchArrays, 16),
		buffers: header.items(batchBuffers, 16),
		body:    slices.Clip(message[headerLength:][:int64At(block, blockBodyLength)]),
	}
}

// node is a FlatBuffers table, addressed by slot number.
type node struct{ flatbuffers.Table }

func rootOf(buffer []byte) node { return node{flatbuffers.Table{Bytes: slices.Clip(buffer)}}.at(0) }

func voffset(slot int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*slot) }

func (n node) offset(slot int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(n.Offset(voffset(slot)))
}

func (n node) has(slot int) bool { return n.offset(slot) != 0 }

// at follows the reference stored at a position.
func (n node) at(position int) node {
	return node{flatbuffers.Table{Bytes: n.Bytes, Pos: n.Indirect(flatbuffers.UOffsetT(position))}}
}

func (n node) child(slot int) node {
	require(n.has(slot), "its metadata is incomplete")
	return n.at(int(n.Pos + n.offset(slot)))
}

func (n node) vector(slot int) (start, count int) {
	if !n.has(slot) {
		return 0, 0
	}
	return int(n.Vector(n.offset(slot))), n.VectorLen(n.offset(slot))
}

// items returns the bytes of a vector whose items have a fixed size.
func (n node) items(slot, itemSize int) []byte {
	start, count := n.vector(slot)
	return slices.Clip(n.Bytes[start:][:count*itemSize])
}

func int64At(b []byte, offset int) int { return int(binary.LittleEndian.Uint64(b[offset:])) }
