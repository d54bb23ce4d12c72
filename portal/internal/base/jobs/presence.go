package jobs

import (
	"context"
	"time"
)

// On PostgreSQL every runner reports in job_runners that it is alive. Its
// connections do not prove that by themselves: behind a pooler, the server's
// connections bear the name of whoever used them last.
const reportEvery = 3 * time.Second

// report records that this runner is alive, and whether it has missed a turn.
func (r *Runner) report(ctx context.Context) (more bool, err error) {
	if !r.db.Postgres() {
		return false, nil
	}
	_, err = r.db.Exec(ctx, `
		WITH long_gone AS (DELETE FROM job_runners WHERE name <> $1 AND seen_at < now() - interval '1 day')
		INSERT INTO job_runners AS r (name, seen_at, steady_since) VALUES ($1, now(), now())
		ON CONFLICT (name) DO UPDATE SET seen_at = now(),
			steady_since = CASE WHEN r.seen_at > now() - interval '5 seconds' THEN r.steady_since ELSE now() END`, r.db.Name())
	return false, err
}

// alive names the runners that may still be working. One is dead only if no
// connection bears its name, and it has been silent through ten seconds in
// which this one could report: an outage of the database silences them all.
// A SQLite directory is served by this process alone.
func (r *Runner) alive(ctx context.Context) (names []string, err error) {
	if r.db.Postgres() {
		err = r.db.Select(ctx, &names, `
			SELECT application_name FROM pg_stat_activity WHERE datname = current_database() AND application_name IS NOT NULL
			UNION SELECT name FROM job_runners AS other WHERE NOT EXISTS (
				SELECT 1 FROM job_runners AS me
				WHERE me.name = $1 AND me.seen_at > greatest(me.steady_since, other.seen_at) + interval '10 seconds')`, r.db.Name())
	}
	return append(names, r.db.Name()), err
}
