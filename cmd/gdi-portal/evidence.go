package main

import (
	"errors"
	"os"

	"github.com/gdi-portal/gdi-portal/portal"
)

type evidenceCommands struct {
	Verify verifyEvidenceCommand `cmd:"" help:"Check an evidence package. It needs no settings and no network."`
}

type verifyEvidenceCommand struct {
	File  string  `arg:"" help:"The package's ZIP."`
	Cert  *string `placeholder:"PEM" help:"The certificates that you trust. Every signer must be among them."`
	TSACA *string `name:"tsa-ca" placeholder:"PEM" help:"The roots of the timestamping authorities that you trust. Every seal must have a stamp from one."`
}

func (c verifyEvidenceCommand) Run() error {
	var files [2]string
	for i, flag := range []*string{c.Cert, c.TSACA} {
		if flag == nil {
			continue
		}
		// A script that lost its certificate must not be told that the package passes.
		if files[i] = *flag; *flag == "" {
			return errors.New("--cert or --tsa-ca is empty; each takes the path of a PEM file")
		}
	}
	return portal.VerifyEvidence(c.File, files[0], files[1], os.Stdout)
}
