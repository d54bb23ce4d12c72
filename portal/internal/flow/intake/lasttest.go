package intake

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// possibleTests returns, by ID, the signatures of the callbacks that may be
// GDI's test of about that time. A test is pending, and then ignored.
func (s *Service) possibleTests(ctx context.Context, at time.Time) (map[string]string, error) {
	// Another replica may have stored it. A clock further behind than this refuses it.
	const clockSkew = 10 * time.Minute
	var rows []struct {
		ID        string `db:"id"`
		Signature string `db:"signature"`
	}
	err := s.db.Select(ctx, &rows, `
		SELECT id, signature FROM callbacks WHERE NOT kept AND status IN ('pending', 'ignored') AND id > $1 AND source = $2`,
		store.NewID(at.Add(-clockSkew)), GDI)
	signatures := make(map[string]string, len(rows))
	for _, row := range rows {
		signatures[row.ID] = row.Signature
	}
	return signatures, err
}

// findTest returns the ID of the callback that has come with the signature that
// GDI says it sent, or "". Two tests in one second can have the same signature,
// so those stored before do not count.
func (s *Service) findTest(ctx context.Context, asked time.Time, sent string, before map[string]string) (string, error) {
	sent = strings.TrimSuffix(sent, "...") // GDI's documentation shows it cut short
	after, err := s.possibleTests(ctx, asked)
	for id, signature := range after {
		if _, old := before[id]; !old && strings.HasPrefix(signature, sent) {
			return id, nil
		}
	}
	return "", err
}

// Signed is a callback as it arrived.
type Signed struct {
	Signature string `db:"signature"`
	Body      []byte `db:"body"`
}

// Signed returns a stored callback as it arrived.
func (s *Service) Signed(ctx context.Context, id string) (callback Signed, err error) {
	err = s.db.Get(ctx, &callback, `SELECT signature, body FROM callbacks WHERE id = $1`, id)
	return callback, err
}

// RecordTest stores a sandbox test as the last one. A failure is only logged:
// the test may have found just that, that the database cannot be written.
func (s *Service) RecordTest(ctx context.Context, test Sandbox) {
	result, err := json.Marshal(test)
	if err == nil {
		_, err = s.db.Exec(ctx, `UPDATE intake_last_test SET result = $1`, string(result))
	}
	if err != nil {
		s.log.ErrorContext(ctx, "the sandbox test could not be recorded", "finding", test.Finding, "error", err)
	}
}

func (s *Service) lastTest(ctx context.Context) (test *Sandbox, err error) {
	var result []byte
	if err := s.db.Get(ctx, &result, `SELECT result FROM intake_last_test`); err != nil || result == nil {
		return nil, err
	}
	err = json.Unmarshal(result, &test)
	return test, err
}
