package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"strings"
)

// maxDirectory is more than the list of maxFiles files takes in a ZIP.
const maxDirectory = 4 << 20

var errTooLarge = fmt.Errorf("it is larger than any evidence package, which has at most %d files and %d MiB, zipped or not", maxFiles, maxSize>>20)

// archive is a package's files by name. Nothing is ever written to disk.
type archive map[string]*zip.File

// openArchive refuses what cannot be a package, having read only the ZIP's list
// of files. If they are all inside one folder, it looks there.
func openArchive(r io.ReaderAt, size int64) (archive, error) {
	if size > maxSize {
		return nil, errTooLarge
	}
	limited := &limitedReaderAt{r, maxDirectory}
	z, err := zip.NewReader(limited, size)
	switch {
	case errors.Is(err, errTooLarge):
		return nil, errTooLarge
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // paths are judged below
		return nil, fmt.Errorf("it is not a ZIP file, or is damaged or cut short (%w)", err)
	}
	limited.left = math.MaxInt64

	files, left := archive{}, uint64(maxSize)
	for _, f := range z.File {
		// Some Windows programs write backslashes, and tar begins with "./".
		name := strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), "./")
		folder := name == "" || strings.HasSuffix(name, "/")
		switch {
		case name != "" && !fs.ValidPath(strings.TrimSuffix(name, "/")), f.Mode().Type()&^fs.ModeDir != 0:
			return nil, fmt.Errorf("%.100q is a link, or a path that leaves the folder: do not unzip this file", f.Name)
		case folder, isFinderFile(name):
			continue
		case files[name] != nil:
			return nil, fmt.Errorf("%.100q is in it twice", name)
		case f.Flags&1 != 0:
			return nil, errors.New("it has a password; unzip it, and zip it again without one")
		case f.UncompressedSize64 > left || len(files) == maxFiles:
			return nil, errTooLarge
		}
		files[name], left = f, left-f.UncompressedSize64 // package zip reads no more than a file declares
	}
	return files.insideFolder()
}

// isFinderFile reports whether macOS added the file while zipping a folder.
func isFinderFile(name string) bool {
	base := path.Base(name)
	return base == ".DS_Store" || strings.HasPrefix(name, "__MACOSX/") && strings.HasPrefix(base, "._")
}

// insideFolder names the files from the folder that has the manifest, which must have them all.
func (a archive) insideFolder() (archive, error) {
	if a[manifestFile] != nil {
		return a, nil
	}
	for name := range a {
		folder, base := path.Split(name)
		if base != manifestFile {
			continue
		}
		inside := archive{}
		for name, f := range a {
			short, ok := strings.CutPrefix(name, folder)
			if !ok {
				return nil, fmt.Errorf("%.100q is outside the package's folder, %.100q; zip one package alone", name, folder)
			}
			inside[short] = f
		}
		return inside, nil
	}
	return nil, errors.New("it has no " + manifestFile + ": it is not an evidence package, or that file was removed")
}

// copy writes a file of up to limit bytes to w.
func (a archive) copy(w io.Writer, name string, limit uint64) error {
	f := a[name]
	switch {
	case f == nil:
		return errors.New("it is missing")
	case f.UncompressedSize64 > limit:
		return fmt.Errorf("it is over %d MiB, which no such file is", limit>>20)
	}
	content, err := f.Open()
	if err == nil {
		defer content.Close()
		_, err = io.Copy(w, content)
	}
	if err != nil {
		return fmt.Errorf("it cannot be unzipped (%w)", err)
	}
	return nil
}

// limitedReaderAt fails once it has read so many bytes.
type limitedReaderAt struct {
	r    io.ReaderAt
	left int64
}

func (l *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if l.left -= int64(len(p)); l.left < 0 {
		return 0, errTooLarge
	}
	return l.r.ReadAt(p, offset)
}
