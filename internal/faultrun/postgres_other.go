//go:build !unix

package main

import (
	"context"
	"errors"
)

func startPostgres(context.Context, string, string) (database, error) {
	return nil, errors.New("-pg-bin needs Unix signals; use -database-url")
}
