"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

RowId = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "classes",
        sa.Column("id", RowId, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("grade", sa.Integer(), nullable=True),
        sa.Column("timezone", sa.Text(), nullable=True),
        sa.Column("switched_off", sa.JSON(), nullable=False),
        sa.Column("shares_data", sa.Boolean(), nullable=False),
        sa.Column("morning_digest", sa.Boolean(), nullable=False),
        sa.Column("room", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_classes"),
        sa.UniqueConstraint("code", name="uq_classes_code"),
        sa.UniqueConstraint("room", name="uq_classes_room"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "inbox",
        sa.Column("id", RowId, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=False),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("conversation", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=True),
        sa.Column("file_text", sa.Text(), nullable=True),
        sa.Column("refusal", sa.Text(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("not_before", sa.Double(), nullable=False),
        sa.Column("told_of_outage", sa.Boolean(), nullable=False),
        sa.Column("draft", sa.Text(), nullable=True),
        sa.Column("received_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_inbox"),
        sa.UniqueConstraint("channel", "external_id", name="uq_inbox_channel_external_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_inbox_conversation_stage", "inbox", ["conversation", "stage"])
    op.create_index("ix_inbox_received_at", "inbox", ["received_at"])
    op.create_index("ix_inbox_sender_received_at", "inbox", ["sender", "received_at"])
    op.create_index("ix_inbox_stage", "inbox", ["stage"])
    op.create_table(
        "people",
        sa.Column("id", RowId, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("asked_for_name", sa.Boolean(), nullable=False),
        sa.Column("named_by_teacher", sa.Boolean(), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("language_is_chosen", sa.Boolean(), nullable=False),
        sa.Column("grade", sa.Integer(), nullable=True),
        sa.Column("is_teacher", sa.Boolean(), nullable=False),
        sa.Column("is_safeguarding", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_people"),
        sa.UniqueConstraint("channel", "account", name="uq_people_channel_account"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "telegram_polls",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text(), nullable=True),
        sa.Column("commands", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_telegram_polls"),
    )
    op.create_index("ix_telegram_polls_created_at", "telegram_polls", ["created_at"])
    op.create_table(
        "wechat_accounts",
        sa.Column("app_id", sa.Text(), nullable=False),
        sa.Column("may_push", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("app_id", name="pk_wechat_accounts"),
    )
    op.create_table(
        "wechat_deliveries",
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("is_fetch", sa.Boolean(), nullable=False),
        sa.Column("page", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("message_id", name="pk_wechat_deliveries"),
    )
    op.create_index("ix_wechat_deliveries_created_at", "wechat_deliveries", ["created_at"])
    op.create_table(
        "wechat_quotas",
        sa.Column("chat_digest", sa.Text(), nullable=False),
        sa.Column("pushes_left", sa.Integer(), nullable=False),
        sa.Column("valid_until", sa.Double(), nullable=False),
        sa.Column("renewed_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("chat_digest", name="pk_wechat_quotas"),
    )
    op.create_index("ix_wechat_quotas_renewed_at", "wechat_quotas", ["renewed_at"])
    op.create_table(
        "wechat_signatures",
        sa.Column("signature", sa.Text(), nullable=False),
        sa.Column("body_digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("signature", name="pk_wechat_signatures"),
    )
    op.create_index("ix_wechat_signatures_created_at", "wechat_signatures", ["created_at"])
    op.create_table(
        "alerts",
        sa.Column("id", RowId, nullable=False),
        sa.Column("pupil_id", RowId, nullable=True),
        sa.Column("pupil_name", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("class_ids", sa.JSON(), nullable=False),
        sa.Column("class_names", sa.JSON(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("passage", sa.Text(), nullable=True),
        sa.Column("about_staff", sa.Boolean(), nullable=False),
        sa.Column("raised_at", sa.Double(), nullable=False),
        sa.Column("reminders", sa.Integer(), nullable=False),
        sa.Column("remind_at", sa.Double(), nullable=True),
        sa.Column("acknowledged_by", sa.Text(), nullable=True),
        sa.Column("acknowledged_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["pupil_id"], ["people.id"], name="fk_alerts_pupil_id", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_alerts"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_alerts_acknowledged_at", "alerts", ["acknowledged_at"])
    op.create_index("ix_alerts_pupil_id", "alerts", ["pupil_id"])
    op.create_index("ix_alerts_remind_at", "alerts", ["remind_at"])
    op.create_table(
        "api_chats",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("person_id", RowId, nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_api_chats_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name="pk_api_chats"),
    )
    op.create_index("ix_api_chats_created_at", "api_chats", ["created_at"])
    op.create_index("ix_api_chats_person_id", "api_chats", ["person_id"])
    op.create_table(
        "check_ins",
        sa.Column("id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=False),
        sa.Column("inbox_id", RowId, nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("about_staff", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_check_ins_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_check_ins"),
    )
    op.create_index("ix_check_ins_created_at", "check_ins", ["created_at"])
    op.create_index("ix_check_ins_person_id", "check_ins", ["person_id"])
    op.create_table(
        "conversations",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("person_id", RowId, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("updated_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_conversations_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name="pk_conversations"),
    )
    op.create_index("ix_conversations_person_id", "conversations", ["person_id"])
    op.create_index("ix_conversations_updated_at", "conversations", ["updated_at"])
    op.create_table(
        "corrections",
        sa.Column("id", RowId, nullable=False),
        sa.Column("class_id", RowId, nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("key_of", sa.Text(), nullable=True),
        sa.Column("target", RowId, nullable=True),
        sa.Column("previous", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_corrections_class_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_corrections"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_corrections_class_id", "corrections", ["class_id"])
    op.create_table(
        "essay_standards",
        sa.Column("id", RowId, nullable=False),
        sa.Column("class_id", RowId, nullable=False),
        sa.Column("standard", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_essay_standards_class_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_essay_standards"),
        sa.UniqueConstraint("class_id", name="uq_essay_standards_class_id"),
    )
    op.create_index("ix_essay_standards_class_id", "essay_standards", ["class_id"])
    op.create_table(
        "invitations",
        sa.Column("code_hash", sa.Text(), nullable=False),
        sa.Column("safeguarding", sa.Boolean(), nullable=False),
        sa.Column("class_id", RowId, nullable=True),
        sa.Column("valid_until", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_invitations_class_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("code_hash", name="pk_invitations"),
    )
    op.create_index("ix_invitations_class_id", "invitations", ["class_id"])
    op.create_table(
        "learning_events",
        sa.Column("id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("about", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_learning_events_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_learning_events"),
    )
    op.create_index("ix_learning_events_created_at", "learning_events", ["created_at"])
    op.create_index("ix_learning_events_person_id", "learning_events", ["person_id"])
    op.create_index(
        "ix_learning_events_person_id_kind_about", "learning_events", ["person_id", "kind", "about"]
    )
    op.create_index(
        "ix_learning_events_person_id_kind_created_at",
        "learning_events",
        ["person_id", "kind", "created_at"],
    )
    op.create_table(
        "library_documents",
        sa.Column("id", RowId, nullable=False),
        sa.Column("class_id", RowId, nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("passages", sa.Integer(), nullable=False),
        sa.Column("indexed_with", sa.Text(), nullable=False),
        sa.Column("shelved", sa.Boolean(), nullable=False),
        sa.Column("added_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_library_documents_class_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_library_documents"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_library_documents_class_id", "library_documents", ["class_id"])
    op.create_index("ix_library_documents_name", "library_documents", ["name"])
    op.create_table(
        "memberships",
        sa.Column("id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=False),
        sa.Column("class_id", RowId, nullable=False),
        sa.Column("teaches", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_memberships_class_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_memberships_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_memberships"),
        sa.UniqueConstraint("person_id", "class_id", name="uq_memberships_person_id_class_id"),
    )
    op.create_index("ix_memberships_class_id", "memberships", ["class_id"])
    op.create_index("ix_memberships_person_id", "memberships", ["person_id"])
    op.create_table(
        "morning_digests",
        sa.Column("class_id", RowId, nullable=False),
        sa.Column("sent_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_morning_digests_class_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("class_id", name="pk_morning_digests"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", RowId, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("chat_key", sa.Text(), nullable=False),
        sa.Column("person_id", RowId, nullable=True),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("reply", sa.Text(), nullable=False),
        sa.Column("draft", sa.Text(), nullable=True),
        sa.Column("urgent", sa.Boolean(), nullable=False),
        sa.Column("parts_sent", sa.Integer(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("not_before", sa.Double(), nullable=True),
        sa.Column("set_aside", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_outbox_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_outbox"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_outbox_chat_key", "outbox", ["chat_key"])
    op.create_index("ix_outbox_created_at", "outbox", ["created_at"])
    op.create_index("ix_outbox_person_id", "outbox", ["person_id"])
    op.create_table(
        "queries",
        sa.Column("id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=False),
        sa.Column("class_id", RowId, nullable=False),
        sa.Column("is_dispute", sa.Boolean(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("skill", sa.Text(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("said", sa.Text(), nullable=False),
        sa.Column("replied", sa.Text(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_queries_class_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_queries_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_queries"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_queries_class_id", "queries", ["class_id"])
    op.create_index("ix_queries_created_at", "queries", ["created_at"])
    op.create_index("ix_queries_person_id", "queries", ["person_id"])
    op.create_table(
        "quizzes",
        sa.Column("id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=True),
        sa.Column("drafted_at", sa.Double(), nullable=True),
        sa.Column("class_id", RowId, nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("set_at", sa.Double(), nullable=True),
        sa.Column("due_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_quizzes_class_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_quizzes_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_quizzes"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_quizzes_class_id", "quizzes", ["class_id"])
    op.create_index("ix_quizzes_drafted_at", "quizzes", ["drafted_at"])
    op.create_index("ix_quizzes_person_id", "quizzes", ["person_id"])
    op.create_table(
        "transcript",
        sa.Column("id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=False),
        sa.Column("skill", sa.Text(), nullable=False),
        sa.Column("said", sa.Text(), nullable=False),
        sa.Column("replied", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_transcript_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_transcript"),
    )
    op.create_index("ix_transcript_created_at", "transcript", ["created_at"])
    op.create_index("ix_transcript_person_id", "transcript", ["person_id"])
    op.create_table(
        "alerted",
        sa.Column("alert_id", RowId, nullable=False),
        sa.Column("adult_id", RowId, nullable=False),
        sa.ForeignKeyConstraint(
            ["adult_id"], ["people.id"], name="fk_alerted_adult_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["alert_id"], ["alerts.id"], name="fk_alerted_alert_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("alert_id", "adult_id", name="pk_alerted"),
    )
    op.create_table(
        "assignments",
        sa.Column("id", RowId, nullable=False),
        sa.Column("class_id", RowId, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("quiz_id", RowId, nullable=True),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("remind_at", sa.Double(), nullable=True),
        sa.Column("close_at", sa.Double(), nullable=True),
        sa.Column("reminded", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_assignments_class_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["quiz_id"], ["quizzes.id"], name="fk_assignments_quiz_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_assignments"),
        sa.UniqueConstraint("quiz_id", name="uq_assignments_quiz_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_assignments_class_id_due_at", "assignments", ["class_id", "due_at"])
    op.create_index("ix_assignments_close_at", "assignments", ["close_at"])
    op.create_index("ix_assignments_due_at", "assignments", ["due_at"])
    op.create_index("ix_assignments_remind_at", "assignments", ["remind_at"])
    op.create_table(
        "library_passages",
        sa.Column("id", RowId, nullable=False),
        sa.Column("document_id", RowId, nullable=False),
        sa.Column("locator", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("term_keys", sa.LargeBinary(), nullable=False),
        sa.Column("windows", sa.Integer(), nullable=False),
        sa.Column("vectors", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"],
            ["library_documents.id"],
            name="fk_library_passages_document_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_library_passages"),
    )
    op.create_index("ix_library_passages_document_id", "library_passages", ["document_id"])
    op.create_table(
        "preferences",
        sa.Column("id", RowId, nullable=False),
        sa.Column("class_id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=True),
        sa.Column("correction_id", RowId, nullable=True),
        sa.Column("skill", sa.Text(), nullable=False),
        sa.Column("prompt", sa.Text(), nullable=False),
        sa.Column("reply", sa.Text(), nullable=False),
        sa.Column("alternative", sa.Text(), nullable=True),
        sa.Column("reply_is_better", sa.Boolean(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_preferences_class_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["correction_id"],
            ["corrections.id"],
            name="fk_preferences_correction_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_preferences_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_preferences"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_preferences_class_id", "preferences", ["class_id"])
    op.create_index("ix_preferences_correction_id", "preferences", ["correction_id"])
    op.create_index("ix_preferences_created_at", "preferences", ["created_at"])
    op.create_index("ix_preferences_person_id", "preferences", ["person_id"])
    op.create_table(
        "quiz_questions",
        sa.Column("id", RowId, nullable=False),
        sa.Column("quiz_id", RowId, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("stem", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("answer", sa.Integer(), nullable=False),
        sa.Column("rationale", sa.Text(), nullable=False),
        sa.Column("rationale_for", sa.Integer(), nullable=False),
        sa.Column("source", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["quiz_id"], ["quizzes.id"], name="fk_quiz_questions_quiz_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_quiz_questions"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_quiz_questions_quiz_id", "quiz_questions", ["quiz_id"])
    op.create_table(
        "answers",
        sa.Column("id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("question_id", RowId, nullable=True),
        sa.Column("chosen", sa.Integer(), nullable=True),
        sa.Column("is_right", sa.Boolean(), nullable=False),
        sa.Column("hinted", sa.Boolean(), nullable=False),
        sa.Column("is_first", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_answers_person_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["question_id"],
            ["quiz_questions.id"],
            name="fk_answers_question_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_answers"),
    )
    op.create_index("ix_answers_created_at", "answers", ["created_at"])
    op.create_index("ix_answers_person_id", "answers", ["person_id"])
    op.create_index("ix_answers_question_id", "answers", ["question_id"])
    op.create_table(
        "essay_batches",
        sa.Column("id", RowId, nullable=False),
        sa.Column("class_id", RowId, nullable=False),
        sa.Column("assignment_id", RowId, nullable=True),
        sa.Column("scale", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("rubric", sa.Text(), nullable=True),
        sa.Column("standard", sa.Text(), nullable=True),
        sa.Column("approved", sa.Boolean(), nullable=False),
        sa.Column("updated_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name="fk_essay_batches_assignment_id",
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="fk_essay_batches_class_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_essay_batches"),
        sa.UniqueConstraint("class_id", name="uq_essay_batches_class_id"),
    )
    op.create_index("ix_essay_batches_class_id", "essay_batches", ["class_id"])
    op.create_index("ix_essay_batches_updated_at", "essay_batches", ["updated_at"])
    op.create_table(
        "handed_essays",
        sa.Column("assignment_id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("from_photo", sa.Boolean(), nullable=False),
        sa.Column("handed_at", sa.Double(), nullable=True),
        sa.Column("score", sa.Text(), nullable=True),
        sa.Column("top_score", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name="fk_handed_essays_assignment_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_handed_essays_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("assignment_id", "person_id", name="pk_handed_essays"),
    )
    op.create_index("ix_handed_essays_person_id", "handed_essays", ["person_id"])
    op.create_table(
        "notebook_entries",
        sa.Column("id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("question_id", RowId, nullable=True),
        sa.Column("question", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("lock_id", sa.Text(), nullable=True),
        sa.Column("card", sa.JSON(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("mastered", sa.Boolean(), nullable=False),
        sa.Column("updated_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_notebook_entries_person_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["question_id"],
            ["quiz_questions.id"],
            name="fk_notebook_entries_question_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_notebook_entries"),
        sa.UniqueConstraint("person_id", "subject", name="uq_notebook_entries_person_id_subject"),
    )
    op.create_index("ix_notebook_entries_person_id", "notebook_entries", ["person_id"])
    op.create_index("ix_notebook_entries_question_id", "notebook_entries", ["question_id"])
    op.create_index("ix_notebook_entries_updated_at", "notebook_entries", ["updated_at"])
    op.create_table(
        "set_problems",
        sa.Column("id", RowId, nullable=False),
        sa.Column("assignment_id", RowId, nullable=False),
        sa.Column("class_id", RowId, nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("working", sa.Text(), nullable=False),
        sa.Column("working_for", sa.Text(), nullable=False),
        sa.Column("opens_at", sa.Double(), nullable=False),
        sa.Column("free_guesses_up_to", RowId, nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name="fk_set_problems_assignment_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_set_problems"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_set_problems_assignment_id", "set_problems", ["assignment_id"])
    op.create_index("ix_set_problems_class_id_opens_at", "set_problems", ["class_id", "opens_at"])
    op.create_index("ix_set_problems_opens_at", "set_problems", ["opens_at"])
    op.create_table(
        "batch_essays",
        sa.Column("id", RowId, nullable=False),
        sa.Column("batch_id", RowId, nullable=False),
        sa.Column("person_id", RowId, nullable=True),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("mark", sa.Text(), nullable=False),
        sa.Column("from_photo", sa.Boolean(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("remarks", sa.Text(), nullable=True),
        sa.Column("score", sa.Text(), nullable=False),
        sa.Column("feedback", sa.Text(), nullable=False),
        sa.Column("sent_score", sa.Text(), nullable=True),
        sa.Column("held", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["batch_id"], ["essay_batches.id"], name="fk_batch_essays_batch_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="fk_batch_essays_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_batch_essays"),
        sa.UniqueConstraint("batch_id", "label", name="uq_batch_essays_batch_id_label"),
    )
    op.create_index("ix_batch_essays_person_id", "batch_essays", ["person_id"])
