package rig

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	startTimeout = time.Minute
	stopTimeout  = 30 * time.Second
)

// Server is a process that serves HTTP on loopback. It can be killed and
// started again, on the same port, from any goroutine.
type Server struct {
	Addr      string
	readyPath string
	logPath   string
	command   func(addr string) *exec.Cmd

	mu      sync.Mutex
	current *Process
}

// NewServer returns a server that is yet to be started. It is ready when
// readyPath answers 200, and it logs to a file in dir.
func NewServer(dir, readyPath string, command func(addr string) *exec.Cmd) (*Server, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	return &Server{Addr: "127.0.0.1:" + port, readyPath: readyPath, logPath: filepath.Join(dir, "serve-"+port+".log"), command: command}, nil
}

// Start launches the servers together and waits until all are ready. After an
// error none is left running.
func Start(ctx context.Context, servers ...*Server) (err error) {
	for _, s := range servers {
		err = errors.Join(err, s.Launch())
	}
	for _, s := range servers {
		if err == nil {
			err = s.AwaitReady(ctx)
		}
	}
	if err != nil {
		Kill(servers...)
	}
	return err
}

// Kill ends the servers as kill -9 does, and returns once they are gone.
func Kill(servers ...*Server) {
	for _, s := range servers {
		if p := s.Process(); p != nil {
			p.End(os.Kill)
		}
	}
}

// Launch starts the process without waiting for it to be ready.
func (s *Server) Launch() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil && !s.current.Exited() {
		return fmt.Errorf("%s is already running", s.Addr)
	}
	s.current, err = StartProcess(s.command(s.Addr), s.logPath)
	return err
}

// Process returns the latest process, or nil before the first.
func (s *Server) Process() *Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// AwaitReady waits for a launched server. If it exits, the error has its last words.
func (s *Server) AwaitReady(ctx context.Context) error {
	p := s.Process()
	return Await(ctx, startTimeout, s.Addr+" to be ready", func(ctx context.Context) (bool, error) {
		if p.Exited() {
			return false, fmt.Errorf("%s ended with exit code %d:\n%s", s.Addr, p.ExitCode(), s.LogTail())
		}
		return s.Answers(ctx, s.readyPath), nil
	})
}

// Answers reports whether a GET of path is answered 200.
func (s *Server) Answers(ctx context.Context, path string) bool {
	resp, err := s.Request(ctx, http.MethodGet, path, nil, nil)
	return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
}

// Stop sends SIGTERM, and fails unless the server then exits with 0.
func (s *Server) Stop() error {
	p := s.Process()
	if p.End(syscall.SIGTERM); p.ExitCode() != 0 {
		return fmt.Errorf("after SIGTERM %s ended with exit code %d:\n%s", s.Addr, p.ExitCode(), s.LogTail())
	}
	return nil
}

// LogTail returns the last lines that the server's processes wrote.
func (s *Server) LogTail() string {
	log, err := os.ReadFile(s.logPath)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-20):], "\n")
}

// Process is one run of a program.
type Process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// StartProcess starts cmd, with its output appended to a file. On Linux it dies
// with this process, however that ends.
func StartProcess(cmd *exec.Cmd, logPath string) (*Process, error) {
	log, err := os.OpenFile(logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	dieWithParent(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // ExitCode tells
		close(p.exited)
	}()
	return p, nil
}

// End sends a signal and returns once the process is gone, killing it if it
// takes more than 30 s.
func (p *Process) End(signal os.Signal) {
	_ = p.cmd.Process.Signal(signal) // it may have ended already
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// ExitCode waits for the process to end. It is -1 if a signal ended it.
func (p *Process) ExitCode() int {
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// PeakMemory returns the most bytes that the running process has had resident:
// Linux's VmHWM. Elsewhere it is 0.
func (p *Process) PeakMemory() int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kiB int64
	_, _ = fmt.Sscan(rest, &kiB)
	return kiB << 10
}

var portsGiven sync.Map

// FreePort returns a port that is free on loopback. It is below the range that
// the system hands out, so no other socket gets it while its server is down.
func FreePort() (string, error) {
	for range 100 {
		port := strconv.Itoa(15000 + rand.N(15000))
		if _, given := portsGiven.LoadOrStore(port, true); given {
			continue
		}
		if l, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:"+port); err == nil {
			return port, l.Close()
		}
	}
	return "", errors.New("found no free port on loopback")
}

// Await calls done every 20 ms until it is true or fails, for at most limit.
func Await(ctx context.Context, limit time.Duration, what string, done func(context.Context) (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("waited %v for %s", limit, what))
	defer cancel()
	for {
		ok, err := done(ctx)
		switch {
		case ok && err == nil:
			return nil
		case err != nil && ctx.Err() == nil:
			return err
		case !Sleep(ctx, 20*time.Millisecond):
			return context.Cause(ctx)
		}
	}
}

// Sleep waits for d, and reports whether ctx outlasted it.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
