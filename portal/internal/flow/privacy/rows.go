package privacy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/store"
)

// exported is one citizen's rows of one table, as the text of a file.
type exported struct {
	text      bytes.Buffer
	extension string
	count     int
	// keys are those of the rows, if each has a content of its own.
	keys []string
}

// readRows reads all the rows before any is sent, so that a slow download holds no connection.
func (s *Service) readRows(ctx context.Context, t table.Table, ids []string) (*exported, error) {
	out := new(exported)
	from := ` FROM ` + t.Name + ` WHERE ` + t.Citizen.Where + ` ORDER BY ` + t.Citizen.Order
	if t.Citizen.Lines != "" {
		out.extension = ".jsonl"
		return out, s.db.Each(ctx, out.addLine, `SELECT `+t.Citizen.Lines+from, ids)
	}

	names, selected, err := s.columns(ctx, t)
	if err != nil {
		return out, err
	}
	out.extension = ".json"
	err = s.db.Each(ctx, func(row store.Row) error {
		if content := t.Citizen.Content; content != nil {
			out.keys = append(out.keys, fmt.Sprint(row[slices.Index(names, content.Key)]))
		}
		return out.addObject(names, row)
	}, `SELECT `+strings.Join(selected, ", ")+from, ids)
	out.text.WriteString("\n]\n")
	return out, err
}

// columns returns the names of the columns that an export has, and the SQL of each.
func (s *Service) columns(ctx context.Context, t table.Table) (names, selected []string, err error) {
	names, err = s.db.Columns(ctx, t.Name)
	content := cmp.Or(t.Citizen.Content, new(table.Content))
	names = slices.DeleteFunc(names, func(name string) bool {
		return slices.Contains(t.Secret, name) || name == content.Bytes || name == content.Blob
	})
	selected = slices.Clone(names)
	for _, name := range slices.Sorted(maps.Keys(t.Citizen.Computed)) {
		names, selected = append(names, name), append(selected, t.Citizen.Computed[name])
	}
	return names, selected, err
}

func (e *exported) addLine(row store.Row) error {
	e.count++
	_, err := fmt.Fprintf(&e.text, "%s\n", row[0])
	return err
}

// addObject adds a row to an indented JSON array, with its columns in their order.
func (e *exported) addObject(names []string, row store.Row) error {
	before := ",\n  {"
	if e.count++; e.count == 1 {
		before = "[\n  {"
	}
	encoder := json.NewEncoder(&e.text)
	encoder.SetEscapeHTML(false)
	for i, name := range names {
		fmt.Fprintf(&e.text, "%s\n    %q: ", before, name)
		if err := encoder.Encode(row[i]); err != nil {
			return err
		}
		e.text.Truncate(e.text.Len() - len("\n"))
		before = ","
	}
	e.text.WriteString("\n  }")
	return nil
}

// openContent opens the file of one row, or fails with store.ErrNotFound if the row is gone.
func (s *Service) openContent(ctx context.Context, t table.Table, key string) (io.ReadCloser, error) {
	var row struct {
		Bytes []byte  `db:"content_bytes"`
		Blob  *string `db:"content_blob"`
	}
	c := t.Citizen.Content
	err := s.db.Get(ctx, &row, `SELECT `+cmp.Or(c.Bytes, "NULL")+` AS content_bytes, `+cmp.Or(c.Blob, "NULL")+` AS content_blob
		FROM `+t.Name+` WHERE `+c.Key+` = $1`, key)
	switch {
	case err != nil:
		return nil, err
	case row.Blob != nil:
		return s.cfg.Blobs.Get(ctx, *row.Blob)
	}
	return io.NopCloser(bytes.NewReader(row.Bytes)), nil
}
