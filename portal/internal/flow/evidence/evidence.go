// Package evidence makes what proves a notice or a filing: its signed receipt
// (constancia), its package, and the facts that anyone with a receipt's code may check.
//
// All three are drawn from the ledger's events and from the bytes whose hashes
// those hold, since other rows can be edited.
package evidence

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
)

// Config is what evidence is made from.
type Config struct {
	// Name is the municipality's.
	Name func(context.Context) string
	Zone *time.Location

	Ledger    *ledger.Ledger
	Seals     *seal.Service
	Calendar  *calendar.Service
	Citizens  *citizen.Service
	Notices   *notice.Service
	Filings   *filing.Service
	Intake    *intake.Service
	Downloads *download.Service
}

// Service makes receipts and packages.
type Service struct {
	db    *store.DB
	log   *slog.Logger
	cfg   Config
	codes codes
}

// Open returns the service. On a portal's first start it stores the secret behind receipts' codes.
func Open(ctx context.Context, db *store.DB, log *slog.Logger, cfg Config) (*Service, error) {
	codes, err := openCodes(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("read the key of receipts' codes: %w", err)
	}
	return &Service{db: db, log: log, cfg: cfg, codes: codes}, nil
}
