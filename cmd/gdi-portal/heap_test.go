package main

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func TestOnlyASmallHeapIsGivenMoreRoom(t *testing.T) {
	// The percentage is set by a cleanup, at some moment after a collection.
	settlesOn := func(heap string, wanted func(percent uint64) bool) {
		t.Helper()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 1000 {
			runtime.GC()
			if metrics.Read(percent); wanted(percent[0].Value.Uint64()) {
				return
			}
		}
		t.Fatalf("with %s, the collector's percentage stays at %d", heap, percent[0].Value.Uint64())
	}
	raised := func(percent uint64) bool { return percent > 100 }

	keepHeapRoom()
	settlesOn("a small heap", raised)
	large := make([]byte, 2*heapRoom)
	settlesOn("a large heap", func(percent uint64) bool { return percent == 100 })
	runtime.KeepAlive(large)
	settlesOn("a heap that has shrunk again", raised)
}
