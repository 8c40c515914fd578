//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"citygen/schemas/wire"
	"citygen/serve/client"
)

const (
	testToken = "a-token-for-tests-only"
	// patience bounds every wait, on a machine that may be busy.
	patience = time.Minute
)

// runningServer is 'citygen serve' in a process of its own.
type runningServer struct {
	*testing.T
	url     string
	process *exec.Cmd
	builds  chan int // The process id of each build.
	logged  chan struct{}
	printed *json.Decoder
}

// startServer returns once the server is ready. Unless args say otherwise, no download can succeed.
func startServer(t *testing.T, data string, args ...string) *runningServer {
	t.Helper()
	common := []string{"serve", "--json", "--data", data, "--listen=127.0.0.1:0", "--log-format=json", "--log-level=debug", "--overpass-url=http://127.0.0.1:0/?key=" + testToken}
	s := &runningServer{T: t, process: exec.Command("citygen", append(common, args...)...), builds: make(chan int, 100), logged: make(chan struct{})}
	s.process.Env = append(os.Environ(), "CITYGEN_ADMIN_TOKEN="+testToken)
	printed, _ := s.process.StdoutPipe()
	log, _ := s.process.StderrPipe()
	if err := s.process.Start(); err != nil {
		t.Fatal(err)
	}
	go s.readLog(log)
	t.Cleanup(func() { _ = s.signal(syscall.SIGKILL) })
	var ready struct{ URL, Error string }
	s.printed = json.NewDecoder(printed)
	if err := s.printed.Decode(&ready); err != nil || ready.URL == "" {
		t.Fatalf("the server did not start: %v %s", err, ready.Error)
	}
	s.url = ready.URL
	return s
}

func (s *runningServer) readLog(log io.Reader) {
	defer close(s.logged)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if s.Log(lines.Text()); lines.Text() == "WARNING: DATA RACE" || strings.Contains(lines.Text(), testToken) {
			s.Error("the log has a race or a secret")
		}
		var entry struct{ Pid int }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Pid > 0 {
			s.builds <- entry.Pid
		}
	}
}

// signal ends the server, and returns how it exited.
func (s *runningServer) signal(with os.Signal) error {
	_ = s.process.Process.Signal(with)
	<-s.logged
	return s.process.Wait()
}

// call sends the operator's token and any body, wants a status, and returns the answer.
func (s *runningServer) call(method, path, body string, wantStatus int) []byte {
	s.Helper()
	request, _ := http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + testToken}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode != wantStatus {
		s.Fatalf("%s %s: status %d, want %d: %s", method, path, response.StatusCode, wantStatus, answer)
	}
	return answer
}

// joinWhenReady takes a seat in a room that may still be opening.
func (s *runningServer) joinWhenReady(room string) (player *client.Client) {
	address, _ := url.Parse(s.url)
	waitUntil(s.T, "the room opens", func() bool {
		var err error
		player, err = client.Join(s.Context(), address, room, "Ada")
		if refusal, _ := errors.AsType[*wire.Error](err); err != nil && refusal.GetCode() != wire.ErrorCode_ERROR_CODE_ROOM_NOT_READY {
			s.Fatalf("room %s: %v", room, err)
		}
		return err == nil
	})
	return player
}

// intervened waits for the answer to an intervention.
func intervened(t *testing.T, player *client.Client) *wire.Intervened {
	t.Helper()
	answer, err := player.Await(t.Context(), func(m *wire.ServerMessage) bool { return m.GetIntervened() != nil })
	must(t, err)
	return answer.GetIntervened()
}

func glob(pattern string) []string {
	paths, _ := filepath.Glob(pattern)
	return paths
}

func decoded[T any](t *testing.T, answer []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(answer, &value); err != nil {
		t.Fatalf("%v: %s", err, answer)
	}
	return value
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}
