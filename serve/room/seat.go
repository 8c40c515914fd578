package room

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"citygen/schemas/wire"
	"citygen/serve/stream"
)

const (
	// questionsMax Inspects may wait. One is answered in each tick.
	questionsMax = 4
	// unackedMax frames may be on their way to a client. It also bounds the memory that one holds.
	unackedMax = 8
	// stalledTicksMax is how long a client may be unable to take a frame.
	stalledTicksMax = 15 * stream.TicksPerSecond
)

// Seat is a player's place in a room. Its methods may be called from any goroutine, and never block.
type Seat struct {
	Nickname string
	Welcome  *wire.Welcome

	outbox    chan []byte
	questions chan question
	ctx       context.Context
	end       context.CancelCauseFunc
	view      atomic.Pointer[stream.View]
	acked     atomic.Uint32

	// The rest belongs to the room's goroutine.
	viewer  *stream.Viewer
	frame   []byte   // Made in this tick.
	unacked []uint32 // Ticks.
	stalled int
}

func newSeat(nickname string, welcome *wire.Welcome) *Seat {
	s := &Seat{Nickname: nickname, Welcome: welcome, outbox: make(chan []byte, unackedMax), questions: make(chan question, questionsMax)}
	s.ctx, s.end = context.WithCancelCause(context.Background())
	return s
}

// Outbox holds the encoded frames to write to the client, in order.
func (s *Seat) Outbox() <-chan []byte { return s.outbox }

// OnClose calls tell, on a goroutine of its own, once the seat is closed.
func (s *Seat) OnClose(tell func(reason *wire.Error)) {
	context.AfterFunc(s.ctx, func() {
		reason, _ := errors.AsType[*wire.Error](context.Cause(s.ctx))
		tell(reason)
	})
}

// Close gives up the seat. The first reason is kept, and is nil for a player who has left.
func (s *Seat) Close(reason *wire.Error) { s.end(reason) }

func (s *Seat) closed() bool { return s.ctx.Err() != nil }

// Subscribe changes the view from the next tick. A refusal leaves the old one in place.
func (s *Seat) Subscribe(request *wire.Subscribe) *wire.Error {
	view, refusal := stream.ViewOf(request, int(s.Welcome.GetRoomInfo().GetResidents()))
	if refusal == nil {
		s.view.Store(&view)
	}
	return refusal
}

// Inspect has the room's goroutine pass an encoded Inspection to answer, which must not block.
// A question that finds questionsMax waiting is dropped.
func (s *Seat) Inspect(request *wire.Inspect, answer func(encoded []byte)) {
	select {
	case s.questions <- question{request, answer}:
	default:
	}
}

type question struct {
	request *wire.Inspect
	answer  func(encoded []byte)
}

// Ack records that the client has applied the frames up to a tick.
func (s *Seat) Ack(tick uint32) { s.acked.Store(tick) }

// attend takes in what the player has said since the last tick.
func (s *Seat) attend() {
	if view := s.view.Swap(nil); view != nil {
		s.viewer.Look(*view)
	}
	select {
	case q := <-s.questions:
		q.answer(wire.Encode(&wire.ServerMessage_Inspection{Inspection: s.viewer.Inspect(q.request)}))
	default:
	}
	acked := s.acked.Swap(0) // Taken once, so that a tick from the future acknowledges nothing later.
	s.unacked = slices.DeleteFunc(s.unacked, func(tick uint32) bool { return tick <= acked })
	if s.stalled++; (*sink)(s).Ready() {
		s.stalled = 0
	}
	if s.stalled > stalledTicksMax {
		s.Close(wire.Errorf(wire.ErrorCode_ERROR_CODE_TOO_SLOW, "The client has taken no frame for %d s. Acknowledge each one, and join again.", stalledTicksMax/stream.TicksPerSecond))
	}
}

func (s *Seat) deliver() {
	if s.frame != nil {
		s.outbox <- s.frame // Ready saw room, and only this goroutine adds.
		s.frame = nil
	}
}

// sink is a Seat as the streamer sees it.
type sink Seat

func (s *sink) Ready() bool { return len(s.unacked) < unackedMax && len(s.outbox) < cap(s.outbox) }

func (s *sink) Send(tick uint32, frame []byte) { s.unacked, s.frame = append(s.unacked, tick), frame }
