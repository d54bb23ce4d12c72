package draft

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/gdi-portal/gdi-portal/store"
)

const (
	columns      = `id, citizen_id, author_id, slug, in_reply_to, corrects, only_part, title, version_id, answers, revision, filing_id, updated_at`
	selectDrafts = `SELECT ` + columns + ` FROM drafts WHERE `
)

// Scan reads the answers' column.
func (a *Answers) Scan(stored any) error {
	*a = Answers{}
	return json.Unmarshal(fmt.Appendf(nil, "%s", stored), a)
}

func encode(a Answers) string {
	if a == nil {
		return "{}"
	}
	encoded, _ := json.Marshal(a) // strings always encode
	return string(encoded)
}

func selectOne(ctx context.Context, q store.Querier, condition string, args ...any) (d Draft, err error) {
	if err := q.Get(ctx, &d, selectDrafts+condition, args...); err != nil {
		return d, err
	}
	d.Files, err = selectFiles(ctx, q, d.ID)
	return d, err
}

func lockOne(ctx context.Context, tx *store.Tx, id string) (d Draft, err error) {
	if err := tx.GetLocked(ctx, &d, selectDrafts+`id = $1`, id); err != nil {
		return d, err
	}
	d.Files, err = selectFiles(ctx, tx, id)
	return d, err
}

func selectUnsent(ctx context.Context, q store.Querier, citizenIDs, authorIDs []string) (drafts []Draft, err error) {
	err = q.Select(ctx, &drafts, selectDrafts+`citizen_id IN ($1) AND author_id IN ($2) AND filing_id = '' ORDER BY updated_at DESC, id`, citizenIDs, authorIDs)
	return drafts, err
}

func insert(ctx context.Context, tx *store.Tx, d Draft) error {
	err := tx.Insert(ctx, "drafts ("+columns+")", []store.Row{{
		d.ID, d.CitizenID, d.AuthorID, d.Slug, d.InReplyTo, d.Corrects, d.OnlyPart, d.Title, d.VersionID,
		encode(d.Answers), d.Revision, d.FilingID, d.UpdatedAt,
	}})
	if err != nil {
		return err
	}
	for _, f := range d.Files {
		if err := insertFile(ctx, tx, d.ID, f); err != nil {
			return err
		}
	}
	return nil
}

func update(ctx context.Context, tx *store.Tx, d Draft) error {
	_, err := tx.Exec(ctx, `UPDATE drafts SET answers = $2, revision = $3, updated_at = $4, version_id = $5 WHERE id = $1`,
		d.ID, encode(d.Answers), d.Revision, d.UpdatedAt, d.VersionID)
	return err
}

func selectFiles(ctx context.Context, q store.Querier, draftID string) (files []File, err error) {
	err = q.Select(ctx, &files, `SELECT id, attachment, name, photo, size, sha256 FROM draft_files WHERE draft_id = $1 ORDER BY position`, draftID)
	return files, err
}

func insertFile(ctx context.Context, tx *store.Tx, draftID string, f File) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO draft_files (id, draft_id, attachment, position, name, photo, size, sha256, blob_key)
		VALUES ($1, $2, $3, (SELECT coalesce(max(position), 0) + 1 FROM draft_files WHERE draft_id = $2), $4, $5, $6, $7, $8)`,
		f.ID, draftID, f.Attachment, f.Name, f.Photo, f.Size, f.SHA256, blobKey(f.ID))
	return err
}

func deleteFiles(ctx context.Context, tx *store.Tx, files []File) error {
	for _, f := range files {
		if _, err := tx.Exec(ctx, `DELETE FROM draft_files WHERE id = $1`, f.ID); err != nil {
			return err
		}
	}
	return nil
}
