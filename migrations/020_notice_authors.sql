-- Who opened, acknowledged and handed over each notice, as they were named at the
-- time. All are empty for what was done before this migration.
--
-- The names and the note are personal data. They stay with the notice, as part of
-- the record of an administrative act.
ALTER TABLE notices ADD COLUMN opened_by_kind text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN opened_by_id text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN opened_by_name text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN opened_by_via text NOT NULL DEFAULT '';

ALTER TABLE notices ADD COLUMN acknowledged_by_kind text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN acknowledged_by_id text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN acknowledged_by_name text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN acknowledged_by_via text NOT NULL DEFAULT '';

ALTER TABLE notices ADD COLUMN handed_over_at timestamptz;
ALTER TABLE notices ADD COLUMN handed_over_by_kind text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN handed_over_by_id text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN handed_over_by_name text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN handed_over_by_via text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN hand_over_note text NOT NULL DEFAULT '';
