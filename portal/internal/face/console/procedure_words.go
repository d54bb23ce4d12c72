package console

import (
	"cmp"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

const noCatalog = "No pudimos leer el catálogo de GDI, que hace falta para editar y publicar. Probá de nuevo en un minuto."

var editorConfirmations = map[string]string{
	"creado":      "El formulario quedó creado, sin publicar. Ajustalo, probalo en la vista previa y publicalo.",
	"importado":   "El archivo quedó cargado. Los vecinos no lo ven hasta que lo publiques.",
	"guardado":    "Quedó guardado. Los vecinos no lo ven hasta que lo publiques.",
	"quitado":     "Se quitó. Los vecinos no ven el cambio hasta que lo publiques.",
	"publicado":   "Quedó publicado. Quien ya lo había empezado sigue con la versión que tenía.",
	"retirado":    "Quedó retirado: ya no se puede iniciar. Quien ya lo había empezado puede terminarlo.",
	"descartado":  "Se descartaron los cambios sin publicar.",
	"incorporado": "Se incorporaron los cambios de GDI. Revisá cómo quedó y publicalo.",
	"eliminado":   "El formulario quedó eliminado. Los trámites en curso siguen.",
}

func editorOutcome(v *view.Visit) outcome {
	return outcome{Done: editorConfirmations[v.Query("hecho")]}
}

func procedureBadge(p procedure.Procedure, outdated bool) view.Badge {
	switch {
	case p.Published == nil:
		return view.Badge{Text: "Sin publicar"}
	case outdated:
		return view.Badge{Text: "Publicado, cambió en GDI", Tone: view.Warn}
	case p.UnpublishedChanges():
		return view.Badge{Text: "Publicado, con cambios sin publicar", Tone: view.Busy}
	}
	return view.Badge{Text: "Publicado", Tone: view.Good}
}

var fieldTypes = []view.Option{
	{Value: procedure.Text, Text: "Texto corto"},
	{Value: procedure.Textarea, Text: "Texto largo"},
	{Value: procedure.Number, Text: "Número"},
	{Value: procedure.Date, Text: "Fecha"},
	{Value: procedure.Email, Text: "Correo electrónico"},
	{Value: procedure.Select, Text: "Lista de opciones"},
	{Value: procedure.Boolean, Text: "Sí o no"},
}

func fieldTypeText(fieldType string) string {
	for _, t := range fieldTypes {
		if t.Value == fieldType {
			return t.Text
		}
	}
	return cmp.Or(fieldType, "Sin tipo")
}

// definitionProblems words each code of a definition's faults. {} stands for its argument.
var definitionProblems = map[string]string{
	procedure.Missing:     "Completá este dato.",
	procedure.TooLong:     "Usá hasta {} caracteres.",
	procedure.TooMany:     "No puede haber más de {}.",
	procedure.TooLarge:    "El formulario quedaría demasiado grande. Acortá las listas de opciones o las ayudas.",
	procedure.BadType:     "Elegí un tipo de respuesta de la lista.",
	procedure.BadOptions:  "Escribí al menos una opción, una por línea, sin repetir y de hasta {} caracteres.",
	procedure.BadLimit:    "Escribí un número, sin separador de miles. El mínimo no puede superar al máximo, y el largo va de 1 a {}.",
	procedure.BadPosition: "Elegí un paso. Si no hay ninguno, agregalo primero.",

	procedure.UnknownType:        "GDI no tiene el tipo de documento {}. Elegí otro.",
	procedure.UnknownTemplate:    "GDI no tiene el tipo de expediente {}. Elegí otro en Datos generales.",
	procedure.UnknownField:       "El formulario de GDI no tiene el campo «{}». Quitalo.",
	procedure.UnfileableType:     "Ese tipo de documento exige un archivo en el campo «{}», y GDI no lo acepta desde un portal. Elegí otro tipo, o pedí que en GDI lo hagan opcional.",
	procedure.FileField:          "«{}» es un campo de archivo, y GDI no lo acepta desde un portal. Quitalo y pedilo en Archivos.",
	procedure.NoOptions:          "La lista «{}» no tiene opciones en GDI. Pedí que las carguen, o quitala.",
	procedure.NoFields:           "GDI no acepta un formulario vacío. Agregá un paso con algún campo.",
	procedure.EmptyStep:          "El paso «{}» no tiene campos. Pasale alguno, o quitalo.",
	procedure.LeftOut:            "GDI exige el campo «{}», y no está en ningún paso. Agregalo.",
	procedure.OnlyConditional:    "GDI exige el campo «{}», así que no puede estar en un paso con condición. Pasalo a otro.",
	procedure.BadName:            "El nombre interno de «{}» no sirve. Quitalo y agregalo de nuevo.",
	procedure.ReservedName:       "El nombre interno de «{}» está reservado para el portal. Quitalo; si es de GDI, pedí que lo renombren.",
	procedure.RepeatedName:       "El nombre interno de «{}» está repetido. Quitalo y agregalo de nuevo.",
	procedure.ConditionUnknown:   "La condición de «{}» depende de un campo que no está en el formulario. Cambiala.",
	procedure.ConditionLater:     "La condición de «{}» depende de un campo que todavía no se preguntó. Pasá ese campo a un paso anterior.",
	procedure.ConditionUnsuited:  "La condición de «{}» depende de un campo que no es una lista de opciones ni de sí o no. Cambiala.",
	procedure.ConditionNotOption: "La condición de «{}» espera una respuesta que no está entre las opciones. Cambiala.",
	procedure.TooManyEmbedded:    "GDI acepta hasta {} archivos dentro de un documento. Hacé que alguno vaya aparte, o quitalo.",
	procedure.PartNotImported:    "«{}» va aparte, y para eso necesita un tipo de documento importado, distinto del principal. Elegí otro.",
}

// editorWords is empty for a fault that is not a definition's.
func editorWords(f fault.Field) string {
	return strings.ReplaceAll(definitionProblems[f.Code], "{}", strings.Join(f.Args, ", "))
}

var catalogChanges = map[procedure.ChangeKind]string{
	procedure.TypeGone:       "El tipo de documento {} ya no existe.",
	procedure.FormAdded:      "El tipo de documento {} ahora tiene un formulario propio.",
	procedure.FormGone:       "El tipo de documento {} ya no tiene formulario.",
	procedure.TemplateGone:   "El tipo de expediente «{}» ya no existe.",
	procedure.FieldAdded:     "Hay un campo nuevo, opcional: «{}».",
	procedure.RequiredAdded:  "Hay un campo nuevo, obligatorio: «{}».",
	procedure.FieldGone:      "El campo «{}» ya no existe.",
	procedure.NowRequired:    "«{}» ahora es obligatorio.",
	procedure.NowOptional:    "«{}» ya no es obligatorio para GDI. Acá sigue siéndolo, hasta que lo cambies.",
	procedure.TypeChanged:    "«{}» cambió de tipo de respuesta.",
	procedure.OptionsChanged: "Cambiaron las opciones de «{}».",
	procedure.LimitsChanged:  "Cambiaron los límites de «{}».",
	procedure.LabelChanged:   "«{}» ahora se llama de otra forma.",
}

func changeText(c procedure.Change) string {
	return strings.ReplaceAll(catalogChanges[c.Kind], "{}", c.Of)
}
