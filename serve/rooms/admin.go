package rooms

import (
	"context"
	"slices"

	"citygen/schemas/wire"
	"citygen/simulator"
)

var errClosedByOperator = wire.Errorf(wire.ErrorCode_ERROR_CODE_ROOM_CLOSED, "The operator has closed the room.")

// ErrClosed refuses what needs an open room.
var ErrClosed = wire.Errorf(wire.ErrorCode_ERROR_CODE_ROOM_CLOSED, "The room is closed. Join to reopen it.")

// running returns nil for a room that is closed.
func (m *Manager) running(id string) (*run, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	e, refusal := m.find(id)
	if refusal != nil {
		return nil, refusal
	}
	return e.run, nil
}

func (m *Manager) mustBeRunning(id string) (*run, error) {
	r, err := m.running(id)
	if r == nil && err == nil {
		err = ErrClosed
	}
	return r, err
}

// Save returns once an open room's present state is in a snapshot.
func (m *Manager) Save(ctx context.Context, id string) error {
	r, err := m.mustBeRunning(id)
	if err != nil {
		return err
	}
	return noSpace(r.Save(ctx))
}

// Close saves and closes a room, unless it is closed already. The next join reopens it.
func (m *Manager) Close(ctx context.Context, id string) error {
	r, err := m.running(id)
	if r == nil {
		return err
	}
	r.close(errClosedByOperator)
	return noSpace(r.wait(ctx))
}

// Delete closes a room, and removes all that is kept of it.
func (m *Manager) Delete(id string) error {
	return m.remove(id, errClosedByOperator, func(e *entry) error { return e.kept.Delete() })
}

// remove closes a room, and stops listing it unless last fails.
func (m *Manager) remove(id string, why *wire.Error, last func(*entry) error) error {
	m.mu.Lock()
	e, refusal := m.find(id)
	if refusal != nil {
		m.mu.Unlock()
		return refusal
	}
	r := e.run
	e.deleting = true
	m.mu.Unlock()
	if r != nil {
		r.close(why)
		<-r.done
	}
	err := last(e)

	m.mu.Lock()
	defer m.mu.Unlock()
	if e.deleting = false; err == nil {
		i := slices.Index(m.entries, e)
		if m.entries = slices.Delete(m.entries, i, i+1); i < m.ensured {
			m.ensured--
		}
	}
	return err
}

// Read lets read see an open room's world between two ticks, which it holds up. It must change and keep nothing.
func (m *Manager) Read(ctx context.Context, id string, read func(*simulator.World)) error {
	r, err := m.mustBeRunning(id)
	if err != nil {
		return err
	}
	if refusal := r.Read(ctx, read); refusal != nil {
		return refusal
	}
	return nil
}
