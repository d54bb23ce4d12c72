package dbtest

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// PgBouncer runs one on loopback until the test ends, in front of cfg's
// database, and returns the way through it. It has its default settings, but
// for those given, such as "pool_mode = transaction".
func PgBouncer(t testing.TB, cfg store.Config, settings ...string) store.Config {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		// Debian's is not on every user's path.
		if program, err = exec.LookPath("/usr/sbin/pgbouncer"); err != nil {
			Skip(t, "install pgbouncer to run this")
		}
	}
	u, err := url.Parse(cfg.URL)
	if err != nil {
		t.Fatal(err)
	}
	server := "host=" + u.Hostname() + " user=" + u.User.Username()
	if u.Port() != "" {
		server += " port=" + u.Port()
	}
	if password, ok := u.User.Password(); ok {
		server += " password='" + strings.ReplaceAll(password, "'", "''") + "'"
	}
	if os.Geteuid() == 0 {
		settings = append(settings, "user = nobody") // it refuses to run as root
	}
	port := freePort(t)
	ini := filepath.Join(t.TempDir(), "pgbouncer.ini")
	text := fmt.Sprintf("[databases]\n%s = %s\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\n%s\n",
		u.Path[1:], server, port, strings.Join(settings, "\n"))
	if err := os.WriteFile(ini, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}

	// Not the test's context, which ends before the cleanups that still use the database.
	var log bytes.Buffer
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), program, ini)
	cmd.Stderr = &log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait() // each only reports the other
		if t.Failed() {
			t.Logf("the end of PgBouncer's log:\n%s", log.Bytes()[max(0, log.Len()-2000):])
		}
	})
	u.Host, u.RawQuery = net.JoinHostPort("127.0.0.1", port), "sslmode=disable"
	awaitListener(t, u.Host)
	cfg.URL = u.String()
	return cfg
}

func freePort(t testing.TB) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func awaitListener(t testing.TB, address string) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		if err == nil {
			conn.Close()
			return
		} else if time.Since(start) > 30*time.Second {
			t.Fatal(err)
		}
	}
}
