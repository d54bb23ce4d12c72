package rig

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// PID returns the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Usage is what some processes have taken of the machine.
type Usage struct {
	// CPU is their time so far, with that of the children that have ended.
	CPU time.Duration
	// RSS is the bytes resident now. PSS divides each shared page among the processes that share it.
	RSS, PSS int64
}

// Add adds one process's usage, from Linux's /proc. After an error u is as it was.
func (u *Usage) Add(pid int) error {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return err
	}
	memory, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	if err != nil {
		return err
	}
	// After the name in brackets come eleven fields, then four times in hundredths of a second.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	for _, field := range fields[11:15] {
		ticks, _ := strconv.Atoi(field) // the kernel wrote it
		u.CPU += time.Duration(ticks) * 10 * time.Millisecond
	}
	u.RSS += bytesAfter(memory, "\nRss:")
	u.PSS += bytesAfter(memory, "\nPss:")
	return nil
}

func bytesAfter(text []byte, label string) int64 {
	_, rest, _ := strings.Cut(string(text), label)
	var kiB int64
	_, _ = fmt.Sscan(rest, &kiB) // a process that is ending has none
	return kiB << 10
}
