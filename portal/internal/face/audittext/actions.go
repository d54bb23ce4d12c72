// Package audittext has the Spanish words for the audit log, which the console,
// its CSV file and the citizen's own page share.
package audittext

import (
	"cmp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
)

// phrase says an action three ways.
type phrase struct {
	// did tells it to staff, and needs no subject.
	did string
	// toYou tells a citizen that somebody did it, and byYou that they did it
	// themselves. Each is empty for what cannot happen.
	toYou, byYou string
}

var phrases = map[actor.Action]phrase{
	actor.ViewCitizen:     {did: "Vio los datos de una persona", toYou: "vio tus datos personales"},
	actor.RegisterCitizen: {did: "Registró a una persona", toYou: "te registró en el portal"},
	actor.UpdateCitizen:   {did: "Actualizó los datos de una persona", toYou: "actualizó tus datos"},
	actor.SetEmail:        {"Cambió el correo de una persona", "cambió tu correo electrónico", "Cambiaste tu correo electrónico"},
	actor.ValidateCitizen: {did: "Validó la identidad de una persona", toYou: "validó tu identidad"},
	actor.MakeSignInLink:  {did: "Pidió un enlace de ingreso", toYou: "pidió un enlace para ingresar a tu cuenta"},
	actor.ExportCitizen:   {"Descargó todos los datos de una persona", "descargó una copia de todos tus datos", "Descargaste una copia de todos tus datos"},
	actor.EraseCitizen:    {did: "Suprimió datos de una persona", toYou: "suprimió los datos tuyos que no hace falta conservar"},
	actor.ViewActivity:    {did: "Vio su actividad"},

	actor.ListNotices:       {did: "Vio las notificaciones de una persona", toYou: "vio la lista de tus notificaciones"},
	actor.ViewNotice:        {did: "Vio una notificación", toYou: "vio los datos de una notificación"},
	actor.ViewNoticeReceipt: {did: "Descargó la constancia de una notificación", toYou: "descargó la constancia de una notificación"},
	actor.AcknowledgeNotice: {"Acusó recibo", "acusó recibo de una notificación en tu nombre", "Acusaste recibo de una notificación"},
	actor.ViewTownCopy:      {did: "Abrió la copia del municipio", toYou: "abrió la copia que guarda el municipio de una notificación"},
	actor.HandOverNotice:    {did: "Entregó una notificación en persona", toYou: "registró la entrega en persona de una notificación"},

	actor.SetTerm:            {did: "Fijó el plazo de una notificación", toYou: "fijó el plazo de una notificación"},
	actor.ViewNoticeEvidence: {did: "Descargó las pruebas de una notificación", toYou: "descargó las pruebas de una notificación"},

	actor.ViewPDF:   {did: "Abrió un documento", toYou: "abrió un documento"},
	actor.ListCases: {did: "Vio los expedientes de una persona", toYou: "vio la lista de tus expedientes"},
	actor.ViewCase:  {did: "Vio un expediente", toYou: "vio un expediente"},

	actor.ListFilings:        {did: "Vio los trámites de una persona", toYou: "vio la lista de tus trámites"},
	actor.ViewFiling:         {did: "Vio un trámite", toYou: "vio un trámite"},
	actor.ViewFilingReceipt:  {did: "Descargó la constancia de un trámite", toYou: "descargó la constancia de un trámite"},
	actor.ViewFilingEvidence: {did: "Descargó las pruebas de un trámite", toYou: "descargó las pruebas de un trámite"},
	actor.EditDraft:          {did: "Empezó un trámite para una persona", toYou: "empezó a completar un trámite en tu nombre"},
	actor.CreateFiling:       {"Presentó un trámite", "presentó un trámite en tu nombre", "Presentaste un trámite"},
	actor.ResolveFiling:      {did: "Decidió sobre un trámite trabado", toYou: "decidió cómo sigue un trámite que estaba trabado"},

	actor.ListMandates:  {did: "Vio los representantes de una persona", toYou: "vio quiénes te representan y a quiénes representás"},
	actor.GrantMandate:  {"Autorizó a un representante", "registró a alguien como tu representante", "Autorizaste a alguien a representarte"},
	actor.RevokeMandate: {"Quitó a un representante", "le quitó la autorización a un representante tuyo", "Le quitaste la autorización a un representante"},
	actor.ResignMandate: {did: "Dejó de ser representante", toYou: "dejó de representarte"},

	actor.SearchCitizens: {did: "Buscó personas"},
	actor.SearchNotices:  {did: "Buscó notificaciones", toYou: "buscó entre tus notificaciones"},
	actor.ViewReports:    {did: "Vio los informes"},
	actor.RestoreBackup:  {did: "Restauró un respaldo"},
	actor.ExportNotices:  {did: "Exportó notificaciones", toYou: "descargó una planilla con tus notificaciones"},
	actor.SearchFilings:  {did: "Buscó trámites"},
	actor.SearchAudit:    {did: "Buscó en la auditoría"},

	actor.ViewProcedures:  {did: "Vio los formularios"},
	actor.SaveProcedure:   {did: "Guardó un formulario"},
	actor.DeleteProcedure: {did: "Eliminó un formulario"},

	actor.ViewCatalog:   {did: "Vio el catálogo de GDI"},
	actor.ViewSignature: {did: "Consultó una firma", toYou: "consultó si un documento tuyo estaba firmado"},
	actor.ViewMailing:   {did: "Consultó un envío de Notificado"},
	actor.ReadEvents:    {did: "Leyó los eventos"},

	actor.ViewLaw:        {did: "Vio las reglas y el calendario"},
	actor.CalculateDates: {did: "Calculó fechas legales"},
	actor.RecordRule:     {did: "Registró una regla de notificación"},
	actor.WithdrawRule:   {did: "Retiró una regla de notificación"},
	actor.SetDay:         {did: "Cambió un día del calendario"},
	actor.ResetDay:       {did: "Restableció un día del calendario"},
	actor.ConfirmYear:    {did: "Confirmó el calendario de un año"},

	actor.ViewStatus:     {did: "Vio el estado del portal"},
	actor.DismissConcern: {did: "Descartó un aviso del estado"},
	actor.TestGDI:        {did: "Probó la conexión con GDI"},

	actor.ListCallbacks:   {did: "Vio la lista de callbacks"},
	actor.ViewCallback:    {did: "Vio un callback", toYou: "vio un aviso que el sistema de expedientes envió sobre vos"},
	actor.ReplayCallback:  {did: "Reprocesó un callback"},
	actor.DismissCallback: {did: "Descartó un callback"},

	actor.ViewEndpoints:  {did: "Vio los destinos"},
	actor.CreateEndpoint: {did: "Creó un destino"},
	actor.UpdateEndpoint: {did: "Cambió un destino"},
	actor.DeleteEndpoint: {did: "Eliminó un destino"},
	actor.RotateEndpoint: {did: "Cambió el secreto de un destino"},
	actor.TestEndpoint:   {did: "Probó un destino"},
	actor.ResumeEndpoint: {did: "Reanudó un destino"},
	actor.RetryDelivery:  {did: "Reintentó entregas a un destino"},

	actor.ListStaff:   {did: "Vio el equipo"},
	actor.InviteStaff: {did: "Invitó a alguien al equipo"},
	actor.UpdateStaff: {did: "Cambió una cuenta del equipo"},
	actor.EnrolStaff:  {did: "Activó su cuenta"},
	actor.SignInStaff: {did: "Ingresó a la consola"},

	actor.ListTokens:  {did: "Vio los tokens"},
	actor.CreateToken: {did: "Creó un token"},
	actor.RevokeToken: {did: "Revocó un token"},
}

// Action tells an action to staff. One that a later build recorded goes by its name.
func Action(action actor.Action) string { return cmp.Or(phrases[action].did, string(action)) }
