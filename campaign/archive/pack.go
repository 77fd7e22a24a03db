package archive

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/gzip"

	"electsim/internal/badinput"
)

// listing is the files of an archive.
type listing struct {
	entries []entry
	notify  func(string)
}

// entry has either the path of a file or a text with its mode.
type entry struct {
	name, path string
	text       []byte
	mode       int64
}

func (l *listing) addFile(name, path string) {
	l.entries = append(l.entries, entry{name: name, path: path})
}

func (l *listing) addText(name string, text []byte, mode int64) {
	l.entries = append(l.entries, entry{name: name, text: text, mode: mode})
}

// secretFile matches the usual names of keys, such as that of `electsim node`. An archive is made to be handed on.
var secretFile = regexp.MustCompile(`(?i)\.(key|pem|p12|pfx|env)$|^id_(rsa|ecdsa|ed25519)$`)

// addTree adds the files under a folder that a filter picks. A link to a file is added as that file.
func (l *listing) addTree(prefix, dir string, picks filter) error {
	return badinput.Mark(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("reading %s: %w", dir, err)
		}
		file := filepath.Join(dir, name)
		switch {
		case name == ".":
		case !picks(name, entry):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case secretFile.MatchString(entry.Name()):
			l.notify(file + " is left out, since it may be a secret; --include adds it")
		default:
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				l.addFile(path.Join(prefix, name), file)
			} else {
				l.notify("warning: " + file + " is left out, since it is not an ordinary file")
			}
		}
		return nil
	}))
}

// pack writes the files into one folder of a zipped tar file, and returns its size.
func (l *listing) pack(ctx context.Context, out, folder string) (int64, error) {
	file, err := renameio.NewPendingFile(out, renameio.WithTempDir(filepath.Dir(out)), renameio.WithPermissions(0o666))
	if err != nil {
		return 0, badinput.Errorf("cannot write %s: %w", out, err)
	}
	defer func() { _ = file.Cleanup() }()
	zipped := gzip.NewWriter(file)
	p := packer{Writer: tar.NewWriter(zipped), packed: map[int64][]packedFile{}}
	for _, e := range l.entries {
		e.name = path.Join(folder, e.name)
		if err := errors.Join(p.add(e), ctx.Err()); err != nil {
			return 0, fmt.Errorf("writing %s: %w", out, err)
		}
	}
	if err := errors.Join(p.Close(), zipped.Close()); err != nil {
		return 0, fmt.Errorf("writing %s: %w", out, err)
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	return size, file.CloseAtomicallyReplace()
}

// packer stores a file once, however many names it has: studies share their logs by hard links.
type packer struct {
	*tar.Writer
	// packed has the files so far, by their size.
	packed map[int64][]packedFile
}

type packedFile struct {
	name string
	info fs.FileInfo
}

func (p packer) add(e entry) error {
	header := &tar.Header{Name: e.name, Mode: e.mode, Size: int64(len(e.text)), ModTime: time.Now().Truncate(time.Second)}
	if e.path == "" {
		return p.write(header, bytes.NewReader(e.text))
	}
	file, err := os.Open(e.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	header.Mode, header.ModTime = int64(info.Mode().Perm()|0o644), info.ModTime().Truncate(time.Second)
	sameSize := p.packed[info.Size()]
	if i := slices.IndexFunc(sameSize, func(other packedFile) bool { return os.SameFile(info, other.info) }); i >= 0 {
		header.Typeflag, header.Linkname = tar.TypeLink, sameSize[i].name
		return p.WriteHeader(header)
	}
	header.Size, p.packed[info.Size()] = info.Size(), append(sameSize, packedFile{e.name, info})
	return p.write(header, file)
}

func (p packer) write(header *tar.Header, content io.Reader) error {
	if err := p.WriteHeader(header); err != nil {
		return err
	}
	_, err := io.CopyN(p, content, header.Size)
	return err
}
