package citizen

// FormatCUIL writes a CUIL as people do, and leaves any other country ID alone.
func FormatCUIL(countryID string) string {
	if digits, _ := CUIL(countryID); digits != "" {
		return digits[:2] + "-" + digits[2:10] + "-" + digits[10:]
	}
	return countryID
}
