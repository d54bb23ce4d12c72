package store

import (
	"crypto/rand"
	"encoding/binary"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
)

var idCounter atomic.Uint32

// NewID returns a version 7 UUID for something that happened at t. IDs sort by
// t, to the microsecond, and then by order of creation within the process, so
// indexes grow at one end and "ORDER BY id" is the order of time.
func NewID(t time.Time) string {
	var id uuid.UUID
	microsecond := uint64(t.Nanosecond() / 1000 % 1000)
	binary.BigEndian.PutUint64(id[:8], uint64(t.UnixMilli())<<16|0x7000|microsecond)
	binary.BigEndian.PutUint32(id[8:12], 0x8000_0000|idCounter.Add(1)&0x3fff_ffff)
	rand.Read(id[12:])
	return id.String()
}
