package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// asCommand makes the test binary be gdi-portal itself, so that these tests run
// real processes without a second build.
const asCommand = "TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// process is one run of gdi-portal, in an empty directory and with no other
// settings than it is given.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

func start(t *testing.T, env []string, args ...string) *process {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	p := &process{t: t, cmd: exec.CommandContext(t.Context(), self, args...), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = t.TempDir(), &p.stdout, &p.stderr
	p.cmd.Env = append([]string{asCommand + "=1", "TMPDIR=" + p.cmd.Dir, "GOCOVERDIR=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}, env...)
	must(t, p.cmd.Start())
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // exits reads the code
	}()
	t.Cleanup(func() { <-p.exited })
	return p
}

// exits waits for the process, wants the given code, and returns its standard output.
func (p *process) exits(code int) string {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(2 * time.Minute):
		p.t.Fatalf("%v did not exit:\n%s%s", p.cmd.Args[1:], &p.stdout, &p.stderr)
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v exited %d, want %d:\n%s%s", p.cmd.Args[1:], got, code, &p.stdout, &p.stderr)
	}
	return p.stdout.String()
}

// fails wants the code 1, and each of the words on standard error.
func (p *process) fails(words ...string) {
	p.t.Helper()
	p.exits(1)
	contains(p.t, p.stderr.String(), words...)
}

func (p *process) stop() {
	p.t.Helper()
	must(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	p.exits(0)
}

// leftNothing wants the process's working and temporary directory empty.
func (p *process) leftNothing() {
	p.t.Helper()
	if left, err := os.ReadDir(p.cmd.Dir); err != nil || len(left) > 0 {
		p.t.Errorf("%v left %v (%v)", p.cmd.Args[1:], left, err)
	}
}

// says waits for the pattern in the output and returns its last group.
func (p *process) says(pattern string) string {
	p.t.Helper()
	var match []string
	eventually(p.t, func() (bool, string) {
		text := p.stdout.String() + p.stderr.String()
		match = regexp.MustCompile(pattern).FindStringSubmatch(text)
		return match != nil, fmt.Sprintf("no %q in:\n%s", pattern, text)
	})
	return match[len(match)-1]
}

func eventually(t *testing.T, done func() (ok bool, otherwise string)) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if ok, otherwise := done(); ok {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(otherwise)
		}
	}
}

// request wants the given status, after redirects, and returns the body.
func request(t *testing.T, client *http.Client, method, url, body string, status int) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	must(t, err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	resp, err := client.Do(req)
	must(t, err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	must(t, err)
	if resp.StatusCode != status {
		t.Fatalf("%s %s: %s, want %d: %s", method, url, resp.Status, status, answer)
	}
	return string(answer)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

type output struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.String()
}
