"""Loading and unloading an adapter on a vLLM that is running."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx2

from model.errors import MenoError, ModelUnavailable
from model.serving.adapter import Adapter
from model.serving.config import ModelConfig

_LOADING_SECONDS = 300


def load(config: ModelConfig, adapter: Adapter) -> None:
    """Under its folder's name. vLLM reads the folder itself."""
    name, cards = adapter.folder.name, _listed(config)
    if any(card["id"] == name for card in cards):
        return
    # vLLM would load an adapter onto any model of the same shape.
    bases = [card for card in cards if not card.get("parent")]
    known = {Path(str(card.get(key))).name.lower() for card in bases for key in ("id", "root")}
    if bases and adapter.base and Path(adapter.base).name.lower() not in known:
        raise MenoError(
            f"The adapter was trained on {adapter.base}, and the server runs {bases[0]['id']}. "
            "Train on that model, with --model."
        )
    body = {"lora_name": name, "lora_path": str(adapter.folder)}
    response = _ask(config, "POST", "load_lora_adapter", body)
    if response.is_success:
        return
    if response.status_code in (404, 405) and name not in response.text:
        raise MenoError(
            "The model server does not load adapters while it runs. "
            "Start it with `meno model serve --promotions`."
        )
    raise MenoError(
        f"The model server cannot load {adapter.folder}; its log says why. "
        "It must see that folder at the same path, and allow its rank."
    )


def unload(config: ModelConfig, name: str) -> None:
    _ask(config, "POST", "unload_lora_adapter", {"lora_name": name})


def _listed(config: ModelConfig) -> list[dict[str, Any]]:
    response = _ask(config, "GET", "models")
    try:
        return [{**card, "id": card["id"]} for card in response.json()["data"]]
    except (ValueError, LookupError, TypeError):
        raise MenoError("MENO_MODEL_URL lists no models. Point it at vLLM.") from None


def _ask(config: ModelConfig, method: str, route: str, body: object = None) -> httpx2.Response:
    try:
        response = httpx2.request(
            method,
            f"{config.url}/{route}",
            json=body,
            headers={"Authorization": f"Bearer {config.key or 'none'}"},
            timeout=httpx2.Timeout(_LOADING_SECONDS, connect=3),
            trust_env=urlsplit(config.url or "").hostname not in {"127.0.0.1", "localhost", "::1"},
        )
    except httpx2.RequestError:
        raise ModelUnavailable(
            "The model server cannot be reached. Start it, or check MENO_MODEL_URL."
        ) from None
    if response.status_code in (401, 403):
        raise ModelUnavailable("The model server refused the key. Correct MENO_MODEL_KEY.")
    return response
