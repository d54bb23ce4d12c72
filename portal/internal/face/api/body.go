package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/loosejson"
)

const (
	// maxBody bounds every body but a filing's.
	maxBody = 1 << 20
	// uploadTime lets 36 MB arrive over a slow line, and wait its turn.
	uploadTime = 10 * time.Minute
	// stallTime is how long a body may go without a byte.
	stallTime = time.Minute
)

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
		body, err := io.ReadAll(io.LimitReader(newUpload(w, r), maxBody+1))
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

// upload is a request's body, which may be slow but may not stall. A failure to
// read it is a fault of the caller's.
type upload struct {
	body     io.Reader
	conn     *http.ResponseController
	deadline time.Time
}

// newUpload moves the connection's deadlines. That fails only on a server that has none.
func newUpload(w http.ResponseWriter, r *http.Request) upload {
	u := upload{r.Body, http.NewResponseController(w), time.Now().Add(uploadTime)}
	_ = u.conn.SetWriteDeadline(u.deadline.Add(stallTime))
	return u
}

func (u upload) Read(p []byte) (int, error) {
	_ = u.conn.SetReadDeadline(time.Now().Add(min(stallTime, time.Until(u.deadline))))
	n, err := u.body.Read(p)
	switch {
	case err == io.EOF:
		// The server goes on reading to notice a hang-up, and would take a timeout for one.
		_ = u.conn.SetReadDeadline(u.deadline)
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = &fault.Error{Status: http.StatusRequestTimeout, Message: "the body stalled for a minute, or took over ten"}
	case err != nil:
		err = &fault.Error{Status: http.StatusBadRequest, Message: "the body did not arrive whole"}
	}
	return n, err
}
