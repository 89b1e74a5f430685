"""Envoy's example configs, read by the official runtime alone."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from google.protobuf import json_format
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass

from .workspace import Workspace, read_set

PACKAGE = "envoy.config.bootstrap.v3"
FILE = "envoy/config/bootstrap/v3/bootstrap.proto"


class Configs:
    def __init__(self, workspace: Workspace) -> None:
        self.paths = sorted((workspace.corpus / "envoy-configs").glob("*.yaml"))
        self.longest = max(self.paths, key=lambda path: self.lines([path]))
        self._pool = DescriptorPool()
        for file in read_set(workspace.envoy).file:
            self._pool.Add(file)
        bootstrap = self._pool.FindMessageTypeByName(f"{PACKAGE}.Bootstrap")
        self._class = GetMessageClass(bootstrap)

    @staticmethod
    def lines(paths: Iterable[Path]) -> int:
        return sum(len(path.read_bytes().splitlines()) for path in paths)

    def merged(self, paths: Iterable[Path]) -> Any:
        """One `Bootstrap` with the listeners and clusters of all the files."""
        config = self._class()
        for path in paths:
            data = yaml.safe_load(path.read_bytes())
            config.MergeFrom(
                json_format.ParseDict(data, self._class(), descriptor_pool=self._pool)
            )
        return config

    def meaning(self, data: bytes) -> object:
        """A config's content, whatever the order of its bytes, inside `Any` too."""
        config = self._class.FromString(data)
        return json_format.MessageToDict(config, descriptor_pool=self._pool)
