package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/store"
)

// measureMove takes the larger town from SQLite to PostgreSQL.
func (b *bench) measureMove(ctx context.Context) error {
	if b.databaseURL == "" {
		return errors.New("move needs -database-url")
	}
	return b.withSite(ctx, func(site rig.Site) error {
		before := site
		before.DatabaseURL = ""
		if err := fillTown(ctx, before, b.large); err != nil {
			return err
		}
		file, err := os.Stat(filepath.Join(site.Dir, "data", store.SQLiteFile))
		if err != nil {
			return err
		}
		start, logPath := time.Now(), filepath.Join(site.Dir, "move.log")
		move, err := rig.StartProcess(site.Command(ctx, "move"), logPath)
		if err != nil {
			return err
		}
		var peak int64
		for !move.Exited() && rig.Sleep(ctx, 100*time.Millisecond) {
			peak = max(peak, move.PeakMemory())
		}
		took := time.Since(start)
		said, err := os.ReadFile(logPath)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if log.Printf("move said:\n%s", said); move.ExitCode() != 0 {
			return errors.New("move failed")
		}
		b.table.section(fmt.Sprintf("Moving %d notices, in %s of SQLite", b.large, megabytes(file.Size())), "took", "move")
		b.table.memoryRow("peak memory", seconds(took), peak, 100)
		return nil
	})
}
