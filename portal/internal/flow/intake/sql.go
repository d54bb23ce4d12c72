package intake

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// isPending is spelt so that both databases use callbacks_by_status.
const isPending = `NOT kept AND status = 'pending'`

// oldestWithStatus takes a status and a limit. A burst outruns PostgreSQL's
// statistics, and the range and the hidden limit leave it one good plan: to walk
// callbacks_by_status. Given an equality and a number, it reads the whole burst
// every time.
const oldestWithStatus = `FROM callbacks WHERE NOT kept AND status BETWEEN $1 AND $1
	ORDER BY status, id LIMIT (SELECT CAST($2 AS integer))`

// nextWithStatus also takes the ID to start after.
const nextWithStatus = `FROM callbacks WHERE NOT kept AND (status, id) > ($1, $3) AND status <= $1
	ORDER BY status, id LIMIT (SELECT CAST($2 AS integer))`

const intoCallbacks = "callbacks (id, source, received_at, signature, body)"

func insertCallbacks(ctx context.Context, db *store.DB, callbacks []arrival) error {
	now, n := db.Now(), len(callbacks)
	if !db.Postgres() {
		rows := make([]store.Row, n)
		for i, c := range callbacks {
			rows[i] = store.Row{store.NewID(now), c.source, now, []byte(c.signature), c.body}
		}
		return db.Insert(ctx, intoCallbacks, rows)
	}
	ids, sources, signatures, bodies := make([]string, n), make([]string, n), make([][]byte, n), make([][]byte, n)
	for i, c := range callbacks {
		ids[i], sources[i], signatures[i], bodies[i] = store.NewID(now), c.source, []byte(c.signature), c.body
	}
	return db.Call(ctx, "keep_callbacks", now, ids, sources, signatures, bodies)
}

// tryInsert adds a callback as insertCallbacks does, and takes it away again.
func (s *Service) tryInsert(ctx context.Context, tx *store.Tx, body []byte) error {
	id, insert := store.NewID(tx.Now()), `INSERT INTO `+intoCallbacks+` VALUES ($1, $2, $3, $4, $5)`
	if s.db.Postgres() {
		insert = `SELECT keep_callbacks($3, ARRAY[$1], ARRAY[$2], ARRAY[$4::bytea], ARRAY[$5::bytea])`
	}
	if _, err := tx.Exec(ctx, insert, id, GDI, tx.Now(), []byte{}, body); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `DELETE FROM callbacks WHERE id = $1`, id)
	return err
}

const selectStored = `SELECT id, source, received_at, body FROM callbacks `

// pending returns the oldest callbacks after an ID that make a load. Sizes are
// read first, since any one body may be 4 MiB.
func (s *Service) pending(ctx context.Context, afterID string, limit int) (l load, err error) {
	var sizes []struct {
		ID    string `db:"id"`
		Bytes int    `db:"bytes"`
	}
	err = s.db.Select(ctx, &sizes, `SELECT id, length(body) AS bytes `+nextWithStatus, Pending, limit, afterID)
	if err != nil || len(sizes) == 0 {
		return l, err
	}
	n, bytes := 0, 0
	for ; n < len(sizes) && bytes < batchBytes; n++ {
		if sizes[n].Bytes <= smallBytes {
			bytes += sizes[n].Bytes
		} else if l.largeID == "" {
			l.largeID = sizes[n].ID
		}
	}
	l.lastID, l.full = sizes[n-1].ID, n == limit || bytes >= batchBytes
	err = s.db.Select(ctx, &l.small, selectStored+`WHERE `+isPending+` AND id BETWEEN $1 AND $2 AND length(body) <= $3 ORDER BY id LIMIT $4`,
		sizes[0].ID, l.lastID, smallBytes, n)
	for _, c := range l.small {
		c.parse()
	}
	return l, err
}

// lockPending takes the lock that lets one replica apply at a time, and returns the
// callbacks that no other has finished meanwhile, with how far each has got.
func lockPending(ctx context.Context, tx *store.Tx, callbacks []*stored) (parts []part, err error) {
	if err := tx.Lock(ctx, "apply callbacks"); err != nil {
		return nil, err
	}
	var rows []struct {
		ID string `db:"id"`
		progress
	}
	err = tx.Select(ctx, &rows, `SELECT id, documents_done, brought_notices FROM callbacks WHERE `+isPending+` AND id BETWEEN $1 AND $2`,
		callbacks[0].ID, callbacks[len(callbacks)-1].ID)
	byID := make(map[string]progress, len(rows))
	for _, row := range rows {
		byID[row.ID] = row.progress
	}
	for _, c := range callbacks {
		if p, still := byID[c.ID]; still {
			parts = append(parts, part{c, p})
		}
	}
	return parts, err
}

