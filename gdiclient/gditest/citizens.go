package gditest

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
)

// Estado is what GDI lets a citizen do.
type Estado string

// The states of a citizen.
const (
	Pendiente Estado = "pendiente" // may read
	Validado  Estado = "validado"  // may also file
	Bloqueado Estado = "bloqueado" // may do nothing
)

func (e Estado) valid() bool { return e == Pendiente || e == Validado || e == Bloqueado }

// Citizen is a person whom GDI knows.
type Citizen struct {
	ID        string `json:"id"`         // GDI's UUID
	CountryID string `json:"country_id"` // an unchecked key; in Argentina, the CUIL
	FullName  string `json:"full_name"`
	Estado    Estado `json:"estado"`
}

type citizen struct {
	Citizen
	createdAt, updatedAt time.Time
	cases                []*caseFile // ever shared with them, oldest first
}

// AddCitizen adds a citizen without spending the rate limit, and returns them
// in full. Empty fields are made up: a valid CUIL, a name, and [Validado]. If
// c's ID or CountryID is known, that citizen takes the FullName and Estado
// given instead. The error says what is wrong with c.
func (s *Simulator) AddCitizen(c Citizen) (Citizen, error) {
	s.lock()
	defer s.mu.Unlock()
	known, err := s.match(c)
	if err != nil {
		return Citizen{}, err
	}
	if known == nil {
		return s.newCitizen(c).Citizen, nil
	}
	s.updateCitizen(known, c.FullName, c.Estado)
	return known.Citizen, nil
}

// match checks a citizen given to a control, and finds them unless they are new.
func (s *Simulator) match(c Citizen) (*citizen, error) {
	if c.Estado != "" && !c.Estado.valid() {
		return nil, fmt.Errorf("estado %q is not pendiente, validado or bloqueado", c.Estado)
	}
	if err := checkID("citizen", c.ID); err != nil {
		return nil, err
	}
	byID, byCountry := s.citizens[strings.ToLower(c.ID)], s.byCountry[c.CountryID]
	if c.ID != "" && c.CountryID != "" && byID != byCountry {
		return nil, fmt.Errorf("citizen id %s and the country_id given are not the same person's", c.ID)
	}
	return cmp.Or(byID, byCountry), nil
}

// checkID accepts an ID given to a control if it is a UUID or left out.
func checkID(of, id string) error {
	if id != "" && !isUUID(id) {
		return fmt.Errorf("%s id %q is not a UUID", of, id)
	}
	return nil
}

// idOrNew returns id as the simulator stores it, or a new one if it is empty.
func idOrNew(id string) string {
	if id == "" {
		return uuid.NewString()
	}
	return strings.ToLower(id)
}

var sampleNames = []string{"Inés Muñoz", "Ramón Agüero", "Lucía Ibáñez", "Joaquín Peña", "María Sánchez"}

func (s *Simulator) newCitizen(c Citizen) *citizen {
	n := len(s.history.citizens)
	for dni := 30_000_001 + n; c.CountryID == ""; dni++ {
		if cuil := cuilFor(dni); s.byCountry[cuil] == nil {
			c.CountryID = cuil
		}
	}
	c.ID = idOrNew(c.ID)
	c.FullName = cmp.Or(c.FullName, sampleNames[n%len(sampleNames)])
	c.Estado = cmp.Or(c.Estado, Validado)
	now := s.shownTime()
	added := &citizen{Citizen: c, createdAt: now, updatedAt: now}
	s.citizens[c.ID], s.byCountry[c.CountryID] = added, added
	s.history.citizens = append(s.history.citizens, added)
	return added
}

func (s *Simulator) updateCitizen(c *citizen, fullName string, estado Estado) {
	c.FullName, c.Estado, c.updatedAt = cmp.Or(fullName, c.FullName), cmp.Or(estado, c.Estado), s.shownTime()
}

