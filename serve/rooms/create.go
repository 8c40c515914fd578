package rooms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/schemas/wire"
	"citygen/serve/room"
	"citygen/serve/saves"
	"citygen/simulator"
)

// Request is a room to make.
type Request struct {
	City      string   // Its digest.
	Seed      *uint64  // By default, a random one.
	Residents int      // By default the town's beds, up to the limit.
	Packs     []string // Ids, on top of the city's.
	Speed     *int     // One of room.Speeds; by default 1.
}

// Fits reports whether a room is what the request asks for. planned is the room that it would make now.
func (r Request) Fits(spec, planned *saves.Spec) bool {
	samePacks := slices.Equal(spec.Asked, r.Packs) && slices.Equal(spec.Digests, planned.Digests)
	return spec.City == r.City && samePacks && (r.Seed == nil || *r.Seed == spec.Seed) && (r.Residents == 0 || r.Residents == spec.Residents)
}

// Create makes a visitor's room, which is preparing when it returns.
func (m *Manager) Create(request Request) (room.Status, error) {
	e, err := m.create(request, true)
	if err != nil {
		return room.Status{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return e.status(), nil
}

// Ensure finds the oldest room that fits the operator's request, or else makes one, and lists it
// ahead of visitors' rooms. It waits as Open does, unless too many are open: then the first join
// opens it. The limits on population and on rooms kept do not apply.
func (m *Manager) Ensure(ctx context.Context, request Request, progress func(room.Status)) (room.Status, error) {
	plan, err := m.Plan(request, false)
	if err != nil {
		return room.Status{}, err
	}
	e := m.fitting(request, &plan.Spec)
	if e == nil {
		if e, err = m.create(request, false); err != nil {
			return room.Status{}, err
		}
	}
	m.mu.Lock()
	if i := slices.Index(m.entries, e); i >= m.ensured {
		m.entries = slices.Insert(slices.Delete(m.entries, i, i+1), m.ensured, e)
		m.ensured++
	}
	m.mu.Unlock()
	status, err := m.Open(ctx, e.kept.ID, progress)
	if refusal, _ := errors.AsType[*wire.Error](err); refusal.GetCode() == wire.ErrorCode_ERROR_CODE_TOO_MANY_ROOMS {
		return room.StatusOf(e.kept), nil
	}
	if err != nil {
		return room.StatusOf(e.kept), fmt.Errorf("room %s: %w", e.kept.ID, err)
	}
	return status, nil
}

func (m *Manager) fitting(request Request, planned *saves.Spec) *entry {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.entries {
		if request.Fits(&e.kept.Spec, planned) && !e.deleting {
			return e
		}
	}
	return nil
}

func (m *Manager) create(request Request, byVisitor bool) (*entry, error) {
	c, release, err := m.options.Acquire(request.City)
	if err != nil {
		return nil, fmt.Errorf("the room's city: %w", err)
	}
	defer release()
	spec, err := m.specOf(request, c, byVisitor)
	if err != nil {
		return nil, err
	}
	m.creating.Lock()
	defer m.creating.Unlock()
	id, refusal := m.promise(c.Name, byVisitor)
	if refusal != nil {
		return nil, refusal
	}
	kept, err := m.vault.Create(id, spec)

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.promised = 0; err != nil {
		return nil, noSpace(err)
	}
	e := &entry{kept: kept}
	m.entries = append(m.entries, e)
	slog.Info("made a room", "room", id, "city", spec.City, "seed", spec.Seed, "packs", spec.Packs)
	_, _ = m.start(e) // If it cannot run now, its status says so and a join tries again.
	return e, nil
}

func (m *Manager) specOf(request Request, c *city.City, byVisitor bool) (saves.Spec, error) {
	limit := m.options.Residents
	if !byVisitor {
		limit = simulator.ResidentsMax
	}
	if request.Residents < 0 || request.Residents > limit {
		return saves.Spec{}, wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_POPULATION, "A room may have from 1 to %d residents, not %d.", limit, request.Residents)
	}
	spec := saves.Spec{
		City: c.Digest, CityName: c.Name, Residents: request.Residents, Beds: c.Summary.Beds, Asked: request.Packs, Created: time.Now().UTC(),
		Seed: *cmp.Or(request.Seed, new(uint64(rand.Uint32()))), Speed: *cmp.Or(request.Speed, new(1)), // A drawn seed is short enough to read out.
	}
	switch {
	case spec.Beds == 0 || c.Summary.ReachableShare == 0:
		return spec, wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_POPULATION, "%s", noHomes)
	case !slices.Contains(room.Speeds, spec.Speed):
		return spec, wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_PROPOSAL, "Choose one of the speeds %v.", room.Speeds)
	case spec.Residents == 0 && spec.Beds > m.options.Residents:
		spec.Residents = m.options.Residents
	}
	packs, err := m.options.Packs(c, request.Packs)
	if err != nil {
		return spec, fmt.Errorf("the room's packs: %w", err)
	}
	for _, pack := range packs.Packs {
		spec.Packs = append(spec.Packs, pack.ID)
	}
	spec.Digests = digestsOf(packs)
	return spec, nil
}

// digestsOf leaves out core, which is the city's own.
func digestsOf(packs *catalog.Catalog) (digests []string) {
	for _, pack := range packs.Packs[1:] {
		digests = append(digests, pack.Digest)
	}
	return digests
}

// promise finds a new room an id, and keeps a visitor's a place among the open.
func (m *Manager) promise(cityName string, byVisitor bool) (id string, refusal *wire.Error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if byVisitor {
		if refusal := m.vacancy(); refusal != nil {
			return "", refusal
		}
		if refusal := m.options.CheckKept(len(m.entries)); refusal != nil {
			return "", refusal
		}
		m.promised = 1
	}
	return NewID(cityName, func(id string) bool {
		return slices.ContainsFunc(m.entries, func(e *entry) bool { return e.kept.ID == id })
	}), nil
}

// CheckKept refuses a further room where so many are kept.
func (l *Limits) CheckKept(kept int) *wire.Error {
	if kept >= l.Kept {
		return wire.Errorf(wire.ErrorCode_ERROR_CODE_SAVES_FULL, "The server keeps its limit of %d rooms. Join one of them, or ask the operator to delete some.", l.Kept)
	}
	return nil
}

// NewID names a room after its city.
func NewID(cityName string, taken func(id string) bool) string {
	id := slug(cityName)
	for n := 2; !filepath.IsLocal(id) || taken(id); n++ {
		id = fmt.Sprintf("%s-%d", slug(cityName), n)
	}
	return id
}

// slug makes a room's id, which people type and put in addresses, from a name.
func slug(name string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(name)), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	if len(words) == 0 {
		return "room"
	}
	return fmt.Sprintf("%.40s", strings.Join(words, "-"))
}

// ErrNoSpace refuses what would pass the quota.
var ErrNoSpace = wire.Errorf(wire.ErrorCode_ERROR_CODE_SAVES_FULL, "The server has no space to save the room. The operator must delete a room, or raise the quota.")

// noSpace words a full quota for whoever asked. Any other error is the server's own.
func noSpace(err error) error {
	if errors.Is(err, saves.ErrQuota) {
		return fmt.Errorf("%w (%w)", ErrNoSpace, err)
	}
	return err
}
