package console

import "github.com/gdi-portal/gdi-portal/portal/internal/face/view"

func (s *server) evidenceRoutes() {
	// No HEAD: it would seal, and tell the citizen of a look that nobody took.
	s.router.Get(noticesPath+"/{id}/pruebas", s.private(func(v *view.Visit) error {
		p, err := s.Receipts.TownPackage(v.R.Context(), v.Actor, v.Param("id"))
		if err == nil {
			p.ServeHTTP(v.W, v.R)
		}
		return err
	}))
}
