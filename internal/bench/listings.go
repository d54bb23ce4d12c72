package main

// A listing is one request of the lists part. Its path may have the {names} of
// [town.samples], which stand for the like in each town.
type listing struct{ name, path string }

const (
	inboxAPI     = "/api/v1/citizens/{uuid}/notifications"
	noticesAPI   = "/api/v1/admin/notifications"
	filingsAPI   = "/api/v1/admin/filings"
	callbacksAPI = "/api/v1/admin/callbacks"
	auditAPI     = "/api/v1/admin/audit"
	searchAPI    = "/api/v1/admin/citizens?q="
	reportAPI    = "/api/v1/admin/reports/summary?since={year}&until={today}"
)

// listings each give as many rows in a small town as in a large one.
var listings = []listing{
	{"inbox, by UUID", inboxAPI},
	{"inbox, by CUIL", "/api/v1/citizens/{cuil}/notifications"},
	{"inbox, unread with a word", inboxAPI + "?unread=true&q=zabaleta"},
	{"inbox page, with what is due soon", "/notificaciones"},
	{"a citizen's activity", "/cuenta/actividad"},

	{"notices", noticesAPI},
	{"notices, a deep page", noticesAPI + "?cursor={deep}"},
	{"notices, oldest first", noticesAPI + "?order=oldest"},
	{"notices opened", noticesAPI + "?opened=true"},
	{"notices not opened", noticesAPI + "?opened=false"},
	{"notices not opened, a deep page", noticesAPI + "?opened=false&cursor={deep}"},
	{"notices acknowledged", noticesAPI + "?acknowledged=true"},
	{"notices opened, not acknowledged", noticesAPI + "?opened=true&acknowledged=false"},
	{"notices acknowledged, not opened: none", noticesAPI + "?opened=false&acknowledged=true"},
	{"notices handed over", noticesAPI + "?handed_over=true"},
	{"notices withheld: the oldest", noticesAPI + "?withheld=true"},
	{"notices withheld and opened: none", noticesAPI + "?withheld=true&opened=true"},
	{"notices of a month", noticesAPI + "?since={year}&until={month}"},
	{"notices of a year, withheld: none", noticesAPI + "?since={year}&withheld=true"},
	{"notices of a case", noticesAPI + "?case_number={case}"},
	{"notices of a case, not withheld", noticesAPI + "?case_number={case}&withheld=false"},
	{"notices with a number", noticesAPI + "?official_number={number}"},
	{"notices with a number: none", noticesAPI + "?official_number=IF-1999-1"},
	{"notices of a citizen", noticesAPI + "?citizen={cuil}"},
	{"notices of a citizen, not withheld", noticesAPI + "?citizen={cuil}&withheld=false"},
	{"console: notices", "/admin/notificaciones"},
	{"console: notices with a number", "/admin/notificaciones?q={number}"},
	{"console: notices withheld", "/admin/notificaciones?estado=no-disponibles"},
	{"console: for paper", "/admin/notificaciones/pendientes"},
	{"console: for paper, a deep page", "/admin/notificaciones/pendientes?cursor={deep}"},

	{"filings", filingsAPI},
	{"filings refused", filingsAPI + "?status=refused"},
	{"filings abandoned: the oldest", filingsAPI + "?status=abandoned"},
	{"filings signing: none", filingsAPI + "?status=signing"},
	{"filings held: none", filingsAPI + "?status=held"},
	{"filings signed twice: none", filingsAPI + "?status=signed_twice"},
	{"filings with an external ID", filingsAPI + "?external_id=T7"},
	{"filings of a citizen", filingsAPI + "?q={cuil}"},
	{"filings with a common word", filingsAPI + "?q=poda"},
	{"filings with a word: the oldest", filingsAPI + "?q=kermes"},
	{"filings with a number", filingsAPI + "?q={filing}"},
	{"console: filings", "/admin/tramites"},

	{"callbacks", callbacksAPI},
	{"callbacks applied, a deep page", callbacksAPI + "?status=applied&cursor={deep}"},
	{"callbacks dismissed: the oldest", callbacksAPI + "?status=dismissed"},
	{"callbacks invalid: none", callbacksAPI + "?status=invalid"},
	{"console: callbacks", "/admin/callbacks"},

	{"audit, a deep page", auditAPI + "?cursor={deep}"},
	{"audit of a citizen", auditAPI + "?citizen={cuil}&until={today}T00:00:00Z"},
	{"audit of an actor, by name", auditAPI + "?actor=sofia"},
	{"audit of an action: the oldest", auditAPI + "?action=notification.hand_over"},
	{"audit of an actor's action: none", auditAPI + "?actor=sofia&action=citizen.erase"},
	{"console: audit of a month", "/admin/auditoria?since={year}&until={month}"},

	{"desk: a person", "/api/v1/admin/citizens/{cuil}"},
	{"console: a person", "/admin/personas/{uuid}"},
	{"search: a surname", searchAPI + "gonzalez"},
	{"search: a name, none", searchAPI + "zabaleta"},
	{"search: a CUIL", searchAPI + "{cuil}"},
	{"search: a whole number", searchAPI + "{number}"},
	{"search: part of a number", searchAPI + "{serial}"},
	{"search: part of a number, none", searchAPI + "9876543"},

	{"status", "/api/v1/admin/status"},
	{"console: Estado", "/admin"},
	{"metrics", "/metrics"},
}
