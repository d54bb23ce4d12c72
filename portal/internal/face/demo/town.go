package demo

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

// The sample people. Their DNIs are too low to be anybody's.
var (
	neighbour  = gditest.Citizen{CountryID: "27000000014", FullName: "Ana Ejemplo"}
	accountant = gditest.Citizen{CountryID: "20000000028", FullName: "Bruno Modelo"}
	company    = gditest.Citizen{CountryID: "30000000031", FullName: "Corralón El Inventado SRL"}
	shopkeeper = gditest.Citizen{CountryID: "27000000049", FullName: "Clara Ficticia"}
)

// pathOf is a citizen's in the API.
func pathOf(c gditest.Citizen) string { return "/citizens/" + c.CountryID }

//go:embed procedures
var procedures embed.FS

// setUp does what a town's staff do in their first week.
func (d *Demo) setUp(ctx context.Context) error {
	rule := fmt.Sprintf(`{"rule":"opened,business-days:3","source":"Ordenanza de muestra 1/%d, art. 5","from":"%[1]d-01-01","terms":{"RESO":10}}`, time.Now().Year()-1)
	if err := d.do(ctx, http.MethodPost, "/admin/notice-rules", rule); err != nil {
		return err
	}
	for year := range 2 {
		if err := d.do(ctx, http.MethodPost, fmt.Sprintf("/admin/calendar/%d/confirm", time.Now().Year()+year), ""); err != nil {
			return err
		}
	}
	if err := d.publishProcedures(ctx); err != nil {
		return err
	}
	return d.inviteStaff(ctx)
}

func (d *Demo) publishProcedures(ctx context.Context) error {
	return fs.WalkDir(procedures, "procedures", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		definition, err := procedures.ReadFile(name)
		if err != nil {
			return err
		}
		return d.do(ctx, http.MethodPut, "/admin/procedures/"+strings.TrimSuffix(path.Base(name), ".json"), string(definition))
	})
}

// addClients gives the accountant two clients with a notice each, and returns the company's.
func (d *Demo) addClients(ctx context.Context) (listedNotice, error) {
	if _, err := d.GDI.AddCitizen(accountant); err != nil {
		return listedNotice{}, err
	}
	if err := d.do(ctx, http.MethodPut, pathOf(accountant), fmt.Sprintf(`{"full_name":%q,"estado":"validado"}`, accountant.FullName)); err != nil {
		return listedNotice{}, err
	}
	var notices []listedNotice
	for _, client := range []struct {
		gditest.Citizen
		sample
		powers string
	}{
		{shopkeeper, sample{"Habilitación comercial: Librería La Prueba", "Aviso de vencimiento de la habilitación"}, `"acknowledge"`},
		{company, sample{"Tasa de seguridad e higiene", "Intimación a presentar la declaración jurada"}, `"acknowledge","file"`},
	} {
		_, err := d.notify(client.Citizen, client.sample)
		if err == nil {
			notices, err = d.notices(ctx, client.Citizen, 1)
		}
		if err != nil {
			return listedNotice{}, err
		}
		mandate := fmt.Sprintf(`{"representative":%q,"scopes":[%s],"basis":"Poder de muestra"}`, accountant.CountryID, client.powers)
		if err := d.do(ctx, http.MethodPost, pathOf(client.Citizen)+"/mandates", mandate); err != nil {
			return listedNotice{}, err
		}
	}
	return notices[0], nil
}
