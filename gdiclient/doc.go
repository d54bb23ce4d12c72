// Package gdiclient calls the TAD API of GDI (Gestión Documental Inteligente):
// citizens, catalogues, documents, cases and the sandbox callback.
//
// # Errors
//
// Every failed call returns an [*Error]. Its [Kind] says what to do, and its
// Unanswered field whether the call may have taken effect all the same. Errors
// hold no API key, URL or citizen's identifier, so they can be logged.
//
// # Retries
//
// A call is tried again, with the same bytes and idempotency key, only where a
// repeat can do no harm:
//
//	reads, UpsertCitizen, SetCitizenState   repeated
//	CreateDocument, CreateDocumentRaw       repeated, under the caller's key
//	CreateCase, Propose, TestWebhook        never repeated
//
// A repeat follows no reply, a passing fault, a storage outage, a key that is
// still in use, or a 429 that says how long to wait. No wait is over 5 s or
// outlasts the context: a longer one is returned in [Error.RetryAfter].
// Redirects are never followed, so the API key goes to one host only.
//
// GDI allows a whole municipality about 60 requests a minute. The client does
// not pace itself; a limiter belongs in [WithTransport], where it sees each try.
//
// # Servers
//
// GDI 3.12.0 or later is needed: older servers ignore idempotency keys, and a
// repeat would sign twice. The package follows GDI's documentation and source,
// and has not been tried against a live GDI. Package gditest simulates one.
package gdiclient
