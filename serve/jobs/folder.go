package jobs

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"citygen/internal/wholefile"
	"citygen/schemas/wire"
)

// Store keeps jobs across restarts. The queue calls it from one goroutine at a time.
type Store interface {
	Load() ([]*wire.CityJob, error)
	Put(job *wire.CityJob) error
	Delete(id string) error
}

// Shared is a Store that several queues use. Putting a job that is under way claims it, and Put
// fails for a job that another living queue has claimed.
type Shared interface {
	Store
	// BuiltElsewhere reports whether another living queue has claimed a job.
	BuiltElsewhere(id string) bool
}

// Folder is a Store with a JSON file for each job.
type Folder string

const extension = ".json"

func (f Folder) path(id string) string { return filepath.Join(string(f), id+extension) }

// Load implements Store. It makes the folder, and skips files that hold no job.
func (f Folder) Load() (jobs []*wire.CityJob, _ error) {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		id, job := strings.TrimSuffix(entry.Name(), extension), new(wire.CityJob)
		content, err := os.ReadFile(f.path(id))
		if err == nil {
			err = protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(content, job)
		}
		if err != nil || job.GetId() != id {
			slog.Warn("skipped a file that holds no job", "file", filepath.Join(string(f), entry.Name()), "cause", err)
			continue
		}
		jobs = append(jobs, job)
	}
	return jobs, err
}

// Put implements Store.
func (f Folder) Put(job *wire.CityJob) error {
	return wholefile.Write(f.path(job.GetId()), func(out io.Writer) error {
		content, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(job)
		if err == nil {
			_, err = out.Write(content)
		}
		return err
	})
}

// Delete implements Store.
func (f Folder) Delete(id string) error { return os.Remove(f.path(id)) }
