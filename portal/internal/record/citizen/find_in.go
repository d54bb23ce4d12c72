package citizen

import (
	"context"

	"github.com/gdi-portal/gdi-portal/store"
)

// FindIn returns the person with one of the portal's IDs as q has them, or the
// zero Citizen. It is for other packages, and takes no actor.
func FindIn(ctx context.Context, q store.Querier, id string) (Citizen, error) {
	rows, err := find(ctx, q, ref{uuid: id})
	if len(rows) == 0 {
		return Citizen{}, err
	}
	return merge(rows), nil
}
