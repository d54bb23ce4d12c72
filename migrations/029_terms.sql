-- A term in business days that the legal office set for this notice alone. With
-- 0, its rule's applies. Like the rest of the row, these columns are personal data.
ALTER TABLE notices ADD COLUMN term_days integer NOT NULL DEFAULT 0;

-- When each of its two reminders was queued. Neither is ever queued again.
ALTER TABLE notices ADD COLUMN effect_reminded_at timestamptz;
ALTER TABLE notices ADD COLUMN term_reminded_at timestamptz;
