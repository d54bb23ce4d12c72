package jobs

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// A Step does what is due on one row and says when to be called again: at
// once if that time has come, never if it is zero. Waiting costs no attempt.
// An error is for the unexpected; it is logged, and the step is tried again
// within 30 s, for ever. A panic counts as an error.
//
// A step may run twice, even at the same moment, so it locks and rereads its
// row before changing it.
type Step func(ctx context.Context, id string) (next time.Time, err error)

// Queue runs a Step on the rows of one table.
type Queue struct {
	// Unfinished, if set, is an indexed SQL condition on the rows that must have
	// a job. The watchdog gives one to any such row whose job_id is null.
	Unfinished string

	runner  *Runner
	table   string
	workers int
	step    Step

	taker  *Loop
	start  func(*job) // set by Run
	mu     sync.Mutex
	inHand map[*job]time.Time // the jobs that this process is running, and since when
}

// Queue declares the queue of a table that has a text "id" and a nullable,
// indexed "job_id". The queue owns job_id: it names the row's one current job,
// and is null when the row needs none.
func (r *Runner) Queue(table string, workers int, step Step) *Queue {
	q := &Queue{runner: r, table: table, workers: workers, step: step, inHand: map[*job]time.Time{}}
	q.taker = r.newLoop("take jobs of "+table, time.Hour, q.take) // the watchdog nudges it
	r.queues[table] = q
	return q
}

// Ensure makes sure that the row's step starts at some time after tx commits,
// without cutting short a wait. A job that is already running does not count:
// it may have read the row, and be about to end.
func (q *Queue) Ensure(ctx context.Context, tx *store.Tx, id string) error {
	// The lock keeps a waiting job from starting until tx has ended.
	err := tx.GetLocked(ctx, new(int64), `
		SELECT id FROM jobs
		WHERE queue = $1 AND row_id = $2 AND runner IS NULL AND id = (SELECT job_id FROM `+q.table+` WHERE id = $2)`, q.table, id)
	if errors.Is(err, store.ErrNotFound) {
		return q.Wake(ctx, tx, id)
	}
	tx.AfterCommit(q.taker.Nudge) // which may have passed over the job meanwhile
	return err
}

// Wake has the row's step run as soon as tx commits. The job replaces any that
// the row was waiting on.
func (q *Queue) Wake(ctx context.Context, tx *store.Tx, id string) error {
	// The row is locked before its job, as in all that locks both.
	if _, err := tx.Exec(ctx, `UPDATE `+q.table+` SET job_id = $1 WHERE id = $2`, newJobID(), id); err != nil {
		return err
	}
	tx.AfterCommit(q.taker.Nudge)
	_, err := tx.Exec(ctx, `
		INSERT INTO jobs (queue, row_id, id, due_at) SELECT $1, id, job_id, $2 FROM `+q.table+` WHERE id = $3
		ON CONFLICT (queue, row_id) DO UPDATE
		SET id = excluded.id, due_at = excluded.due_at, failures = 0, runner = NULL`, q.table, tx.Now(), id)
	return err
}

// Backlogged reports whether a job that was woken now would wait for all the
// workers to start another first.
func (q *Queue) Backlogged(ctx context.Context) (backlogged bool, err error) {
	db := q.runner.db
	err = db.Get(ctx, &backlogged, `
		SELECT count(*) = $3 FROM (SELECT 1 FROM jobs WHERE queue = $1 AND runner IS NULL AND due_at <= $2 LIMIT $3) AS due`, q.table, db.Now(), q.workers)
	return backlogged, err
}

var lastJobID atomic.Int64

// newJobID returns a number above any that this process gave before. It need
// only differ from those of the same row's other jobs, which the time sees to.
func newJobID() int64 {
	for {
		last := lastJobID.Load()
		if id := max(last+1, time.Now().UnixNano()); lastJobID.CompareAndSwap(last, id) {
			return id
		}
	}
}

type jobKey struct{}

// Replaced reports whether a later job has taken the row over from the one whose
// step was given ctx. A step may ask under its row's lock, to spare a repeat.
func (q *Queue) Replaced(ctx context.Context, db store.Querier, id string) (replaced bool, err error) {
	err = db.Get(ctx, &replaced, `SELECT NOT EXISTS (SELECT 1 FROM `+q.table+` WHERE id = $1 AND job_id = $2)`, id, ctx.Value(jobKey{}))
	return replaced, err
}
