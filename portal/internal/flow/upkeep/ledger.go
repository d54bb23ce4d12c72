package upkeep

import (
	"context"
	"fmt"
	"io"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/store"
)

// ExportLedger writes every event to out, one a line.
func (s Storage) ExportLedger(ctx context.Context, out io.Writer) error {
	db, err := s.OpenExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	return ledger.New(db, "").Export(ctx, out)
}

// VerifyLedger checks the chain and its seals, and writes its head to out only
// if they are whole. Unless head is empty, the chain must pass through that SEQ:HASH.
func (s Storage) VerifyLedger(ctx context.Context, head string, out io.Writer) error {
	want, err := optionalHead(head)
	if err != nil {
		return err
	}
	db, err := s.OpenExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	events := ledger.New(db, "")
	reached, err := events.Verify(ctx, want)
	if err != nil {
		return err
	}
	if err := verifySeals(ctx, db, events); err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, reached)
	return err
}

// verifySeals passes a database whose schema is from before there were seals.
func verifySeals(ctx context.Context, db *store.DB, events *ledger.Ledger) error {
	if sealed, err := hasTable(ctx, db, "seals"); err != nil || !sealed {
		return err
	}
	return seal.Verify(ctx, db, events)
}

// VerifyExport is [Storage.VerifyLedger] for what [Storage.ExportLedger] wrote.
func VerifyExport(export io.Reader, head string, out io.Writer) error {
	want, err := optionalHead(head)
	if err != nil {
		return err
	}
	reached, err := ledger.VerifyExport(export, want)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, reached)
	return err
}

func optionalHead(text string) (*ledger.Head, error) {
	if text == "" {
		return nil, nil
	}
	head, err := ledger.ParseHead(text)
	return &head, err
}
