"""The config file, for a program that embeds the engine."""

from konkyo.pipeline.config import Config

__all__ = ["Config"]
