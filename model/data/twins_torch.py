"""The tiles of the search for twins, multiplied out by torch in half precision."""

from typing import Any

import torch

from model.data.twins import Places, Vectors
from model.errors import MenoError


class Torch:
    # Both factors and the product are rounded to 11 bits, which loses 1.5e-3 at the very most.
    error = 4e-3

    def __init__(self, device: str = "cuda", tile: int = 16_384) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise MenoError("torch finds no GPU here. Use the device cpu.")
        self._device, self.tile = device, tile

    def room_for(self, rows: int, width: int) -> Any:
        return torch.empty((rows, width), dtype=torch.float16, device=self._device)

    def put(self, sketches: Vectors) -> Any:
        return torch.from_numpy(sketches).to(self._device).half()

    def pairs_above(self, left: Any, right: Any, bar: float) -> tuple[Places, Places]:
        products = left @ right.T
        rows = (products.amax(dim=1) >= bar).nonzero()[:, 0]
        among, columns = (products[rows] >= bar).nonzero(as_tuple=True)
        return rows[among].cpu().numpy(), columns.cpu().numpy()
