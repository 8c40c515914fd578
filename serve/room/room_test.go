package room

import (
	"context"
	"testing"
	"time"

	"citygen/internal/geom"
	"citygen/internal/testkit/testcity"
	"citygen/schemas/wire"
	"citygen/serve/stream"
	"citygen/simulator"
)

func reasonOf(seat *Seat) wire.ErrorCode {
	told := make(chan *wire.Error)
	seat.OnClose(func(reason *wire.Error) { told <- reason })
	return (<-told).GetCode()
}

func TestRoomFromPreparingToClosed(t *testing.T) {
	c := testcity.Open(t)
	r := New("town", c, Options{World: simulator.Options{Residents: 20_000}, Speed: 20})
	refused := func(want wire.ErrorCode) {
		t.Helper()
		if _, refusal := r.Join("Ada"); refusal.GetCode() != want {
			t.Fatalf("joining gave %v, want %v", refusal, want)
		}
	}
	if err := r.Prepare(t.Context(), func(int64, int64) { refused(wire.ErrorCode_ERROR_CODE_ROOM_NOT_READY) }); err != nil {
		t.Fatal(err)
	}
	if s := r.Status(); s.State != Open || s.Clock != "Mon 07:30:00" || s.Progress != 1 {
		t.Fatalf("the room opens as %+v", s)
	}
	seats := make([]*Seat, SeatsMax)
	for i := range seats {
		seats[i], _ = r.Join("Ada")
	}
	refused(wire.ErrorCode_ERROR_CODE_ROOM_FULL)

	reader, idler, liar := seats[0], seats[1], seats[2]
	for _, seat := range seats[:3] {
		if refusal := seat.Subscribe(&wire.Subscribe{Rect: wire.RectOf(geom.Around(c.Span().Centre(), stream.ViewSideMax/2))}); refusal != nil {
			t.Fatal(refusal)
		}
	}
	for tick := uint32(1); tick <= unackedMax+stalledTicksMax+1; tick++ {
		r.tick()
		if len(reader.outbox) != 1 || len(idler.outbox) > unackedMax || len(liar.outbox) > unackedMax {
			t.Fatalf("tick %d leaves %d, %d and %d frames queued", tick, len(reader.outbox), len(idler.outbox), len(liar.outbox))
		}
		<-reader.Outbox()
		reader.Ack(tick)
		liar.Ack(tick)
	}
	if !idler.closed() || !liar.closed() || reasonOf(idler) != wire.ErrorCode_ERROR_CODE_TOO_SLOW {
		t.Fatal("clients who took no frames were not closed as too slow")
	}
	if _, refusal := r.Join("Ada"); refusal != nil {
		t.Fatalf("their seats are not free: %v", refusal)
	}
	if s := r.Status(); s.TimeMs != int64(OpeningTime)+2000*int64(s.Tick) || r.Performance(s.Tick-10).Ticks != 10 {
		t.Errorf("the room is %+v, with %+v", s, r.Performance(s.Tick-10))
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := r.Run(stopped); err != nil || reasonOf(reader) != wire.ErrorCode_ERROR_CODE_ROOM_CLOSED {
		t.Errorf("stopping gave %v and %v", err, reasonOf(reader))
	}
	refused(wire.ErrorCode_ERROR_CODE_ROOM_CLOSED)
}

func TestPerformanceOfTheRememberedTicks(t *testing.T) {
	var h history
	for i := range historyTicks + 500 {
		h.add(tickRecord{time.Time{}.Add(time.Duration(i) * 2 * TickPeriod), time.Duration(i%100+1) * time.Millisecond, simulator.Time(i) * 6 * simulator.Second})
	}
	if got, want := h.performance(), (Performance{historyTicks, 50, 99, 100, 30}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
