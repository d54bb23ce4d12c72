package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

// chromium is a real browser, worked from the keyboard alone.
type chromium struct {
	t   *testing.T
	ctx context.Context
	axe string
}

func newChromium(t *testing.T, flags ...chromedp.ExecAllocatorOption) *chromium {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		dbtest.Skip(t, "there is no chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopWaiting := context.WithTimeout(context.WithoutCancel(t.Context()), 4*time.Minute)
	ctx, stopProgram := chromedp.NewExecAllocator(ctx, append(options, flags...)...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopProgram(); stopWaiting() })
	b := &chromium{t: t, ctx: ctx}
	if path := os.Getenv("TEST_AXE_JS"); path != "" {
		script, err := os.ReadFile(path)
		must(t, err)
		b.axe = string(script)
	} else {
		t.Run("axe", func(t *testing.T) { dbtest.Skip(t, "TEST_AXE_JS is not the path of axe-core's axe.min.js") })
	}
	return b
}

func evaluate[T any](b *chromium, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

// load runs a step that leads to another page, and returns its media type.
func (b *chromium) load(step chromedp.Action[chromedp.Void]) string {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, step)
	must(b.t, err)
	if refresh, _ := response.Headers["Refresh"].(string); strings.HasPrefix(refresh, "0;") {
		return b.arriveFrom(response.URL)
	}
	return response.MimeType
}

// arriveFrom waits for a page at another URL, and returns its media type.
func (b *chromium) arriveFrom(url string) string {
	b.t.Helper()
	script := fmt.Sprintf(`location.href != %q && document.readyState == "complete" ? document.contentType : ""`, url)
	for {
		// It fails while one page gives way to the next.
		if mediaType, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script)); err == nil && mediaType != "" {
			return mediaType
		}
		select {
		case <-b.ctx.Done():
			b.t.Fatal("the browser stays at " + url)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// back presses Back. A page that the browser kept fires no load event to wait for.
func (b *chromium) back() {
	b.t.Helper()
	b.arriveFrom(evaluate[string](b, `setTimeout(() => history.back()), location.href`))
}

func (b *chromium) open(url string) {
	b.t.Helper()
	b.load(chromedp.Navigate(url))
}

func (b *chromium) keys(keys string) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, chromedp.KeyEvent(keys)))
}

// tabTo presses Tab until the focus is on a control whose name starts with name.
// A summary's name starts with "+".
func (b *chromium) tabTo(name string) {
	b.t.Helper()
	const focused = `(e => (e.tagName == "SUMMARY" ? "+" : "") + (e.labels?.[0] ?? e).innerText.trim())(document.activeElement)`
	for range 80 {
		if b.keys(kb.Tab); strings.HasPrefix(evaluate[string](b, focused), name) {
			return
		}
	}
	b.t.Fatalf("Tab never reaches %q in: %s", name, b.text())
}

// press follows a link or sends a form, and returns the media type of the answer.
func (b *chromium) press(name string) string {
	b.t.Helper()
	b.tabTo(name)
	return b.load(chromedp.KeyEvent(kb.Enter))
}

func (b *chromium) unfold(summary string) {
	b.t.Helper()
	b.tabTo("+" + summary)
	b.keys(kb.Enter)
}

func (b *chromium) fill(label, text string) {
	b.t.Helper()
	b.tabTo(label)
	b.keys(text)
}

func (b *chromium) text() string {
	b.t.Helper()
	return evaluate[string](b, `document.body.innerText`)
}

// sees checks that the page says all of parts, has its stylesheet, fits a phone
// and a desktop, and meets WCAG 2.1 AA as far as axe can tell. If
// TEST_SCREENSHOTS names a directory, it leaves pictures of the page there.
func (b *chromium) sees(name string, parts ...string) {
	b.t.Helper()
	contains(b.t, name, b.text(), parts...)
	equal(b.t, name+": body's margin, scripts and images", evaluate[string](b,
		`getComputedStyle(document.body).margin + " " + document.querySelectorAll("script, img").length`), "0px 0")
	for _, width := range []int64{1280, 360} {
		must(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 720)))
		if over := evaluate[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); over > 0 {
			b.t.Errorf("%s is %d px too wide at %d px", name, over, width)
		}
		b.fitsFingers(name)
		if dir := os.Getenv("TEST_SCREENSHOTS"); dir != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			must(b.t, err)
			must(b.t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d-%s.png", width, name)), picture, 0o600))
		}
	}
	if b.axe != "" {
		equal(b.t, name+": axe's violations", evaluate[[]string](b, b.axe+`;
			axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], resultTypes: ["violations"], preload: false})
				.then(r => r.violations.map(v => v.id + ": " + v.nodes[0].html + v.nodes[0].failureSummary))`), []string{})
	}
}
