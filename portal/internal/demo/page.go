package demo

import "net/http"

// Handler serves the portal.
func (d *Demo) Handler(portal http.Handler) http.Handler { return portal }
