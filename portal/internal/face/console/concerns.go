package console

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
)

// concernText is the words for a kind of concern.
type concernText struct {
	// one is the title. many, where there can be several, follows their number.
	one, many string
	advice    string
	// see is where to go next. In its path, {id} stands for the oldest thing affected.
	see view.Link
	// age goes before "hace 5 min", if not "Desde".
	age string
}

var (
	seeFailure   = view.Link{Path: homePath + "#falla", Text: "Ver la última falla"}
	seePerson    = view.Link{Path: noticesPath + "?q={id}", Text: "Ver a quién le pasó primero"}
	seeEndpoints = view.Link{Path: endpointsPath, Text: "Ver los destinos"}
)

var concernTexts = map[status.Code]concernText{
	status.CannotReceive: {
		one:    "El portal no puede guardar callbacks",
		advice: "La base de datos no acepta escrituras: revisá el espacio en disco y el log. GDI reintenta unas dos horas, y después esas notificaciones se pierden.",
	},
	status.SignaturesRefused: {
		one: "Se rechazaron firmas de callbacks", age: "La última,",
		advice: "Si eran de GDI, pueden perderse notificaciones. Probá la conexión y corregí lo que indique. Si ya funciona, descartá el aviso.",
		see:    view.Link{Path: homePath + "#firmas", Text: "Ver las firmas rechazadas"},
	},
	status.SandboxFailed: {
		one: "La última prueba de conexión falló", age: "Se hizo",
		advice: "Mientras siga así, las notificaciones de GDI pueden no llegar. Corregí la causa y repetí la prueba.",
		see:    view.Link{Path: homePath + "#prueba", Text: "Ver la causa"},
	},
	status.CallbacksInvalid: {
		one: "1 callback no se pudo interpretar", many: "callbacks no se pudieron interpretar",
		advice: "Puede haber notificaciones que nadie vio. Leé lo que llegó, pedí en GDI que lo notifiquen de nuevo si hace falta, y descartalo.",
		see:    view.Link{Path: callbacksPath + "?estado=invalid", Text: "Ver los callbacks inválidos"},
	},
	status.LongGap: {
		one: "Hubo un corte largo en la recepción", many: "cortes largos en la recepción", age: "Empezó",
		advice: "Pueden haberse perdido notificaciones. Pedí en GDI que vuelvan a notificar lo de ese período, y marcá el corte como revisado.",
		see:    view.Link{Path: homePath + "#cortes", Text: "Ver los cortes"},
	},
	status.FilingsSignedTwice: {
		one: "1 trámite quedó con dos números oficiales", many: "trámites quedaron con dos números oficiales",
		advice: "Pedí en GDI que dejen sin efecto el documento que sobra, avisale a la persona y descartá el aviso desde el trámite.",
		see:    view.Link{Path: filingsPath + "?estado=signed_twice", Text: "Ver los trámites con dos números"},
	},
	status.APIKeyRefused: {
		one:    "GDI rechaza la clave de API",
		advice: "No se puede presentar ni consultar nada. Revisá en BackOffice que la clave TAD siga activa y sea la de GDI_API_KEY.",
		see:    seeFailure,
	},
	status.CallbacksStuck: {
		one: "1 callback sigue sin aplicarse", many: "callbacks siguen sin aplicarse",
		advice: "Están guardados, pero nadie ve todavía sus notificaciones. Buscá la causa en el log del portal.",
		see:    view.Link{Path: callbacksPath + "?estado=pending", Text: "Ver los callbacks pendientes"},
	},
	status.GDIFailing: {
		one:    "El último pedido a GDI falló",
		advice: "El portal sigue probando: los trámites esperan y los PDF archivados se pueden abrir. Si dura, revisá GDI_URL y pasale el detalle al soporte de GDI.",
		see:    seeFailure,
	},
	status.PDFHostFailing: {
		one:    "El servidor de PDF de GDI no responde",
		advice: "Solo se pueden abrir los PDF ya archivados. Revisá que el portal tenga salida hacia ese servidor y, si la tiene, avisale al soporte de GDI. Este aviso se va con el próximo PDF que llegue entero.",
		see:    view.Link{Path: homePath + "#pdf", Text: "Ver la falla del servidor de PDF"},
	},
	status.ArchiveFailing: {
		one: "1 PDF no se puede archivar", many: "PDF no se pueden archivar",
		advice: "Sin copia, un PDF solo se abre mientras GDI responda. El portal sigue probando. Si GDI y su servidor de PDF funcionan, revisá el espacio y los permisos de PORTAL_DATA_DIR o de PORTAL_BLOB_URL.",
	},
	status.SealingStopped: {
		one:    "El portal dejó de sellar el libro de registro",
		advice: "Las notificaciones y los trámites siguen, pero no se pueden emitir paquetes de prueba de lo nuevo. Ejecutá gdi-portal ledger verify, y reponé desde un respaldo el evento que indique. El log tiene la causa.",
	},
	status.StampsFailing: {
		one: "1 sello espera su sello de tiempo", many: "sellos esperan su sello de tiempo",
		advice: "La autoridad de PORTAL_TSA_URL no responde bien. El portal sigue probando, y mientras tanto los paquetes de prueba salen sin sello de tiempo. gdi-portal check muestra la causa.",
	},
	status.CertificateExpiring: {
		one:    "El certificado de los sellos venció o vence en menos de 30 días",
		advice: "Renovalo, cambiá PORTAL_SEAL_CERT y PORTAL_SEAL_KEY y reiniciá el portal. Lo que ya está firmado no cambia. gdi-portal check muestra la fecha.",
	},
	status.BackupOld: {
		one: "No hay un respaldo reciente", age: "Sin respaldo desde",
		advice: "Si se pierde el disco, se pierde todo lo que no esté respaldado. Programá gdi-portal backup o, si ya está programado, buscá en su log por qué falla.",
		see:    view.Link{Path: homePath + "#respaldos", Text: "Ver los respaldos"},
	},
	status.RestoreNotRecovered: {
		one: "Se restauró un respaldo y falta recuperar lo posterior", age: "Se restauró",
		advice: "Pueden faltar notificaciones y trámites, y volvió a valer lo que se revocó o se borró después del respaldo. Detené el portal y ejecutá gdi-portal recover con los datos más nuevos. Si se perdieron, revocá y borrá de nuevo, y pedí en GDI que vuelvan a notificar. Este aviso dura tres días.",
	},
	status.CalendarUnconfirmed: {
		one: "Falta confirmar el calendario de un año", many: "años tienen el calendario sin confirmar",
		advice: "Los vecinos ven esas fechas como provisorias, y un feriado que falte acorta un plazo. Pedile a Legales que revise los días inhábiles y confirme el año en Plazos.",
	},
	status.FilingsNeedAttention: {
		one: "1 trámite necesita una decisión", many: "trámites necesitan una decisión",
		advice: "El portal no sigue por su cuenta. En cada trámite están la causa y las opciones.",
		see:    view.Link{Path: filingsPath, Text: "Ver los trámites por decidir"},
	},
	status.FilingsHeld: {
		one: "1 trámite lleva más de media hora demorado", many: "trámites llevan más de media hora demorados",
		advice: "El portal sigue probando durante casi un día, y después pide tu decisión. Mirá si la causa depende de vos.",
		see:    view.Link{Path: filingsPath + "?estado=held", Text: "Ver los trámites demorados"},
	},
	status.RegistrationsHeld: {
		one: "Los datos de 1 persona no llegan a GDI", many: "personas tienen datos que no llegan a GDI",
		advice: "El portal sigue probando. Quien todavía no está en GDI no puede presentar trámites. Si dura, pasale el detalle al soporte de GDI.",
		see:    seePerson,
	},
	status.RegistrationsRefused: {
		one: "GDI rechazó los datos de 1 persona", many: "personas tienen datos que GDI rechazó",
		advice: "Corregilos en el sistema del municipio y envialos de nuevo. Este aviso dura un día.",
		see:    seePerson,
	},
	status.ProceduresOutdated: {
		one: "1 formulario publicado cambió en GDI", many: "formularios publicados cambiaron en GDI",
		advice: "GDI puede rechazar los trámites que se hagan con la versión publicada. Un administrador tiene que incorporar los cambios y publicar de nuevo.",
		see:    view.Link{Path: editorPath + "{id}", Text: "Ver qué cambió"},
	},
	status.MailFailing: {
		one: "1 correo no se puede enviar", many: "correos no se pueden enviar",
		advice: "El portal sigue probando durante un día. Ejecutá gdi-portal check para probar el servidor de correo.",
	},
	status.MailUndelivered: {
		one: "1 correo no se entregó", many: "correos no se entregaron",
		advice: "Las notificaciones siguen disponibles en el portal, pero el aviso no llegó. Revisá la dirección; el log tiene el motivo. Este aviso dura un día.",
		see:    seePerson,
	},
	status.EndpointsFailing: {
		one: "1 destino no acepta los eventos", many: "destinos no aceptan los eventos",
		advice: "El portal los guarda y sigue probando. Enviá una prueba para ver qué responde, y avisale a quien mantiene ese sistema.",
		see:    seeEndpoints,
	},
	status.EndpointsPaused: {
		one: "1 destino está en pausa", many: "destinos están en pausa",
		advice: "Sus eventos se guardan, pero no se envían. Cuando el sistema esté arreglado, reanudá los envíos.",
		see:    seeEndpoints,
	},
	status.DeliveriesFailed: {
		one: "1 entrega falló y hay que reenviarla", many: "entregas fallaron y hay que reenviarlas",
		advice: "El portal agotó los intentos. Cuando el sistema esté arreglado, reenviá las fallidas.",
		see:    seeEndpoints,
	},
}

// shownConcern is a concern as Estado shows it.
type shownConcern struct {
	Tone, Title, Advice string
	// Age is empty, and Since nil, if it is not known.
	Age   string
	Since *time.Time
	See   view.Link
}

func show(c status.Concern, now time.Time) shownConcern {
	text := concernTexts[c.Code]
	shown := shownConcern{Tone: view.Warn, Title: text.one, Advice: text.advice, Since: c.Since, See: text.see}
	if c.Severity == status.Critical {
		shown.Tone = view.Bad
	}
	if c.Count > 1 && text.many != "" {
		shown.Title = fmt.Sprint(c.Count, " ", text.many)
	}
	if c.Since != nil {
		shown.Age = cmp.Or(text.age, "Desde") + " hace " + duration(now.Sub(*c.Since))
	}
	if c.OldestID != nil {
		shown.See.Path = strings.Replace(shown.See.Path, "{id}", url.PathEscape(*c.OldestID), 1)
	} else if strings.Contains(shown.See.Path, "{id}") {
		shown.See = view.Link{}
	}
	return shown
}
