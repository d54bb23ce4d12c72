package migrations

// Latest returns the schema that [Up] brings a database to.
func Latest() (int, error) {
	scripts, err := readScripts(files, false)
	if err != nil {
		return 0, err
	}
	return int(scripts[len(scripts)-1].version), nil
}
