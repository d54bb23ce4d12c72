package webhook_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/webhook"
)

// deliver plays the sender: it signs a body, posts it and prints the answer.
func deliver(h http.Handler, scheme webhook.Scheme, secret, body string) {
	r := httptest.NewRequestWithContext(context.Background(), http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set(scheme.Header(), scheme.Sign(time.Now(), []byte(body), secret))
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	fmt.Println(w.Code)
}

func ExampleGDIHandler() {
	path, err := webhook.CallbackPath("https://portal.muni.example/avisos-gdi?m=1")
	if err != nil {
		log.Fatal(err)
	}
	handler := webhook.GDIHandler{
		Verifier: webhook.Verifier{Scheme: webhook.GDI(path), Secrets: []string{"the secret"}},
		OnNotified: func(_ context.Context, n *webhook.Notified) error {
			for _, document := range n.Documents {
				// Store it under a unique key of these three IDs: it may come again.
				fmt.Println("notice:", n.Citizen.ID, n.Case.ID, document.ID)
			}
			return nil
		},
	}

	deliver(handler, webhook.GDI("/avisos-gdi"), "the secret",
		`{"event": "documents.notified", "citizen": {"id": "6f1d"}, "case": {"id": "b3a9"}, "documents": [{"id": "0c7e"}]}`)
	// Output:
	// notice: 6f1d b3a9 0c7e
	// 204
}

// A municipality's own system receives the portal's events.
func Example_portalReceiver() {
	verifier := webhook.Verifier{Scheme: webhook.Portal(), Secrets: []string{"whsec_example"}}
	receiver := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := verifier.VerifyRequest(r)
		if err != nil {
			http.Error(w, "bad signature", http.StatusUnauthorized)
			return
		}
		event, err := webhook.ParsePortal(body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if event.Type == webhook.PortalFilingSigned {
			fmt.Println(event.Evidence.Seq, event.Data.OfficialNumber) // store it, once for each event.ID
		}
	})

	const body = `{"id": "019a", "type": "filing.signed", "data": {"official_number": "PROV-2026-00000873-MSOL-TAD"}, "evidence": {"seq": 42}}`
	deliver(receiver, webhook.Portal(), "whsec_example", body)
	deliver(receiver, webhook.Portal(), "a guess", body)
	// Output:
	// 42 PROV-2026-00000873-MSOL-TAD
	// 200
	// 401
}

func ExampleVerifier_Verify() {
	body := []byte(`{"type": "webhook.test"}`)
	verifier := webhook.Verifier{Scheme: webhook.Notificado(), Secrets: []string{"whsec_new", "whsec_old"}}

	header := webhook.Notificado().Sign(time.Now(), body, "whsec_old")
	fmt.Println(verifier.Verify(header, body))

	header = webhook.Notificado().Sign(time.Now().Add(-time.Hour), body, "whsec_old")
	if errors.Is(verifier.Verify(header, body), webhook.ErrTooOld) {
		fmt.Println("right secret, wrong clock")
	}
	// Output:
	// <nil>
	// right secret, wrong clock
}

func ExampleParseGDI() {
	event, err := webhook.ParseGDI([]byte(`{"event": "documents.signature_failed", "document_id": "7e6d", "failure_reason": "unknown"}`))
	if err != nil {
		log.Fatal(err)
	}
	switch event := event.(type) {
	case *webhook.Signed:
		fmt.Println("signed as", event.OfficialNumber)
	case *webhook.SignatureFailed:
		fmt.Println("file", event.DocumentID, "again, with a new key")
	}
	// Output: file 7e6d again, with a new key
}
