package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapRoom is the least that the heap may grow between two collections. Go lets it
	// double, which for a portal's 5 MB means thirty collections a second in a burst.
	// A higher GOGC would also raise the peak of a large heap.
	heapRoom = 16 << 20
	// smallestHeap is the size that the runtime takes any smaller heap for.
	smallestHeap = 4 << 20
)

// keepHeapRoom sets the collector's percentage for the heap's present size, and does so again after each collection.
func keepHeapRoom() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(100, int(100*heapRoom/max(live[0].Value.Uint64(), smallestHeap)))) //nolint:gosec // 400 at most
	runtime.AddCleanup(new(*byte), func(struct{}) { keepHeapRoom() }, struct{}{})
}
