//go:build unix

package backup

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWhatRootWritesGoesToThePortalsUser(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can give files away")
	}
	const portalsUser = 4242
	data := t.TempDir()
	pdf, lock := filepath.Join(data, blobDir, "pdf", "a.pdf"), filepath.Join(data, serveLock)
	err := errors.Join(os.Chown(data, portalsUser, portalsUser), os.MkdirAll(filepath.Dir(pdf), 0o700),
		os.WriteFile(pdf, nil, 0o600), os.WriteFile(lock, nil, 0o600), GiveBack(data))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{pdf, filepath.Dir(pdf), lock} {
		if got := ownerOf(path).uid; got != portalsUser {
			t.Errorf("%s belongs to user %d, want %d", path, got, portalsUser)
		}
	}
}
