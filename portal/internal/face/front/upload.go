package front

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

const (
	// uploadTime lets 36 MB arrive over a slow line, and wait its turn.
	uploadTime = 10 * time.Minute
	// stallTime is how long a body may go without a byte.
	stallTime = time.Minute
)

type upload struct {
	body     io.Reader
	conn     *http.ResponseController
	deadline time.Time
}

// Upload returns a request's body, which may then be slow but may not stall. A
// failure to read it is a fault of the caller's. It moves the connection's
// deadlines, which fails only on a server that has none.
func Upload(w http.ResponseWriter, r *http.Request) io.Reader {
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
