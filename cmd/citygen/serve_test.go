//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"citygen/internal/testkit/testcity"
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
