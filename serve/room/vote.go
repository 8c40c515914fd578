package room

import (
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"citygen/schemas/wire"
)

// poll is the room's votes, of which one is open at a time.
type poll struct {
	open    *vote
	lastID  uint32
	ended   time.Time // The last vote.
	loser   *player   // Its proposer, if it failed.
	changed bool      // Since the players were told.
}

type vote struct {
	proposal *wire.Propose
	proposer *player
	enact    func()
	ballots  map[*player]bool
	lapses   time.Time
}

// question checks a proposal. It returns it without any unknown fields, and what to do if it passes.
func (r *Room) question(by *player, proposal *wire.Propose) (_ *wire.Propose, enact func(), _ *wire.Error) {
	if incident := proposal.GetIncident(); incident != nil {
		return r.incidentQuestion(by, incident)
	}
	asked, ok := proposal.GetQuestion().(*wire.Propose_Speed)
	switch {
	case !ok || !slices.Contains(Speeds, int(asked.Speed)):
		return nil, nil, wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_PROPOSAL, "Propose one of the speeds %v.", Speeds)
	case int(asked.Speed) == r.clock.speed:
		return nil, nil, wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_PROPOSAL, "The room runs at speed %d already.", asked.Speed)
	}
	return &wire.Propose{Question: asked}, func() { r.setSpeed(int(asked.Speed), by.nickname) }, nil
}

// Propose opens a vote. To propose what is being voted on is to vote for it.
func (s *Seat) Propose(proposal *wire.Propose) {
	s.ask(func() *wire.Error { return s.room.propose(s.player, proposal) })
}

func (r *Room) propose(by *player, proposal *wire.Propose) *wire.Error {
	p := &r.poll
	proposal, enact, refusal := r.question(by, proposal)
	switch {
	case refusal != nil:
		return refusal
	case p.open != nil && !proto.Equal(p.open.proposal, proposal):
		return retryAfter(time.Until(p.open.lapses), wire.Errorf(wire.ErrorCode_ERROR_CODE_VOTE_IN_PROGRESS, "Another vote is open. Wait for it to end."))
	case p.open == nil:
		if wait := r.cooldown(by); wait > 0 {
			return retryAfter(wait, wire.Errorf(wire.ErrorCode_ERROR_CODE_VOTE_COOLDOWN, "A vote has just ended. Propose again in %v.", wholeSeconds(wait)))
		}
		if proposal.GetIncident() != nil { // It counts even if it fails.
			if refusal := takeTurn(by.interventions, r.recorder.allowance); refusal != nil {
				return refusal
			}
		}
		p.lastID++
		p.open = &vote{proposal, by, enact, map[*player]bool{}, time.Now().Add(r.options.VoteTimeout)}
	}
	r.cast(by, true)
	return nil
}

// cooldown returns how long a player, or for nil anybody else, must wait to propose.
func (r *Room) cooldown(by *player) time.Duration {
	wait := r.options.VoteCooldown
	if by != nil && by == r.poll.loser { // So that one player cannot take every turn.
		wait *= 2
	}
	if len(r.roster.nicknames()) <= 1 {
		return 0
	}
	return max(time.Until(r.poll.ended.Add(wait)), 0)
}

// Vote casts or changes a ballot. One for a vote that has ended is ignored: it crossed the result on its way.
func (s *Seat) Vote(ballot *wire.Vote) {
	s.ask(func() *wire.Error {
		if p := &s.room.poll; p.open != nil && ballot.GetId() == p.lastID {
			s.room.cast(s.player, ballot.GetYes())
		}
		return nil
	})
}

func (r *Room) cast(by *player, yes bool) {
	r.poll.open.ballots[by], r.poll.changed = yes, true
	r.countVotes()
}

// countVotes ends the open vote if it is decided. Only those connected count.
func (r *Room) countVotes() {
	p, state := &r.poll, r.voteState()
	switch {
	case state == nil:
		return
	case len(state.Yes) >= int(state.Needed):
		state.Outcome = wire.VoteOutcome_VOTE_OUTCOME_PASSED
	case int(state.Voters)-len(state.No) < int(state.Needed):
		state.Outcome = wire.VoteOutcome_VOTE_OUTCOME_REJECTED
	case state.RemainingMs == 0:
		state.Outcome = wire.VoteOutcome_VOTE_OUTCOME_TIMED_OUT
	default:
		return
	}
	ended := p.open
	p.open, p.ended, p.loser = nil, time.Now(), ended.proposer
	state.RemainingMs = milliseconds(r.cooldown(nil))
	r.broadcast(wire.Encode(&wire.ServerMessage_VoteState{VoteState: state}))
	if state.Outcome == wire.VoteOutcome_VOTE_OUTCOME_PASSED {
		p.loser = nil
		ended.enact()
	}
}

// voteState returns nil unless a vote is open.
func (r *Room) voteState() *wire.VoteState {
	v := r.poll.open
	if v == nil {
		return nil
	}
	state := &wire.VoteState{Id: r.poll.lastID, Proposal: v.proposal, Proposer: v.proposer.nickname, RemainingMs: milliseconds(time.Until(v.lapses))}
	for seat := range r.roster.seats() {
		state.Voters++
		if yes, voted := v.ballots[seat.player]; yes {
			state.Yes = append(state.Yes, seat.player.nickname)
		} else if voted {
			state.No = append(state.No, seat.player.nickname)
		}
	}
	state.Needed = state.Voters/2 + 1
	return state
}

func (r *Room) announceVote() {
	if r.poll.changed && r.poll.open != nil {
		r.broadcast(wire.Encode(&wire.ServerMessage_VoteState{VoteState: r.voteState()}))
	}
	r.poll.changed = false
}

// milliseconds rounds up, so that whoever waits that long has waited enough.
func milliseconds(d time.Duration) uint32 {
	return uint32((max(d, 0) + time.Millisecond - 1).Milliseconds())
}

func wholeSeconds(d time.Duration) time.Duration { return d.Truncate(time.Second) + time.Second }

func retryAfter(wait time.Duration, refusal *wire.Error) *wire.Error {
	refusal.RetryAfterMs = milliseconds(wait)
	return refusal
}
