//go:build !unix

package backup

func ownerOf(string) *owner { return nil }

func onAnotherDisk(_, _ string) bool { return false }
