package gdiclient

import (
	"net/http"
	"strings"
)

// Kind classifies an [Error] by what the caller can do about it. The list is open.
type Kind string

// The kinds of [Error].
const (
	// KindInvalid is an argument that cannot be sent. Nothing was.
	KindInvalid Kind = "invalid_argument"
	// KindRefused is a 400, 413 or 422: the content is refused, and Message says why. Final.
	KindRefused Kind = "refused"
	// KindStorageOutage is the one 400 that passes: GDI could not store the PDF.
	KindStorageOutage Kind = "storage_outage"
	// KindUnauthorized is a 401: a bad API key, but also a passing database fault at GDI.
	KindUnauthorized Kind = "unauthorized"
	// KindForbidden is a 403: the citizen is blocked or, on a write, not validated.
	KindForbidden Kind = "forbidden"
	// KindNotFound is a 404: missing or not this citizen's; GDI does not say which.
	KindNotFound Kind = "not_found"
	// KindInProgress is a 409: a request with the same idempotency key is still running. Repeat soon.
	KindInProgress Kind = "in_progress"
	// KindKeyReused is a 409: the idempotency key was used with other bytes.
	KindKeyReused Kind = "key_reused"
	// KindCaseCreating is a 409: the case is still being created. Repeat soon.
	KindCaseCreating Kind = "case_creating"
	// KindAlreadyProposed is a 409: the document was proposed to that case before.
	KindAlreadyProposed Kind = "already_proposed"
	// KindNotSigned is a 409: the document must be signed before it is proposed.
	KindNotSigned Kind = "not_signed"
	// KindConflict is any other 409.
	KindConflict Kind = "conflict"
	// KindRateLimited is a 429. Wait for RetryAfter, or a minute if that is 0.
	KindRateLimited Kind = "rate_limited"
	// KindFault is a passing fault: a 5xx, a 408, or a reply that could not be read.
	KindFault Kind = "fault"
	// KindUnavailable is a 503 in which GDI says anything but that it is busy,
	// such as that migrations are pending. It lasts until GDI's team acts.
	KindUnavailable Kind = "unavailable"
	// KindNoReply is a failure to connect, a timeout or a lost connection.
	KindNoReply Kind = "no_reply"
	// KindUnexpected is a status that GDI does not use, such as a redirect.
	// The base URL is probably wrong.
	KindUnexpected Kind = "unexpected_status"
)

// GDI writes the same text with and without accents.
var unaccent = strings.NewReplacer("á", "a", "é", "e", "í", "i", "ó", "o", "ú", "u", "\u0301", "")

// classify is the one place where GDI's texts are matched. The message is empty
// if the reply was not GDI's.
func classify(status int, message string) Kind {
	message = unaccent.Replace(strings.ToLower(message))
	says := func(fragment string) bool { return strings.Contains(message, fragment) }
	switch status {
	case http.StatusBadRequest:
		if says("subir el pdf a almacenamiento") {
			return KindStorageOutage
		}
		return KindRefused
	case http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return KindRefused
	case http.StatusUnauthorized:
		return KindUnauthorized
	case http.StatusForbidden:
		return KindForbidden
	case http.StatusNotFound:
		return KindNotFound
	case http.StatusRequestTimeout:
		return KindFault
	case http.StatusTooManyRequests:
		return KindRateLimited
	case http.StatusConflict:
		switch {
		case says("solicitud en curso"):
			return KindInProgress
		case says("otro contenido"):
			return KindKeyReused
		case says("se esta creando"):
			return KindCaseCreating
		case says("ya fue propuesto"):
			return KindAlreadyProposed
		case says("debe estar firmado"):
			return KindNotSigned
		}
		return KindConflict
	case http.StatusServiceUnavailable:
		if message != "" && !says("servidor ocupado") {
			return KindUnavailable
		}
	}
	if status >= 500 {
		return KindFault
	}
	return KindUnexpected
}
