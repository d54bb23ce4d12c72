package front

import (
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"
)

// Allowed returns the methods that router takes on a path, for a 405.
func Allowed(router chi.Routes, path string) []string {
	methods := []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	return slices.DeleteFunc(methods, func(method string) bool { return !router.Match(chi.NewRouteContext(), method, path) })
}
