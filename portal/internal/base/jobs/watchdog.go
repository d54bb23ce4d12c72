package jobs

import (
	"cmp"
	"context"
	"slices"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/gdi-portal/gdi-portal/store"
)

const watchBatch = 200

// watch makes sure that every unfinished row has a job that will run.
func (r *Runner) watch(ctx context.Context) (more bool, err error) {
	if err := r.releaseOrphans(ctx); err != nil {
		return false, err
	}
	for _, q := range r.queues {
		var ids []string
		err := r.db.Select(ctx, &ids, `
			SELECT id FROM `+q.table+` AS t
			WHERE job_id IS NOT NULL
			  AND NOT EXISTS (SELECT 1 FROM river_job AS j WHERE j.id = t.job_id AND j.finalized_at IS NULL)
			UNION ALL SELECT id FROM `+q.table+` WHERE `+cmp.Or(q.Unfinished, "false")+` AND job_id IS NULL
			LIMIT $1`, watchBatch)
		if err != nil {
			return false, err
		}
		for _, id := range ids {
			r.log.WarnContext(ctx, "unfinished work had no job and was given one", "queue", q.table, "id", id)
			if err := r.db.Write(ctx, func(tx *store.Tx) error { return q.Wake(ctx, tx, id) }); err != nil {
				return false, err
			}
			more = true
		}
	}
	return more, nil
}

// releaseOrphans frees the jobs that a dead process left running, which River
// would do only after rescueAfter.
func (r *Runner) releaseOrphans(ctx context.Context) error {
	client, err := r.client()
	if err != nil {
		return err
	}
	running, err := client.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(10_000))
	if err != nil || len(running.Jobs) == 0 {
		return err
	}
	alive, err := r.alive(ctx)
	if err != nil {
		return err
	}
	for _, job := range running.Jobs {
		if n := len(job.AttemptedBy); n > 0 && slices.Contains(alive, job.AttemptedBy[n-1]) {
			continue
		}
		const release = `UPDATE river_job SET state = 'available' WHERE id = $1 AND state = 'running' AND attempt = $2`
		if _, err := r.db.Exec(ctx, release, job.ID, job.Attempt); err != nil {
			return err
		}
	}
	return nil
}
