//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"citygen/internal/testkit/testcity"
	"citygen/internal/testkit/testrooms"
	"citygen/schemas/wire"
)

func TestServeAMapToBots(t *testing.T) {
	server := exec.CommandContext(t.Context(), "citygen", "serve", testcity.Sample(t), "--data", t.TempDir(), "--listen", "127.0.0.1:0", "--json")
	printed, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("cannot start the server")
	}
	var ready struct{ URL string }
	if err := json.NewDecoder(printed).Decode(&ready); err != nil {
		t.Fatal(err)
	}

	out, err := exec.CommandContext(t.Context(), "citygen", "bots", ready.URL, "--clients", "3", "--duration", "2s", "--speed", "1", "--json").Output()
	var report map[string]any
	if err != nil || json.Unmarshal(out, &report) != nil {
		t.Fatalf("bots: %v\n%s", err, out)
	}
	for key, positive := range map[string]bool{
		"clients": true, "errors": false, "disconnects": false, "visible_mean": true, "kb_per_s_mean": true, "kb_per_s_max": true,
		"bytes_per_moving_entity_s": true, "tick_p50_ms": true, "tick_p99_ms": true, "tick_max_ms": true, "speed_achieved": true,
	} {
		if value, ok := report[key].(float64); !ok || (value > 0) != positive {
			t.Errorf("%s is %v", key, report[key])
		}
	}

	if err := server.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := server.Wait(); err != nil {
		t.Errorf("an interrupted server ended with %v", err)
	}
}

func TestAFailedStopPrintsNoSecondObject(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := startServer(t, data, testrooms.City(t).Dir, "--residents=100")
	player := s.joinWhenReady("")
	if err := os.Rename(filepath.Join(data, "rooms"), filepath.Join(data, "moved")); err != nil {
		t.Fatal(err)
	}
	if _, err := player.Await(t.Context(), func(m *wire.ServerMessage) bool { return m.GetClock().GetHeld() }); err != nil {
		t.Fatal(err)
	}
	_ = s.process.Process.Signal(syscall.SIGTERM)
	second := s.printed.More()
	if <-s.logged; s.process.Wait() == nil || second {
		t.Errorf("it ended with %v, and printed a second object: %v", s.process.ProcessState, second)
	}
}
