"""The well-known files (`google/protobuf/*.proto`) that come with grpcio-tools."""

from pathlib import Path

import grpc_tools

from ...paths import Root

ORIGIN = "grpcio-tools"
ROOT = Root(Path(grpc_tools.__file__).with_name("_proto"))
NAMES = frozenset(map(ROOT.name_of, ROOT.folder.rglob("*.proto")))
