"""What `/metrics` reports. No label names a person or holds her words."""

from prometheus_client import Counter, Gauge, Histogram

accepted = Counter("meno_messages_accepted", "Messages stored", ["channel"])
redelivered = Counter("meno_messages_redelivered", "Redeliveries dropped", ["channel"])
turns = Counter("meno_turns", "Messages answered", ["channel", "skill"])
sent = Counter("meno_replies_sent", "Replies that a platform took", ["channel"])
concerns = Counter("meno_safety_concerns", "Messages that the screen flagged", ["level"])
postponed = Counter("meno_turns_postponed", "Tries that found the model unavailable")
turn_seconds = Histogram(
    "meno_turn_seconds",
    "From storing a message to committing its answer",
    buckets=(0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 300),
)
inbox = Gauge("meno_inbox_messages", "Messages not answered, in the whole store", ["stage"])
outbox = Gauge("meno_outbox_replies", "Replies not sent, in the whole store", ["state"])
