"""Codes that admit a pupil or a co-teacher to a class, or an adult to the staff."""

import hashlib
import secrets
import time

from sqlalchemy import ColumnElement, Connection, delete, insert

from bot.store.tables.school import invitations

INVITATION_DAYS = 7
# No 0, 1, I, L, O or U: a code is copied from a whiteboard.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_GROUP = 4


def new_code(groups: int = 4) -> str:
    """Four groups hold 78 bits."""
    return _grouped("".join(secrets.choice(_ALPHABET) for _ in range(groups * _GROUP)))


def as_issued(typed: str) -> str:
    """Letter case, spaces and hyphens do not matter."""
    return _grouped("".join(filter(str.isalnum, typed[:64])).upper())


def invite(tx: Connection, *, safeguarding: bool = False, class_id: int | None = None) -> str:
    code = new_code(groups=5)
    valid_until = time.time() + INVITATION_DAYS * 86_400
    tx.execute(
        insert(invitations).values(
            code_hash=_hashed(code),
            safeguarding=safeguarding,
            class_id=class_id,
            valid_until=valid_until,
        )
    )
    return code


def redeem(tx: Connection, code: str) -> str | None:
    """Use an invitation up. Returns the column of `people` that it sets."""
    safeguarding = tx.scalar(
        delete(invitations)
        .where(*_is_valid(code), invitations.c.class_id.is_(None))
        .returning(invitations.c.safeguarding)
    )
    if safeguarding is None:
        return None
    return "is_safeguarding" if safeguarding else "is_teacher"


def redeem_share(tx: Connection, code: str) -> int | None:
    """Use up an invitation to share a class. Returns the class's id."""
    using = delete(invitations).where(*_is_valid(code), invitations.c.class_id.is_not(None))
    class_id: int | None = tx.scalar(using.returning(invitations.c.class_id))
    return class_id


def withdraw(tx: Connection, class_id: int) -> None:
    tx.execute(delete(invitations).filter_by(class_id=class_id))


def _is_valid(code: str) -> tuple[ColumnElement[bool], ...]:
    return invitations.c.code_hash == _hashed(code), invitations.c.valid_until > time.time()


def _grouped(letters: str) -> str:
    return "-".join(letters[start : start + _GROUP] for start in range(0, len(letters), _GROUP))


def _hashed(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
