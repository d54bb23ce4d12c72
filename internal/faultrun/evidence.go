package main

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// certify plays the legal office, which asks for the newest notice's evidence.
// Each request makes a seal, so sealing meets the crashes and the other replica.
func (r *run) certify(ctx context.Context) error {
	for i := range r.kills {
		if err := r.pace(ctx, i+1, r.kills); err != nil {
			return err
		}
		var last error
		err := rig.Await(ctx, 3*time.Minute, "an evidence package", func(ctx context.Context) (bool, error) {
			if last = r.savePackage(ctx, r.portals.Next(), r.packagePath(i)); last != nil {
				rig.Sleep(ctx, 200*time.Millisecond)
			}
			return last == nil, nil
		})
		if err != nil {
			return fmt.Errorf("%w: %w", err, last)
		}
	}
	return nil
}

func (r *run) packagePath(i int) string {
	return filepath.Join(r.site.Dir, fmt.Sprintf("package-%d.zip", i))
}

func (r *run) savePackage(ctx context.Context, portal *rig.Server, path string) error {
	n, err := portal.NewestNotice(ctx)
	if err != nil {
		return err
	}
	resp, err := portal.Request(ctx, http.MethodGet, "/api/v1/citizens/"+n.Citizen.ID+"/notifications/"+n.ID+"/evidence?viewer=staff", nil, nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return err
	} else if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %.300s", resp.Status, body)
	}
	return os.WriteFile(path, body, 0o600)
}

// auditPackages verifies every package, and that no two tell differently of one seal.
func (r *run) auditPackages(ctx context.Context, found rig.Findings) error {
	seals := map[string]string{}
	for i := range r.kills {
		if out, err := r.site.Command(ctx, "evidence", "verify", r.packagePath(i)).CombinedOutput(); err != nil {
			found.Add("an evidence package does not verify", "%s: %s", r.packagePath(i), out)
			continue
		}
		if err := compareSeals(found, r.packagePath(i), seals); err != nil {
			return err
		}
	}
	log.Printf("evidence: %d packages, with %d seals among them", r.kills, len(seals))
	return nil
}

// compareSeals adds a package's seals to those seen, which are by file name.
func compareSeals(found rig.Findings, path string, seen map[string]string) error {
	files, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer files.Close()
	names, err := fs.Glob(files, "sello-*.txt")
	if err != nil {
		return err
	}
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		if before, ok := seen[name]; ok && before != string(text) {
			found.Add("two seals were given out under one number", "%s", name)
		}
		seen[name] = string(text)
	}
	return nil
}
