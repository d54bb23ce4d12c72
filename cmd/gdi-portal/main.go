// Command gdi-portal runs between GDI, a municipality's document system, and
// its citizens. "gdi-portal demo" shows it with nothing to configure.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills at once

	if len(os.Args) == 1 || os.Args[1] == "help" {
		os.Args = append(append(os.Args[:1], os.Args[min(2, len(os.Args)):]...), "--help")
	}
	command := kong.Parse(&commands{},
		kong.Name("gdi-portal"),
		kong.Description("Notices, PDFs and filings of a municipality's citizens, through GDI."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.PostBuild(addSettingFlags),
		simDefaults(),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	if err := command.Run(settings(command)); err != nil {
		fmt.Fprintln(os.Stderr, "gdi-portal:", err)
		os.Exit(1)
	}
}
