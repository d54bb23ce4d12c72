//go:build unix

package backup

import "syscall"

// ownerOf returns nil if there is no such file.
func ownerOf(path string) *owner {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return nil
	}
	return &owner{uid: int(stat.Uid), gid: int(stat.Gid)}
}

func onAnotherDisk(path, than string) bool {
	var one, other syscall.Stat_t
	return syscall.Stat(path, &one) == nil && syscall.Stat(than, &other) == nil && one.Dev != other.Dev
}
