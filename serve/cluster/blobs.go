package cluster

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// transferTimeout is enough for the largest city or snapshot on a slow network.
const transferTimeout = 10 * time.Minute

// blobs is the object store.
type blobs struct {
	node   *Node
	store  jetstream.ObjectStore
	stream jetstream.Stream
}

func (b *blobs) put(ctx context.Context, name string, content func(io.Writer) error) (bytes int64, err error) {
	// An upload cannot be repeated, so it waits for any election to end.
	if _, err := b.find(ctx, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	in, out := io.Pipe()
	uploaded := make(chan error, 1)
	go func() {
		stall := time.AfterFunc(patience, cancel)
		defer stall.Stop()
		info, err := b.store.Put(ctx, jetstream.ObjectMeta{Name: name}, upload{in, stall})
		if err == nil {
			bytes = int64(info.Size)
		} else {
			err = unreachable(err)
		}
		in.CloseWithError(err)
		uploaded <- err
	}()
	defer out.CloseWithError(io.ErrUnexpectedEOF) // Only a panic leaves it open.
	err = content(out)
	out.CloseWithError(err)
	if failure := <-uploaded; err == nil {
		err = failure
	}
	return bytes, err
}

// upload lets a timer run while NATS is being waited for. A server that dies takes its answers with it.
type upload struct {
	content io.Reader
	stall   *time.Timer
}

func (u upload) Read(p []byte) (int, error) {
	u.stall.Stop()
	defer u.stall.Reset(patience)
	return u.content.Read(p)
}

func (b *blobs) find(ctx context.Context, name string) (info *jetstream.ObjectInfo, err error) {
	err = b.node.retry(ctx, func(ctx context.Context) (err error) {
		if info, err = b.store.GetInfo(ctx, name); errors.Is(err, jetstream.ErrObjectNotFound) {
			return finalError{fs.ErrNotExist}
		}
		return err
	})
	return info, err
}

// open gives up on a download that stalls.
func (b *blobs) open(name string) (io.ReadCloser, error) {
	if _, err := b.find(b.node.life, name); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(b.node.life, transferTimeout)
	d := &download{cancel: cancel, stall: time.AfterFunc(attemptTimeout*2, cancel)}
	object, err := b.store.Get(ctx, name)
	if d.stall.Stop(); err != nil {
		cancel()
		return nil, unreachable(err)
	}
	d.object = object
	context.AfterFunc(ctx, func() { _ = object.Close() })
	return d, nil
}

type download struct {
	object io.Reader
	cancel context.CancelFunc
	stall  *time.Timer
}

// Read never lets a broken connection pass for a damaged object.
func (d *download) Read(p []byte) (int, error) {
	d.stall.Reset(patience)
	defer d.stall.Stop()
	n, err := d.object.Read(p)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, jetstream.ErrDigestMismatch) {
		err = unreachable(err)
	}
	return n, err
}

func (d *download) Close() error {
	d.cancel()
	return nil
}

// remove leaves no marker behind, as the store's own Delete would for each snapshot ever made.
func (b *blobs) remove(name string) error {
	info, err := b.find(b.node.life, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return b.node.retry(b.node.life, func(ctx context.Context) error {
		const subjects = "$O." + bucket
		if err := b.stream.Purge(ctx, jetstream.WithPurgeSubject(subjects+".C."+info.NUID)); err != nil {
			return err
		}
		return b.stream.Purge(ctx, jetstream.WithPurgeSubject(subjects+".M."+base64.URLEncoding.EncodeToString([]byte(name))))
	})
}
