package upkeep

import (
	"context"
	"fmt"
	"io"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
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

// VerifyLedger checks the chain in the database, and writes its head to out only
// if it is whole. Unless head is empty, the chain must pass through that SEQ:HASH.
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
	reached, err := ledger.New(db, "").Verify(ctx, want)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, reached)
	return err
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
