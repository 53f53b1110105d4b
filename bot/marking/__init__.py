"""A teacher's batch of essays: her files in, a spreadsheet and a report out, then her approval."""
