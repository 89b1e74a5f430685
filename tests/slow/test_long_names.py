"""Names of every length, around those at which a line must break, as black lays them out."""

from tests.any_schema import static
from tests.support import generate, write_files

_SCHEMA = """
enum E{name} {{ ZERO_{size} = 0; }}
message {name} {{
  message Inner {{ enum Kind {{ NONE = 0; }} }}
  Inner inner = 1;
  {name} {field} = 2;
  E{name} {field}_enum = 3;
  repeated Inner list = 4;
  map<string, {name}> map = 5;
  Inner.Kind {field}{field} = 6;
  oneof choice {{ Inner chosen = 7; }}
}}
extend google.protobuf.FieldOptions {{ repeated {name}.Inner {field}_{size} = 50{size}; }}
service Service{size} {{
  rpc Call{name}({name}) returns ({name}.Inner);
  rpc Flow(stream {name}.Inner) returns (stream {name});
}}
"""


def test_black_changes_nothing(tmp_path):
    text = 'syntax = "proto3"; package long; import "google/protobuf/descriptor.proto";'
    text += "".join(
        _SCHEMA.format(size=size, name="A".ljust(size, "a"), field="f" * (size // 2))
        for size in range(30, 100, 3)
    )
    write_files(tmp_path, {"protos/long.proto": text})
    static.check_black(generate(tmp_path / "protos", "--no-docs", out=tmp_path / "pb"))
