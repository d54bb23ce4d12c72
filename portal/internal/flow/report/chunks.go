package report

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// chunkSize is how many rows go in a chunk, and so how many are read again when one changes.
	chunkSize = 256
	// One call of pack looks at up to eventBatch events, and packs up to staleBatch chunks again.
	eventBatch, staleBatch = 10_000, 32
	// fewEvents are cheaper to look at again than to record as seen.
	fewEvents = 500
	// chunkBatch is how many chunks a report reads at a time.
	chunkBatch = 200
)

// chunk is the facts of a source's rows after one ID, up to another. Chunks
// follow one another with no gap, from the first row. The rows after the last
// chunk are too few to fill one, and are read as they are.
type chunk struct {
	After string `db:"after_id"`
	Last  string `db:"last_id"`
	Facts []byte `db:"facts"`
}

// progress is how a source's chunks stand.
type progress struct {
	Turn int64 `db:"turn"`
	// Seen is the last event that the chunks are known to reflect, and Head the ledger's last.
	Seen int64 `db:"seen"`
	Head int64 `db:"head"`
	// Last is where the last chunk ends, or empty if there is none.
	Last string `db:"last_id"`
}

// pack takes one bounded step towards chunks that are up to date, and reports
// whether another is needed. It reads outside any transaction, and then writes
// only if no other replica has written meanwhile.
func (s source) pack(ctx context.Context, db *store.DB) (more bool, err error) {
	var p progress
	err = db.Get(ctx, &p, `
		SELECT coalesce(p.turn, 0) AS turn, coalesce(p.seq, 0) AS seen, h.seq AS head,
		       coalesce((SELECT max(last_id) FROM report_chunks WHERE source = $1), '') AS last_id
		FROM ledger_head h LEFT JOIN report_progress p ON p.source = $1`, s.table)
	if err != nil {
		return false, err
	}
	if p.Last == "" {
		p.Seen = p.Head // with no chunk, none is stale
	}
	upTo := min(p.Head, p.Seen+eventBatch)
	stale, err := s.stale(ctx, db, p.Seen, upTo)
	if err != nil {
		return false, err
	}
	if len(stale) == staleBatch {
		upTo = p.Seen // these events may have made others stale too
	}
	var packed []chunk
	for _, old := range stale {
		again, err := s.packAgain(ctx, db, old)
		if err != nil {
			return false, err
		}
		packed = append(packed, again...)
	}
	if more = upTo < p.Head; !more {
		rows, err := s.rows(ctx, db, p.Last, afterEveryID)
		if err != nil {
			return false, err
		}
		packed, more = append(packed, s.chunksOf(p.Last, rows[:len(rows)/chunkSize*chunkSize])...), len(rows) == readBatch
	}
	if len(packed) == 0 && upTo-p.Seen < fewEvents {
		return more, nil
	}
	saved, err := s.save(ctx, db, p, upTo, packed)
	return more || !saved, err
}

// stale returns the bounds of chunks that were packed before an event about one
// of their rows, among the events after one and up to another.
func (s source) stale(ctx context.Context, db *store.DB, after, upTo int64) (stale []chunk, err error) {
	err = db.Select(ctx, &stale, `
		SELECT c.after_id, c.last_id
		FROM (SELECT (SELECT min(last_id) FROM report_chunks WHERE source = $1 AND last_id >= e.`+s.eventColumn+`) AS chunk_id, max(e.seq) AS seq
		      FROM ledger_events e WHERE e.seq > $2 AND e.seq <= $3 GROUP BY 1) AS touched
		JOIN report_chunks c ON c.source = $1 AND c.last_id = touched.chunk_id
		WHERE c.seq < touched.seq LIMIT $4`, s.table, after, upTo, staleBatch)
	return stale, err
}

// packAgain returns what takes the place of old: more than one chunk, if rows
// have arrived late between its bounds.
func (s source) packAgain(ctx context.Context, db *store.DB, old chunk) ([]chunk, error) {
	var rows []row
	if err := s.batches(ctx, db, old.After, old.Last, func(batch []row) { rows = append(rows, batch...) }); err != nil {
		return nil, err
	}
	// The last piece keeps old's end, and so replaces it.
	split := max(len(rows)-1, 0) / chunkSize * chunkSize
	pieces := s.chunksOf(old.After, rows[:split])
	if split > 0 {
		old.After = rows[split-1].ID
	}
	old.Facts = s.factsOf(rows[split:]).encode()
	return append(pieces, old), nil
}

// chunksOf packs the rows that follow an ID.
func (s source) chunksOf(after string, rows []row) (chunks []chunk) {
	for some := range slices.Chunk(rows, chunkSize) {
		last := some[len(some)-1].ID
		chunks, after = append(chunks, chunk{after, last, s.factsOf(some).encode()}), last
	}
	return chunks
}

// save stores chunks and how far the ledger has been seen, unless there has been a write since p was read.
func (s source) save(ctx context.Context, db *store.DB, p progress, seen int64, chunks []chunk) (saved bool, err error) {
	err = db.Write(ctx, func(tx *store.Tx) error {
		changed, err := tx.Exec(ctx, `
			INSERT INTO report_progress (source, turn, seq) VALUES ($1, $2, $3)
			ON CONFLICT (source) DO UPDATE SET turn = excluded.turn, seq = excluded.seq WHERE report_progress.turn = excluded.turn - 1`,
			s.table, p.Turn+1, seen)
		if saved = changed > 0; err != nil || !saved {
			return err
		}
		for _, c := range chunks {
			_, err := tx.Exec(ctx, `
				INSERT INTO report_chunks (source, last_id, after_id, seq, facts) VALUES ($1, $2, $3, $4, $5)
				ON CONFLICT (source, last_id) DO UPDATE SET after_id = excluded.after_id, seq = excluded.seq, facts = excluded.facts`,
				s.table, c.Last, c.After, p.Head, c.Facts)
			if err != nil {
				return err
			}
		}
		return nil
	})
	return saved, err
}

// each visits the facts of every row after one ID and up to another, once, and
// of some rows on either side. visit must not keep what it is given.
func (s source) each(ctx context.Context, db *store.DB, after, last string, visit func(facts)) error {
	var f facts
	for {
		var chunks []chunk
		err := db.Select(ctx, &chunks, `SELECT last_id, facts FROM report_chunks WHERE source = $1 AND last_id > $2 ORDER BY last_id LIMIT $3`,
			s.table, after, chunkBatch)
		if err != nil {
			return err
		}
		for _, c := range chunks {
			if err := f.decode(c.Facts); err != nil {
				return err
			}
			visit(f)
			if after = c.Last; after >= last {
				return nil
			}
		}
		if len(chunks) < chunkBatch {
			return s.batches(ctx, db, after, last, func(rows []row) { visit(s.factsOf(rows)) })
		}
	}
}