// mark stores a verdict. A callback behind a notice is kept for good, but only
// an applied one may leave the index by which the others are listed.
func mark(ctx context.Context, tx *store.Tx, v verdict, ids []string) error {
	_, err := tx.Exec(ctx, `
		UPDATE callbacks SET status = $1, event = $2, error = $3, kept = $4, documents_done = $5, brought_notices = $6 WHERE id IN ($7)`,
		v.status, store.Null(v.event), store.Null(v.why), v.BroughtNotices && v.status == Applied, v.DocumentsDone, v.BroughtNotices, ids)
	return err
}

const selectCallbacks = `SELECT id, source, event, status, error, received_at FROM callbacks `

func (s *Service) selectPage(ctx context.Context, status CallbackStatus, before string, limit int) (callbacks []Callback, err error) {
	filter := `($1 = '' OR status = $1)`
	if status != "" && status != Applied {
		filter = `NOT kept AND status = $1`
	}
	err = s.db.Select(ctx, &callbacks, selectCallbacks+`WHERE `+filter+` AND id < $2 ORDER BY id DESC LIMIT $3`, status, before, limit)
	return callbacks, err
}

const (
	requeueCallback = `UPDATE callbacks SET status = 'pending', error = NULL, documents_done = 0 WHERE id = $1 AND status NOT IN ('applied', 'pending')`
	dismissCallback = `UPDATE callbacks SET status = 'dismissed' WHERE id = $1 AND status = 'invalid'`
)

// Prune deletes one batch of the callbacks received before a time that have
// had their effect. Those behind a notice stay, and so do the invalid and the dismissed.
func (s *Service) Prune(ctx context.Context, before time.Time) (more bool, err error) {
	const batch = 1000
	deleted, err := s.db.Exec(ctx, `
		DELETE FROM callbacks WHERE id IN (
			SELECT id FROM callbacks WHERE NOT kept AND status IN ('applied', 'duplicate', 'ignored') AND id < $1 LIMIT $2)`,
		store.NewID(before), batch)
	return deleted == batch, err
}

func (s *Service) count(ctx context.Context, status CallbackStatus) (n int, err error) {
	err = s.db.Get(ctx, &n, `SELECT count(*) FROM (SELECT id `+oldestWithStatus+`) AS those`, status, math.MaxInt32)
	return n, err
}

// oldest returns when the oldest callback of a status was received, if there is one.
func (s *Service) oldest(ctx context.Context, status CallbackStatus) (at *time.Time, err error) {
	if err = s.db.Get(ctx, &at, `SELECT received_at `+oldestWithStatus, status, 1); errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return at, err
}

func addRefusal(ctx context.Context, db *store.DB, r Refusal) error {
	_, err := db.Exec(ctx, `
		INSERT INTO callback_refusals (source, cause, count, last_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (source, cause) DO UPDATE SET count = callback_refusals.count + $3, last_at = $4, dismissed = false`,
		r.Source, r.Cause, r.Count, r.LastAt)
	return err
}

func (s *Service) selectRefusals(ctx context.Context) (refusals []Refusal, err error) {
	err = s.db.Select(ctx, &refusals, `SELECT source, cause, count, last_at, dismissed FROM callback_refusals ORDER BY source, cause`)
	return refusals, err
}

// beat moves the heartbeat to now and returns the one before, if any.
func beat(ctx context.Context, tx *store.Tx) (last *time.Time, err error) {
	if err := tx.GetLocked(ctx, &last, `SELECT at FROM intake_heartbeat`); err != nil {
		return nil, err
	}
	_, err = tx.Exec(ctx, `UPDATE intake_heartbeat SET at = $1`, tx.Now())
	return last, err
}

func insertGap(ctx context.Context, tx *store.Tx, g Gap) error {
	_, err := tx.Exec(ctx, `INSERT INTO intake_gaps (began_at, ended_at) VALUES ($1, $2) ON CONFLICT DO NOTHING`, g.From, g.To)
	return err
}

func (s *Service) selectGaps(ctx context.Context) (gaps []Gap, err error) {
	err = s.db.Select(ctx, &gaps, `SELECT began_at, ended_at, dismissed_at FROM intake_gaps ORDER BY began_at DESC LIMIT 50`)
	return gaps, err
}
