package privacy

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// stallTimeout is how long a download may go without taking anything.
const stallTimeout = 2 * time.Minute

// Export is a ZIP of all that is held on one citizen. It is made as it is served.
type Export struct {
	service *Service
	citizen citizen.Citizen
	at      time.Time
}

// Export records that by was given the data of the citizen that text names, and
// returns it. It fails with fault.ErrNotFound if nothing is held on them.
func (s *Service) Export(ctx context.Context, by actor.Actor, text string) (*Export, error) {
	c, err := s.find(ctx, by, actor.ExportCitizen, text)
	if err != nil {
		return nil, err
	}
	if err := audit.Look(ctx, s.db, by, audit.Act{Action: actor.ExportCitizen, CitizenID: c.ID}); err != nil {
		return nil, err
	}
	return &Export{service: s, citizen: c, at: s.db.Now().In(s.cfg.Zone)}, nil
}

// ServeHTTP sends the ZIP. After a failure it drops the connection, and what was
// sent lacks the directory without which no ZIP opens.
func (e *Export) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/zip")
	w.Header().Set("Content-Disposition", `attachment; filename="datos-personales-`+e.at.Format(time.DateOnly)+`.zip"`)
	if r.Method == http.MethodHead {
		return
	}
	ctx := r.Context()
	if err := e.write(ctx, zip.NewWriter(download{w})); err != nil {
		if ctx.Err() == nil {
			e.service.log.ErrorContext(ctx, "an export of a citizen's data was cut short", "error", err)
		}
		panic(http.ErrAbortHandler)
	}
}

// download lets a response take as long as it needs while it keeps moving.
type download struct{ http.ResponseWriter }

func (d download) Write(p []byte) (int, error) {
	// It fails only where there is no deadline to move.
	_ = http.NewResponseController(d.ResponseWriter).SetWriteDeadline(time.Now().Add(stallTimeout))
	return d.ResponseWriter.Write(p)
}

func (e *Export) write(ctx context.Context, archive *zip.Writer) error {
	var listed []listing
	for _, t := range table.OfCitizens() {
		l, err := e.writeTable(ctx, archive, t)
		if err != nil {
			return fmt.Errorf("export %s: %w", t.Name, err)
		}
		listed = append(listed, l)
	}
	file, err := e.create(archive, "LEAME.txt")
	if err != nil {
		return err
	}
	if err := writeReadme(file, e.service.cfg.Name(ctx), e.citizen, e.at, listed); err != nil {
		return err
	}
	return archive.Close()
}

func (e *Export) create(archive *zip.Writer, name string) (io.Writer, error) {
	return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: e.at})
}

// writeTable adds a file with the citizen's rows, if there are any, and a folder with their contents.
func (e *Export) writeTable(ctx context.Context, archive *zip.Writer, t table.Table) (listing, error) {
	rows, err := e.service.readRows(ctx, t, e.citizen.IDs)
	l := listing{Title: t.Citizen.Title, Count: rows.count}
	if err != nil || rows.count == 0 {
		return l, err
	}
	l.File = t.Citizen.File + rows.extension
	file, err := e.create(archive, l.File)
	if err != nil {
		return l, err
	}
	if _, err := rows.text.WriteTo(file); err != nil {
		return l, err
	}
	for _, key := range rows.keys {
		l.Folder = t.Citizen.File + "/"
		if err := e.writeContent(ctx, archive, l.Folder+key+t.Citizen.Content.Extension, t, key); err != nil {
			return l, err
		}
	}
	return l, nil
}

// writeContent adds the file of one row, unless the row has been deleted meanwhile.
func (e *Export) writeContent(ctx context.Context, archive *zip.Writer, name string, t table.Table, key string) error {
	content, err := e.service.openContent(ctx, t, key)
	if errors.Is(err, blob.ErrNotFound) {
		content, err = e.service.openContent(ctx, t, key) // a row goes before its blob does
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	defer content.Close()
	file, err := e.create(archive, name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return err
}
