"""The keyword arguments of a user's player, in the shape of a built-in player's `Settings`."""

from collections.abc import Mapping

from oddsmith.core.user_code.keywords import Keywords


class PlayerSettings:
    file_settings: tuple[str, ...] = ()

    def __init__(self, cls: type, ours: int) -> None:
        """The first `ours` arguments of its constructor are no settings."""
        self.keywords = Keywords(cls, cls.__name__, ours)
        space = getattr(cls, "space", None)  # an older player may keep something else under this name
        ranges = space.items() if isinstance(space, Mapping) else ()
        self.space = tuple((str(key).lower(), str(values)) for key, values in ranges)

    def names(self) -> list[str]:
        return list(self.keywords.parameters)

    def takes(self, key: str) -> bool:
        return self.keywords.takes(key)

    def parse(self, owner: str, given: Mapping[str, str]) -> dict[str, object]:
        return self.keywords.parse_loosely(given)
