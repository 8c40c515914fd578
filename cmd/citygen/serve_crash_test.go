//go:build linux

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"citygen/formats/city"
	"citygen/formats/journal"
	"citygen/formats/snapshot"
	"citygen/internal/testkit/testrooms"
	"citygen/schemas/wire"
	"citygen/serve/client"
	"citygen/serve/room"
	"citygen/simulator"
)

var (
	kills    = flag.Int("kills", 4, "how many times TestKills kills the server")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of TestKills")
)

const (
	killResidents = 10_000
	lostPlayMax   = 5 * time.Second
)

// TestKills plays in two rooms and kills the server: at any moment, in mid-save, and on a full disk.
func TestKills(t *testing.T) {
	c, data := testrooms.City(t), t.TempDir()
	start := func() *runningServer {
		return startServer(t, data, c.Dir, fmt.Sprint("--residents=", killResidents), "--log-level=warn", "--save-every-s=1", "--player-interventions=10000", "--room-interventions=10000")
	}
	s := start()
	s.call(http.MethodPost, "/api/rooms", fmt.Sprintf(`{"city": %q, "residents": %d}`, c.Digest, killResidents), http.StatusCreated)
	var witnesses []*witness
	for i, status := range decoded[[]room.Status](t, s.call(http.MethodGet, "/api/rooms", "", http.StatusOK)) {
		witnesses = append(witnesses, &witness{T: t, id: status.ID, dir: filepath.Join(data, "rooms", status.ID), seed: status.Seed, random: rand.New(rand.NewPCG(*killSeed, uint64(i)))})
	}
	drafts := func() int { return len(glob(filepath.Join(data, "rooms", "*", ".citygen-*"))) }

	random, midSave, fullDisk, lost := rand.New(rand.NewPCG(*killSeed, 99)), 0, 0, time.Duration(0)
	for round := range *kills {
		var playing sync.WaitGroup
		for _, w := range witnesses {
			player := w.rejoin(s)
			playing.Go(func() { w.play(player) })
		}
		time.Sleep(time.Duration(random.IntN(1800)) * time.Millisecond)
		switch round % 4 {
		case 1:
			for patient := time.Now().Add(3 * time.Second); drafts() == 0 && time.Now().Before(patient); {
				time.Sleep(100 * time.Microsecond)
			}
		case 2: // No file may grow past the middle of a journal's next line.
			info, err := os.Stat(filepath.Join(witnesses[0].dir, "journal.jsonl"))
			if fullDisk++; err != nil || unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(info.Size()) + 40, Max: unix.RLIM_INFINITY}, nil) != nil {
				t.Fatal("cannot limit the server's files:", err)
			}
			time.Sleep(time.Duration(random.IntN(7000)) * time.Millisecond)
		}
		_ = s.signal(syscall.SIGKILL)
		playing.Wait()
		midSave += min(drafts(), 1)
		for _, w := range witnesses {
			lost = max(lost, w.checkJournal())
		}
		if t.Failed() {
			t.Fatalf("round %d failed, with -kill-seed=%d", round, *killSeed)
		}
		s = start()
	}
	for _, w := range witnesses {
		w.rejoin(s).Close()
	}
	if err := s.signal(syscall.SIGTERM); err != nil || drafts() > 0 {
		t.Fatalf("stopping gave %v, and left %d drafts", err, drafts())
	}
	for _, w := range witnesses {
		w.checkState(c)
	}
	t.Logf("%d kills, %d in mid-save and %d on a full disk; at most %v of play was lost", *kills, midSave, fullDisk, lost)
}

// witness plays alone in a room, and holds the server to what it was told.
type witness struct {
	*testing.T
	id, dir string
	seed    uint64
	random  *rand.Rand

	recorded     []testrooms.Suggestion // By sequence, from the journals.
	acknowledged map[uint64]testrooms.Suggestion
	speeds       []journal.Mark // When each began, since rejoining.
	seen, kept   int64          // The latest game time shown, and in the journal.
}

func (w *witness) rejoin(s *runningServer) *client.Client {
	player := s.joinWhenReady(w.id)
	if w.seen = player.Welcome.TimeMs; w.seen < w.kept {
		w.Fatalf("room %s reopened at %d ms, and its journal reaches %d", w.id, w.seen, w.kept)
	}
	w.speeds, w.acknowledged = []journal.Mark{{Time: w.kept, Speed: int(player.Clock.Speed)}}, map[uint64]testrooms.Suggestion{}
	return player
}

