package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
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
}

type stepArgs struct {
	ID string `json:"id"`
}

func (stepArgs) Kind() string { return "step" }

// Queue declares the queue of a table that has a text "id" and a nullable,
// indexed "job_id". The queue owns job_id: it names the row's one current job,
// and is null when the row needs none.
func (r *Runner) Queue(table string, workers int, step Step) *Queue {
	r.queues[table] = &Queue{runner: r, table: table, workers: workers, step: step}
	return r.queues[table]
}

// Wake has the row's step run as soon as tx commits. The job replaces any that
// the row was waiting on.
func (q *Queue) Wake(ctx context.Context, tx *store.Tx, id string) error {
	return q.wake(ctx, tx, id, priorityUsual)
}

// WakeFirst is Wake for a row that someone is waiting on. Whenever its job is
// due, it is taken before those that Wake made.
func (q *Queue) WakeFirst(ctx context.Context, tx *store.Tx, id string) error {
	return q.wake(ctx, tx, id, priorityFirst)
}

// Ensure makes sure that the row's step starts at some time after tx commits,
// without cutting short a wait. A job that is already running does not count:
// it may have read the row, and be about to end.
func (q *Queue) Ensure(ctx context.Context, tx *store.Tx, id string) error {
	// The lock keeps a waiting job from starting until tx has ended.
	err := tx.GetLocked(ctx, new(int64), `
		SELECT id FROM river_job
		WHERE id = (SELECT job_id FROM `+q.table+` WHERE id = $1) AND state IN ('available', 'scheduled', 'retryable')`, id)
	if errors.Is(err, store.ErrNotFound) {
		return q.Wake(ctx, tx, id)
	}
	return err
}

// River takes the lowest number first.
const (
	priorityFirst = 1
	priorityUsual = 2
)

func (q *Queue) wake(ctx context.Context, tx *store.Tx, id string, priority int) error {
	client, err := q.runner.client()
	if err != nil {
		return err
	}
	inserted, err := client.InsertTx(ctx, tx.SQL(), stepArgs{ID: id}, &river.InsertOpts{Queue: q.table, Priority: priority})
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `UPDATE `+q.table+` SET job_id = $1 WHERE id = $2`, inserted.Job.ID, id)
	return err
}

type jobKey struct{}

// Replaced reports whether a later job has taken the row over from the one whose
// step was given ctx. A step may ask under its row's lock, to spare a repeat.
func (q *Queue) Replaced(ctx context.Context, db store.Querier, id string) (replaced bool, err error) {
	err = db.Get(ctx, &replaced, `SELECT NOT EXISTS (SELECT 1 FROM `+q.table+` WHERE id = $1 AND job_id = $2)`, id, ctx.Value(jobKey{}))
	return replaced, err
}

func (q *Queue) work(ctx context.Context, jobID int64, id string) error {
	next, err := q.stepIfCurrent(ctx, jobID, id)
	switch {
	case ctx.Err() != nil && err != nil:
		return err // stopping, or out of time
	case err != nil:
		q.runner.log.ErrorContext(ctx, "a job failed and will be tried again", "queue", q.table, "id", id, "error", err)
		return err
	case next.IsZero():
		return nil
	}
	return river.JobSnooze(max(0, next.Sub(q.runner.db.Now())))
}

// stepIfCurrent runs the step for as long as it asks to go on at once and most
// of the job's time is left.
func (q *Queue) stepIfCurrent(ctx context.Context, jobID int64, id string) (next time.Time, err error) {
	defer fault.Recover(&err)
	db := q.runner.db
	ctx = context.WithValue(ctx, jobKey{}, jobID)
	for start := time.Now(); ; {
		if replaced, err := q.Replaced(ctx, db, id); replaced || err != nil {
			return time.Time{}, err
		}
		if next, err = q.step(ctx, id); err != nil {
			return time.Time{}, err
		}
		if next.IsZero() {
			_, err := db.Exec(ctx, `UPDATE `+q.table+` SET job_id = NULL WHERE id = $1 AND job_id = $2`, id, jobID)
			return time.Time{}, err
		}
		if next.After(db.Now()) || time.Since(start) > stepTimeout/10 {
			return next, nil
		}
	}
}
