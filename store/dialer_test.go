package store

import (
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAMigrationOutlastsTheNetworkDeadline(t *testing.T) {
	for _, migrations := range []int32{0, 1} {
		synctest.Test(t, func(t *testing.T) {
			near, far := net.Pipe()
			defer near.Close()
			conn := &watchedConn{Conn: near, migrating: new(atomic.Int32)}
			conn.migrating.Store(migrations)
			answer := time.AfterFunc(time.Hour, func() { _, _ = far.Write([]byte{1}) })
			defer answer.Stop()
			if _, err := conn.Read(make([]byte, 1)); (err == nil) != (migrations > 0) {
				t.Errorf("with %d migrations under way, error = %v", migrations, err)
			}
		})
	}
}
