package evidence

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"mime"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/bundle"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/throttle"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
	"github.com/gdi-portal/gdi-portal/store"
)

// One asker gets so many packages of one citizen in a window. Each can cost a
// seal, and a request to the timestamping authority.
const (
	maxPackages   = 60
	packageWindow = 10 * time.Minute
)

// errSealingStopped refuses a package that could not be sealed.
var errSealingStopped = fault.Unavailable("the ledger cannot be sealed at present; see the concern sealing_stopped", 5*time.Minute)

// Package is an evidence package that is ready to send. Serve it, which closes it.
type Package struct {
	name    string
	bundle  *bundle.Bundle
	log     *slog.Logger
	closers []func()
}

// ServeHTTP streams the ZIP.
func (p *Package) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer p.close()
	h := w.Header()
	h.Set("Content-Type", "application/zip")
	h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": p.name}))
	h.Set("Cache-Control", "no-store")
	// A phone on a poor connection needs longer for 20 MB than other answers take.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(30 * time.Minute))
	if err := p.bundle.Write(w); err != nil {
		if r.Context().Err() == nil {
			p.log.ErrorContext(r.Context(), "an evidence package was cut short", "error", err)
		}
		// Only a broken connection tells the browser that the file is not whole.
		panic(http.ErrAbortHandler)
	}
}

func (p *Package) close() {
	for _, closeOne := range p.closers {
		closeOne()
	}
}

// pack counts a package against its asker's limit, records the look, and has fill
// gather its contents. Whatever fill has opened is closed if it then fails.
func (s *Service) pack(ctx context.Context, by actor.Actor, act audit.Act, fill func(*Package) (bundle.Contents, error)) (*Package, error) {
	if err := s.admit(ctx, by, act.CitizenID); err != nil {
		return nil, err
	}
	if err := audit.Look(ctx, s.db, by, act); err != nil {
		return nil, err
	}
	p := &Package{log: s.log}
	contents, err := fill(p)
	if err == nil {
		contents.Time = s.db.Now().In(s.cfg.Zone)
		p.bundle, err = bundle.New(ctx, s.cfg.Seals, contents)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (s *Service) admit(ctx context.Context, by actor.Actor, citizenID string) error {
	// Hashed, so that the table of limits names no citizen.
	source := sha256.Sum256([]byte(by.ID + " " + citizenID))
	limit := throttle.Limit{Source: fmt.Sprintf("packages %x", source), Failures: maxPackages, Window: packageWindow}
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		if err := throttle.Admit(ctx, tx, limit); err != nil {
			return err
		}
		return throttle.Fail(ctx, tx, limit)
	})
	if refusal, ok := errors.AsType[*fault.Error](err); ok && errors.Is(err, throttle.ErrThrottled) {
		message := fmt.Sprintf("at most %d packages of one citizen in %.0f minutes", maxPackages, packageWindow.Minutes())
		return &fault.Error{Status: refusal.Status, Message: message, RetryAfter: refusal.RetryAfter}
	}
	return err
}

// document turns the answer to a request for an archived copy into a file of p,
// or into the reason why it has none.
func (p *Package) document(ctx context.Context, archived *pdf.Copy, err error) bundle.File {
	file := bundle.File{Name: bundle.Document}
	switch {
	case err == nil:
		p.closers, file.Content = append(p.closers, archived.Close), archived
	case errors.Is(err, pdf.ErrNoArchive):
		file.Note = "Este portal no guarda copias de los documentos."
	case errors.Is(err, fault.ErrNotFound), errors.Is(err, pdf.ErrBlocked):
		file.Note = "El municipio no le entrega hoy este documento a la persona."
	default:
		p.log.WarnContext(ctx, "an evidence package goes without its PDF", "error", err)
		file.Note = "No se lo pudo obtener ahora. Descargá el paquete de nuevo más tarde."
	}
	return file
}

func inMemory(name string, content []byte) bundle.File {
	return bundle.File{Name: name, Content: bytes.NewReader(content)}
}
