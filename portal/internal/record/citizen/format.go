package citizen

import "slices"

// FormatCUIL writes a CUIL as people do, and leaves any other country ID alone.
func FormatCUIL(countryID string) string {
	if digits, _ := CUIL(countryID); digits != "" {
		return digits[:2] + "-" + digits[2:10] + "-" + digits[10:]
	}
	return countryID
}

// Label is what people call a country ID: "CUIL" for a person's, "CUIT" for a
// company's, and "Documento" for any other.
func Label(countryID string) string {
	if digits, _ := CUIL(countryID); digits != "" {
		switch prefix := digits[:2]; {
		case slices.Contains(personPrefixes, prefix):
			return "CUIL"
		case slices.Contains(companyPrefixes, prefix):
			return "CUIT"
		}
	}
	return otherDocument
}

const otherDocument = "Documento"

// The first two digits of a CUIL and of a CUIT.
var (
	personPrefixes  = []string{"20", "23", "24", "25", "26", "27"}
	companyPrefixes = []string{"30", "33", "34"}
)

// Labelled writes a country ID after its label, as in "CUIT 30-71234567-1". It is
// empty if the country ID is.
func Labelled(countryID string) string {
	if countryID == "" {
		return ""
	}
	return Label(countryID) + " " + FormatCUIL(countryID)
}
