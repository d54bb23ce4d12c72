package gditest_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

// A failed signature spends its key: only a new key gets the document signed.
func Example() {
	ctx := context.Background()
	portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNoContent) // the portal under test goes here
	}))
	defer portal.Close()

	sim := gditest.New(gditest.Config{
		CallbackURL: portal.URL + "/webhooks/gdi",
		Now:         func() time.Time { return time.Date(2026, 11, 3, 14, 0, 0, 0, time.UTC) },
	})
	gdi := httptest.NewServer(sim)
	defer gdi.Close()
	defer sim.Close()

	client, err := gdiclient.New(gdi.URL, gditest.DefaultAPIKey)
	if err != nil {
		panic(err)
	}
	citizen, err := sim.AddCitizen(gditest.Citizen{})
	if err != nil {
		panic(err)
	}

	sim.FailNextSignatures(1, "unknown")
	request := gdiclient.DocumentRequest{DocumentTypeAcronym: gditest.PlainType, Reference: "Poda de un árbol"}
	for _, key := range []string{"attempt-1", "attempt-1", "attempt-2"} {
		if _, err := client.CreateDocument(ctx, citizen.ID, key, request); err != nil {
			panic(err)
		}
	}
	if _, err := sim.Flush(ctx); err != nil {
		panic(err)
	}

	state := sim.State()
	for _, d := range state.Documents {
		fmt.Printf("%s %s %q\n", d.IdempotencyKey, d.Status, d.OfficialNumber)
	}
	for _, cb := range state.Callbacks {
		fmt.Println(cb.Event, "delivered:", cb.Delivered)
	}
	// Output:
	// attempt-1 failed ""
	// attempt-2 signed "PROV-2026-00000001-MSOL-TAD"
	// documents.signature_failed delivered: true
	// documents.signed delivered: true
}
