package citizen

import (
	"context"
	"strings"

	"github.com/gdi-portal/gdi-portal/store"
)

type row struct {
	ID         string `db:"id"`
	GDIID      string `db:"gdi_id"`
	CountryID  string `db:"country_id"`
	FullName   string `db:"full_name"`
	Estado     string `db:"estado"`
	Email      string `db:"email"`
	WantName   string `db:"want_name"`
	WantEstado string `db:"want_estado"`
	Stranger   bool   `db:"stranger"`
	SyncError  string `db:"sync_error"`
	Failures   int    `db:"failures"`
	TypedAs    string `db:"typed_as"`
	// Key is what the rows of one person share: the key of their country ID or,
	// for someone who was set apart from it, their ownKey.
	Key          string `db:"country_key"`
	LostKeys     string `db:"lost_keys"`
	NameGiven    bool   `db:"name_given"`
	Disputed     bool   `db:"disputed"`
	EmailRemoved bool   `db:"email_removed"`
	// SearchWords is the name as it was last indexed. Only the index writes it.
	SearchWords string `db:"search_words"`
}

func (r row) wants() bool      { return r.WantName != "" || r.WantEstado != "" }
func (r row) identified() bool { return r.GDIID != "" && r.CountryID != "" }

// ownKey is the key of no country ID: those are in upper case.
func (r row) ownKey() string { return "own " + r.ID }

func (r row) lost(key string) bool {
	return key != "" && strings.Contains("\n"+r.LostKeys, "\n"+key+"\n")
}

// holds reports whether r has a country ID, spelt just so, and is found by it.
func (r row) holds(countryID string) bool {
	return r.CountryID == countryID && r.Key != "" && r.Key == key(countryID)
}

const selectRows = `
	SELECT id, coalesce(gdi_id, '') AS gdi_id, country_id, full_name, estado, email,
	       want_name, want_estado, stranger, sync_error, failures, typed_as,
	       coalesce(country_key, '') AS country_key, lost_keys, name_given, disputed, email_removed, search_words
	FROM citizens `

func lock(ctx context.Context, tx *store.Tx) error { return tx.Lock(ctx, "citizens") }

func selectOne(ctx context.Context, q store.Querier, id string) (r row, err error) {
	err = q.Get(ctx, &r, selectRows+`WHERE id = $1`, id)
	return r, err
}

func selectBy(ctx context.Context, q store.Querier, column string, values []string) (rows []row, err error) {
	if len(values) > 0 {
		err = q.Select(ctx, &rows, selectRows+`WHERE `+column+` IN ($1)`, values)
	}
	return rows, err
}

// known is a citizen's ID, and the callback that would tell nothing new of them.
type known struct {
	id string
	Seen
}

// selectKnown returns, by UUID, those in seen who have a row. Most callbacks
// repeat what is known, and this is far less to read than their whole rows.
func selectKnown(ctx context.Context, tx *store.Tx, seen []Seen) (map[string]known, error) {
	gdiIDs := make([]string, len(seen))
	for i, one := range seen {
		gdiIDs[i] = one.GDIID
	}
	var rows []row
	err := tx.Select(ctx, &rows, `SELECT id, gdi_id, country_id, full_name FROM citizens WHERE gdi_id IN ($1)`, gdiIDs)
	byGDIID := make(map[string]known, len(rows))
	for _, r := range rows {
		byGDIID[r.GDIID] = known{r.ID, Seen{GDIID: r.GDIID, CountryID: r.CountryID, FullName: r.FullName}}
	}
	return byGDIID, err
}

func selectPerson(ctx context.Context, q store.Querier, r ref) (rows []row, err error) {
	shared := key(r.countryID)
	if r.uuid != "" {
		if err := q.Select(ctx, &rows, selectRows+`WHERE id = coalesce((SELECT id FROM former_ids WHERE former = $1), $1) OR gdi_id = $1`, r.uuid); err != nil || len(rows) == 0 {
			return nil, err
		}
		shared = rows[0].Key
	}
	if key(shared) == "" { // an earlier release stored some placeholders as keys
		return rows, nil
	}
	return selectBy(ctx, q, "country_key", []string{shared})
}

func insert(ctx context.Context, tx *store.Tx, rows []row) error {
	values := make([]store.Row, len(rows))
	for i, r := range rows {
		values[i] = store.Row{r.ID, store.Null(r.GDIID), r.CountryID, store.Null(r.Key), r.FullName, r.Estado, r.LostKeys, r.Disputed}
	}
	return tx.Insert(ctx, "citizens (id, gdi_id, country_id, country_key, full_name, estado, lost_keys, disputed)", values)
}

func save(ctx context.Context, tx *store.Tx, r row) error {
	_, err := tx.Exec(ctx, `
		UPDATE citizens SET gdi_id = $2, country_id = $3, country_key = $4, full_name = $5, estado = $6, email = $7,
		       want_name = $8, want_estado = $9, stranger = $10, sync_error = $11, failures = $12, typed_as = $13,
		       lost_keys = $14, name_given = $15, disputed = $16, email_removed = $17,
		       indexed = (indexed AND full_name = $5 AND want_name = $8 AND country_id = $3 AND coalesce(country_key, '') = coalesce($4, '')),
		       sync_failed_at = CASE WHEN $11 = '' THEN NULL ELSE coalesce(sync_failed_at, $18) END
		WHERE id = $1`,
		r.ID, store.Null(r.GDIID), r.CountryID, store.Null(r.Key), r.FullName, r.Estado, r.Email,
		r.WantName, r.WantEstado, r.Stranger, r.SyncError, r.Failures, r.TypedAs, r.LostKeys, r.NameGiven, r.Disputed, r.EmailRemoved, tx.Now())
	return err
}

// Backlog counts the citizens of whom GDI has yet to be told or asked.
func (s *Service) Backlog(ctx context.Context) (n int, err error) {
	err = s.db.Get(ctx, &n, `SELECT count(*) FROM citizens WHERE job_id IS NOT NULL`)
	return n, err
}
