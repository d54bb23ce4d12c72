// Package webhook verifies, signs and parses the callbacks of GDI and of
// Notificado, and the events that gdi-portal sends to other systems. It needs
// only the standard library.
//
// Verify the bytes exactly as they arrived, then parse them:
//
//	sender      scheme        header                 parser
//	GDI         GDI(path)     X-GDI-Signature        ParseGDI
//	Notificado  Notificado()  Notificado-Signature   ParseNotificado
//	gdi-portal  Portal()      Portal-Signature       ParsePortal
//
// [GDIHandler] does both for GDI and routes each callback to a function.
//
// All three senders deliver at least once and in no order, so a receiver must
// store a callback before it answers 2xx and must expect to see it again. Each
// event type says which of its fields identify it.
//
// The schemes and bodies follow the senders' published documentation. They
// have not been tried against a live GDI or Notificado.
package webhook
