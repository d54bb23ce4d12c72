package store

import (
	"context"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/lib/pq/oid"
)

// Call commits one call of a PostgreSQL function, in one round trip. A []string
// is passed as a text[] and a [][]byte as a bytea[], neither with any NULL.
// Its commit does not count for [DB.NextCommit].
func (db *DB) Call(ctx context.Context, function string, given ...any) error {
	args, placeholders := make([]any, len(given)), make([]string, len(given))
	for i, value := range given {
		placeholders[i] = "$" + strconv.Itoa(i+1)
		switch list := value.(type) {
		case []string:
			clean := make([]string, len(list))
			for j, element := range list {
				clean[j] = Text(element)
			}
			args[i] = binaryArray(oid.T_text, clean)
		case [][]byte:
			args[i] = binaryArray(oid.T_bytea, list)
		default:
			args[i] = argument(value)
		}
	}
	_, err := db.writer.ExecContext(ctx, selectDurably+", "+function+"("+strings.Join(placeholders, ",")+")", args...)
	return err
}

// binaryArray writes an array as PostgreSQL's array_recv reads it. As text, bytes
// would take twice the room, and both sides would have to convert them.
func binaryArray[E string | []byte](of oid.Oid, elements []E) []byte {
	const dimensions, hasNulls, firstIndex = 1, 0, 1
	header := []int{dimensions, hasNulls, int(of), len(elements), firstIndex}
	size := 4 * (len(header) + len(elements))
	for _, element := range elements {
		size += len(element)
	}
	array := make([]byte, 0, size)
	number := func(n int) { array = binary.BigEndian.AppendUint32(array, uint32(n)) } //nolint:gosec // the driver refuses a message past 32 bits
	for _, n := range header {
		number(n)
	}
	for _, element := range elements {
		number(len(element))
		array = append(array, element...)
	}
	return array
}
