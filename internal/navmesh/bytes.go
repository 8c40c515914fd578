package navmesh

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"citygen/internal/geom"
)

const (
	headerBytes = 16
	cellBytes   = int(unsafe.Sizeof(cell{}))
)

// ErrDamaged marks bytes that Mesh.Bytes did not write.
var ErrDamaged = errors.New("damaged navmesh; build the city again")

// Bytes returns the mesh for storage: its box as four int32, then eleven uint16 for each cell,
// all little-endian. The length is even, so meshes stay aligned when stored end to end.
func (m *Mesh) Bytes() []byte {
	data := make([]byte, 0, headerBytes+len(m.cells)*cellBytes)
	for _, v := range [...]geom.Cm{m.box.Min.X, m.box.Min.Y, m.box.Max.X, m.box.Max.Y} {
		data = binary.LittleEndian.AppendUint32(data, uint32(v))
	}
	return append(data, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(m.cells))), len(m.cells)*cellBytes)...)
}

// Open returns the mesh that data holds, without copying or allocating, so data must outlive
// it. It checks every link, so that no query on the result can panic or loop.
func Open(data []byte) (Mesh, error) {
	count := (len(data) - headerBytes) / cellBytes
	if count < 0 || count > CellsMax || len(data) != headerBytes+count*cellBytes {
		return Mesh{}, fmt.Errorf("%d bytes are not a header and up to %d cells: %w", len(data), CellsMax, ErrDamaged)
	}
	word := func(i int) geom.Cm { return geom.Cm(binary.LittleEndian.Uint32(data[4*i:])) }
	m := Mesh{box: geom.Box{Min: geom.Pt(word(0), word(1)), Max: geom.Pt(word(2), word(3))}}
	if !fits(m.box) {
		return Mesh{}, fmt.Errorf("box %v is empty or too large: %w", m.box, ErrDamaged)
	}
	if count > 0 {
		m.cells = unsafe.Slice((*cell)(unsafe.Pointer(&data[headerBytes])), count)
	}
	for i := range m.cells {
		if !m.sound(uint16(i)) {
			return Mesh{}, fmt.Errorf("cell %d is inside out or wrongly linked: %w", i, ErrDamaged)
		}
	}
	return m, nil
}

func fits(box geom.Box) bool {
	world := geom.Around(geom.Point{}, geom.Reach+geom.TileSize)
	return world.Covers(box) && !box.Empty() && max(box.Size().X, box.Size().Y) <= SideMax
}

func (m *Mesh) sound(i uint16) bool {
	c, count := &m.cells[i], uint16(len(m.cells))
	within := func(link, limit uint16) bool { return link+1 <= limit } // noCell wraps round to 0.
	return c.west <= c.east && c.westSide.low <= c.westSide.high && c.eastSide.low <= c.eastSide.high &&
		within(c.toWest, i) && within(c.toEast, count) && within(c.further, i) && c.part <= i &&
		within(c.above, count) && (c.above == noCell || m.rankOnCut(c.above) > m.rankOnCut(i))
}

// rankOnCut orders the cells that end on one cut from south to north.
func (m *Mesh) rankOnCut(i uint16) uint64 {
	s := m.cells[i].eastSide
	return uint64(s.low)<<32 | uint64(s.high)<<16 | uint64(i)
}
