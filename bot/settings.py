"""Settings, from the environment or a `.env` file, read once at start."""

import difflib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from tzlocal import get_localzone

from model.errors import MenoError
from model.serving import defaults
from prompts import Language


def _web_address(value: str) -> str:
    try:
        HttpUrl(value)
    except ValidationError:
        raise ValueError("it must be an address that starts with http:// or https://") from None
    return value.rstrip("/")


def _openai_root(value: str) -> str:
    if not value.endswith("/v1"):
        raise ValueError("it must end in /v1, as in http://localhost:8000/v1")
    return value


def _postgres_address(value: SecretStr) -> SecretStr:
    scheme, _, rest = value.get_secret_value().partition("://")
    if scheme not in {"postgres", "postgresql", "postgresql+psycopg"}:
        raise ValueError("it must start with postgresql://; leave it unset for SQLite")
    return SecretStr(f"postgresql://{rest}")


def _folder(path: Path) -> Path:
    try:
        return path.expanduser().absolute()
    except RuntimeError:
        raise ValueError("the user after its ~ does not exist") from None


def _country(value: str) -> str:
    if not re.fullmatch("[A-Za-z]{2}", value):
        raise ValueError("it must be a two-letter country code, such as GB, US or CN")
    return "GB" if value.upper() == "UK" else value.upper()


def _split_commas(value: object) -> object:
    return re.findall(r"[^\s,]+", value.lower()) if isinstance(value, str) else value


Url = Annotated[str, AfterValidator(_web_address)]
Languages = Annotated[frozenset[Language], NoDecode, BeforeValidator(_split_commas)]
Positive = Annotated[int, Field(gt=0)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MENO_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    home: Annotated[Path, AfterValidator(_folder)] = Field(
        default_factory=lambda: user_data_path("meno", appauthor=False)
    )
    database_url: Annotated[SecretStr, AfterValidator(_postgres_address)] | None = None
    retention_days: Positive = 365

    model_url: Annotated[Url, AfterValidator(_openai_root)] | None = None
    model: str | None = None
    model_key: SecretStr | None = None
    adapter: str | None = None
    model_languages: Languages | None = None
    model_slots: Positive | None = None
    model_timeout: Positive = 120
    hub_url: Url | None = None
    embedder: str = defaults.EMBEDDER
    reranker: str = defaults.RERANKER
    verifier: str = defaults.VERIFIER
    style_reader: str = defaults.STYLE_READER

    web_search: bool = True
    self_check: Literal["encoder", "model"] = "encoder"
    evidence_tokens: Positive = 200

    enrollment: Literal["code", "open"] = "code"
    region: Annotated[str, AfterValidator(_country)] | None = None
    timezone: ZoneInfo = Field(default_factory=get_localzone)
    messages_per_minute: Positive = 30

    host: str = "127.0.0.1"
    port: int = Field(default=8080, ge=1, le=65535)
    api_key: SecretStr | None = None

    telegram_token: SecretStr | None = None
    telegram_api_url: Url = "https://api.telegram.org"
    telegram_webhook_url: Url | None = None
    telegram_webhook_secret: SecretStr | None = None

    slack_bot_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_api_url: Url = "https://slack.com/api"

    wechat_token: SecretStr | None = None
    wechat_app_id: str | None = None
    wechat_aes_key: SecretStr | None = None
    wechat_app_secret: SecretStr | None = None
    wechat_api_url: Url = "https://api.weixin.qq.com"

    @model_validator(mode="after")
    def _channels_are_complete(self) -> Self:
        if self.slack_bot_token and not (self.slack_signing_secret or self.slack_app_token):
            raise ValueError(
                "MENO_SLACK_BOT_TOKEN is set but MENO_SLACK_SIGNING_SECRET is not. "
                "Copy it from your Slack app's Basic Information page"
            )
        if (self.wechat_aes_key or self.wechat_app_secret) and not self.wechat_app_id:
            raise ValueError(
                "MENO_WECHAT_APP_ID is needed beside WeChat's key or secret. "
                "Copy it from the account's Basic Configuration page"
            )
        return self

    @property
    def secrets(self) -> list[str]:
        values = vars(self).values()
        return [value.get_secret_value() for value in values if isinstance(value, SecretStr)]


def load_settings() -> Settings:
    try:
        return Settings()
    except UnicodeDecodeError:
        raise MenoError("The .env file is not UTF-8 text. Save it as UTF-8.") from None
    except ZoneInfoNotFoundError:
        raise MenoError(
            "The machine's time zone (TZ) has no known name. "
            "Set MENO_TIMEZONE to one such as Europe/London or Asia/Shanghai."
        ) from None
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "bool_parsing":
            reason = "it must be on or off"
        if problem["type"] == "zoneinfo_str":
            reason = "it must name a timezone, such as Europe/London or Asia/Shanghai"
        name = f"MENO_{str(problem['loc'][0]).upper()} is not valid: " if problem["loc"] else ""
        raise MenoError(f"{name}{reason}.") from None


def unknown_settings() -> Iterator[tuple[str, str]]:
    """Each name that looks like a misspelt setting, and the setting that it resembles."""
    known = [name.upper() for name in Settings.model_fields]
    for name in [*os.environ, *dotenv_values(".env", encoding="utf-8-sig")]:
        rest = name.upper().removeprefix("MENO_")
        if rest != name.upper() and rest not in known:
            for meant in difflib.get_close_matches(rest, known, n=1, cutoff=0.85):
                yield name, f"MENO_{meant}"
