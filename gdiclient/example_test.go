package gdiclient_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

// Register a citizen and file a document, against the simulator.
func Example() {
	sim := gditest.New(gditest.Config{})
	defer sim.Close()
	gdi := httptest.NewServer(sim)
	defer gdi.Close()

	ctx := context.Background()
	client, err := gdiclient.New(gdi.URL, gditest.DefaultAPIKey)
	if err != nil {
		log.Panic(err)
	}
	citizen, err := client.UpsertCitizen(ctx, gdiclient.CitizenRequest{
		FullName: "Inés Muñoz", CountryID: "27284561231", State: gdiclient.CitizenValidated,
	})
	if err != nil {
		log.Panic(err)
	}

	// The same key and document are one signature, however often they are sent.
	document := gdiclient.DocumentRequest{DocumentTypeAcronym: "PROV", Reference: "Poda", ContentHTML: "<p>Solicito la poda.</p>"}
	for range 2 {
		accepted, err := client.CreateDocument(ctx, citizen.ID, "filing-17-attempt-1", document)
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(accepted.Status, "replayed:", accepted.Replayed)
	}
	// Output:
	// queued replayed: false
	// queued replayed: true
}

// GDI opens a case, and its reply is lost.
func ExampleError() {
	sim := gditest.New(gditest.Config{})
	defer sim.Close()
	gdi := httptest.NewServer(sim)
	defer gdi.Close()
	citizen, err := sim.AddCitizen(gditest.Citizen{})
	if err != nil {
		log.Panic(err)
	}
	if err := sim.Inject(gditest.Fault{Route: "POST /cases", Drop: true}); err != nil {
		log.Panic(err)
	}
	client, err := gdiclient.New(gdi.URL, gditest.DefaultAPIKey)
	if err != nil {
		log.Panic(err)
	}

	_, err = client.CreateCase(context.Background(), citizen.ID, gdiclient.CaseRequest{CaseTemplateID: gditest.CaseTemplateID, Reference: "Poda"})
	if e, ok := errors.AsType[*gdiclient.Error](err); ok {
		switch {
		case e.Unanswered:
			fmt.Println("the case may exist: look for it before opening another")
		case e.Kind == gdiclient.KindRefused:
			fmt.Println("GDI says:", e.Message)
		case e.Kind == gdiclient.KindRateLimited:
			fmt.Println("try again in", e.RetryAfter)
		}
	}
	// Output: the case may exist: look for it before opening another
}

func ExampleLinkLife() {
	fmt.Println(gdiclient.LinkLife("https://storage.example/IF-2026-00000872-MSOL-OBRA.pdf?X-Amz-Expires=60", 180))
	// Output: 1m0s
}
