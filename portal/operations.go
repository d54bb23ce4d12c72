package portal

import (
	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/api"
)

func (p *Portal) wireOperations(*chi.Mux, *api.Services) {}
