-- Lists the actors of the audit log without reading their rows, and finds one
-- action of one actor.
CREATE INDEX audit_log_by_actor_action ON audit_log (actor_kind, actor_id, action, id);
