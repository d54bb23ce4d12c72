package e2e

// smallTargets lists the controls that are under 44 px either way. A checkbox is
// pressed by its label and a row's link by its row. A link inside a sentence is
// exempt, as in WCAG's rule of target size.
const smallTargets = `[...document.querySelectorAll("a:not(.skip), button, summary, input, textarea, select")].flatMap(e => {
	const inSentence = getComputedStyle(e).display == "inline" && e.closest("p") && e.closest("p").innerText.trim() != e.innerText.trim()
	const coversRow = getComputedStyle(e, "::after").position == "absolute"
	const {width, height} = (coversRow ? e.closest("li") : e.closest("label") ?? e).getBoundingClientRect()
	return !e.checkVisibility() || inSentence || Math.min(width, height) >= 43.9 ? [] : [e.outerHTML.slice(0, 100) + " is " + width + " by " + height]
})`

// fitsFingers checks the size of every control at the present width.
func (b *chromium) fitsFingers(name string) {
	b.t.Helper()
	equal(b.t, name+": controls under 44 px", evaluate[[]string](b, smallTargets), []string{})
}
