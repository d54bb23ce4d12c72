package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// NewAdminToken makes a named token with the scope admin.
func (s Site) NewAdminToken(ctx context.Context, name string) (string, error) {
	out, err := s.Command(ctx, "token", "create", name, "--scope", "admin").Output()
	if err != nil {
		return "", fmt.Errorf("token create: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// PutProcedure stores a procedure's JSON, with a token of [Site.NewAdminToken].
func (s *Server) PutProcedure(ctx context.Context, token, slug string, definition []byte) error {
	header := http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	_, err := call[json.RawMessage](ctx, s, http.MethodPut, "/admin/procedures/"+slug, header, bytes.NewReader(definition))
	return err
}

// Form is a citizen filling in a procedure's form in a browser.
type Form struct {
	Citizen, Slug string
	// Answers and PDFs are by the names of the form's inputs.
	Answers map[string]string
	PDFs    map[string][]byte

	cookies, draft, revision string
}

var revisionInput = regexp.MustCompile(`name="_revision" value="(\d+)"`)

// Send takes the form from wherever it has got to as far as its filing, and
// returns that one's ID. After an error, or to press Send again, call it again.
func (f *Form) Send(ctx context.Context, s *Server) (filingID string, err error) {
	if f.cookies == "" {
		if err := f.signIn(ctx, s); err != nil {
			return "", err
		}
	}
	if f.draft == "" {
		if f.draft, err = f.post(ctx, s, "/tramites/iniciar/"+f.Slug, url.Values{}); err != nil {
			return "", err
		}
		f.draft, _, _ = strings.Cut(f.draft, "/paso/")
	}
	for at := f.draft; f.revision == ""; {
		next, body, err := f.visit(ctx, s, http.MethodGet, at, "", nil)
		if match := revisionInput.FindSubmatch(body); match != nil {
			f.revision = string(match[1])
		} else if err == nil && next == "" {
			next, err = f.answer(ctx, s, at)
		}
		if at = next; err != nil {
			return "", err
		}
	}
	filed, err := f.post(ctx, s, f.draft+"/revisar", url.Values{"_revision": {f.revision}})
	return path.Base(filed), err
}

func (f *Form) signIn(ctx context.Context, s *Server) error {
	link, err := call[struct{ URL string }](ctx, s, http.MethodPost, "/citizens/"+f.Citizen+"/sign-in-link", nil, nil)
	if err != nil {
		return err
	}
	to, err := url.Parse(link.URL)
	if err != nil {
		return err
	}
	resp, err := s.Request(ctx, http.MethodPost, to.Path, nil, nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusBadRequest {
		return &StatusError{Request: "sign in", Status: resp.StatusCode}
	}
	for _, c := range resp.Cookies() {
		f.cookies += c.Name + "=" + c.Value + "; "
	}
	return nil
}

// answer sends a step everything; it takes what it asks for.
func (f *Form) answer(ctx context.Context, s *Server, step string) (next string, err error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body) // a buffer takes every write
	for name, text := range f.Answers {
		_ = form.WriteField(name, text)
	}
	for name, pdf := range f.PDFs {
		file, _ := form.CreateFormFile(name, name+".pdf")
		_, _ = file.Write(pdf)
	}
	_ = form.Close()
	return f.submit(ctx, s, step, form.FormDataContentType(), &body)
}

func (f *Form) post(ctx context.Context, s *Server, to string, values url.Values) (next string, err error) {
	return f.submit(ctx, s, to, "application/x-www-form-urlencoded", strings.NewReader(values.Encode()))
}

// submit sends a form, which must lead to another page.
func (f *Form) submit(ctx context.Context, s *Server, to, contentType string, body io.Reader) (next string, err error) {
	if next, _, err = f.visit(ctx, s, http.MethodPost, to, contentType, body); err == nil && next == "" {
		err = fmt.Errorf("POST %s led nowhere", to)
	}
	return next, err
}

// visit returns the path that an answer redirects to, if any, and its body.
func (f *Form) visit(ctx context.Context, s *Server, method, to, contentType string, body io.Reader) (next string, page []byte, err error) {
	resp, err := s.Request(ctx, method, to, http.Header{"Cookie": {f.cookies}, "Content-Type": {contentType}}, body)
	if err != nil {
		return "", nil, err
	}
	defer resp.Body.Close()
	if page, err = io.ReadAll(resp.Body); err != nil {
		return "", nil, err
	} else if resp.StatusCode >= http.StatusBadRequest {
		_, main, _ := bytes.Cut(page, []byte("<main"))
		return "", nil, &StatusError{method + " " + to, resp.StatusCode, string(main)}
	}
	if location, err := resp.Location(); err == nil {
		next = location.Path
	}
	return next, page, nil
}
