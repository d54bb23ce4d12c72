package console

import (
	"cmp"
	"fmt"
	"html/template"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// words put codes into Spanish. Lists of codes are open, so one that has no
// words here is shown as it is.
var words = template.FuncMap{
	"state":    state,
	"problem":  wording(problems),
	"action":   wording(actions),
	"sender":   wording(senders),
	"finding":  wording(findings),
	"cause":    wording(causes),
	"failure":  wording(deliveryFailures),
	"source":   wording(map[string]string{intake.GDI: "GDI", intake.Notificado: "Notificado"}),
	"duration": duration,
	"median":   medianText,
	"share":    share,
	"exactly":  func(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) },

	"endpointState": endpointState,
	"thousands":     thousands,
}

func wording[Code ~string](texts map[Code]string) func(Code) string {
	return func(code Code) string { return cmp.Or(texts[code], string(code)) }
}

// duration rounds down, to what a person needs of a time that long.
func duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch minutes := d % time.Hour / time.Minute; {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(d, 0)/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%d min", minutes)
	case d >= 2*day:
		return fmt.Sprintf("%d días", d/day)
	case minutes == 0:
		return fmt.Sprintf("%d h", d/time.Hour)
	default:
		return fmt.Sprintf("%d h %d min", d/time.Hour, minutes)
	}
}

func endpointState(e relay.Endpoint) view.Badge {
	switch {
	case e.PausedAt != nil:
		return view.Badge{Text: "En pausa", Tone: view.Bad}
	case e.FailingSince != nil:
		return view.Badge{Text: "Con fallas", Tone: view.Warn}
	}
	return view.Badge{Text: "Activo", Tone: view.Good}
}

// state words a status of any type. Those of filings, attempts, cases, callbacks,
// deliveries and mail mean the same where they share a code.
func state(status any) view.Badge {
	code := fmt.Sprint(status)
	return cmp.Or(states[code], view.Badge{Text: code})
}

var states = map[string]view.Badge{
	string(filing.Pending):          {Text: "Pendiente", Tone: view.Busy},
	string(filing.Signing):          {Text: "En firma", Tone: view.Busy},
	string(filing.AttemptQueued):    {Text: "En cola", Tone: view.Busy},
	string(filing.Signed):           {Text: "Firmado", Tone: view.Good},
	string(filing.Refused):          {Text: "Rechazado", Tone: view.Bad},
	string(filing.AttemptFailed):    {Text: "Falló", Tone: view.Bad},
	string(filing.NeedsAttention):   {Text: "Necesita una decisión", Tone: view.Warn},
	string(filing.Abandoned):        {Text: "Abandonado"},
	string(filing.AttemptCancelled): {Text: "Cancelado"},
	string(filing.AttemptUnknown):   {Text: "Sin respuesta", Tone: view.Warn},
	string(filing.CaseOpening):      {Text: "Por abrir", Tone: view.Busy},
	string(filing.CaseWaiting):      {Text: "Por proponer", Tone: view.Busy},
	string(filing.CaseProposed):     {Text: "Propuesto", Tone: view.Busy},
	string(intake.Applied):          {Text: "Aplicado", Tone: view.Good},
	string(intake.Duplicate):        {Text: "Duplicado"},
	string(intake.Ignored):          {Text: "Ignorado"},
	string(intake.Invalid):          {Text: "Inválido", Tone: view.Bad},
	string(intake.Dismissed):        {Text: "Descartado"},
	string(relay.Delivered):         {Text: "Entregada", Tone: view.Good},
	"none":                          {Text: "Sin aviso"},
	"sent":                          {Text: "Enviado", Tone: view.Good},
}

var problems = map[filing.ProblemCode]string{
	filing.AwaitingRegistration:   "Espera a que GDI registre a la persona.",
	filing.RateLimited:            "Espera su turno en el cupo de pedidos a GDI.",
	filing.GDIUnauthorized:        "GDI rechaza la clave de API. Si sigue así, revisá GDI_API_KEY.",
	filing.GDIUnavailable:         "GDI no responde. El portal sigue probando.",
	filing.GDIWorking:             "GDI todavía está procesando el pedido anterior.",
	filing.ContentUnreadable:      "No se puede leer el contenido guardado. Revisá el disco o el almacenamiento de archivos.",
	filing.CaseUnconfirmed:        "GDI no confirmó si abrió el expediente. El portal lo está averiguando.",
	filing.ParentNeedsAttention:   "Espera al trámite del que es adjunto, que necesita una decisión.",
	filing.ParentRefused:          "No se envió, porque GDI rechazó el trámite del que es adjunto.",
	filing.ParentAbandoned:        "No se envió, porque se abandonó el trámite del que es adjunto.",
	filing.ContentRefused:         "GDI rechazó el contenido.",
	filing.CitizenNotAllowed:      "La persona está bloqueada o sin validar en GDI.",
	filing.NotFoundAtGDI:          "GDI no encuentra a la persona o algo que el trámite menciona.",
	filing.SignatureFailed:        "GDI no pudo firmarlo. Pasale al soporte de GDI la sesión del último intento.",
	filing.SignatureOverdue:       "Sigue en la cola de firma de GDI, fuera de plazo. Todavía puede firmarse: consultá al soporte de GDI antes de reenviarlo.",
	filing.TooOld:                 "Pasó casi un día, y ya no es seguro enviarlo sin que alguien lo decida.",
	filing.RefusedAfterUnanswered: "GDI lo rechazó, pero un envío anterior quedó sin respuesta y puede haberse firmado. Buscalo en GDI antes de reenviarlo.",
	filing.KeyConflict:            "GDI ya recibió otro contenido con la misma clave. Buscalo en GDI antes de reenviarlo.",
	filing.APIKeyChanged:          "Un envío quedó sin respuesta y después cambió la clave de API: puede haberse firmado. Buscalo en GDI antes de reenviarlo.",
	filing.SignedAfterAbandon:     "GDI lo firmó después de que se abandonara, y no está en ningún expediente. Decidí si va a uno.",
	filing.CaseRefused:            "El documento está firmado, pero GDI no aceptó abrir el expediente o sumarlo a él.",
	filing.CaseUncertain:          "El documento está firmado, pero no se sabe si GDI abrió el expediente. Buscalo en GDI antes de abrir otro.",
	filing.CaseOverdue:            "El documento está firmado, pero pasó casi un día sin poder sumarlo al expediente.",
}