// play changes the speed and makes suggestions, with pauses, until the connection ends.
func (w *witness) play(player *client.Client) {
	defer player.Close()
	offered, asked := player.Welcome.RoomInfo.Suggestions, []testrooms.Suggestion{}
	hear := func(message *wire.ServerMessage) bool {
		if done := message.GetIntervened(); done != nil {
			asked[done.Request].Time = done.TimeMs
			w.acknowledged[done.Sequence] = asked[done.Request]
		}
		if event := message.GetEvent(); event.GetKind() == "speed" {
			speed, _ := strconv.Atoi(event.Subject)
			w.speeds = append(w.speeds, journal.Mark{Time: event.TimeMs, Speed: speed})
		}
		w.seen = max(w.seen, message.GetPong().GetTimeMs())
		return false
	}
	for busy := w.random.IntN(3) > 0; ; {
		switch dice := w.random.IntN(20); {
		case dice == 0:
			_ = player.Propose(client.Speed(room.Speeds[w.random.IntN(len(room.Speeds))]))
		case dice < 6 && busy:
			s := testrooms.Suggestion{Resident: w.random.Uint32N(killResidents), Activity: offered[w.random.IntN(len(offered))]}
			_ = player.Suggest(uint32(len(asked)), s.Resident, s.Activity)
			asked = append(asked, s)
		}
		_ = player.Send(&wire.ClientMessage{Body: &wire.ClientMessage_Ping{Ping: &wire.Ping{}}})
		moment, cancel := context.WithTimeout(w.Context(), 30*time.Millisecond)
		_, err := player.Await(moment, hear)
		if cancel(); errors.Is(err, client.ErrDisconnected) || w.Context().Err() != nil {
			return
		}
	}
}

// checkJournal returns how much of the play that was seen the journal lacks.
func (w *witness) checkJournal() (lost time.Duration) {
	file, err := os.Open(filepath.Join(w.dir, "journal.jsonl"))
	if errors.Is(err, os.ErrNotExist) && len(w.acknowledged) == 0 && w.kept == 0 { // It was killed in its first tick.
		return 0
	}
	defer file.Close()
	j, err := journal.Read(file)
	if err != nil {
		w.Fatalf("room %s: %v", w.id, err)
	}
	for _, c := range j.Commands {
		if c.Sequence == uint64(len(w.recorded))+1 {
			w.recorded = append(w.recorded, testrooms.Suggestion{Time: c.Time, Resident: *c.Resident, Activity: c.Activity})
		}
	}
	for sequence, s := range w.acknowledged {
		if sequence > uint64(len(w.recorded)) || w.recorded[sequence-1] != s {
			w.Errorf("room %s has lost command %d, %+v", w.id, sequence, s)
		}
	}
	w.kept = max(j.End(), int64(room.OpeningTime))
	for i, until := len(w.speeds)-1, w.seen; i >= 0; i-- {
		if from := max(w.speeds[i].Time, w.kept); from < until && w.speeds[i].Speed > 0 {
			lost += time.Duration(until-from) * time.Millisecond / time.Duration(w.speeds[i].Speed)
		}
		until = min(until, w.speeds[i].Time)
	}
	if lost > lostPlayMax {
		w.Errorf("room %s has lost %v of play", w.id, lost)
	}
	return lost
}

// checkState compares the room's last snapshot with a world that was never killed.
func (w *witness) checkState(c *city.City) {
	saves := glob(filepath.Join(w.dir, "*.save"))
	file, err := os.Open(saves[len(saves)-1])
	if err != nil {
		w.Fatal(err)
	}
	defer file.Close()
	reader, err := snapshot.NewReader(file)
	if err != nil {
		w.Fatal(err)
	}
	world, err := simulator.Resume(c, reader, simulator.Options{})
	if err != nil {
		w.Fatal(err)
	}
	defer world.Close()
	want := testrooms.NeverStopped(w, c, simulator.Options{Residents: killResidents, Seed: w.seed}, w.recorded, int64(world.Now()))
	if damaged := glob(filepath.Join(w.dir, "*.damaged")); world.Hash() != want || int64(world.Now()) < w.kept || len(damaged) > 0 {
		w.Errorf("room %s is in state %s at %v, want %s; damaged files: %v", w.id, world.Hash(), world.Now(), want, damaged)
	}
	w.Logf("room %s reached %v with %d commands, in the state of a world that never stopped", w.id, world.Now(), len(w.recorded))
}
