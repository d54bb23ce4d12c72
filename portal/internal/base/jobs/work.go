package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

// recordTimeout bounds the write that ends a job's run. If it fails, the
// watchdog frees the job.
const recordTimeout = 5 * time.Second

// errNotMine undoes the ending of a job that was replaced or freed while it ran.
var errNotMine = errors.New("the job is no longer this runner's")

// job is one run of a row of the table "jobs".
type job struct {
	RowID    string `db:"row_id"`
	ID       int64  `db:"id"`
	Failures int    `db:"failures"`
}

// take is the pass that starts the jobs that are due, as far as there are workers.
// It writes only if there is one to start.
func (q *Queue) take(ctx context.Context) (more bool, err error) {
	db, running := q.runner.db, q.running()
	if running >= q.workers {
		return false, nil
	}
	const waiting = ` FROM jobs WHERE queue = $1 AND runner IS NULL`
	now := db.Now()
	var first []time.Time
	if err := db.Select(ctx, &first, `SELECT due_at`+waiting+` ORDER BY due_at LIMIT 1`, q.table); err != nil || len(first) == 0 {
		return false, err
	} else if first[0].After(now) {
		q.taker.NudgeAt(first[0])
		return false, nil
	}
	var taken []*job
	err = db.Write(ctx, func(tx *store.Tx) error {
		taken = nil
		return tx.Select(ctx, &taken, `
			WITH chosen AS MATERIALIZED (SELECT row_id`+waiting+` AND due_at <= $2 ORDER BY due_at, id LIMIT $3`+q.runner.skipLocked()+`)
			UPDATE jobs SET runner = $4, beats = beats + 1 WHERE queue = $1 AND row_id IN (SELECT row_id FROM chosen)
			RETURNING row_id, id, failures`, q.table, now, q.workers-running, db.Name())
	})
	if err != nil {
		return false, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, j := range taken {
		q.inHand[j] = time.Now()
		q.start(j)
	}
	return len(taken) > 0, nil
}

// skipLocked ends a SELECT of jobs to change, so that it waits for no other transaction.
func (r *Runner) skipLocked() string {
	if r.db.Postgres() {
		return ` FOR NO KEY UPDATE SKIP LOCKED`
	}
	return ""
}

func (q *Queue) running() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.inHand)
}

// work runs a job and records what came of it.
func (q *Queue) work(ctx context.Context, stopping <-chan struct{}, j *job) {
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.inHand, j)
		q.taker.Nudge()
	}()
	log, db := q.runner.log, q.runner.db
	next, err := q.stepIfCurrent(ctx, stopping, j)
	switch {
	case err == nil:
		j.Failures = 0
	case ctx.Err() != nil: // cut short by a stop
		next = db.Now()
	default:
		log.ErrorContext(ctx, "a job failed and will be tried again", "queue", q.table, "id", j.RowID, "error", err)
		j.Failures++
		next = db.Now().Add(Backoff(j.Failures, 30*time.Second))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if next.IsZero() {
		err = q.end(ctx, j)
	} else {
		err = q.putOff(ctx, j, next)
	}
	if err != nil && !errors.Is(err, errNotMine) {
		log.ErrorContext(ctx, "a job's outcome could not be stored, so it will run again", "queue", q.table, "id", j.RowID, "error", err)
	}
}

// stepIfCurrent runs the step for as long as it asks to go on at once, most of
// the job's time is left and the runner is not stopping.
func (q *Queue) stepIfCurrent(ctx context.Context, stopping <-chan struct{}, j *job) (next time.Time, err error) {
	defer fault.Recover(&err)
	db := q.runner.db
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, jobKey{}, j.ID), stepTimeout)
	defer cancel()
	for start := time.Now(); ; {
		if replaced, err := q.Replaced(ctx, db, j.RowID); replaced || err != nil {
			return time.Time{}, err
		}
		next, err = q.step(ctx, j.RowID)
		if err != nil || next.IsZero() || next.After(db.Now()) || time.Since(start) > stepTimeout/10 {
			return next, err
		}
		select {
		case <-stopping:
			return next, nil
		default:
		}
	}
}

const isMine = ` WHERE queue = $1 AND row_id = $2 AND id = $3 AND runner = $4`

func (q *Queue) end(ctx context.Context, j *job) error {
	db := q.runner.db
	return db.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.Exec(ctx, `UPDATE `+q.table+` SET job_id = NULL WHERE id = $1 AND job_id = $2`, j.RowID, j.ID); err != nil {
			return err
		}
		deleted, err := tx.Exec(ctx, `DELETE FROM jobs`+isMine, q.table, j.RowID, j.ID, db.Name())
		if err == nil && deleted == 0 {
			return errNotMine
		}
		return err
	})
}

func (q *Queue) putOff(ctx context.Context, j *job, until time.Time) error {
	db := q.runner.db
	if now := db.Now(); until.Before(now) {
		until = now // behind those that have been waiting
	}
	_, err := db.Exec(ctx, `UPDATE jobs SET runner = NULL, due_at = $5, failures = $6`+isMine,
		q.table, j.RowID, j.ID, db.Name(), until, j.Failures)
	return err
}
