package page

import (
	"errors"
	"testing"

	"github.com/google/uuid"
)

func FuzzCursor(f *testing.F) {
	for _, seed := range []string{"", "019A4C10-7B2E-7D41-8C55-3F6A9B0C1D2E ", "null", "' OR 1=1", "\x00"} {
		f.Add(seed, 2)
	}
	f.Fuzz(func(t *testing.T, cursor string, limit int) {
		items, id := []string{"c", "b", "a"}, func(s string) string { return s }
		r := Request{Limit: limit % 501, Cursor: cursor}
		list, err := Read(r, id, func(before string, limit int) ([]string, error) {
			if parsed, err := uuid.Parse(before); before != "g" && (err != nil || parsed.String() != before) {
				t.Errorf("cursor %q reached the query as %q", cursor, before)
			}
			return items[:min(limit, len(items))], nil
		})
		if err != nil && !errors.Is(err, errCursor) {
			t.Fatal(err)
		}
		if more := len(list.Items) < len(items); err == nil && (more != (list.NextCursor != nil) || more && *list.NextCursor != list.Items[len(list.Items)-1]) {
			t.Errorf("limit %d gave %+v", r.Limit, list)
		}
		if cut, err := Cut(r, items, id); err == nil && len(cut.Items) > r.limit() {
			t.Errorf("limit %d gave %+v", r.Limit, cut)
		}
	})
}
