package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// measurePasswords sends wrong passwords at once. Each is for another account
// and from another address, so none is throttled and every one is hashed.
func (b *bench) measurePasswords(ctx context.Context) error {
	const attempts = 50
	return b.peak(ctx, fmt.Sprintf("%d wrong passwords at once", attempts), func(portal *rig.Server) (string, error) {
		var tries errgroup.Group
		for i := range attempts {
			tries.Go(func() error {
				form := url.Values{"email": {fmt.Sprintf("persona%d@example.org", i)}, "password": {"no es la contraseña"}, "code": {"000000"}}
				header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "X-Forwarded-For": {fmt.Sprintf("192.0.2.%d", i+1)}}
				resp, err := portal.Request(ctx, http.MethodPost, "/admin/ingresar", header, strings.NewReader(form.Encode()))
				if err != nil {
					return err
				}
				defer resp.Body.Close()
				if resp.StatusCode != http.StatusUnauthorized {
					return fmt.Errorf("a wrong password was answered %s", resp.Status)
				}
				return nil
			})
		}
		return "all hashed and refused", tries.Wait()
	}, "PORTAL_TRUSTED_PROXIES=127.0.0.1")
}
