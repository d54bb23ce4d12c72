package api

import (
	"bytes"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/loosejson"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
)

// maxBody bounds every body but a filing's.
const maxBody = 1 << 20

// jsonFormat has huma read bodies with loosejson. checkBody has by then refused
// those with bad fields.
var jsonFormat = huma.Format{
	Marshal: huma.DefaultJSONFormat.Marshal,
	Unmarshal: func(data []byte, v any) error {
		_, err := loosejson.Decode(data, v)
		return err
	},
}

// checkBody refuses a body that does not decode into bodyType. It takes the place
// of huma's validation, which refuses what PHP and .NET write and answers with a
// line for each of any number of bad items. What a field must hold, and whether it
// may be left out, is for the package behind the route to say.
func (s *Server) checkBody(bodyType reflect.Type) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humachi.Unwrap(ctx)
		body, err := io.ReadAll(io.LimitReader(front.Upload(w, r), maxBody+1))
		var bad []fault.Field
		if len(body) > maxBody {
			err = &fault.Error{Status: http.StatusRequestEntityTooLarge, Message: "this route's body may be 1 MiB at most"}
		} else if err == nil && len(body) > 0 {
			bad, err = loosejson.Decode(body, reflect.New(bodyType).Interface())
		}
		if bad != nil {
			err = invalidBody(bad, nil)
		}
		if err != nil {
			s.writeProblem(w, r, err)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		next(ctx)
	}
}

// invalidBody refuses a body for the fields that could not be decoded, and for
// those that are invalid besides. What lies within an undecoded field only seems
// to be missing, and is left out.
func invalidBody(undecoded, invalid []fault.Field) error {
	fields := slices.Concat(undecoded, slices.DeleteFunc(invalid, func(f fault.Field) bool {
		return slices.ContainsFunc(undecoded, func(u fault.Field) bool { return strings.HasPrefix(f.Name+".", u.Name+".") })
	}))
	for i := range fields {
		fields[i].Name = strings.TrimSuffix("body."+fields[i].Name, ".")
	}
	return fault.Invalid(fields...)
}