var actions = map[filing.Action]string{
	filing.Resubmit:  "Reenviar a la firma",
	filing.AdoptCase: "Usar un expediente existente",
	filing.OpenCase:  "Abrir un expediente nuevo",
	filing.Propose:   "Proponerlo de nuevo al expediente",
	filing.Dismiss:   "Descartar el aviso de doble firma",
	filing.Abandon:   "Abandonar",
}

var senders = map[actor.Kind]string{
	actor.KindCitizen:        "Por la persona, en el portal",
	actor.KindRepresentative: "Por su representante",
	actor.KindStaff:          "En la mesa de entradas",
	actor.KindToken:          "Desde un sistema del municipio",
}

var findings = map[intake.Finding]string{
	intake.SandboxOK:          "GDI aceptó la clave de API y envió su callback de prueba, y el portal verificó la firma. No se notificó a nadie.",
	intake.SandboxBadKey:      "GDI rechazó la clave de API. Poné en GDI_API_KEY la clave TAD de BackOffice y reiniciá el portal.",
	intake.SandboxGDIFailed:   "GDI no llegó a hacer la prueba. Revisá GDI_URL y, si está bien, pasale el detalle al soporte de GDI.",
	intake.SandboxNoCallback:  "La clave de API no tiene una URL de callback. Cargala en BackOffice, con su secreto.",
	intake.SandboxUnreachable: "GDI no pudo conectarse con el portal. Revisá que la URL sea pública y tenga un certificado válido.",
	intake.SandboxWrongPath:   "GDI firma una ruta y el portal verifica otra. Poné en GDI_CALLBACK_URL la URL tal como está en BackOffice y reiniciá el portal.",
	intake.SandboxWrongClock:  "El reloj de este servidor y el de GDI difieren en más de cinco minutos. Sincronizá el del servidor por NTP; si está bien, avisale al equipo de GDI.",
	intake.SandboxWrongSecret: "El portal rechazó la firma. Poné en GDI_WEBHOOK_SECRET el secreto de BackOffice y reiniciá. Revisá también que ningún proxy cambie el cuerpo ni pida una contraseña.",
	intake.SandboxRedirected:  "La URL responde con una redirección, y GDI no las sigue. Cargá en BackOffice la URL final.",
	intake.SandboxCannotStore: "El portal no puede escribir en su base de datos, o el proxy no llega al portal.",
	intake.SandboxOtherServer: "Alguien aceptó el callback de prueba, pero no fue este portal: las notificaciones que GDI envía a esa URL se pierden. Revisá la URL en BackOffice y que el proxy la derive a este portal.",
	intake.SandboxOtherAnswer: "En esa URL respondió algo que no es el portal. Revisá que el proxy la derive al portal.",
}

var causes = map[intake.Cause]string{
	intake.CauseMissing:   "Sin firma: suele ser un robot que recorre internet",
	intake.CauseMalformed: "Firma mal formada",
	intake.CauseMismatch:  "La firma no coincide: revisá el secreto y la URL de callback",
	intake.CauseTooOld:    "Firma vencida: revisá el reloj del servidor",
	intake.CauseTooNew:    "Firma con fecha futura: revisá el reloj del servidor",
}

var deliveryFailures = map[string]string{
	"url_refused":       "La URL apunta a una dirección no permitida",
	"dns_failed":        "No se encontró el nombre del servidor",
	"connection_failed": "No se pudo conectar",
	"tls_failed":        "Falló la conexión segura",
	"timeout":           "No respondió a tiempo",
	"redirect":          "Respondió con una redirección",
	"bad_status":        "Respondió con un error",
}

var confirmations = map[string]string{
	"reprocesado": "El callback volvió a la cola. Actualizá la página para ver cómo quedó.",
	"descartado":  "El callback quedó descartado. Se conserva, y podés reprocesarlo.",
	"firmas":      "El aviso quedó descartado. Vuelve a aparecer si se rechaza otra firma.",
	"cortes":      "Los cortes quedaron marcados como revisados.",
	"resuelto":    "La decisión quedó registrada.",
	"guardado":    "Los cambios quedaron guardados.",
	"reanudado":   "Se reanudaron los envíos, y lo que faltaba volvió a la cola.",
	"revocado":    "El token quedó revocado.",
	"eliminado":   "El destino se eliminó.",
	"inexistente": "Ese destino ya no existía.",
	"reenviadas":  "Las entregas fallidas volvieron a la cola.",
	"reintentado": "La entrega volvió a la cola.",
}
