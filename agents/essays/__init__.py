"""Reading, scoring and coaching essays, for one pupil's `/essay` and a teacher's whole batch."""
