package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"

	"citygen/serve/cities"
)

// Cities returns the cluster's cities.
func (n *Node) Cities() cities.Remote { return cityStore{n} }

// cityStore lists a city on the board once its archive is in the object store.
type cityStore struct{ node *Node }

// listedCity names its own archive, since several nodes may be uploading one.
type listedCity struct {
	cities.Info
	Blob string
}

const notePrefix = "notes/"

func (s cityStore) Watch(list func([]cities.Info)) {
	s.node.board.watch(cityPrefix, func() {
		var infos []cities.Info
		for _, listed := range all[listedCity](s.node.board) {
			infos = append(infos, listed.Info)
		}
		list(infos)
	})
}

func (s cityStore) Upload(ctx context.Context, info cities.Info, mend bool, archive func(io.Writer) error) error {
	own := &listedCity{info, "cities/" + info.Digest + "/" + rand.Text()[:8]}
	if _, err := s.node.blobs.put(ctx, own.Blob, archive); err != nil {
		return err
	}
	var spare *listedCity
	err := change(ctx, s.node, cityPrefix+info.Digest, func(old *listedCity) (*listedCity, error) {
		switch {
		case old != nil && old.Blob == own.Blob:
		case old != nil && !mend:
			spare = own
		default:
			spare = old
			return own, nil
		}
		return old, nil
	})
	if err != nil || spare == nil {
		return err
	}
	return s.node.blobs.remove(spare.Blob)
}

func (s cityStore) Download(digest string) (io.ReadCloser, error) {
	listed := get[listedCity](s.node.board, cityPrefix+digest)
	if listed == nil {
		return nil, fs.ErrNotExist
	}
	return s.node.blobs.open(listed.Blob)
}

func (s cityStore) Delete(digest string) error {
	listed := get[listedCity](s.node.board, cityPrefix+digest)
	if err := set[listedCity](s.node.life, s.node, cityPrefix+digest, nil); err != nil || listed == nil {
		return err
	}
	return s.node.blobs.remove(listed.Blob)
}

func (s cityStore) Note(name string) ([]byte, error) {
	note, err := s.node.blobs.open(notePrefix + name)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(note)
	return content, errors.Join(err, note.Close())
}

func (s cityStore) SetNote(name string, content []byte) error {
	_, err := s.node.blobs.put(s.node.life, notePrefix+name, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
	return err
}

func (s cityStore) DeleteNote(name string) error { return s.node.blobs.remove(notePrefix + name) }
