package jobs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

const (
	watchEvery    = 5 * time.Second
	beatEvery     = 3 * time.Second
	findLostEvery = 30 * time.Second
	lostBatch     = 200

	// A job without a beat for deadAfter is freed if no connection bears its
	// runner's name, and after stuckAfter in any case. Connections prove nothing
	// by themselves: behind a pooler they bear the name of whoever used them last.
	deadAfter  = 10 * time.Second
	stuckAfter = stepTimeout + 10*time.Second
)

// dueJobs sums up a queue's jobs whose time has come.
type dueJobs struct {
	Queue   string `db:"queue"`
	Running int    `db:"running"`
}

// selectDue leaves out the queues that this process does not have.
func (r *Runner) selectDue(ctx context.Context) (due []dueJobs, err error) {
	err = r.db.Select(ctx, &due, `SELECT queue, count(runner) AS running FROM jobs WHERE due_at <= $1 GROUP BY queue`, r.db.Now())
	return slices.DeleteFunc(due, func(d dueJobs) bool { return r.queues[d.Queue] == nil }), err
}

// watch finds the jobs that this process was not told of: those that another
// made, or left running when it died. With none due it costs one small read.
func (r *Runner) watch(ctx context.Context) (more bool, err error) {
	// Forgotten unless this pass succeeds: an outage of the database silences every runner.
	before, silences := r.silences, map[jobState]time.Time{}
	r.silences = nil
	due, err := r.selectDue(ctx)
	if err != nil {
		return false, err
	}
	for _, d := range due {
		q := r.queues[d.Queue]
		if d.Running > 0 {
			if err := q.freeOrphans(ctx, before, silences); err != nil {
				return false, err
			}
		}
		q.taker.Nudge()
	}
	r.silences = silences
	return false, nil
}

// jobState is a running job as the watchdog sees it.
type jobState struct {
	RowID  string `db:"row_id"`
	ID     int64  `db:"id"`
	Runner string `db:"runner"`
	Beats  int64  `db:"beats"`
}

// freeOrphans frees the jobs that are marked as running and that nobody runs.
// It notes in silences since when the others have had no beat, going by before.
func (q *Queue) freeOrphans(ctx context.Context, before, silences map[jobState]time.Time) error {
	db := q.runner.db
	// No job is taken meanwhile, so one of this process that is not in held is lost.
	q.taker.passing.Lock()
	defer q.taker.passing.Unlock()
	held := q.held()
	var running []jobState
	if err := db.Select(ctx, &running, `SELECT row_id, id, runner, beats FROM jobs WHERE runner IS NOT NULL AND queue = $1`, q.table); err != nil {
		return err
	}
	for _, j := range running {
		silences[j] = cmp.Or(before[j], time.Now())
		var alive bool
		switch silence := time.Since(silences[j]); {
		case j.Runner == db.Name():
			alive = slices.Contains(held, j.RowID)
		case !db.Postgres(): // a SQLite directory is served by this process alone
		case silence < deadAfter:
			alive = true
		case silence < stuckAfter:
			if err := db.Get(ctx, &alive, `SELECT EXISTS (SELECT 1 FROM pg_stat_activity WHERE application_name = $1)`, j.Runner); err != nil {
				return err
			}
		}
		if alive {
			continue
		}
		if _, err := db.Exec(ctx, `UPDATE jobs SET runner = NULL`+isMine+` AND beats = $5`, q.table, j.RowID, j.ID, j.Runner, j.Beats); err != nil {
			return err
		}
	}
	return nil
}

// held lists the rows whose step this process is running, unless it is stuck.
func (q *Queue) held() (ids []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for j, since := range q.inHand {
		if time.Since(since) < stuckAfter {
			ids = append(ids, j.RowID)
		}
	}
	return ids
}

// beat shows other replicas that this one is still running its jobs. With none
// in hand it leaves the database alone.
func (r *Runner) beat(ctx context.Context) (more bool, err error) {
	for _, q := range r.queues {
		if held := q.held(); len(held) > 0 {
			// Reserved, so that slow reads cannot make this process seem dead.
			_, err := r.db.Reserved().Exec(ctx, `
				UPDATE jobs SET beats = beats + 1 WHERE queue = $1 AND row_id IN (
					SELECT row_id FROM jobs WHERE queue = $1 AND row_id IN ($2) AND runner = $3`+r.skipLocked()+`)`, q.table, held, r.db.Name())
			if err != nil {
				return false, err
			}
		}
	}
	return false, nil
}

// findLost gives a job to every unfinished row that has none.
func (r *Runner) findLost(ctx context.Context) (more bool, err error) {
	for _, q := range r.queues {
		var ids []string
		err := r.db.Select(ctx, &ids, `
			SELECT id FROM `+q.table+` AS t
			WHERE job_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM jobs AS j WHERE j.queue = $1 AND j.row_id = t.id AND j.id = t.job_id)
			UNION ALL SELECT id FROM `+q.table+` WHERE `+cmp.Or(q.Unfinished, "false")+` AND job_id IS NULL
			LIMIT $2`, q.table, lostBatch)
		if err != nil {
			return false, err
		}
		if len(ids) > 0 {
			r.log.InfoContext(ctx, "giving jobs to unfinished work that has none, as after a move or a recovery", "queue", q.table, "rows", len(ids))
		}
		for _, id := range ids {
			if err := r.db.Write(ctx, func(tx *store.Tx) error { return q.Wake(ctx, tx, id) }); err != nil {
				return false, err
			}
			more = true
		}
	}
	return more, nil
}
