package jobs

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"citygen/internal/wholefile"
	"citygen/schemas/wire"
	"citygen/serve/versioned"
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

// Stored is a job within a JSON record.
type Stored struct{ *wire.CityJob }

// MarshalJSON implements json.Marshaler.
func (s Stored) MarshalJSON() ([]byte, error) {
	return protojson.MarshalOptions{UseProtoNames: true}.Marshal(s.CityJob)
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Stored) UnmarshalJSON(data []byte) error {
	s.CityJob = new(wire.CityJob)
	return protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, s.CityJob)
}

// Folder is a Store with a JSON file for each job.
type Folder string

type jobFile struct {
	Job Stored `json:"job"`
}

const extension = ".json"

func (f Folder) path(id string) string { return filepath.Join(string(f), id+extension) }

func (f Folder) read(id string) (*wire.CityJob, error) {
	var file jobFile
	content, err := os.ReadFile(f.path(id))
	if err == nil {
		err = versioned.Unmarshal(content, &file)
	}
	return file.Job.CityJob, err
}

// Load implements Store. It makes the folder, and leaves alone the files that it cannot read.
func (f Folder) Load() (jobs []*wire.CityJob, _ error) {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		id := strings.TrimSuffix(entry.Name(), extension)
		if job, err := f.read(id); err != nil || job.GetId() != id {
			slog.Warn("passed over a file among the jobs", "file", filepath.Join(string(f), entry.Name()), "cause", err)
		} else {
			jobs = append(jobs, job)
		}
	}
	return jobs, err
}

// Put implements Store.
func (f Folder) Put(job *wire.CityJob) error {
	if _, err := f.read(job.GetId()); errors.Is(err, versioned.ErrNewer) {
		return fmt.Errorf("%s: %w", f.path(job.GetId()), err)
	}
	content, err := versioned.Marshal(jobFile{Stored{job}})
	if err != nil {
		return err
	}
	return wholefile.Write(f.path(job.GetId()), wholefile.Bytes(content))
}

// Delete implements Store.
func (f Folder) Delete(id string) error { return os.Remove(f.path(id)) }
