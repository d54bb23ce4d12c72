package view

import "net/http"

// Continue answers a request that signed someone in, with a page that goes on to
// path by itself.
//
// A redirect will not do. Chromium keeps pages for its Back button, no-store or
// not, until their cookies change; but a cookie that was set by a redirect on the
// way to a page cancels out the next change, so Back would show it after Salir.
func (v *Visit) Continue(path string) error {
	v.GoOnTo(v.pages.site.Href(path))
	return v.Say(http.StatusOK, Message{
		Title: "Ya ingresaste", Text: "Si la página no avanza sola, tocá Continuar.",
		Action: Link{Path: path, Text: "Continuar"},
	})
}

// GoOnTo has the page that is about to be shown give way at once to a URL. Unlike
// the redirect that answers a form, it may lead to another site.
func (v *Visit) GoOnTo(url string) { v.W.Header().Set("Refresh", "0; url="+url) }
