package procedure

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

func decode(id, slug, content string) (Version, error) {
	v := Version{ID: id, Slug: slug}
	if err := json.Unmarshal([]byte(content), &v); err != nil {
		return v, fmt.Errorf("read procedure %s: %w", slug, err)
	}
	return v, nil
}

func (s *Service) selectVersions(ctx context.Context, condition string, args ...any) ([]Version, error) {
	var rows []struct {
		ID      string `db:"id"`
		Slug    string `db:"slug"`
		Content string `db:"content"`
	}
	err := s.db.Select(ctx, &rows, `SELECT id, slug, content FROM procedure_versions WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	versions := make([]Version, len(rows))
	for i, r := range rows {
		if versions[i], err = decode(r.ID, r.Slug, r.Content); err != nil {
			return nil, err
		}
	}
	return versions, nil
}

func selectOne(ctx context.Context, q store.Querier, slug string) (Procedure, error) {
	return only(selectProcedures(ctx, q, `WHERE p.slug = $1`, cleanSlug(slug)))
}

func selectProcedures(ctx context.Context, q store.Querier, rest string, args ...any) ([]Procedure, error) {
	var rows []struct {
		ID            string     `db:"id"`
		Slug          string     `db:"slug"`
		Revision      string     `db:"revision"`
		Working       string     `db:"working"`
		UpdatedAt     time.Time  `db:"updated_at"`
		OutdatedSince *time.Time `db:"outdated_since"`
		VersionID     *string    `db:"version_id"`
		Content       *string    `db:"content"`
	}
	err := q.Select(ctx, &rows, `
		SELECT p.id, p.slug, p.revision, p.working, p.updated_at, p.outdated_since, p.version_id, v.content
		FROM procedures p LEFT JOIN procedure_versions v ON v.id = p.version_id `+rest, args...)
	if err != nil {
		return nil, err
	}
	all := make([]Procedure, len(rows))
	for i, r := range rows {
		all[i] = Procedure{ID: r.ID, Slug: r.Slug, Revision: r.Revision, UpdatedAt: r.UpdatedAt, OutdatedSince: r.OutdatedSince}
		if all[i].Working, err = decode("", r.Slug, r.Working); err != nil {
			return nil, err
		}
		if r.Content != nil {
			published, err := decode(*r.VersionID, r.Slug, *r.Content)
			if err != nil {
				return nil, err
			}
			all[i].Published = &published
		}
	}
	return all, nil
}

// upsert stores p, and its published version if that is new, which it gives an ID.
func upsert(ctx context.Context, tx *store.Tx, p Procedure) error {
	var versionID *string
	if v := p.Published; v != nil {
		if versionID = &v.ID; v.ID == "" {
			v.ID = store.NewID(tx.Now())
			if err := tx.Insert(ctx, "procedure_versions (id, slug, content, created_at)", []store.Row{{v.ID, p.Slug, v.encode(), tx.Now()}}); err != nil {
				return err
			}
		}
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO procedures (slug, id, revision, working, version_id, updated_at, check_at, outdated_since) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (slug) DO UPDATE SET revision = excluded.revision, working = excluded.working, version_id = excluded.version_id,
			updated_at = excluded.updated_at, outdated_since = excluded.outdated_since`,
		p.Slug, p.ID, p.Revision, p.Working.encode(), versionID, p.UpdatedAt, nextComparison(tx.Now()), p.OutdatedSince)
	return err
}
