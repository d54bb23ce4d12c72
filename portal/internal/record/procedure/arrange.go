package procedure

import (
	"fmt"
	"slices"
)

// fieldsPerStep is the most that a step made by the portal asks.
const fieldsPerStep = 8

// defaultSteps asks all of GDI's form, in steps of even length.
func (c Catalog) defaultSteps() (steps []Step) {
	fields := Version{GDI: Source{Fields: c.fields}}.Unasked()
	if len(fields) == 0 {
		return nil
	}
	count := (len(fields) + fieldsPerStep - 1) / fieldsPerStep
	for some := range slices.Chunk(fields, (len(fields)+count-1)/count) {
		title := "Datos del trámite"
		if count > 1 {
			title += fmt.Sprintf(", parte %d", len(steps)+1)
		}
		steps = append(steps, Step{Title: title, Fields: some})
	}
	return steps
}

// fit drops the fields that GDI's form lacks, and asks of everyone those that it
// requires. Conditions stay as they are, even broken: only staff know what they meant.
func (d *Definition) fit(c Catalog) {
	if t, _ := c.documentType(d.DocumentTypeAcronym); !t.HasFields {
		return
	}
	*d = d.tidy()
	var steps []Step
	var homeless []Field
	for _, step := range d.Steps {
		had := len(step.Fields)
		step.Fields = slices.DeleteFunc(step.Fields, func(f Field) bool {
			theirs, ok := fieldNamed(c.fields, f.Name)
			moves := theirs.Required && step.When != nil
			if moves {
				homeless = append(homeless, f)
			}
			return !ok || theirs.Type == file || moves
		})
		if had == 0 || len(step.Fields) > 0 {
			steps = append(steps, step)
		}
	}
	for _, f := range (Version{Definition: *d, GDI: Source{Fields: c.fields}}).Unasked() {
		if f.Required {
			homeless = append(homeless, f)
		}
	}
	if d.Steps = steps; steps == nil {
		d.Steps = c.defaultSteps()
	} else if homeless != nil {
		d.Steps = slices.Concat(steps, []Step{{Title: "Otros datos", Fields: homeless}})
	}
}

// NewName makes from a label a name that no field or attachment has.
func (d Definition) NewName(label string) string {
	return freeName(label, "_", "dato", func(name string) bool {
		_, step := d.Field(name)
		return step >= 0 || d.AttachmentIndex(name) >= 0 || reservedName.MatchString(name)
	})
}

// AttachmentIndex is -1 if no attachment has the name.
func (d Definition) AttachmentIndex(name string) int {
	return slices.IndexFunc(d.Attachments, func(a Attachment) bool { return a.Name == name })
}

// PutField replaces the field that has f's name, or adds f. One that is new to
// its step goes at the end.
func (d *Definition) PutField(step int, f Field) error {
	if step < 0 || step >= len(d.Steps) {
		var bad problems
		bad.add("step", BadPosition, "")
		return refusal(bad)
	}
	if i := indexOfField(d.Steps[step], f.Name); i >= 0 {
		d.Steps[step].Fields[i] = f
		return nil
	}
	d.RemoveField(f.Name)
	d.Steps[step].Fields = append(d.Steps[step].Fields, f)
	return nil
}

// RemoveField stops asking a field.
func (d *Definition) RemoveField(name string) {
	for i, step := range d.Steps {
		d.Steps[i].Fields = slices.DeleteFunc(step.Fields, func(f Field) bool { return f.Name == name })
	}
}

// RemoveStep removes a step but not its fields, which go to the step before it
// or, from the first, to the next. An only step takes its fields with it.
func (d *Definition) RemoveStep(i int) {
	if i < 0 || i >= len(d.Steps) {
		return
	}
	fields := d.Steps[i].Fields
	switch d.Steps = slices.Delete(d.Steps, i, i+1); {
	case i > 0:
		d.Steps[i-1].Fields = append(d.Steps[i-1].Fields, fields...)
	case len(d.Steps) > 0:
		d.Steps[0].Fields = append(fields, d.Steps[0].Fields...)
	}
}

// MoveStep moves a step one place: by is -1 for earlier, and 1 for later.
func (d *Definition) MoveStep(i, by int) { swap(d.Steps, i, i+by) }

// MoveAttachment moves an attachment one place.
func (d *Definition) MoveAttachment(name string, by int) {
	i := d.AttachmentIndex(name)
	swap(d.Attachments, i, i+by)
}

// MoveField moves a field one place, which from the edge of its step is into the next.
func (d *Definition) MoveField(name string, by int) {
	f, step := d.Field(name)
	if step < 0 {
		return
	}
	i, next := indexOfField(d.Steps[step], name), step+by
	if swap(d.Steps[step].Fields, i, i+by) || next < 0 || next >= len(d.Steps) {
		return
	}
	d.RemoveField(name)
	place := 0
	if by < 0 {
		place = len(d.Steps[next].Fields)
	}
	d.Steps[next].Fields = slices.Insert(d.Steps[next].Fields, place, f)
}

func indexOfField(step Step, name string) int {
	return slices.IndexFunc(step.Fields, func(f Field) bool { return f.Name == name })
}

// swap reports whether both places exist.
func swap[T any](items []T, i, j int) bool {
	if min(i, j) < 0 || max(i, j) >= len(items) {
		return false
	}
	items[i], items[j] = items[j], items[i]
	return true
}
