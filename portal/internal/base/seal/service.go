package seal

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// lookEvery is how often each replica looks for something to seal or stamp.
const lookEvery = 30 * time.Second

// Config is what a [Service] needs besides the database.
type Config struct {
	Ledger *ledger.Ledger
	// PortalURL is written in every seal.
	PortalURL string
	// Town names the certificate of a key that the portal makes.
	Town string
	// KeyFile and CertFile are the town's own key. Without them, the portal makes one.
	KeyFile, CertFile string
	// AuthorityURL is an RFC 3161 authority, or empty.
	AuthorityURL string
}

// Service makes seals and proves events with them.
type Service struct {
	db  *store.DB
	log *slog.Logger
	cfg Config
	key *Key
	// sealing saves a replica from racing with itself. The table settles races between replicas.
	sealing  *semaphore.Weighted
	stamping *jobs.Loop // nil with no authority
}

// Open loads the key, or makes it on first start, and declares the background work.
func Open(ctx context.Context, db *store.DB, runner *jobs.Runner, log *slog.Logger, cfg Config) (_ *Service, err error) {
	s := &Service{db: db, log: log, cfg: cfg, sealing: semaphore.NewWeighted(1)}
	if s.key, err = existingKey(ctx, db, cfg.KeyFile, cfg.CertFile); errors.Is(err, store.ErrNotFound) {
		s.key, err = storeNewKey(ctx, db, cfg.Town)
	}
	if err != nil {
		return nil, err
	}
	certificate := s.key.Certificate()
	_, err = db.Exec(ctx, `INSERT INTO seal_certificates (sha256, der, added_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		Fingerprint(certificate), certificate.Raw, db.Now())
	if err != nil {
		return nil, fmt.Errorf("keep the sealing certificate: %w", err)
	}
	runner.Loop("seal", lookEvery, s.sealIfDue)
	if cfg.AuthorityURL != "" {
		s.stamping = runner.Loop("stamp", lookEvery, s.stampNewest)
	}
	return s, nil
}

// Key returns the key that signs now.
func (s *Service) Key() *Key { return s.key }

// PortalURL returns the address that new seals carry.
func (s *Service) PortalURL() string { return s.cfg.PortalURL }

// Stamped reports whether there is an authority to stamp seals.
func (s *Service) Stamped() bool { return s.stamping != nil }

// Certificates returns every certificate that the portal has signed with: the
// current one, then the others from newest to oldest.
func (s *Service) Certificates(ctx context.Context) ([]*x509.Certificate, error) {
	var earlier [][]byte
	certificates := []*x509.Certificate{s.key.Certificate()}
	err := s.db.Select(ctx, &earlier, `SELECT der FROM seal_certificates WHERE sha256 <> $1 ORDER BY added_at DESC`, Fingerprint(certificates[0]))
	if err != nil {
		return nil, err
	}
	for _, der := range earlier {
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			return nil, fmt.Errorf("a stored certificate is damaged: %w", err)
		}
		certificates = append(certificates, certificate)
	}
	return certificates, nil
}

// existingKey returns the town's key if it has one, or else the one that the
// portal made, or [store.ErrNotFound].
func existingKey(ctx context.Context, db *store.DB, keyFile, certFile string) (key *Key, err error) {
	if keyFile != "" {
		return loadKey(keyFile, certFile)
	}
	var text []byte
	if err = db.Get(ctx, &text, `SELECT pem FROM seal_key`); err == nil {
		key, err = parseKey(text, text)
	}
	if err != nil {
		return nil, fmt.Errorf("read the sealing key from the database: %w", err)
	}
	return key, nil
}

// storeNewKey returns the same key to all replicas that start at once.
func storeNewKey(ctx context.Context, db *store.DB, town string) (*Key, error) {
	text, err := makeKey(town, db.Now())
	if err == nil {
		_, err = db.Exec(ctx, `INSERT INTO seal_key (id, pem) VALUES (1, $1) ON CONFLICT DO NOTHING`, string(text))
	}
	if err != nil {
		return nil, fmt.Errorf("make the sealing key: %w", err)
	}
	return existingKey(ctx, db, "", "")
}