// cuilFor returns a CUIL with a right check digit for an eight-digit DNI.
func cuilFor(dni int) string {
	digits, sum := "27"+strconv.Itoa(dni), 0
	for i, weight := range []int{5, 4, 3, 2, 7, 6, 5, 4, 3, 2} {
		sum += weight * int(digits[i]-'0')
	}
	return digits + strconv.Itoa(min((11-sum%11)%11, 9))
}

// findCitizen takes a UUID or a country_id, and returns nil for a stranger.
func (s *Simulator) findCitizen(ref string) *citizen {
	if isUUID(ref) {
		return s.citizens[strings.ToLower(ref)]
	}
	return s.byCountry[ref]
}

var elevenDigits = regexp.MustCompile(`^[0-9]{11}$`)

func citizenNotFound() reply { return refuse(http.StatusNotFound, "Ciudadano no encontrado") }

// identify sets c.citizen from X-Citizen-ID. The zero reply lets c through.
func (s *Simulator) identify(c *call, need access) reply {
	ref := c.Header.Get("X-Citizen-ID")
	if !isUUID(ref) && !elevenDigits.MatchString(ref) {
		return refuse(http.StatusUnauthorized, "X-Citizen-ID requerido: debe ser un UUID o un CUIL de 11 dígitos")
	}
	switch c.citizen = s.findCitizen(ref); {
	case c.citizen == nil:
		return citizenNotFound()
	case c.citizen.Estado == Bloqueado:
		return refuse(http.StatusForbidden, "Ciudadano bloqueado")
	case need == writer && c.citizen.Estado != Validado:
		return refuse(http.StatusForbidden, "El ciudadano debe estar 'validado' para esta operacion (estado actual: pendiente)")
	}
	return reply{}
}

type citizenReply struct {
	Citizen
	CreatedVia string `json:"created_via"`
	CreatedAt  string `json:"created_at,omitempty"`
	UpdatedAt  string `json:"updated_at,omitempty"`
}

// escaped returns c as GDI writes it.
func (c Citizen) escaped() Citizen {
	c.FullName = escape(c.FullName)
	return c
}

func (c *citizen) reply() reply {
	return answer(http.StatusOK, citizenReply{c.escaped(), "api", offset(c.createdAt), offset(c.updatedAt)})
}

func parseEstado(v any) (Estado, complaint) {
	if text, _ := v.(string); Estado(text).valid() {
		return Estado(text), ""
	}
	return "", "'estado' debe ser uno de: pendiente, validado, bloqueado"
}

func (s *Simulator) postCitizen(c *call) reply {
	body, badBody := parseObject(c.body)
	fullName, badName := body.text("full_name")
	countryID, badCountryID := body.text("country_id")
	estado, badEstado := Pendiente, complaint("")
	if body["estado"] != nil {
		estado, badEstado = parseEstado(body["estado"])
	}
	if bad := cmp.Or(badBody, badName, badCountryID, badEstado); bad != "" {
		return bad.reply()
	}

	s.lock()
	defer s.mu.Unlock()
	who := s.byCountry[countryID]
	if who == nil {
		who = s.newCitizen(Citizen{CountryID: countryID})
	}
	s.updateCitizen(who, fullName, estado)
	return answer(http.StatusOK, citizenReply{Citizen: who.escaped(), CreatedVia: "api"})
}

func (s *Simulator) getCitizen(c *call) reply {
	s.lock()
	defer s.mu.Unlock()
	who := s.findCitizen(c.PathValue("id"))
	if who == nil {
		return citizenNotFound()
	}
	return who.reply()
}

func (s *Simulator) patchCitizen(c *call) reply {
	body, badBody := parseObject(c.body)
	estado, badEstado := parseEstado(body["estado"])
	if bad := cmp.Or(badBody, badEstado); bad != "" {
		return bad.reply()
	}
	if len(body) > 1 {
		return complain("Solo se puede modificar 'estado'").reply()
	}

	s.lock()
	defer s.mu.Unlock()
	who := s.findCitizen(c.PathValue("id"))
	if who == nil {
		return citizenNotFound()
	}
	s.updateCitizen(who, "", estado)
	return who.reply()
}
