package portal

import (
	"cmp"
	"log/slog"
	"strings"
)

// resolved returns c with its derived defaults filled in.
func (c Config) resolved() (Config, error) {
	c.URL = strings.TrimRight(cmp.Or(c.URL, "http://"+c.Addr), "/")
	c.GDICallbackURL = cmp.Or(c.GDICallbackURL, c.URL+gdiCallbackRoute)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c, nil
}
