package main

import (
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func startDemo(t *testing.T) (demo *process, url string) {
	demo = start(t, []string{"PORTAL_ADDR=127.0.0.1:0", "DATABASE_URL=ignored", "PORTAL_DATA_DIR=ignored", "PORTAL_URL=https://ignored.example"}, "demo")
	return demo, demo.says(`Open (\S+)/demo `)
}

func TestDemoTellsItsStoryAndItsCommandsWorkAsPasted(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		dbtest.Skip(t, "curl is not installed")
	}
	demo, _ := startDemo(t)
	out := demo.stdout.String()
	contains(t, out, "sandbox test", "kept one notice", "fresh link", "her term ends on 20", "signed as PROV-", "on record as its author")

	wants := []string{`"callback_id"`, `"available_at"`, `"attempts"`, `"backlogs"`}
	pasted := regexp.MustCompile(`(?m)^curl .*$`).FindAllString(out, -1)
	if len(pasted) != len(wants) {
		t.Fatalf("%d commands in:\n%s", len(pasted), out)
	}
	for i, command := range pasted {
		answer, err := exec.CommandContext(t.Context(), "sh", "-c", command).Output()
		must(t, err)
		contains(t, string(answer), wants[i])
	}
	demo.stop()
	demo.leftNothing()
}

func TestDemoPageLeadsEverywhere(t *testing.T) {
	t.Parallel()
	demo, url := startDemo(t)
	jar, err := cookiejar.New(nil)
	must(t, err)
	var at string
	browser := &http.Client{Jar: jar, CheckRedirect: func(r *http.Request, _ []*http.Request) error { at = r.URL.String(); return nil }}
	get := func(path string) string { return request(t, browser, "GET", url+path, "", http.StatusOK) }
	post := func(path, form string) string { return request(t, browser, "POST", url+path, form, http.StatusOK) }

	contains(t, get("/notificaciones"), "Probá el portal")
	post("/demo/ingresar", "")
	post(strings.TrimPrefix(at, url), "")
	contains(t, get("/notificaciones"), "Ana Ejemplo", "Pedido de planos actualizados")
	contains(t, post("/demo/notificar", ""), "notificó un documento")
	eventually(t, func() (bool, string) {
		inbox := get("/notificaciones")
		return strings.Contains(inbox, "plan de pagos"), inbox
	})
	post("/demo/fallar", "")
	contains(t, get("/tramites"), "retiro de escombros")

	post("/demo/trabar", "")
	for _, role := range []string{"desk", "legal", "admin", "admin"} {
		post("/demo/equipo/"+role, "")
		contains(t, get("/admin/notificaciones"), "Corralón El Inventado")
	}
	contains(t, get("/admin/tramites"), "carga y descarga")

	contains(t, get("/tramites/iniciar"), "Habilitar un comercio", "Pedir la poda", "Informar el pago")
	post("/demo/ingresar/contador", "")
	post(strings.TrimPrefix(at, url), "")
	contains(t, get("/cuenta/representantes"), "Corralón El Inventado", "Clara Ficticia")
	demo.stop()
}

func TestDemoExitsZeroWhenStoppedInItsStory(t *testing.T) {
	t.Parallel()
	demo := start(t, nil, "demo", "--addr", "127.0.0.1:0")
	demo.says("A real portal")
	demo.stop()
	demo.leftNothing()
}
