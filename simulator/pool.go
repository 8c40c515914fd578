package simulator

import (
	"errors"
	"fmt"

	"citygen/simulator/store"
)

// journeyID is a row of a pool plus one.
type journeyID uint16

const (
	noJourney   journeyID = 0
	journeysMax           = 1<<16 - 1
)

// pooled is a pointer to a row that begins with a journey.
type pooled[Row any] interface {
	*Row
	head() *journey
}

// pool holds the journeys of one mode, since few are on one at any moment. When it is full, people walk.
type pool[Row any, Pointer pooled[Row]] struct {
	rows      store.Growing[Row]
	firstFree store.Column[journeyID]
}

func (p *pool[Row, _]) open(s *store.Store, name string, residents int) error {
	var rowsErr, freeErr error
	p.rows, rowsErr = store.AddGrowing[Row](s, name, min(residents, journeysMax))
	p.firstFree, freeErr = store.Add[journeyID](s, "free_"+name, 1)
	return errors.Join(rowsErr, freeErr)
}

func (p *pool[_, Pointer]) at(id journeyID) Pointer   { return p.rows.At(int(id) - 1) }
func (p *pool[_, Pointer]) edit(id journeyID) Pointer { return p.rows.Edit(int(id) - 1) }

func (p *pool[_, _]) full() bool {
	return *p.firstFree.At(0) == noJourney && p.rows.Len() == p.rows.Cap()
}

func (p *pool[Row, _]) add(row Row) journeyID {
	id := *p.firstFree.At(0)
	if id == noJourney {
		id = journeyID(p.rows.Len() + 1)
	}
	*p.firstFree.Edit(0), *p.edit(id) = p.at(id).head().nextFree, row
	return id
}

func (p *pool[Row, _]) free(id journeyID) {
	*p.edit(id) = *new(Row)
	p.edit(id).head().nextFree, *p.firstFree.Edit(0) = *p.firstFree.At(0), id
}

// check makes sure that each row is on the list of free ones or else passes a test. It counts the latter.
func (p *pool[_, Pointer]) check(sound func(journeyID, Pointer) bool) (inUse int, err error) {
	free := 0
	for id := *p.firstFree.At(0); id != noJourney; id = p.at(id).head().nextFree {
		if free++; int(id) > p.rows.Len() || free > p.rows.Len() || p.at(id).head().stage != unused {
			return 0, errors.New("a list of free journeys is broken")
		}
	}
	for row := range p.rows.Len() {
		if id := journeyID(row + 1); p.at(id).head().stage != unused {
			if inUse++; !sound(id, p.at(id)) {
				return 0, fmt.Errorf("the journey of resident %d is impossible", p.at(id).head().who)
			}
		}
	}
	if free+inUse != p.rows.Len() {
		return 0, errors.New("a journey is nobody's")
	}
	return inUse, nil
}
