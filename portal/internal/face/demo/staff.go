package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
)

const (
	staffPassword = "una clave solo para la muestra"
	codeLife      = 30 * time.Second
)

// member is one of the sample staff.
type member struct{ Role, Name, Job, Text string }

var staff = []member{
	{"desk", "Diego Muestra", "mesa de entradas", "Buscá a una persona, imprimí su notificación y registrá que se la entregaste."},
	{"legal", "Elena Supuesta", "oficina legal", "Revisá la regla y el calendario, descargá las pruebas de una notificación, y mirá los informes y la auditoría."},
	{"admin", "Fabián Imaginario", "administración", "Armá un formulario, mirá el estado del portal y resolvé los trámites trabados."},
}

func (m member) email() string { return m.Role + "@municipio.example" }

// account is what a member would keep in a password manager.
type account struct {
	// invitation is the path of the page that enrols them, until they have.
	invitation string
	key        string
	// lastCode is the time of the last code used. Each is good once.
	lastCode time.Time
}

var keyInPage = regexp.MustCompile(`secret=(\w+)`)

func (d *Demo) inviteStaff(ctx context.Context) error {
	accounts := map[string]*account{}
	for _, m := range staff {
		var invited struct {
			URL string `json:"invitation_url"`
		}
		body := fmt.Sprintf(`{"email":%q,"name":%q,"roles":[%q]}`, m.email(), m.Name, m.Role)
		if err := d.call(ctx, http.MethodPost, "/admin/staff", body, &invited); err != nil {
			return err
		}
		_, page, err := send(ctx, http.MethodGet, invited.URL, "")
		if err != nil {
			return err
		}
		key := keyInPage.FindSubmatch(page)
		if key == nil {
			return errors.New("an invitation's page shows no key")
		}
		accounts[m.Role] = &account{invitation: strings.TrimPrefix(invited.URL, d.PortalURL), key: string(key[1])}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.accounts = accounts
	return nil
}

// signInStaff fills in the console's own form, as a password manager would, and
// hands the request to the portal. The first time, that form is the invitation's.
func (d *Demo) signInStaff(v *view.Visit, m member, portal http.Handler) error {
	path, code, err := d.nextCode(m)
	if err != nil {
		return err
	}
	form := url.Values{"email": {m.email()}, "password": {staffPassword}, "code": {code}}.Encode()
	// A new context, since the portal's router would take up the demo's.
	r := v.R.Clone(context.Background())
	r.URL, r.Body, r.ContentLength = &url.URL{Path: path}, io.NopCloser(strings.NewReader(form)), int64(len(form))
	portal.ServeHTTP(v.W, r)
	return nil
}

func (d *Demo) nextCode(m member) (path, code string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	a := d.accounts[m.Role]
	if a == nil {
		return "", "", fault.Unavailable("the demo is still starting", time.Second)
	}
	// The portal also takes the code after the present one.
	at := time.Now().Truncate(codeLife)
	if !at.After(a.lastCode) {
		at = at.Add(codeLife)
	}
	path = cmp.Or(a.invitation, "/admin/ingresar")
	a.invitation, a.lastCode = "", at
	code, err = totp.GenerateCode(a.key, at)
	return path, code, err
}
