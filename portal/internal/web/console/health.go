package console

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/status"
	"github.com/gdi-portal/gdi-portal/portal/internal/web/view"
)

type health struct {
	status.Report
	// Concerns are what a person should see to, each with the page for it.
	Concerns []view.Link
}

func (s *server) health(v *view.Visit) error {
	report, err := s.Status.Read(v.R.Context())
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "health", Title: "Estado", Data: health{report, concerns(report, s.Now())}})
}

// recent is how long a gap or a refused signature stays among the concerns.
const recent = 24 * time.Hour

func concerns(r status.Report, now time.Time) (all []view.Link) {
	count := func(n int, path, one, many string) {
		if n == 1 {
			all = append(all, view.Link{Path: path, Text: one})
		} else if n > 1 {
			all = append(all, view.Link{Path: path, Text: fmt.Sprint(n, " ", many)})
		}
	}
	if r.LastGDIFailure != nil && r.LastGDIFailure.Ongoing {
		all = append(all, view.Link{Path: homePath + "#falla", Text: "El último pedido a GDI falló"})
	}
	count(r.Filings.NeedsAttention, filingsPath, "1 trámite necesita una decisión", "trámites necesitan una decisión")
	count(r.InvalidCallbacks, callbacksPath+"?estado=invalid", "1 callback no se pudo interpretar", "callbacks no se pudieron interpretar")
	count(r.Deliveries.PausedEndpoints, endpointsPath, "1 destino está en pausa", "destinos están en pausa")
	count(r.Deliveries.FailedDeliveries, endpointsPath, "1 entrega falló y hay que reenviarla", "entregas fallaron y hay que reenviarlas")
	// Anyone can send an unsigned request; a signed one that is refused may be GDI's.
	if slices.ContainsFunc(r.RefusedSignatures, func(r intake.Refusal) bool { return r.Cause != intake.CauseMissing && now.Sub(r.LastAt) < recent }) {
		all = append(all, view.Link{Path: homePath + "#firmas", Text: "Se rechazaron firmas en las últimas 24 horas"})
	}
	if len(r.Gaps) > 0 && now.Sub(r.Gaps[0].To) < recent {
		all = append(all, view.Link{Path: homePath + "#cortes", Text: "Hubo un corte en la recepción en las últimas 24 horas"})
	}
	return all
}

func (s *server) sandbox(v *view.Visit) error {
	result, err := s.Intake.Sandbox(v.R.Context())
	if v.Unavailable(err) {
		return v.Say(http.StatusServiceUnavailable, view.Message{
			Title: "No se pudo hacer la prueba", Action: view.Link{Path: homePath, Text: "Volver al estado"},
			Text: "GDI tardó demasiado o se agotó el cupo de pedidos. Probá de nuevo en un minuto.",
		})
	} else if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "sandbox", Title: "Prueba de conexión", Data: result})
}
