package filing

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/attachment"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/store"
)

// MaxParts is how many parts a filing may be sent with.
const MaxParts = 20

// Part is a PDF that is signed as a document of its own once its parent is, and
// proposed to its parent's case.
type Part struct {
	Name, Label         string // of the procedure's attachment
	DocumentTypeAcronym string
	Reference           string
	// Open gives the PDF. It is called once, and one part is read at a time.
	Open func(context.Context) (io.ReadCloser, error)
}

// ErrNotReplaceable refuses to replace anything but a refused filing or part, or to do so twice.
var ErrNotReplaceable = fault.Conflict("only what GDI refused can be replaced, and only once")

// ReplacePart files p in the place of a refused part, whose name and label it
// takes, and returns the new part. draftID is as in [Draft].
func (s *Service) ReplacePart(ctx context.Context, by actor.Actor, who, draftID, refusedID string, p Part) (Filing, error) {
	c, err := s.mayFile(ctx, by, who)
	if err != nil {
		return Filing{}, err
	}
	old, err := s.load(ctx, gdiid.Clean(refusedID))
	if err != nil {
		return Filing{}, fault.OrNotFound(err)
	} else if !slices.Contains(c.IDs, old.CitizenID) {
		return Filing{}, fault.ErrNotFound
	}
	if old.replaceable() {
		p.Name, p.Label = old.PartName, old.PartLabel
		if err := s.replace(ctx, by, old, draftID, p); err != nil {
			return Filing{}, err
		}
	}
	f, err := s.OfDraft(ctx, c, draftID)
	if errors.Is(err, fault.ErrNotFound) {
		return Filing{}, ErrNotReplaceable
	}
	return f, err
}

// replace files p in the place of old. It does nothing if another request has.
func (s *Service) replace(ctx context.Context, by actor.Actor, old *filing, draftID string, p Part) error {
	if bad := s.checkPart(ctx, 0, &p); bad != nil {
		return fault.Invalid(bad...)
	}
	f := s.newPart(by, old, old.PartNumber, p)
	f.ParentID, f.DraftID, f.KeySeed = old.ParentID, draftID, keySeed("draft", draftID)
	_, err := s.keep(ctx, by, []document{{f, p.writer(0)}}, func(tx *store.Tx) error {
		parent, err := lockFiling(ctx, tx, f.ParentID)
		if err != nil {
			return err
		}
		f.follow(parent)
		return s.supersede(ctx, tx, old.ID, f, (*filing).replaceable)
	})
	return err
}

// checkPart validates all of the i-th part but its PDF, and tidies it on the way.
func (s *Service) checkPart(ctx context.Context, i int, p *Part) (bad faults) {
	r := Request{DocumentTypeAcronym: p.DocumentTypeAcronym, Reference: p.Reference}
	r.tidy()
	for _, field := range s.validate(ctx, &r) {
		bad.add(partField(i, field.Name), field.Code, field.Args...)
	}
	p.DocumentTypeAcronym, p.Reference = r.DocumentTypeAcronym, r.Reference
	return bad
}

func partField(i int, name string) string { return fmt.Sprintf("parts[%d].%s", i, name) }

// newPart returns a part of the given filing.
func (s *Service) newPart(by actor.Actor, of *filing, number int, p Part) *filing {
	f := s.newFiling(by, of.CitizenID, &Request{DocumentTypeAcronym: p.DocumentTypeAcronym, Reference: p.Reference})
	f.ParentID, f.Procedure, f.CitizenName, f.Awaits = of.ID, of.Procedure, of.CitizenName, parentSignature
	f.PartNumber, f.PartName, f.PartLabel = number, p.Name, p.Label
	return f
}

// writer returns what writes the i-th part as GDI is sent it, without holding
// its PDF in memory. A PDF that GDI would refuse is a 422 fault.
func (p Part) writer(i int) func(context.Context, io.Writer) error {
	invalid := func(code, arg string) error {
		return fault.Invalid(fault.Field{Name: partField(i, "pdf"), Code: code, Args: []string{arg}})
	}
	return func(ctx context.Context, to io.Writer) error {
		file, err := p.Open(ctx)
		if err != nil {
			return err
		}
		defer file.Close()
		pdf := bufio.NewReader(io.LimitReader(file, maxPDFMiB<<20+1))
		if head, err := pdf.Peek(len("%PDF")); err != nil && !errors.Is(err, io.EOF) {
			return err
		} else if !attachment.Fits("pdf", bytes.NewReader(head)) {
			return invalid(FieldWrongContent, "pdf")
		}
		w := jsonWriter{bufio.NewWriterSize(to, 32<<10)}
		w.text(`{"document_type_acronym":`, p.DocumentTypeAcronym)
		w.text(`,"reference":`, p.Reference)
		w.raw(`,"pdf_base64":"`)
		encoder := base64.NewEncoder(base64.StdEncoding, w)
		size, err := io.Copy(encoder, pdf)
		if err = errors.Join(err, encoder.Close()); err != nil {
			return err
		} else if size > maxPDFMiB<<20 {
			return invalid(FieldTooLarge, strconv.Itoa(maxPDFMiB))
		}
		w.raw(`"}`)
		return w.Flush()
	}
}

// leadParts passes a change of parent on to the parts that still depend on it.
// A parent is always locked before its parts.
func (s *Service) leadParts(ctx context.Context, tx *store.Tx, parent *filing) error {
	if parent.ParentID != "" || parent.DraftID == "" {
		return nil // only a draft has parts
	}
	var ids []string
	err := tx.Select(ctx, &ids, `SELECT id FROM filings WHERE parent_id = $1 AND parent_id <> '' AND awaits <> '' ORDER BY part_number`, parent.ID)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := s.changeIn(ctx, tx, id, func(part *filing) error { part.follow(parent); return nil }); err != nil {
			return err
		}
	}
	return nil
}
