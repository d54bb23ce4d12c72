package privacy

import (
	_ "embed" // for the text of LEAME.txt
	"io"
	"text/template"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

//go:embed leame.txt
var readmeText string

var readme = template.Must(template.New("LEAME").Parse(readmeText))

// listing is what LEAME.txt says of one table. With no rows it has no File.
type listing struct {
	Title, File, Folder string
	Count               int
}

func writeReadme(w io.Writer, municipality string, c citizen.Citizen, at time.Time, listed []listing) error {
	return readme.Execute(w, struct {
		Municipality, Name, CountryID, When string
		Listed                              []listing
	}{municipality, c.FullName, citizen.Labelled(c.CountryID), at.Format("02/01/2006 a las 15:04"), listed})
}
