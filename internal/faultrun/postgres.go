//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// postgres is a server of the run's own. Stopping it is an immediate shutdown,
// so each start recovers from the write-ahead log.
type postgres struct {
	bin, dir, port, logPath string
	owner                   *syscall.Credential // nil unless the run is root's
	process                 *rig.Process
}

func startPostgres(ctx context.Context, bin, logDir string) (database, error) {
	p := &postgres{logPath: filepath.Join(logDir, "postgres.log")}
	var err error
	if p.bin, err = filepath.Abs(bin); err != nil {
		return nil, err
	}
	if p.port, err = rig.FreePort(); err != nil {
		return nil, err
	}
	if p.dir, err = os.MkdirTemp("", "gdi-portal-postgres-"); err != nil {
		return nil, err
	}
	if err = p.initialise(ctx); err == nil {
		err = p.start(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("-pg-bin: %w", err), p.close())
	}
	return p, nil
}

func (p *postgres) initialise(ctx context.Context) error {
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		account, err := user.Lookup("postgres")
		if err != nil {
			return err
		}
		uid, uidErr := strconv.Atoi(account.Uid)
		gid, gidErr := strconv.Atoi(account.Gid)
		if err := errors.Join(uidErr, gidErr, os.Chown(p.dir, uid, gid)); err != nil {
			return err
		}
		p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	if out, err := p.command(ctx, "initdb", "-D", p.dir, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C").CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, out)
	}
	return nil
}

func (p *postgres) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(p.bin, program), args...)
	cmd.Dir, cmd.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.owner}
	return cmd
}

func (p *postgres) url() string {
	return "postgres://postgres@127.0.0.1:" + p.port + "/postgres?sslmode=disable"
}

func (p *postgres) start(ctx context.Context) (err error) {
	server := p.command(context.WithoutCancel(ctx), "postgres", "-D", p.dir, "-h", "127.0.0.1", "-p", p.port, "-k", "")
	if p.process, err = rig.StartProcess(server, p.logPath); err != nil {
		return err
	}
	return rig.Await(ctx, 2*time.Minute, "PostgreSQL to start", func(ctx context.Context) (bool, error) {
		if p.process.Exited() {
			return false, errors.New("PostgreSQL ended; see " + p.logPath)
		}
		return p.command(ctx, "pg_isready", "-h", "127.0.0.1", "-p", p.port).Run() == nil, nil
	})
}

func (p *postgres) stop() {
	if p.process != nil {
		p.process.End(syscall.SIGQUIT)
	}
}

func (p *postgres) close() error {
	p.stop()
	return os.RemoveAll(p.dir)
}
