package view

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/once"
)

// onceField is the random field that the layout's "once" template adds to a form.
const onceField = "once"

// Once runs h, the handler of a form, one time however often the form is sent,
// and gives every send the same answer. That holds for the forms that include
// the "once" template; others are handled each time. sender is the session.
//
// An answer of 400 or more counts as nothing done, so the form may be sent again.
func (v *Visit) Once(forms *once.Forms, sender string, h func(*Visit) error) error {
	if v.R.PostFormValue(onceField) == "" {
		return h(v)
	}
	form := once.Form{Content: v.R.URL.RequestURI() + "\n" + v.R.PostForm.Encode(), Sender: sender}
	encoded, err := forms.Do(v.R.Context(), form, func(ctx context.Context) ([]byte, bool) {
		answer := &recording{Headers: http.Header{}, Status: http.StatusOK}
		first := &Visit{W: answer, R: v.R.WithContext(ctx), Frame: v.Frame, Actor: v.Actor, pages: v.pages}
		if err := h(first); err != nil {
			first.fail(err)
		}
		encoded, _ := json.Marshal(answer) // it holds nothing that JSON cannot
		return encoded, answer.Status < http.StatusBadRequest
	})
	switch {
	case errors.Is(err, once.ErrDone):
		return v.Say(http.StatusConflict, Message{
			Title: "Esto ya se hizo", Action: v.section(),
			Text: "El formulario ya se había enviado, y no se repitió. Si te mostró un secreto y no lo guardaste, generá otro: no se vuelve a mostrar.",
		})
	case errors.Is(err, once.ErrInterrupted):
		return v.Say(http.StatusConflict, Message{
			Title: "No sabemos si esto se hizo", Action: v.section(),
			Text: "El formulario ya se había enviado, pero el portal se interrumpió antes de responder. Mirá cómo quedó antes de repetirlo.",
		})
	case encoded == nil:
		return err
	case err != nil:
		v.pages.site.log.WarnContext(v.R.Context(), "could not record the answer to a form", "error", err)
	}
	var answer recording
	if err := json.Unmarshal(encoded, &answer); err != nil {
		return err
	}
	maps.Copy(v.W.Header(), answer.Headers)
	v.W.WriteHeader(answer.Status)
	_, _ = v.W.Write(answer.Body) // fails only if the browser has left
	return nil
}

// recording is a ResponseWriter that keeps the answer.
type recording struct {
	Headers http.Header
	Status  int
	Body    []byte
}

func (r *recording) Header() http.Header    { return r.Headers }
func (r *recording) WriteHeader(status int) { r.Status = status }

func (r *recording) Write(p []byte) (int, error) {
	r.Body = append(r.Body, p...)
	return len(p), nil
}
